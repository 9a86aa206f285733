//! Finds what an ES module imports, which the engine does not tell.

use super::tokens::Token::{self, Mark, Text, Word};
use super::tokens::tokenize;

#[derive(Default)]
pub struct Imports {
    pub declarations: Vec<Declaration>,
    /// The specifier of each `import()`, or `None` if it is computed.
    calls: Vec<Option<String>>,
}

/// An `import` or an `export ... from`.
pub struct Declaration {
    pub specifier: String,
    pub names: Vec<String>,
    takes_namespace: bool,
}

impl Imports {
    pub fn scan(source: &str) -> Self {
        let tokens = tokenize(source);
        let mut found = Self::default();
        for start in (0..tokens.len()).filter(|&at| at == 0 || tokens[at - 1] != Mark(b'.')) {
            match &tokens[start..] {
                [Word("import"), Mark(b'('), Text(specifier), Mark(b')' | b','), ..] => {
                    found.calls.push(Some((*specifier).to_owned()));
                }
                [Word("import"), Mark(b'('), ..] => found.calls.push(None),
                [Word("import"), clause @ ..] | [Word("export"), clause @ ..] => {
                    found.declarations.extend(declaration(clause));
                }
                _ => {}
            }
        }
        found
    }

    /// The only exports that the module can take from `specifier`, unless it could take any.
    pub fn names_from(&self, specifier: &str) -> Option<Vec<&str>> {
        let matching = || self.declarations.iter().filter(|it| it.specifier == specifier);
        let is_called =
            self.calls.iter().any(|call| call.as_ref().is_none_or(|it| it == specifier));
        let is_open =
            is_called || matching().next().is_none() || matching().any(|it| it.takes_namespace);
        (!is_open).then(|| matching().flat_map(|it| &it.names).map(String::as_str).collect())
    }
}

fn declaration(mut clause: &[Token]) -> Option<Declaration> {
    let (mut names, mut takes_namespace) = (Vec::new(), false);
    loop {
        clause = match clause {
            [Word("from"), Text(specifier), ..] | [Text(specifier), ..] => {
                return Some(Declaration {
                    specifier: (*specifier).to_owned(),
                    names,
                    takes_namespace,
                });
            }
            [Mark(b'*'), Word("as"), _, rest @ ..] | [Mark(b'*'), rest @ ..] => {
                takes_namespace = true;
                rest
            }
            [Mark(b'{'), rest @ ..] => {
                let (list, rest) = rest.split_at(rest.iter().position(|it| *it == Mark(b'}'))?);
                for item in list.split(|token| *token == Mark(b',')) {
                    if let [Word(name) | Text(name), ..] = item {
                        names.push((*name).to_owned());
                    }
                }
                &rest[1..]
            }
            [Word(_), Mark(b','), ..] | [Word(_), Word("from"), ..] => {
                names.push("default".into());
                &clause[1 + usize::from(clause[1] == Mark(b','))..]
            }
            _ => return None,
        };
    }
}
