//! Cuts JavaScript into rough tokens as it is typed, when a parser would seldom take it yet.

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
pub(super) enum Kind {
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

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub start: usize,
    pub text: &'a str,
    pub kind: Kind,
}

/// Together the tokens are the whole line.
pub(super) fn tokens(line: &str) -> Vec<Token<'_>> {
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
        tokens.push(Token { start, text: &rest[..length], kind });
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
    let mut in_class = false;
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            '\n' if quote != '`' => return at,
            '[' | ']' if quote == '/' => in_class = character == '[',
            _ if character == quote && !in_class => return at + 1,
            _ => {}
        }
    }
    text.len()
}
