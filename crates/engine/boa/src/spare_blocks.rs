//! Keeps the memory of a few short lists that were dropped, for the next ones.
//!
//! Objects and scopes with more values than fit in place come and go all the time. The block that
//! was freed last is still in the processor's cache, and the allocator would not give that one.

use std::cell::UnsafeCell;

use arrayvec::ArrayVec;

use crate::JsValue;

/// Blocks hold this many values, or that times a small power of two.
const SMALLEST: usize = 8;
const SIZES: usize = 3;
/// None where faults are looked for, so that valgrind sees each block freed.
const KEPT: usize = if cfg!(debug_assertions) { 0 } else { 64 };

type Shelf = ArrayVec<Vec<JsValue>, KEPT>;

thread_local! {
    static SHELVES: UnsafeCell<[Shelf; SIZES]> =
        const { UnsafeCell::new([const { Shelf::new_const() }; SIZES]) };
}

/// Lends the shelf for blocks of just this capacity, if there is one and the thread is not ending.
#[inline(always)]
fn with_shelf<T>(capacity: usize, with: impl FnOnce(&mut Shelf) -> Option<T>) -> Option<T> {
    let size = (0..SIZES).find(|size| SMALLEST << size == capacity)?;
    // SAFETY: the two callers only move an empty block, so neither comes back here meanwhile.
    SHELVES.try_with(|shelves| with(unsafe { &mut (*shelves.get())[size] })).ok()?
}

/// An empty list with room for at least `count` values.
#[inline(always)]
pub(crate) fn take(count: usize) -> Vec<JsValue> {
    let is_short = count <= SMALLEST << (SIZES - 1);
    let capacity = if is_short { count.max(SMALLEST).next_power_of_two() } else { count };
    with_shelf(capacity, Shelf::pop).unwrap_or_else(|| Vec::with_capacity(capacity))
}

/// Drops a list.
#[inline(always)]
pub(crate) fn give(mut values: Vec<JsValue>) {
    values.clear();
    with_shelf(values.capacity(), |shelf| shelf.try_push(values).ok());
}
