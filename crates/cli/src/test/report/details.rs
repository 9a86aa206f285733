//! What there is to say of one test, in rows with a label in the margin.

use std::path::Path;
use std::{env, fs};

use anstream::adapter::strip_str;
use anstyle::Style;
use similar::TextDiff;

use crate::test::record::{Failure, Place, Test, Verdict};
use crate::text::{CYAN, DIM, GREEN, RED, YELLOW, count, paint, printable};

const MOST_LINES: usize = 40;
const MOST_PLACES: usize = 3;
const LONGEST_LINE: usize = 300;

pub(super) fn row(style: Style, label: &str, text: &str) -> String {
    let margin = " ".repeat(7usize.saturating_sub(label.len()));
    format!("{margin}{} {text}", paint(style, label)).trim_end().to_owned() + "\n"
}

pub(super) fn of_failure(test: &Test) -> String {
    let mut text = String::new();
    if let Some(error) = &test.error {
        text += &block("", message(error).lines().collect(), diff_style);
        for place in own_places(error).take(MOST_PLACES) {
            let code = source_line(place).map(|code| format!("  {}", paint(DIM, code)));
            text += &row(DIM, "at", &(self::place(place) + &code.unwrap_or_default()));
        }
    }
    text += &block("output", telling_lines(&test.output), |_| Style::new());
    if let Some(search) = &test.search {
        let always = match search.runs {
            1 if search.complete => "It fails whatever the timing.".into(),
            runs => format!("It failed in each of {}.", count(runs, "run")),
        };
        let is_flaky = test.verdict == Verdict::Flaky;
        let why = search.reason.as_ref().filter(|_| is_flaky).unwrap_or(&always);
        text += &row(CYAN, "why", &printable(why));
    }
    text += &notes(&test.notes);
    text + &test.replay.as_ref().map(|line| row(CYAN, "replay", line)).unwrap_or_default()
}

pub(super) fn of_success(test: &Test, in_full: bool) -> String {
    let mut text = notes(&test.notes);
    if in_full {
        text += &match &test.search {
            Some(search) => notes(&search.gaps),
            None => block("output", test.output.lines().collect(), |_| Style::new()),
        };
    }
    text
}

fn notes(notes: &[String]) -> String {
    notes
        .iter()
        .flat_map(|note| note.lines())
        .map(|line| row(YELLOW, "note", &clean(line)))
        .collect()
}

/// An error's message, and then how its values differ.
pub(super) fn message(Failure { message, values, .. }: &Failure) -> String {
    let message = strip_str(message).to_string();
    let Some([expected, actual]) = values else { return message };
    let (expected, actual) = (format!("{expected}\n"), format!("{actual}\n"));
    let diff = TextDiff::from_lines(&expected, &actual).unified_diff().to_string();
    let lines = diff.lines().skip(1).map(|line| if line.starts_with("@@") { "…" } else { line });
    lines.fold(message + "\n- expected, + actual", |text, line| text + "\n" + line)
}

/// The frames in the project's own files, or else all.
pub(super) fn own_places(error: &Failure) -> impl Iterator<Item = &Place> {
    let is_own = |place: &&Place| !place.file.iter().any(|part| part == "node_modules");
    let has_own = error.stack.iter().any(|place| is_own(&place));
    let lines = error.stack.chunk_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
    lines.map(|same| &same[0]).filter(move |place| !has_own || is_own(place))
}

pub(super) fn place(Place { file, line }: &Place) -> String {
    let here = env::current_dir().unwrap_or_default();
    let file: &Path = file.strip_prefix(here).unwrap_or(file);
    printable(&format!("{}:{line}", file.display()))
}

fn source_line(place: &Place) -> Option<String> {
    let source = fs::read_to_string(&place.file).ok()?;
    Some(clean(source.lines().nth(place.line.checked_sub(1)?)?.trim()))
}

/// Of a report in TAP, only the failures with their headings. Of other output, all.
fn telling_lines(output: &str) -> Vec<&str> {
    let (mut kept, mut heading, mut is_failure) = (Vec::new(), None, false);
    for line in output.trim_end().lines() {
        if line.trim_start().starts_with("not ok") {
            is_failure = true;
            kept.extend(heading.take());
        } else if line.starts_with('#') {
            (heading, is_failure) = (Some(line), false);
        } else if line.trim_start().starts_with("ok ") {
            is_failure = false;
        }
        kept.extend(is_failure.then_some(line));
    }
    if kept.is_empty() { output.trim_end().lines().collect() } else { kept }
}

fn diff_style(line: &str) -> Style {
    match line.chars().next() {
        Some('-') => RED,
        Some('+') => GREEN,
        _ => Style::new(),
    }
}

/// Quotes lines, without the middle if they are many.
fn block(label: &str, mut lines: Vec<&str>, style: fn(&str) -> Style) -> String {
    lines.retain(|line| !line.trim().is_empty());
    let gap = format!("… {} more lines …", lines.len().saturating_sub(MOST_LINES));
    let mut lines: Vec<&str> = lines;
    if lines.len() > MOST_LINES + 1 {
        lines.splice(MOST_LINES / 2..lines.len() - MOST_LINES / 2, [gap.as_str()]);
    }
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    let quote = |line| format!("{} {}", paint(DIM, "│"), paint(style(line), clean(line)));
    lines.into_iter().zip(labels).map(|(line, label)| row(DIM, label, &quote(line))).collect()
}

fn clean(line: &str) -> String {
    let line = strip_str(line).to_string().replace('\t', "  ");
    let cut = line.char_indices().nth(LONGEST_LINE).map(|(at, _)| format!("{}…", &line[..at]));
    printable(&cut.unwrap_or(line))
}
