//! Finds the names that `import` may take from a CommonJS module, without running it.
//!
//! Linking needs them before evaluation, so as in Node they come from patterns in the text.

use Token::{Mark, Text, Word};

/// What a CommonJS source appears to export.
#[derive(Debug, Default)]
pub(super) struct ExportNames<'a> {
    pub names: Vec<&'a str>,
    /// The specifiers of modules whose every export it passes on.
    pub reexports: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    /// The inside of a string literal.
    Text(&'a str),
    /// Punctuation, or `0` for any literal but a string.
    Mark(u8),
}

pub(super) fn scan(source: &str) -> ExportNames<'_> {
    let tokens = tokenize(source);
    let mut found = ExportNames::default();
    let mut required = Vec::new();
    for start in 0..tokens.len() {
        let is_member = start > 0 && tokens[start - 1] == Mark(b'.');
        match &tokens[start..] {
            [Word("__exportStar" | "__export"), Mark(b'('), rest @ ..] => {
                found.reexports.extend(require_call(rest));
            }
            _ if is_member => {}
            [Word("module"), Mark(b'.'), Word("exports"), Mark(b'='), value @ ..] => {
                found.reexports.clear();
                found.reexports.extend(require_call(value));
                if let [Mark(b'{'), properties @ ..] = value {
                    found.add_literal(properties);
                }
            }
            [Word("Object"), Mark(b'.'), Word("defineProperty"), Mark(b'('), rest @ ..] => {
                if let Some([Mark(b','), Text(name), Mark(b','), ..]) = after_exports(rest) {
                    found.names.push(name);
                }
            }
            // Babel's `export *` copies the keys of a variable that holds the module.
            [Word("var" | "let" | "const"), Word(variable), Mark(b'='), value @ ..] => {
                let value = match value {
                    [Word("_interopRequireWildcard"), Mark(b'('), inner @ ..] => inner,
                    _ => value,
                };
                required.extend(require_call(value).map(|specifier| (*variable, specifier)));
            }
            [Word("Object"), Mark(b'.'), Word("keys"), Mark(b'('), Word(variable), rest @ ..] => {
                if rest.starts_with(&[Mark(b')'), Mark(b'.'), Word("forEach")])
                    && rest.iter().take(80).any(|token| *token == Word("exports"))
                {
                    let module = required.iter().find(|(name, _)| name == variable);
                    found.reexports.extend(module.map(|(_, specifier)| specifier));
                }
            }
            rest => match after_exports(rest) {
                Some([Mark(b'.'), Word(name), Mark(b'='), ..])
                | Some([Mark(b'['), Text(name), Mark(b']'), Mark(b'='), ..]) => {
                    found.names.push(name);
                }
                _ => {}
            },
        }
    }
    found
}

impl<'a> ExportNames<'a> {
    /// Takes an object literal's keys, up to the first value that is more than a name.
    fn add_literal(&mut self, mut tokens: &[Token<'a>]) {
        loop {
            tokens = match tokens {
                [Mark(b'.'), Mark(b'.'), Mark(b'.'), Word(_), rest @ ..] => {
                    let specifier = require_call(&tokens[3..]);
                    self.reexports.extend(specifier);
                    if specifier.is_some() { &rest[3..] } else { rest }
                }
                [Word(name) | Text(name), Mark(b':'), Word(_), rest @ ..] => {
                    self.names.push(name);
                    rest
                }
                [_, Mark(b':'), ..] | [Word("get"), Word(_), ..] => return,
                [Word(name), rest @ ..] => {
                    self.names.push(name);
                    rest
                }
                _ => return,
            };
            let [Mark(b','), rest @ ..] = tokens else { return };
            tokens = rest;
        }
    }
}

fn after_exports<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    match tokens {
        [Word("module"), Mark(b'.'), Word("exports"), rest @ ..] | [Word("exports"), rest @ ..] => {
            Some(rest)
        }
        _ => None,
    }
}

fn require_call<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    match tokens {
        [Word("require"), Mark(b'('), Text(specifier), Mark(b')'), ..] => Some(specifier),
        _ => None,
    }
}

/// Splits JavaScript just well enough to tell code from comments, strings and regular expressions.
fn tokenize(source: &str) -> Vec<Token<'_>> {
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
