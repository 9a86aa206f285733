//! Making text fit a column.

use unicode_width::UnicodeWidthStr;

/// Cuts a callback's source or call to `room` columns. What tells one from another is mostly its
/// first string, or else its first arguments, so what comes before those goes first.
pub(super) fn source(text: &str, room: usize) -> String {
    if text.width() <= room {
        return text.into();
    }
    let header = text.find("=>").map(|arrow| arrow + 2).into_iter().chain(text.find('{')).min();
    let body = text.len() - text[header.unwrap_or(0)..].trim_start_matches([' ', '{']).len();
    let after = |from: usize, marks: &[char]| Some(from + text[from..].find(marks)? + 1);
    let arguments = after(body, &['(']).unwrap_or(body);
    let method = text[body..arguments].rfind('.').map_or(body, |dot| body + dot + 1);
    let (key, end) = match after(body, &['\'', '"', '`']) {
        Some(inside) => (inside - 1, after(inside, &[text.as_bytes()[inside - 1].into()])),
        None => (arguments, after(arguments, &[')'])),
    };
    let end = end.unwrap_or(text.len());
    let from =
        |start: usize| if start == 0 { text.into() } else { format!("…{}", &text[start..]) };
    let keeps_key = |&start: &usize| start <= key && text[start..end].width() + 2 <= room;
    match [0, body, method, key].into_iter().find(keeps_key) {
        Some(start) => head(&from(start), room),
        None => {
            let mut tails = text[..end].char_indices().map(|(start, _)| &text[start..end]);
            let tail = tails.find(|tail| tail.width() <= room / 3).unwrap_or_default();
            head(&text[key..], room - tail.width()) + tail
        }
    }
}

fn head(text: &str, room: usize) -> String {
    let mut text = text.to_owned();
    if text.width() > room {
        while text.width() >= room && text.pop().is_some() {}
        text.push('…');
    }
    text
}

/// Breaks a sentence into lines of `room` columns.
pub(super) fn lines(text: &str, room: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.width() + word.width() < room) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_source_keeps_what_tells_it_apart() {
        for (text, room, cut) in [
            ("() => console.log('a')", 22, "() => console.log('a')"),
            ("() => console.log('a')", 18, "…console.log('a')"),
            ("() => console.log('timeout 1')", 18, "…log('timeout 1')"),
            ("() => { console.log('timeout 1'); next(); }", 14, "…'timeout 1')…"),
            ("() => console.log('a very long line, number 7')", 16, "'a very lo…er 7'"),
            ("function () { results.push(first); }", 16, "…push(first); }"),
            ("() => console.log('第一个定时器到了')", 14, "'第一个定…了'"),
        ] {
            assert_eq!(source(text, room), cut);
        }
    }

    #[test]
    fn any_text_is_cut_to_fit() {
        let text = "é => { a.b('中', `{`) => ) ( . \" }";
        let starts = || text.char_indices().map(|(start, _)| start);
        for (start, end) in starts().flat_map(|start| starts().map(move |end| (start, end))) {
            assert!(source(&text[start..end.max(start)], 6).width() <= 6);
        }
    }
}
