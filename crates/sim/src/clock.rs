//! A clock that jumps when the loop would sleep, and creeps when code spins on it.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use jsrun_loop::Time;
use jsrun_world::files::Timestamp;

/// So many looks at the clock in a row are not yet a busy-wait.
const PATIENCE: u64 = 2000;
/// After that, each step is a microsecond longer than it was this many looks ago. A long loop
/// that only stamps its records drifts little, and an hour's wait takes seven million looks.
const LOOKS_PER_MICROSECOND: u64 = 1000;
/// A busy-wait overshoots by less than one step, and the reading that measures it adds another.
const LONGEST_STEP: Duration = Duration::from_micros(500);

/// A virtual clock's date, which any thread can read.
#[derive(Debug)]
pub struct Calendar {
    /// The date at the clock's zero, in milliseconds since the Unix epoch.
    start: i64,
    micros_passed: AtomicU64,
}

impl Calendar {
    /// The present.
    pub fn now(&self) -> Timestamp {
        let passed = self.micros_passed.load(Ordering::Relaxed);
        Timestamp((i128::from(self.start) * 1000 + i128::from(passed)) * 1000)
    }
}

pub(crate) struct VirtualClock {
    now: Cell<Time>,
    pub calendar: Arc<Calendar>,
    /// The turn in which a script last read the clock, and how often it has in that turn.
    reads: Cell<(u64, u64)>,
    /// Polls since the loop last slept.
    spins: Cell<u64>,
}

impl VirtualClock {
    pub fn new(start: i64) -> Self {
        let calendar = Arc::new(Calendar { start, micros_passed: AtomicU64::new(0) });
        Self { now: Cell::default(), calendar, reads: Cell::default(), spins: Cell::new(0) }
    }

    pub fn now(&self) -> Time {
        self.now.get()
    }

    pub fn jump_to(&self, time: Time) {
        self.set(self.now().max(time));
        self.spins.set(0);
    }

    /// A script's reading. Reading again and again in one turn moves the clock.
    pub fn uptime(&self, turn: u64) -> Duration {
        let (last_turn, reads) = self.reads.get();
        let reads = if turn == last_turn { reads + 1 } else { 1 };
        self.reads.set((turn, reads));
        self.creep(reads);
        self.now().since_zero()
    }

    pub fn date(&self, turn: u64) -> i64 {
        self.calendar.start.saturating_add(self.uptime(turn).as_millis() as i64)
    }

    /// Counts a poll that did not sleep, so that a chain of immediates cannot stop time.
    pub fn spin(&self) {
        self.spins.set(self.spins.get() + 1);
        self.creep(self.spins.get());
    }

    fn creep(&self, looks: u64) {
        let step = looks.saturating_sub(PATIENCE).div_ceil(LOOKS_PER_MICROSECOND);
        if step > 0 {
            self.set(self.now() + Duration::from_micros(step).min(LONGEST_STEP));
        }
    }

    fn set(&self, time: Time) {
        self.now.set(time);
        self.calendar.micros_passed.store(time.since_zero().as_micros() as u64, Ordering::Relaxed);
    }
}
