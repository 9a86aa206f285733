//! What the browser model draws in place of the heap of lists.

use std::time::Duration;

use jsrun::interactive::{Listing, Queue, Work};

use super::{id, table, time_left};
use crate::text::{DIM, count, paint, time};

pub(in crate::repl) fn timers(timers: &Listing, now: Duration) -> String {
    let summary = match timers.total {
        0 => format!("no timers at {}", time(now)),
        total => format!("{} at {}, by deadline", count(total, "timer"), time(now)),
    };
    let row = |timer: &Work| {
        let due = format!("due at {}", time(timer.deadline.unwrap_or(now)));
        [id(timer), due, time_left(timer, now)]
    };
    let rows = table(timers.first.iter().map(row).collect(), timers).map(|row| format!("  {row}"));
    Vec::from_iter([paint(DIM, summary)].into_iter().chain(rows)).join("\n")
}

/// A task's priority, and nothing for other work.
pub(super) fn priority(work: &Work) -> &'static str {
    work.priority.filter(|_| work.queue == Queue::Tasks).unwrap_or_default()
}
