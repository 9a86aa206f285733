//! Shows how an outcome differs from what was expected.

use anstyle::Style;
use similar::{DiffTag, group_diff_ops};

use super::wildcards::diff_lines;
use super::{Expectation, Outcome};
use crate::text::{DIM, GREEN, RED, paint, printable};

const CONTEXT_LINES: usize = 3;
/// The most lines shown of one run of removed, added or quoted lines.
const LONGEST_RUN: usize = 20;
const MOST_HUNKS: usize = 10;
const LONGEST_LINE: usize = 300;

/// A unified diff from the nearest alternative. Lines that match their wildcards count as equal.
pub(super) fn render(expected: &Expectation, actual: &Outcome) -> String {
    let (old, new) = expected.revise(actual);
    let (old, new) = (old.map(for_display), for_display(&new));
    let old: Vec<_> = old.iter().flat_map(|old| old.split('\n')).collect();
    let new: Vec<_> = new.split('\n').collect();

    let mut shown = match expected.alternatives.len() {
        0 | 1 => String::new(),
        count => note(&format!("the nearest of {count} alternatives:")),
    };
    if old.iter().map(|line| line.trim_end()).eq(new.iter().map(|line| line.trim_end())) {
        shown += &note("only the ends of lines differ, by spaces or by mixed line breaks:");
    }
    let hunks = group_diff_ops(diff_lines(&old, &new), CONTEXT_LINES);
    for hunk in hunks.iter().take(MOST_HUNKS) {
        if let Some(first) = hunk.first().filter(|first| first.old_range().start > 0) {
            shown += &note(&format!("@@ line {}", first.old_range().start + 1));
        }
        for op in hunk {
            let (removed, added) = (&old[op.old_range()], &new[op.new_range()]);
            if op.tag() == DiffTag::Equal {
                shown += &quote(' ', Style::new(), removed, 0);
                continue;
            }
            let column = removed.first().zip(added.first()).map_or(0, |(removed, added)| {
                removed.chars().zip(added.chars()).take_while(|(a, b)| a == b).count()
            });
            shown += &quote('-', RED, removed, column);
            shown += &quote('+', GREEN, added, column);
        }
    }
    if hunks.len() > MOST_HUNKS {
        shown += &note(&format!("… and {} more differences", hunks.len() - MOST_HUNKS));
    }
    shown
}

/// The start of a script's standard error, under a heading.
pub(super) fn render_stderr(stderr: &str) -> String {
    if stderr.trim().is_empty() {
        return String::new();
    }
    note("standard error:") + &quote('|', Style::new(), &Vec::from_iter(stderr.lines()), 0)
}

pub(super) fn note(text: &str) -> String {
    format!("  {}\n", paint(DIM, printable(text)))
}

fn for_display(Outcome { stdout, exit }: &Outcome) -> String {
    let is_open = !stdout.is_empty() && !stdout.ends_with('\n');
    format!("{stdout}{}{exit}", if is_open { "\n(no line break)\n" } else { "" })
}

fn quote(sign: char, style: Style, lines: &[&str], column: usize) -> String {
    let mut quoted = String::new();
    for line in lines.iter().take(LONGEST_RUN) {
        let line = format!("{sign} {}", printable(&excerpt(line, column)));
        quoted += &format!("  {}\n", paint(style, line));
    }
    if lines.len() > LONGEST_RUN {
        quoted += &note(&format!("{sign} … and {} more lines", lines.len() - LONGEST_RUN));
    }
    quoted
}

/// A long line is cut down to the part around `column`, where it starts to differ.
fn excerpt(line: &str, column: usize) -> String {
    let length = line.chars().count();
    let start = column.saturating_sub(LONGEST_LINE / 2).min(length.saturating_sub(LONGEST_LINE));
    let middle: String = line.chars().skip(start).take(LONGEST_LINE).collect();
    let cut = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{middle}{}", cut(start > 0), cut(start + LONGEST_LINE < length))
}
