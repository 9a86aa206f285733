//! Globs, as test runners write them.

use std::io;
use std::path::Path;

#[derive(Clone, Default)]
pub(in crate::test) struct Globs(Vec<String>);

impl Globs {
    pub fn new(patterns: &[String]) -> io::Result<Self> {
        let read = |given: &String| {
            let pattern = with_braces(given.trim_start_matches("./"));
            let invalid =
                |error| io::Error::other(format!("the glob '{given}' is invalid: {error}"));
            fast_glob::validate(&pattern).map_err(invalid).map(|()| pattern)
        };
        patterns.iter().map(read).collect::<io::Result<_>>().map(Self)
    }

    pub fn matches(&self, path: &Path) -> bool {
        self.0.iter().any(|glob| fast_glob::glob_match(glob, path.as_os_str().as_encoded_bytes()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Rewrites the groups `@(a|b)` and `?(a|b)`. `+(…)` and `*(…)` are taken not to repeat.
fn with_braces(pattern: &str) -> String {
    let group = pattern.split_once('(').and_then(|(before, rest)| {
        let (choices, after) = rest.split_once(')')?;
        let start = before.strip_suffix(['@', '?', '+', '*']).unwrap_or(before);
        let nothing = if before.ends_with(['?', '*']) { "," } else { "" };
        Some(format!("{start}{{{}{nothing}}}{}", choices.replace('|', ","), with_braces(after)))
    });
    group.unwrap_or_else(|| pattern.into())
}
