//! The report of `jsrun explore`, for people.

use jsrun::{Explorer, Found, Report, Schedule};

use crate::text::{BOLD, DIM, GREEN, YELLOW, count, paint, printable};

const MOST_OUTCOMES: usize = 20;
const MOST_LINES: usize = 12;
/// Lines shown before the one where an output diverges.
const LEAD: usize = 3;

pub(super) fn render<'a>(
    report: &'a Report,
    explorer: &Explorer,
    replay: &dyn Fn(&'a Schedule) -> String,
) -> String {
    let mut text = String::new();
    for (index, found) in report.outcomes.iter().enumerate().take(MOST_OUTCOMES) {
        let end = found.exit.map_or("never ends".into(), |code| format!("exit {code}"));
        text += &format!(
            "{} {}\n",
            paint(BOLD, format!("Outcome {}", index + 1)),
            paint(DIM, format!("({end})"))
        );
        text += &output(found, index, &report.outcomes);
        text += &format!("  {}\n", printable(&found.reason));
        text += &format!("  {}\n\n", paint(DIM, replay(&found.schedule)));
    }
    if let more @ 1.. = report.outcomes.len().saturating_sub(MOST_OUTCOMES) {
        text += &format!("{} not shown; --json lists all.\n", count(more, "more outcome"));
    }
    let jitter = explorer.jitter;
    let (style, verdict) = if report.complete {
        (
            GREEN,
            format!(
                "The search is complete: no other order is possible with {jitter} ms of jitter."
            ),
        )
    } else if report.exhausted {
        (YELLOW, "The search is incomplete.".into())
    } else if report.runs >= explorer.max_runs {
        (YELLOW, "The search is incomplete: it stopped at --max-runs.".into())
    } else {
        (YELLOW, "The search is incomplete: it reached --timeout, or the script is too long to search to its end.".into())
    };
    text += &format!("{}. {}\n", paint(BOLD, tally(report)), paint(style, verdict));
    report
        .unvaried
        .iter()
        .fold(text, |text, clause| text + &format!("Not varied: {}.\n", printable(clause)))
}

pub(super) fn tally(report: &Report) -> String {
    format!("{} in {}", count(report.outcomes.len(), "outcome"), count(report.runs, "run"))
}

/// A line of standard error that tells an outcome from another with the same standard output.
fn stray_error<'a>(found: &'a Found, all: &[Found]) -> Option<&'a str> {
    let twin = all.iter().find(|it| it.stdout == found.stdout && it.stderr != found.stderr)?;
    let theirs = twin.stderr.lines().map(Some).chain(std::iter::repeat(None));
    found.stderr.lines().zip(theirs).find(|&(ours, theirs)| Some(ours) != theirs).map(|it| it.0)
}

/// An outcome's output around the line where it leaves the closest outcome listed before it.
fn output(found: &Found, index: usize, all: &[Found]) -> String {
    let lines: Vec<_> = found.stdout.lines().collect();
    let shared =
        |other: &Found| lines.iter().zip(other.stdout.lines()).take_while(|(a, b)| *a == b).count();
    let others = all.iter().enumerate().take(index.max(2)).filter(|&(other, _)| other != index);
    let fork = others
        .map(|(other, found)| (shared(found), other))
        .min_by_key(|&(shared, _)| std::cmp::Reverse(shared));
    let first =
        fork.filter(|_| lines.len() > MOST_LINES).map_or(0, |(line, _)| line.saturating_sub(LEAD));
    let last = lines.len().min(first + MOST_LINES);

    let row = |text: String| format!("  {} {text}\n", paint(DIM, "│"));
    let aside = |text: String| row(paint(DIM, format!("({text})")));
    let mut text = if first > 0 { aside(count(first, "line")) } else { String::new() };
    for (number, line) in lines.iter().enumerate().take(last).skip(first) {
        text += &row(match fork.filter(|&(line, _)| line == number) {
            Some((_, other)) => {
                let mark = paint(DIM, format!("← differs from outcome {}", other + 1));
                format!("{}  {mark}", paint(YELLOW, printable(line)))
            }
            None => printable(line),
        });
    }
    match fork {
        _ if last < lines.len() => text += &aside(count(lines.len() - last, "more line")),
        _ if lines.is_empty() => text += &aside("no output".into()),
        Some((line, other)) if line == lines.len() && all[other].stdout != found.stdout => {
            text += &aside(format!("outcome {} goes on", other + 1));
        }
        _ => {}
    }
    // An uncaught error's message follows the caret that quotes its source line.
    let mut errors = found.stderr.lines().skip_while(|line| line.trim() != "^").skip(1);
    text + &errors
        .find(|line| !line.is_empty())
        .or_else(|| stray_error(found, all))
        .map(|line| aside(printable(line)))
        .unwrap_or_default()
}
