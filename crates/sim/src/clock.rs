//! A clock that jumps when the loop would sleep, and creeps when code spins on it.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use jsrun_loop::Time;
use jsrun_world::files::Timestamp;

use crate::issuer::Issuer;

/// So many looks at the clock in a row are not yet a busy-wait.
const PATIENCE: u64 = 2000;
/// After that, each step is a microsecond longer than it was this many looks ago. A long loop
/// that only stamps its records drifts little, and an hour's wait takes seven million looks.
const LOOKS_PER_MICROSECOND: u64 = 1000;
/// A busy-wait overshoots by less than one step, and the reading that measures it adds another.
const LONGEST_STEP: Duration = Duration::from_micros(500);

/// A virtual clock's time and date, which all its threads share.
#[derive(Debug)]
pub struct Calendar {
    /// The date at the clock's zero, in milliseconds since the Unix epoch.
    start: i64,
    micros_passed: AtomicU64,
    /// Polls since the clock last jumped.
    spins: AtomicU64,
    /// It is here because the threads, the files and the network all have the calendar.
    pub(crate) issuer: Issuer,
}

impl Calendar {
    pub(crate) fn new(start: i64) -> Arc<Self> {
        let (micros_passed, spins, issuer) = Default::default();
        Arc::new(Self { start, micros_passed, spins, issuer })
    }

    /// The present.
    pub fn now(&self) -> Timestamp {
        let passed = self.micros_passed.load(Relaxed);
        Timestamp((i128::from(self.start) * 1000 + i128::from(passed)) * 1000)
    }

    pub(crate) fn time(&self) -> Time {
        Duration::from_micros(self.micros_passed.load(Relaxed)).into()
    }

    /// The date at this time, in milliseconds.
    pub(crate) fn date(&self, uptime: Duration) -> i64 {
        self.start.saturating_add(uptime.as_millis() as i64)
    }

    pub(crate) fn jump_to(&self, time: Time) {
        self.set(self.time().max(time));
        self.spins.store(0, Relaxed);
    }

    /// Counts a poll that did not sleep, so that a chain of immediates cannot stop time.
    pub(crate) fn spin(&self) {
        let spins = self.spins.load(Relaxed) + 1;
        self.spins.store(spins, Relaxed);
        self.creep(spins);
    }

    fn creep(&self, looks: u64) {
        let step = looks.saturating_sub(PATIENCE).div_ceil(LOOKS_PER_MICROSECOND);
        if step > 0 {
            self.set(self.time() + Duration::from_micros(step).min(LONGEST_STEP));
        }
    }

    fn set(&self, time: Time) {
        self.micros_passed.store(time.since_zero().as_micros() as u64, Relaxed);
    }
}

/// The turn in which a script last read the clock, and how often it has in that turn.
#[derive(Default)]
pub(crate) struct Looks(Cell<(u64, u64)>);

impl Looks {
    /// Counts a reading. Reading again and again in one turn moves the clock, and this says whether
    /// that is about to begin or has reached another millisecond.
    pub fn count(&self, turn: u64, calendar: &Calendar) -> bool {
        let (last_turn, looks) = self.0.get();
        let looks = if turn == last_turn { looks + 1 } else { 1 };
        self.0.set((turn, looks));
        let before = calendar.time();
        calendar.creep(looks);
        looks == PATIENCE || calendar.time().millis() > before.millis()
    }
}
