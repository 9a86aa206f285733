//! Globs, as test runners write them.

use std::io;
use std::path::Path;

use globset::{GlobBuilder, GlobSet};

#[derive(Clone, Default)]
pub(in crate::test) struct Globs(GlobSet);

impl Globs {
    pub fn new(patterns: &[String]) -> io::Result<Self> {
        let mut set = GlobSet::builder();
        for pattern in patterns {
            let pattern = with_braces(pattern.trim_start_matches("./"));
            let glob =
                GlobBuilder::new(&pattern).literal_separator(true).empty_alternates(true).build();
            set.add(glob.map_err(io::Error::other)?);
        }
        set.build().map(Self).map_err(io::Error::other)
    }

    pub fn matches(&self, path: &Path) -> bool {
        self.0.is_match(path)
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
