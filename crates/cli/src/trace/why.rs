//! `--why`: what kept a program running, or what it left waiting.

use std::time::Duration;

use jsrun::trace::{Await, Delay, Kind, LooseEnd, Place, Starvation, Unfinished, Waiting, Work};
use unicode_width::UnicodeWidthStr;

use super::words;
use crate::ending::Ending;
use crate::text::{self, BOLD, CYAN, DIM, paint, printable};

/// So many lines are listed under one heading.
const MOST_ROWS: usize = 100;
/// So many functions are named as starving the loop.
const MOST_STARVERS: usize = 5;

type Row<'a> = (Option<&'a Place>, String);

pub fn report(unfinished: &Unfinished, ending: Ending, now: Duration) -> String {
    let workers = unfinished.workers.iter().take(MOST_ROWS).map(|(thread, left)| {
        let inside = sections(left, Ending::Until).replace('\n', "\n  ");
        let heading = paint(BOLD, format!("In {}:", printable(&thread.to_string())));
        if inside.is_empty() { inside } else { format!("\n{heading}{inside}") }
    });
    let sections = sections(unfinished, ending) + &workers.collect::<String>();
    let verdict = if sections.is_empty() { ", with nothing pending" } else { "" };
    let delays = section("The exit waited for:", unfinished.delays.iter().map(delay).collect());
    format!("jsrun: {ending} at {}{verdict}.{sections}{delays}", text::time(now))
}

/// What one thread left.
fn sections(unfinished: &Unfinished, ending: Ending) -> String {
    let Unfinished { running, starvation, waiting, awaits, reactions, streams, .. } = unfinished;
    let (alive, unreferenced): (Vec<_>, Vec<_>) = waiting.iter().partition(|it| it.referenced);
    // A starving tick is named once, as that.
    let is_news = |it: &&Waiting| starvation.is_none() || it.work.kind != Kind::Tick;
    let alive: Vec<_> = alive.into_iter().filter(is_news).map(work).collect();
    let noun = if reactions.is_empty() { "at an await" } else { "on a promise" };
    let awaits = awaits.iter().map(suspended).chain(reactions.iter().map(loose)).collect();
    let streams = streams.iter().map(loose).collect();

    let mut sections = Vec::new();
    if matches!(ending, Ending::Exited(_) | Ending::Failed(_)) {
        // With work still pending, `process.exit` or an exception cut the program short.
        let heading = if alive.is_empty() && matches!(ending, Ending::Exited(_)) {
            "Still waiting on a promise that can no longer settle:".into()
        } else {
            format!("Still waiting {noun}:")
        };
        let timers = unreferenced.into_iter().filter(|it| it.work.kind != Kind::Handle);
        sections.push(section("Cut short by the exit:", alive));
        sections.push(section(&heading, awaits));
        sections.push(section("Streams that did not finish:", streams));
        sections
            .push(section("Unref'd, so the loop did not wait for:", timers.map(work).collect()));
    } else {
        match (starvation, running) {
            (Some(starvation), _) => sections.push(starving(starvation)),
            (None, Some((function, place))) => {
                let function = if function.is_empty() { "this line" } else { function };
                let row = (Some(place), printable(function));
                sections.push(section(
                    "Running, and the loop cannot go on until it returns:",
                    vec![row],
                ));
            }
            (None, None) => {}
        }
        sections.push(section("Keeping the loop alive:", alive));
        sections.push(section(&format!("Waiting {noun}:"), awaits));
        sections.push(section("Streams that wait:", streams));
    }
    sections.concat()
}

fn starving(Starvation { runs, functions }: &Starvation) -> String {
    let has = |kind| functions.iter().any(|(work, count)| work.kind == kind && count * 100 > *runs);
    let culprits = match (has(Kind::Tick), has(Kind::Microtask)) {
        (true, false) => "Ticks",
        (false, true) => "Microtasks",
        _ => "Ticks and microtasks",
    };
    let repeated = functions.iter().filter(|function| function.1 > 1).take(MOST_STARVERS);
    let rows = repeated.map(|(work, count)| {
        (work.place(), format!("{} {}, {count} times", words::noun(work), printable(&work.name)))
    });
    section(&format!("{culprits} are starving the loop, {runs} in a row:"), rows.collect())
}

fn work(Waiting { work, count, next, status, .. }: &Waiting) -> Row<'_> {
    // A group shares a line, but not arguments.
    let name = words::name(work).map(|name| if *count > 1 { printable(&work.name) } else { name });
    let name = name.map_or(String::new(), |name| format!(" {name}"));
    let first = if *count > 1 { "the first " } else { "" };
    let status = status.as_ref().map(|status| {
        printable(&if *count > 1 { format!(", {first}{status}") } else { format!(" {status}") })
    });
    let detail = match *next {
        Some((duration, due)) if work.api == "setInterval" => {
            format!(", every {}, next at {}", words::time(duration.into()), words::time(due))
        }
        Some((_, due)) => format!(", {first}due at {}", words::time(due)),
        None => status.unwrap_or_default(),
    };
    (
        work.site.as_ref(),
        format!("{}{}{name}{detail}{}", times(*count), words::noun(work), callers(work)),
    )
}

fn delay(Delay { work, status, waited }: &Delay) -> Row<'_> {
    let address = status.as_ref().map(|status| printable(&status.address));
    let name = address.or_else(|| words::name(work)).map(|name| format!(" {name}"));
    let (name, waited) = (name.unwrap_or_default(), text::time(*waited));
    (work.site.as_ref(), format!("{}{name}, for {waited}{}", words::noun(work), callers(work)))
}

/// The line of a helper such as `sleep` says little without these.
fn callers(work: &Work) -> String {
    let own = work.site.as_ref().and_then(Place::own);
    let others = work.callers.iter().filter(|&caller| Some(caller) != own);
    let mut lines: Vec<_> = others.map(|caller| printable(&caller.to_string())).collect();
    lines.dedup();
    if lines.is_empty() { String::new() } else { format!(", called from {}", lines.join(" ← ")) }
}

fn loose(LooseEnd { what, place, count }: &LooseEnd) -> Row<'_> {
    (Some(place), times(*count) + what)
}

fn suspended(Await { function, place, count }: &Await) -> Row<'_> {
    let function = match function.as_str() {
        "" => "await".into(),
        function => format!("await in {}", printable(function)),
    };
    (Some(place), times(*count) + &function)
}

fn times(count: usize) -> String {
    if count > 1 { format!("{count} × ") } else { String::new() }
}

/// A heading and its rows, each on a new line, or nothing if there are no rows.
fn section(heading: &str, rows: Vec<Row<'_>>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let place = |row: &Row<'_>| {
        let own = row.0.map(|place| place.own().unwrap_or(place));
        own.map_or(words::BUILT_IN.into(), |own| printable(&own.to_string()))
    };
    let shown = &rows[..rows.len().min(MOST_ROWS)];
    let width = shown.iter().map(|row| place(row).width()).max().unwrap_or(0);
    let mut text = format!("\n{}", paint(BOLD, heading));
    for row in shown {
        let gap = width - place(row).width();
        text += &format!("\n  {}{:gap$}  {}", paint(CYAN, place(row)), "", row.1);
        if let Some((inner, package)) = row.0.zip(row.0.and_then(Place::called_package)) {
            text += &format!(", in {}", printable(package));
            if inner.from.is_some() {
                text += &paint(DIM, format!(" ({})", printable(&inner.to_string())));
            }
        }
    }
    if rows.len() > shown.len() {
        text += &paint(DIM, format!("\n  … and {} more", rows.len() - shown.len()));
    }
    text
}
