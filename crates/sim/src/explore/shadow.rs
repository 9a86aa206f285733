//! A fingerprint of a program and its loop, kept from the loop's events.
//!
//! A program's state follows from its history: what ran, what that queued, and what it printed.
//! The loop's state adds how long each timer and operation has been waiting.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use jsrun_loop::{Event, Id, Kind, Time, Wake};

#[derive(Default)]
pub(super) struct Shadow {
    history: DefaultHasher,
    /// The start of each waiting timer and operation.
    starts: BTreeMap<Id, Time>,
    /// The expiry and order of each duration's list.
    lists: BTreeMap<u32, (u64, u64)>,
    /// Whether ticks or microtasks may be waiting, so that the next boundary is part of history.
    checkpoint_skipped: bool,
}

impl Shadow {
    pub fn remember(&mut self, fact: impl Hash) {
        fact.hash(&mut self.history);
    }

    /// A fingerprint of the history and `more`.
    pub fn history_with(&self, more: impl Hash) -> u64 {
        let mut hasher = self.history.clone();
        more.hash(&mut hasher);
        hasher.finish()
    }

    pub fn is_waiting(&self, id: Id) -> bool {
        self.starts.contains_key(&id)
    }

    pub fn start(&mut self, id: Id, time: Time) {
        self.starts.insert(id, time);
    }

    pub fn size(&self) -> usize {
        self.starts.len() + self.lists.len()
    }

    pub fn follow(&mut self, event: Event) {
        let is_boundary = matches!(
            event,
            Event::Phase(_) | Event::ListRekeyed { .. } | Event::ListDropped { .. }
        );
        if is_boundary && std::mem::take(&mut self.checkpoint_skipped) {
            self.remember("boundary");
        }
        match event {
            Event::Queued { id, kind } => self.remember(("queued", id, kind)),
            Event::Armed { id, start, duration } => {
                self.remember(("armed", id, duration));
                self.start(id, start);
            }
            Event::Started { id, kind } | Event::Cancelled { id, kind } => {
                self.remember((std::mem::discriminant(&event), id));
                if kind != Kind::Tick {
                    self.starts.remove(&id);
                }
            }
            Event::ListCreated { duration, expiry, order }
            | Event::ListRekeyed { duration, expiry, order } => {
                self.lists.insert(duration, (expiry, order));
            }
            Event::ListDropped { duration } => {
                self.lists.remove(&duration);
            }
            Event::Ready { id, priority } => self.remember((id, priority)),
            Event::Referenced { id, referenced } => self.remember((id, referenced)),
            Event::Drained => self.remember("drained"),
            Event::CheckpointSkipped => self.checkpoint_skipped = true,
            _ => {}
        }
    }

    /// The whole state as a poll begins. Times count from `now`, since only differences matter.
    pub fn state(&self, now: Time, wake: Wake, marks: [Option<u64>; 3]) -> u64 {
        let from_now = |millis: u64| millis.wrapping_sub(now.millis());
        let waited: Vec<_> = self.starts.values().map(|start| from_now(start.millis())).collect();
        let mut lists: Vec<_> = self.lists.iter().collect();
        lists.sort_unstable_by_key(|&(_, key)| key);
        let lists: Vec<_> =
            lists.into_iter().map(|(duration, key)| (duration, from_now(key.0))).collect();
        self.history_with((waited, lists, wake == Wake::Now, marks.map(|mark| mark.map(from_now))))
    }
}
