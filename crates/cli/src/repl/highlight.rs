//! Colours JavaScript as it is typed, when it is seldom yet a program that a parser would take.

use anstyle::Style;

use crate::text::{BOLD, CYAN, DIM, GREEN, MAGENTA, RED, YELLOW, paint};

/// Longer input is not redrawn at each key, which would make pasting it quadratic.
pub(super) const LONGEST_LIVE: usize = 2000;

const KEYWORDS: &[&str] = &[
    "async",
    "await",
    "break",
    "case",
    "catch",
    "class",
    "const",
    "continue",
    "default",
    "delete",
    "do",
    "else",
    "export",
    "extends",
    "finally",
    "for",
    "function",
    "if",
    "import",
    "in",
    "instanceof",
    "let",
    "new",
    "of",
    "return",
    "static",
    "switch",
    "throw",
    "try",
    "typeof",
    "var",
    "void",
    "while",
    "yield",
];
const CONSTANTS: &[&str] =
    &["false", "Infinity", "NaN", "null", "super", "this", "true", "undefined"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Comment,
    Text,
    Regex,
    Constant,
    Keyword,
    Name,
    Open,
    Close,
    Space,
    Operator,
}

/// `line` with styles added, and the partner of the bracket at the cursor marked.
pub(super) fn highlight(line: &str, cursor: Option<usize>) -> String {
    if line.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic)) {
        let (command, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
        return paint(CYAN, command) + rest;
    }
    let tokens = tokens(line);
    let partner = cursor.and_then(|cursor| partner(&tokens, cursor));
    let painted = tokens.iter().map(|&(start, text, kind)| {
        let style = match kind {
            _ if partner == Some(start) => BOLD.underline(),
            Kind::Comment => DIM,
            Kind::Text => GREEN,
            Kind::Regex => RED,
            Kind::Constant => YELLOW,
            Kind::Keyword => MAGENTA,
            _ => Style::new(),
        };
        paint(style, text)
    });
    painted.collect()
}

/// Where the bracket is that pairs with the one before or under the cursor.
fn partner(tokens: &[(usize, &str, Kind)], cursor: usize) -> Option<usize> {
    let mut open = Vec::new();
    tokens.iter().find_map(|&(start, _, kind)| {
        if kind == Kind::Open {
            open.push(start);
        }
        let opening = (kind == Kind::Close).then(|| open.pop())??;
        let touches = |bracket: usize| bracket == cursor || bracket + 1 == cursor;
        if touches(start) { Some(opening) } else { touches(opening).then_some(start) }
    })
}

/// Each token's start, text and kind. Together they are the whole line.
fn tokens(line: &str) -> Vec<(usize, &str, Kind)> {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let (mut tokens, mut start, mut previous) = (Vec::new(), 0, ("", Kind::Operator));
    while let Some(first) = line[start..].chars().next() {
        let rest = &line[start..];
        let span = |inside: &dyn Fn(char) -> bool| rest.find(|c| !inside(c)).unwrap_or(rest.len());
        let (length, kind) = match first {
            '/' if rest.starts_with("//") => (span(&|c| c != '\n'), Kind::Comment),
            '/' if rest.starts_with("/*") => {
                (rest[2..].find("*/").map_or(rest.len(), |end| end + 4), Kind::Comment)
            }
            '/' if matches!(previous.1, Kind::Operator | Kind::Open | Kind::Keyword) => {
                (quoted(rest, first), Kind::Regex)
            }
            '\'' | '"' | '`' => (quoted(rest, first), Kind::Text),
            '0'..='9' => (span(&|c| is_word(c) || c == '.'), Kind::Constant),
            '(' | '[' | '{' => (1, Kind::Open),
            ')' | ']' | '}' => (1, Kind::Close),
            _ if is_word(first) => match &rest[..span(&is_word)] {
                word if previous.0 == "." => (word.len(), Kind::Name),
                word if KEYWORDS.contains(&word) => (word.len(), Kind::Keyword),
                word if CONSTANTS.contains(&word) => (word.len(), Kind::Constant),
                word => (word.len(), Kind::Name),
            },
            _ if first.is_whitespace() => (first.len_utf8(), Kind::Space),
            _ => (first.len_utf8(), Kind::Operator),
        };
        tokens.push((start, &rest[..length], kind));
        if !matches!(kind, Kind::Space | Kind::Comment) {
            previous = (&rest[..length], kind);
        }
        start += length;
    }
    tokens
}

/// The length of the literal that starts `text` with `quote`, or of as much as there is of it.
fn quoted(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            '\n' if quote != '`' => return at,
            _ if character == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_regular_expressions_from_division_and_keywords_from_properties() {
        let tokens = tokens("return /a/ + b.return / 2 // c");
        let kinds = tokens.iter().map(|token| token.2).filter(|&kind| kind != Kind::Space);
        use Kind::*;
        let expected =
            [Keyword, Regex, Operator, Name, Operator, Name, Operator, Constant, Comment];
        assert_eq!(Vec::from_iter(kinds), expected);
    }

    #[test]
    fn pairs_brackets_outside_strings() {
        let tokens = tokens("f(')', [1])");
        assert_eq!([11, 1, 4].map(|cursor| partner(&tokens, cursor)), [Some(1), Some(10), None]);
    }

    #[test]
    fn adds_only_styles() {
        let pieces = ["/", "*", "'", "`", "\\", "\n", "外", "é", "1.", "(", "}", ".", "let ", "a"];
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let line: String =
                (0..rng.usize(..12)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            let styled = highlight(&line, Some(rng.usize(..=line.len())));
            assert_eq!(anstream::adapter::strip_str(&styled).to_string(), line);
        }
    }
}
