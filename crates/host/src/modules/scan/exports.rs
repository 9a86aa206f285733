//! Finds the names that `import` may take from a CommonJS module, without running it.
//!
//! Linking needs them before evaluation, so as in Node they come from patterns in the text.

use super::tokens::Token::{self, Mark, Text, Word};
use super::tokens::tokenize;

/// What a CommonJS source appears to export.
#[derive(Debug, Default)]
pub struct ExportNames<'a> {
    pub names: Vec<&'a str>,
    /// The specifiers of modules whose every export it passes on.
    pub reexports: Vec<&'a str>,
}

pub fn scan(source: &str) -> ExportNames<'_> {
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
