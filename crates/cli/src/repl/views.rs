//! Draws what is in the loop.

pub(super) mod browser;

use std::time::Duration;

use jsrun::interactive::{Interruption, Listing, Phase, Queue, TimerList, Work};
use jsrun::trace::Await;

use super::wrap::wrap;
use crate::text::{BOLD, CYAN, DIM, YELLOW, count, paint, printable, time};

/// So many entries of one queue or list are drawn, and so many lists: five levels of the heap.
pub(super) const ENTRIES_SHOWN: usize = 20;
const LISTS_SHOWN: usize = 31;
/// In a terminal narrower than this, a timer's row says only what is unusual about it.
const ROOMY: usize = 60;

/// The heap as a tree with the earliest list at its root, and each list's timers under its name.
pub(super) fn timers(lists: &[TimerList], now: Duration, columns: usize) -> String {
    let total = lists.iter().map(|list| list.timers.total).sum();
    let summary = match lists.len() {
        0 => format!("no timers at {}", time(now)),
        length => {
            format!("{} in {} at {}", count(total, "timer"), count(length, "list"), time(now))
        }
    };
    let mut lines = vec![paint(DIM, summary)];
    let shown = &lists[..lists.len().min(LISTS_SHOWN)];
    if !shown.is_empty() {
        branch(shown, 0, ["", ""], (now, columns < ROOMY), &mut lines);
    }
    if lists.len() > shown.len() {
        lines.push(paint(
            DIM,
            format!("… and {} lower in the heap", count(lists.len() - shown.len(), "list")),
        ));
    }
    lines.iter().map(|line| cut(line, columns)).collect::<Vec<_>>().join("\n")
}

/// A row that wrapped would break the lines of the tree.
fn cut(styled: &str, columns: usize) -> String {
    if !wrap(styled, &mut 0, columns).contains('\n') {
        return styled.into();
    }
    let rows = wrap(styled, &mut 1, columns);
    format!("{}…{}", rows.lines().next().unwrap_or_default(), anstyle::Reset)
}

