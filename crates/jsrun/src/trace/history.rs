//! Just enough of what has run to say who made a timer late, and who starves the loop.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::event::millis;
use super::{Blocker, Lateness, Place, Work};

/// So many stretches are kept. Only a run of ever shorter callbacks gets near it.
const MOST_STRETCHES: usize = 256;
/// Less lateness than this has no culprit worth naming.
const NOTICEABLE: Duration = Duration::from_millis(1);

#[derive(Default)]
pub(super) struct History {
    /// Each is longer than all that came after it, so the longest since any time is among them.
    stretches: VecDeque<Stretch>,
    /// The one that the next callback may extend.
    latest: Option<Stretch>,
    /// How often each function has run as a tick or microtask since the loop last moved on.
    pub checkpoint: FxHashMap<(Option<Place>, String), (Rc<Work>, u64)>,
}

/// Runs of one function with nothing between them.
struct Stretch {
    work: Rc<Work>,
    runs: u64,
    start: Duration,
    end: Duration,
}

impl Stretch {
    fn since(&self, time: Duration) -> Duration {
        self.end.saturating_sub(self.start.max(time))
    }
}

impl History {
    pub fn ran(&mut self, work: &Rc<Work>, start: Duration, end: Duration) {
        if work.kind.is_of_checkpoint() {
            let function = (work.place().cloned(), work.name.clone());
            self.checkpoint.entry(function).or_insert((Rc::clone(work), 0)).1 += 1;
        }
        match &mut self.latest {
            Some(latest) if latest.work.name == work.name && latest.work.start == work.start => {
                (latest.runs, latest.end) = (latest.runs + 1, end);
            }
            _ => {
                self.end_stretch();
                self.latest = Some(Stretch { work: Rc::clone(work), runs: 1, start, end });
            }
        }
    }

    pub fn end_stretch(&mut self) {
        let Some(stretch) = self.latest.take() else { return };
        let length = stretch.since(Duration::ZERO);
        while self.stretches.pop_back_if(|older| older.since(Duration::ZERO) <= length).is_some() {}
        if self.stretches.len() == MOST_STRETCHES {
            self.stretches.pop_front();
        }
        self.stretches.push_back(stretch);
    }

    pub fn lateness(&self, due: Duration, now: Duration) -> Lateness {
        let late = now.saturating_sub(due);
        let longest = self.stretches.iter().chain(&self.latest).max_by_key(|ran| ran.since(due));
        let culprit = longest.filter(|ran| late >= NOTICEABLE && ran.since(due) >= late / 10);
        let blocker = culprit.map(|ran| Blocker {
            work: Work::clone(&ran.work),
            runs: ran.runs,
            held: millis(ran.since(due)),
        });
        Lateness { due: millis(due), late: millis(late), blocker }
    }
}
