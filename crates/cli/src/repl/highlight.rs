//! Colours JavaScript as it is typed.

use anstyle::Style;
use jsrun::boa_engine::parser::rough::{Kind, Token, Tokens};

use crate::text::{BOLD, CYAN, DIM, GREEN, MAGENTA, RED, YELLOW, paint};

/// Longer input is not redrawn at each key, which would make pasting it quadratic.
pub(super) const LONGEST_LIVE: usize = 2000;

/// `line` with styles added, and the partner of the bracket at the cursor marked.
pub(super) fn highlight(line: &str, cursor: Option<usize>) -> String {
    if line.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic)) {
        let (command, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
        return paint(CYAN, command) + rest;
    }
    let tokens = Vec::from_iter(Tokens::new(line));
    let partner = cursor.and_then(|cursor| partner(&tokens, cursor));
    let painted = tokens.iter().map(|&Token { start, text, kind }| {
        let style = match kind {
            _ if partner == Some(start) => BOLD.underline(),
            Kind::Comment => DIM,
            Kind::Text | Kind::Template => GREEN,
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
fn partner(tokens: &[Token<'_>], cursor: usize) -> Option<usize> {
    let mut open = Vec::new();
    tokens.iter().find_map(|&Token { start, kind, .. }| {
        if kind == Kind::Open {
            open.push(start);
        }
        let opening = (kind == Kind::Close).then(|| open.pop())??;
        let touches = |bracket: usize| bracket == cursor || bracket + 1 == cursor;
        if touches(start) { Some(opening) } else { touches(opening).then_some(start) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_regular_expressions_from_division_and_keywords_from_properties() {
        let tokens = Vec::from_iter(Tokens::new("return /[/(]/ + b.return / 2 // c"));
        let kinds = tokens.iter().map(|token| token.kind).filter(|&kind| kind != Kind::Space);
        use Kind::*;
        let expected =
            [Keyword, Regex, Operator, Name, Operator, Name, Operator, Constant, Comment];
        assert_eq!(Vec::from_iter(kinds), expected);
    }

    #[test]
    fn pairs_brackets_outside_strings() {
        let tokens = Vec::from_iter(Tokens::new("f(')', [1])"));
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
