//! What the feature `checked` adds, so that a fault in the use of the heap shows at once.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use crate::header::{Header, Slot};
use crate::slots::Chunk;

/// Whether the heap collects every few allocations, and poisons freed cells instead of using them
/// again. Measures of memory mean nothing then.
pub const IS_CHECKED: bool = cfg!(feature = "checked");

/// An address that cannot be mapped, which the engine also takes for an object.
const POISON: u64 = 0x0000_dead_dead_dea0;
const FIRST_INTERVAL: usize = 4;
/// The interval grows with the square of the slots walked, in this unit, so that long runs end.
const WALK: usize = 100_000;
/// How much dead memory is kept from the system's allocator, which would hand it out again.
const QUARANTINE_BYTES: usize = 64 << 20;

thread_local! {
    static UNTIL_COLLECTION: Cell<usize> = const { Cell::new(FIRST_INTERVAL) };
    static WALKED: Cell<usize> = const { Cell::new(0) };
    /// Dead chunks, oldest first, and their bytes.
    static QUARANTINE: RefCell<(VecDeque<Chunk>, usize)> = RefCell::default();
}

/// Counts an allocation.
pub(crate) fn is_collection_due() -> bool {
    UNTIL_COLLECTION.replace(UNTIL_COLLECTION.get().saturating_sub(1)) == 0
}

/// Ends a collection that walked this many slots and emptied these chunks.
pub(crate) fn settle(walked: usize, emptied: Vec<Chunk>) {
    WALKED.set(WALKED.get() + walked);
    UNTIL_COLLECTION.set(FIRST_INTERVAL + (WALKED.get() / WALK).pow(2));
    let keep = |quarantine: &RefCell<(VecDeque<Chunk>, usize)>| {
        let (chunks, bytes) = &mut *quarantine.borrow_mut();
        *bytes += emptied.iter().map(Chunk::bytes).sum::<usize>();
        chunks.extend(emptied);
        while let Some(oldest) = chunks.pop_front_if(|_| *bytes > QUARANTINE_BYTES) {
            *bytes -= oldest.bytes();
        }
    };
    // A thread that is ending has no more use for it.
    QUARANTINE.try_with(keep).ok();
}

/// Overwrites all of a free slot but its kind.
///
/// # Safety
///
/// The slot must have this size and hold no value.
pub(crate) unsafe fn poison(slot: Slot, size: usize) {
    let words = slot.cast::<u64>();
    for index in (size_of::<Header>() / 8..size / 8).chain([0]) {
        // SAFETY: the word lies in the slot.
        unsafe { words.add(index).write(POISON) };
    }
}

/// Whether a free slot has never been used.
///
/// # Safety
///
/// The slot must be allocated.
pub(crate) unsafe fn is_fresh(slot: Slot) -> bool {
    // SAFETY: the caller vouches for the slot.
    unsafe { slot.cast::<u64>().read() != POISON }
}
