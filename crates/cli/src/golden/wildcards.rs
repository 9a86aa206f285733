//! Patterns in which `[..]` matches any text within a line.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

pub(super) const WILDCARD: &str = "[..]";

/// After this long a diff settles for a coarser answer.
const DIFF_TIME: Duration = Duration::from_secs(1);
/// How many lines from its old place a wildcard line is looked for.
const REACH: usize = 1000;

pub(super) fn matches_all(pattern: &str, text: &str) -> bool {
    leftover_lines(pattern, text).is_some_and(|mut rest| rest.next().is_none())
}

pub(super) fn matches_start(pattern: &str, text: &str) -> bool {
    leftover_lines(&format!("{pattern}{WILDCARD}"), text).is_some()
}

fn leftover_lines<'a>(pattern: &str, text: &'a str) -> Option<std::str::Split<'a, char>> {
    let mut lines = text.split('\n');
    let mut patterns = pattern.split('\n');
    patterns
        .all(|pattern| lines.next().is_some_and(|line| matches_line(pattern, line)))
        .then_some(lines)
}

/// Taking each literal at its first place leaves the most room for the rest, so nothing backtracks.
fn matches_line(pattern: &str, line: &str) -> bool {
    let Some((first, rest)) = pattern.split_once(WILDCARD) else { return pattern == line };
    let (middle, last) = rest.rsplit_once(WILDCARD).unwrap_or(("", rest));
    let inner = line.strip_prefix(first).and_then(|line| line.strip_suffix(last));
    let mut literals = middle.split(WILDCARD);
    inner
        .and_then(|inner| literals.try_fold(inner, |left, next| Some(left.split_once(next)?.1)))
        .is_some()
}

pub(super) fn diff_lines(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + DIFF_TIME))
}

/// `text`, with each wildcard line of `pattern` put in place of the nearest new line that it matches.
pub(super) fn carry_over(pattern: &str, text: &str) -> String {
    let patterns: Vec<_> = pattern.split('\n').collect();
    let mut lines: Vec<_> = text.split('\n').collect();
    let mut free = vec![false; lines.len()];
    let mut homeless = Vec::new();
    for change in diff_lines(&patterns, &lines).iter().filter(|op| op.tag() != DiffTag::Equal) {
        free[change.new_range()].fill(true);
        let removed = patterns[change.old_range()].iter().zip(change.new_range().start..);
        homeless.extend(removed.filter(|(pattern, _)| pattern.contains(WILDCARD)));
    }

    // The most demanding choose first, or a bare wildcard would take their lines.
    homeless.sort_by_key(|(pattern, _)| Reverse(pattern.replace(WILDCARD, "").len()));
    for (pattern, place) in homeless {
        let nearby = (0..REACH).flat_map(|gap| [place.checked_add(gap), place.checked_sub(gap)]);
        let fits = |&at: &usize| free.get(at) == Some(&true) && matches_line(pattern, lines[at]);
        if let Some(at) = nearby.flatten().find(fits) {
            (lines[at], free[at]) = (pattern, false);
        }
    }
    lines.join("\n")
}
