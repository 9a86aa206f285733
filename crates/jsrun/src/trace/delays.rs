//! What the loop waited for once the script had printed its last, which is why an exit was slow.

use std::time::Duration;

use indexmap::IndexMap;
use jsrun_host::Status;
use rustc_hash::FxHashSet;

use super::{Event, Id, Kind, Place, Record, Work};

/// A shorter wait, in milliseconds, is not worth a word.
const NOTICEABLE: f64 = 50.0;

/// Work from one line that the exit had to wait for.
#[derive(Clone, Debug)]
pub struct Delay {
    /// The latest of it.
    pub work: Work,
    /// The status that it had, if it is a socket, a request or a child process.
    pub status: Option<Status>,
    /// How long the loop slept until it ran or was closed.
    pub waited: Duration,
}

#[derive(Default)]
pub(super) struct Delays {
    asleep_since: Option<f64>,
    /// Milliseconds of sleep that no work has yet accounted for.
    slept: f64,
    /// Timers that may end a sleep, but are not why the loop is alive.
    unreferenced: FxHashSet<Id>,
    since_output: IndexMap<(Option<Place>, Vec<Place>, &'static str), Delay>,
    /// The last from before that output.
    before_output: Option<Delay>,
    is_drained: bool,
}

impl Delays {
    /// `status` gives the latest of the work that the record is about.
    pub fn hear(&mut self, record: &Record<'_>, status: impl FnOnce(&Work) -> Option<Status>) {
        self.slept += self.asleep_since.take().map_or(0.0, |since| record.time - since);
        match record.event {
            Event::Wait { .. } => (self.asleep_since, self.is_drained) = (Some(record.time), false),
            Event::Drained => self.is_drained = true,
            Event::Ref { work, referenced: false, .. } => _ = self.unreferenced.insert(work.id),
            Event::Ref { work, .. } => _ = self.unreferenced.remove(&work.id),
            Event::Done { work, .. } if work.api != "setInterval" => {
                self.unreferenced.remove(&work.id);
            }
            Event::Run { work, .. } if !self.unreferenced.contains(&work.id) => {
                self.blame(work, status);
            }
            Event::Cancel { work, .. } if !self.unreferenced.remove(&work.id) => {
                self.blame(work, status);
            }
            Event::Output { .. } => {
                let latest = self.since_output.drain(..).next_back().map(|(_, delay)| delay);
                self.before_output = latest.or(self.before_output.take());
            }
            _ => {}
        }
    }

    fn blame(&mut self, work: &Work, status: impl FnOnce(&Work) -> Option<Status>) {
        let can_wake = work.kind.is_timed() || matches!(work.kind, Kind::Request | Kind::Handle);
        if self.slept > 0.0 && can_wake {
            let line = (work.site.clone(), work.callers.clone(), work.api);
            let earlier = self.since_output.swap_remove(&line).map(|delay| delay.waited);
            let slept = Duration::from_secs_f64(std::mem::take(&mut self.slept) / 1000.0);
            let waited = slept + earlier.unwrap_or_default();
            self.since_output
                .insert(line, Delay { work: work.clone(), status: status(work), waited });
        }
    }

    /// The longest first, if the loop ran out of work. With none since the output, the one before it.
    pub fn of_exit(&self) -> Vec<Delay> {
        let counts =
            |it: &&Delay| self.is_drained && it.waited.as_secs_f64() * 1000.0 >= NOTICEABLE;
        let mut delays: Vec<_> = self.since_output.values().filter(counts).cloned().collect();
        if delays.is_empty() {
            delays.extend(self.before_output.iter().filter(counts).cloned());
        }
        delays.sort_by_key(|delay| std::cmp::Reverse(delay.waited));
        delays
    }
}
