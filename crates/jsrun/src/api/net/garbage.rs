//! Keeps a server with many connections small.
//!
//! The engine lets garbage grow as large as what is alive. With thousands of sockets that is tens
//! of megabytes, left lying through every quiet spell, so such a program collects sooner.

use std::cell::Cell;
use std::time::Instant;

use boa_engine::heap;

const MANY_SOCKETS: usize = 1000;
const LEAST_GARBAGE: usize = 2 << 20;
/// A collection is followed by so many times its own duration without one.
const REST: u32 = 3;

#[derive(Default)]
pub(super) struct Sweeper {
    /// The least that the heap has held since the last collection.
    live: Cell<usize>,
    rests_until: Cell<Option<Instant>>,
}

impl Sweeper {
    /// Collects, if that is due for a program with this many sockets.
    pub fn consider(&self, sockets: usize) {
        let in_use = heap::in_use();
        let live = self.live.get().min(in_use);
        self.live.set(live);
        if sockets < MANY_SOCKETS || in_use - live < LEAST_GARBAGE.max(live / 16) {
            return;
        }
        let start = Instant::now();
        if self.rests_until.get().is_none_or(|end| start >= end) {
            heap::collect();
            self.live.set(heap::in_use());
            self.rests_until.set(Some(Instant::now() + start.elapsed() * REST));
        }
    }
}