/// `first` goes before the list's name, and `rest` before all that is under it.
fn branch(
    lists: &[TimerList],
    index: usize,
    [first, rest]: [&str; 2],
    (now, is_narrow): (Duration, bool),
    lines: &mut Vec<String>,
) {
    let TimerList { duration, expiry, timers } = &lists[index];
    let name = paint(BOLD, format!("{duration} ms list"));
    let expires = if is_narrow { "at" } else { "expires at" };
    lines.push(format!("{}{name}, {expires} {}", paint(DIM, first), time(*expiry)));

    let children = (2 * index + 1)..lists.len().min(2 * index + 3);
    let indent = paint(DIM, format!("{rest}{}", if children.is_empty() { "  " } else { "│ " }));
    let rows = timers.first.iter().map(|timer| {
        let kind = if timer.repeats { "interval" } else { "timeout" };
        let left = time_left(timer, now);
        let brief = |word: &str| match word {
            "timeout" | "ref" if is_narrow => String::new(),
            "interval" if is_narrow => "↻".into(),
            _ => word.into(),
        };
        let left = if is_narrow { left.trim_end_matches(" left").into() } else { left };
        [id(timer), brief(kind), left, brief(reference(timer))]
    });
    lines.extend(table(rows.collect(), timers).map(|row| format!("{indent}{row}")));

    for child in children.clone() {
        let (joint, below) =
            if child + 1 == children.end { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        branch(
            lists,
            child,
            [&format!("{rest}{joint}"), &format!("{rest}{below}")],
            (now, is_narrow),
            lines,
        );
    }
}

fn time_left(timer: &Work, now: Duration) -> String {
    let deadline = timer.deadline.unwrap_or(now);
    match deadline.checked_sub(now) {
        Some(left) if left.as_millis() > 0 => format!("{} left", time(left)),
        None if (now - deadline).as_millis() > 0 => format!("{} late", time(now - deadline)),
        _ => "due".into(),
    }
}

pub(super) fn queues(queues: &[(Queue, Listing)], awaits: &[Await]) -> String {
    // Each callback runs to its end, and the prompt comes between them.
    let mut lines = vec![paint(DIM, "call stack: empty")];
    for (queue, listing) in queues {
        let name = match queue {
            Queue::Ticks => "ticks",
            Queue::Microtasks => "microtasks",
            Queue::Immediates => "immediates",
            Queue::Timers(_) => "timers",
            Queue::Io => "I/O",
            Queue::Tasks => "tasks",
            Queue::Frames => "next frame",
        };
        if listing.total == 0 {
            lines.push(paint(DIM, format!("{name}: none")));
            continue;
        }
        lines.push(format!("{}: {}", paint(BOLD, name), listing.total));
        let has_state = matches!(queue, Queue::Immediates | Queue::Io);
        let rows = listing.first.iter().map(|work| {
            [id(work), if has_state { reference(work) } else { browser::priority(work) }.into()]
        });
        lines.extend(table(rows.collect(), listing).map(|row| format!("  {row}")));
    }
    lines.push(match awaits.iter().map(|it| it.count).sum::<usize>() {
        0 => paint(DIM, "suspended at an await: none"),
        total => format!("{}: {total}", paint(BOLD, "suspended at an await")),
    });
    for Await { function, place, count } in awaits.iter().take(ENTRIES_SHOWN) {
        let times = if *count > 1 { format!("{count} × ") } else { String::new() };
        let function = paint(CYAN, printable(if function.is_empty() { "await" } else { function }));
        lines.push(format!("  {times}{function}  {}", paint(DIM, printable(&place.to_string()))));
    }
    if let Some(hidden @ 1..) = awaits.len().checked_sub(ENTRIES_SHOWN) {
        lines.push(paint(DIM, format!("  … and {}", count(hidden, "more line"))));
    }
    lines.join("\n")
}

/// A line for each entry of `listing`: its row in aligned columns, then its callback.
fn table<const N: usize>(
    rows: Vec<[String; N]>,
    listing: &Listing,
) -> impl Iterator<Item = String> {
    let widths: [usize; N] =
        std::array::from_fn(|n| rows.iter().map(|row| row[n].chars().count()).max().unwrap_or(0));
    let lines = rows.into_iter().zip(&listing.first).map(move |(row, work)| {
        let cells = row.iter().zip(widths).filter(|&(_, width)| width > 0);
        let cells: String = cells.map(|(cell, width)| format!("{cell:width$}  ")).collect();
        cells + &title(work)
    });
    let hidden = listing.total - listing.first.len();
    lines.chain((hidden > 0).then(|| paint(DIM, format!("… and {hidden} more"))))
}

fn title(work: &Work) -> String {
    let status = work.status.as_ref().map(|status| printable(&format!(" {status}")));
    paint(CYAN, printable(&work.callback)) + &status.unwrap_or_default()
}

fn id(work: &Work) -> String {
    work.id.map(|id| format!("#{id}")).unwrap_or_default()
}

fn reference(work: &Work) -> &'static str {
    if work.referenced { "ref" } else { "unref" }
}

/// A browser has no `phase`.
pub(super) fn step(phase: Option<Phase>, now: Duration, work: &Work) -> String {
    let phase = phase.map_or(String::new(), |phase| format!(" · {phase:?} phase").to_lowercase());
    let queue = match work.queue {
        Queue::Ticks => "tick queue".into(),
        Queue::Microtasks => "microtask queue".into(),
        Queue::Immediates => "immediate queue".into(),
        Queue::Timers(duration) => format!("{duration} ms list"),
        Queue::Io => "I/O".into(),
        Queue::Tasks => "task queue".into(),
        Queue::Frames => "rendering".into(),
    };
    let place = paint(DIM, format!("{}{phase} · {queue} ·", time(now)));
    let id = work.id.map(|_| paint(CYAN, id(work) + " "));
    format!("{place} {}{}", id.unwrap_or_default(), title(work))
}

pub(super) fn interruption(stopped: &Interruption) -> String {
    let mut text = "Interrupted".to_owned();
    if let Some(frame) = stopped.frames.iter().find(|frame| !frame.is_builtin()) {
        let place = format!("{}:{}", frame.path.display(), frame.line);
        text += &match frame.function.as_str() {
            "" => format!(" at {place}"),
            function => format!(" in {function} ({place})"),
        };
    }
    if stopped.dropped > 0 {
        text += &format!("; dropped what was queued as ticks and microtasks: {}", stopped.dropped);
    }
    if stopped.immediates > 0 {
        text += &format!("; cleared {}", count(stopped.immediates, "immediate"));
    }
    if let Some(id) = stopped.interval {
        text += &format!("; cleared its interval #{id}");
    }
    paint(YELLOW, printable(&text))
}
