//! A rough tokenizer.

use Token::{Mark, Text, Word};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    /// The inside of a string literal.
    Text(&'a str),
    /// Punctuation, or `0` for any literal but a string.
    Mark(u8),
}

/// Splits JavaScript just well enough to tell code from comments, strings and regular expressions.
pub(super) fn tokenize(source: &str) -> Vec<Token<'_>> {
    let bytes = source.as_bytes();
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    let mut tokens = Vec::new();
    // For each open brace, whether closing it resumes a template.
    let mut braces = Vec::new();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        let token = match (byte, bytes.get(at)) {
            _ if byte.is_ascii_whitespace() => continue,
            (b'/', Some(b'/')) => {
                at = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |end| at + end);
                continue;
            }
            (b'/', Some(b'*')) => {
                at = source[at + 1..].find("*/").map_or(bytes.len(), |end| at + end + 3);
                continue;
            }
            (b'/', _) if expects_operand(tokens.last()) => {
                let mut in_class = false;
                at = 1 + find_unescaped(bytes, at, |index| {
                    in_class = bytes[index] == b'[' || in_class && bytes[index] != b']';
                    bytes[index] == b'\n' || bytes[index] == b'/' && !in_class
                });
                Mark(b'0')
            }
            (b'"' | b'\'', _) => {
                let end = find_unescaped(bytes, at, |index| [byte, b'\n'].contains(&bytes[index]));
                at = end + 1;
                Text(&source[start + 1..end])
            }
            (b'{', _) => {
                braces.push(false);
                Mark(byte)
            }
            (b'}', _) if braces.pop() != Some(true) => Mark(byte),
            (b'`' | b'}', _) => {
                let opens = |index: usize| bytes[index..].starts_with(b"${");
                let end = find_unescaped(bytes, at, |index| bytes[index] == b'`' || opens(index));
                at = end + 1 + usize::from(opens(end));
                braces.extend(opens(end).then_some(true));
                Mark(if opens(end) { b'(' } else { b'0' })
            }
            _ if is_word(byte) => {
                at += bytes[at..].iter().take_while(|&&next| is_word(next)).count();
                if byte.is_ascii_digit() { Mark(b'0') } else { Word(&source[start..at]) }
            }
            _ => Mark(byte),
        };
        tokens.push(token);
    }
    tokens
}

/// The first index from `at` that `ends` accepts and no backslash escapes, or else the length.
fn find_unescaped(bytes: &[u8], mut at: usize, mut ends: impl FnMut(usize) -> bool) -> usize {
    while at < bytes.len() && (bytes[at] == b'\\' || !ends(at)) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}

/// Whether a `/` after this token starts a regular expression rather than a division.
fn expects_operand(previous: Option<&Token>) -> bool {
    match previous {
        Some(Word(word)) => {
            matches!(*word, "return" | "typeof" | "case" | "else" | "in" | "of" | "void" | "yield")
        }
        Some(Text(_) | Mark(b')' | b']' | b'0')) => false,
        _ => true,
    }
}
