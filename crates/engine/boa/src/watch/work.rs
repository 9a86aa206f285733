//! Counting a thread's work, and pausing it at points that depend on nothing else.

use std::cell::Cell;

const NEVER: i64 = i64::MAX / 2;

thread_local! {
    /// It counts down, so that counting and testing are one instruction.
    static LEFT: Cell<i64> = const { Cell::new(NEVER) };
    /// The count of work at which nothing is left.
    static GOAL: Cell<u64> = const { Cell::new(NEVER as u64) };
    static PAUSE: Cell<(i64, fn())> = const { Cell::new((NEVER, || {})) };
}

/// The calls and turns of loops that this thread has made, with what [`count_work`] was given.
#[must_use]
pub fn work() -> u64 {
    GOAL.get().wrapping_sub(LEFT.get() as u64)
}

/// Counts native work that takes about as long as so many calls.
#[inline(always)]
pub fn count_work(amount: u64) {
    let left = LEFT.get().wrapping_sub(amount as i64);
    LEFT.set(left);
    if left < 0 {
        pause();
    }
}

/// Counts a turn of a loop on the quick path. Every 1,024th takes the slow one, which may pause.
#[inline(always)]
pub(crate) fn count_turn() {
    LEFT.set(LEFT.get().wrapping_sub(1));
}

/// Whether a call may take the quick path, and be counted as a turn. Every 64th takes the slow one.
#[inline(always)]
pub(crate) fn may_call_quickly() -> bool {
    let left = LEFT.get();
    left > 0 && left & 63 != 0
}

/// Calls `pause` each time that this thread has done about `amount` more work, or never if that is
/// `None`. It comes in the middle of any code, so it may block but must run no JavaScript.
pub fn pause_every(amount: Option<u32>, pause: fn()) {
    PAUSE.set((amount.map_or(NEVER, i64::from), pause));
    wind_up();
}

fn wind_up() {
    let amount = PAUSE.get().0;
    GOAL.set(work().wrapping_add(amount as u64));
    LEFT.set(amount);
}

#[cold]
#[inline(never)]
fn pause() {
    wind_up();
    PAUSE.get().1();
}
