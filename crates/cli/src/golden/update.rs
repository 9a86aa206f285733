//! Rewrites an expectation to fit new outcomes, changing as little as it can.

use similar::DiffTag;

use super::wildcards::{carry_over, diff_lines};
use super::{Exit, Expectation, Outcome};

/// How much of an endless script's output is worth keeping.
const ENDLESS_LINES: usize = 10;
const ENDLESS_BYTES: usize = 2000;

impl Expectation {
    /// An expectation that allows all of `outcomes`.
    ///
    /// If this one does, it stays whole, since a run shows only one side of a race. Otherwise the
    /// script has changed, and only the alternatives and wildcards that still match are kept.
    pub fn updated(&self, outcomes: &[&Outcome]) -> Self {
        if outcomes.iter().all(|outcome| self.allows(outcome)) {
            return self.clone();
        }
        let mut updated = self.clone();
        updated.alternatives.retain(|old| outcomes.iter().any(|outcome| old.allows(outcome)));
        for outcome in outcomes {
            if !updated.allows(outcome) {
                updated.alternatives.push(self.revise(outcome).1);
            }
        }
        updated
    }

    /// The alternative nearest to `actual`, and the pattern that it must become.
    pub(super) fn revise(&self, actual: &Outcome) -> (Option<&Outcome>, Outcome) {
        let revisions = self.alternatives.iter().map(|old| (old, revision(&old.stdout, actual)));
        match revisions.min_by_key(|(old, new)| distance(old, new)) {
            Some((old, new)) => (Some(old), new),
            None => (None, revision("", actual)),
        }
    }
}

fn revision(pattern: &str, actual: &Outcome) -> Outcome {
    let stdout = match actual.exit {
        Exit::Code(_) => &actual.stdout,
        Exit::Never => opening(&actual.stdout, pattern),
    };
    Outcome::escaped(&carry_over(pattern, stdout), actual.exit)
}

/// The start of endless output: whole lines if it has any, and no less than the old pattern showed.
fn opening<'a>(stdout: &'a str, pattern: &str) -> &'a str {
    let start = &stdout[..stdout.floor_char_boundary(ENDLESS_BYTES + pattern.len())];
    let count = ENDLESS_LINES.max(pattern.lines().count());
    start.match_indices('\n').take(count).last().map_or(start, |(end, _)| &start[..=end])
}

fn distance(old: &Outcome, new: &Outcome) -> usize {
    let (old, new) = (old.to_string(), new.to_string());
    let changes = diff_lines(&Vec::from_iter(old.lines()), &Vec::from_iter(new.lines()));
    let changes = changes.iter().filter(|op| op.tag() != DiffTag::Equal);
    changes.map(|op| op.old_range().len() + op.new_range().len()).sum()
}
