//! What the views call things.

use std::path::Path;
use std::time::Duration;

use jsrun::trace::{Event, Kind, Place, Work};

use crate::text::{self, printable};

pub(super) const BUILT_IN: &str = "(built in)";

pub(super) fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

pub(super) fn time(millis: f64) -> String {
    text::time(Duration::from_millis(millis as u64))
}

/// What sort of work it is, such as `interval` or `TCP server`.
pub(super) fn noun(work: &Work) -> &'static str {
    match (work.kind, work.api) {
        (Kind::Script, _) => "script",
        (Kind::Tick, _) => "tick",
        (Kind::Microtask, _) => "microtask",
        (Kind::Timer, "setInterval") => "interval",
        (Kind::Timer, _) => "timer",
        (Kind::Immediate, _) => "immediate",
        (Kind::Frame, _) => "frame callback",
        (Kind::Task, "postTask" | "") => "task",
        (Kind::Task, "yield") => "continuation",
        (Kind::Task, "postMessage") => "message",
        (Kind::Task, "requestIdleCallback") => "idle callback",
        (_, "") => "I/O",
        (_, api) => api,
    }
}

/// The function's name, unless the label says all that there is to say.
pub(super) fn name(work: &Work) -> Option<String> {
    let is_io = matches!(work.kind, Kind::Request | Kind::Handle | Kind::Deferred | Kind::Close);
    let is_plain =
        work.kind == Kind::Script || (is_io || work.kind == Kind::Task) && work.name == BUILT_IN;
    (!is_plain).then(|| call(&work.name, work.arguments.as_deref()))
}

/// Such as `say('Hi')`.
pub(super) fn call(name: &str, arguments: Option<&str>) -> String {
    printable(&arguments.map_or(name.into(), |arguments| format!("{name}({arguments})")))
}

/// Such as `app.js:3` or `p-queue/index.js:90`.
pub(super) fn place(Place { file, line, package, .. }: &Place) -> String {
    let file = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
    let package = package.as_ref().map_or(String::new(), |package| format!("{package}/"));
    printable(&format!("{package}{file}:{line}"))
}

/// Such as `timer #3`.
pub(super) fn label(work: &Work) -> String {
    if work.kind == Kind::Script {
        work.name.clone()
    } else {
        format!("{} {}", noun(work), work.id)
    }
}

/// Such as `timer #3 retry`.
pub(super) fn title(work: &Work) -> String {
    match name(work) {
        Some(name) => format!("{} {name}", label(work)),
        None => label(work),
    }
}

/// Whether it tells of phases or duration lists, which a browser does not have.
pub(super) fn is_of_libuv(event: Event<'_>) -> bool {
    matches!(event, Event::Iteration { .. } | Event::Phase { .. } | Event::Pass { .. })
        || matches!(
            event,
            Event::ListCreate { .. } | Event::ListRekey { .. } | Event::ListDrop { .. }
        )
}

pub(super) fn list_change(event: Event<'_>) -> Option<String> {
    Some(match event {
        Event::ListCreate { duration, .. } => format!("the {duration} ms list is created"),
        Event::ListRekey { duration, expiry, .. } => {
            format!("the {duration} ms list is re-keyed to {}", time(expiry as f64))
        }
        Event::ListDrop { duration } => format!("the empty {duration} ms list is dropped"),
        _ => return None,
    })
}
