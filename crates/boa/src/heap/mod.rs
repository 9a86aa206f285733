//! When to collect garbage.
//!
//! `boa_gc` counts only the fixed size of each cell, so it misses the contents of strings, arrays
//! and buffers, and it collects after every 43% of growth. The engine therefore keeps its own
//! estimate: whatever takes memory calls [`charge`], whatever survives a collection reports its
//! [`Weight`] as it is marked, and the next collection comes when the charges pass a headroom that
//! depends on what survived. Like the heap itself, the account belongs to the thread.

mod ballast;

use std::cell::Cell;

use boa_gc::{Finalize, Trace, Tracer};

use crate::text::long_strings;

const MIB: usize = 1 << 20;

/// Bytes for a value in an array or an object, with a share for the small string it may be.
pub(crate) const VALUE: usize = 16;
/// Bytes for an object without its properties, or for an environment.
pub(crate) const CELL: usize = 128;
/// Bytes for an entry in a hash table.
pub(crate) const ENTRY: usize = 80;

thread_local! {
    /// Bytes that may still be taken before the next collection. The first comes before
    /// `boa_gc`'s own, and after most small scripts have ended.
    static ROOM: Cell<isize> = const { Cell::new(MIB as isize) };
    /// The weight of what has been marked.
    static MARKED: Cell<usize> = const { Cell::new(0) };
    /// What survived the last collection plus the room that it granted.
    static LIMIT: Cell<usize> = const { Cell::new(MIB) };
}

/// Counts memory that only a collection can free, such as a buffer owned by an object's data.
#[inline]
pub fn charge(bytes: usize) {
    ROOM.set(ROOM.get().saturating_sub_unsigned(bytes));
}

/// Counts a new cell, and collects if it is time. Call it only where `Gc::new` may be called.
#[inline]
pub(crate) fn allocate(bytes: usize) {
    if ROOM.get() < 0 {
        collect();
    }
    charge(bytes);
}

/// An estimate of the bytes that this thread's contexts hold, garbage included.
pub fn in_use() -> usize {
    LIMIT.get().saturating_sub_signed(ROOM.get())
}

/// Collects this thread's garbage now.
#[cold]
pub fn collect() {
    MARKED.set(0);
    let most = in_use();
    ballast::collect_leaving_room(most.saturating_add(headroom(most)));
    let live = MARKED.get().saturating_add(long_strings::sweep());
    let room = headroom(live);
    LIMIT.set(live.saturating_add(room));
    ROOM.set(isize::try_from(room).unwrap_or(isize::MAX));
}

/// A small heap may quadruple, which costs little memory, and a large one about double.
fn headroom(live: usize) -> usize {
    live.saturating_mul(3).min(live.saturating_add(24 * MIB)).max(2 * MIB)
}

/// Bytes that count as surviving whenever the cell that holds this is marked.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Weight(u32);

impl Weight {
    #[inline]
    pub(crate) fn of(bytes: usize) -> Self {
        Self(u32::try_from(bytes).unwrap_or(u32::MAX))
    }

    /// The weight of something new, which [`allocate`] counts.
    #[inline]
    pub(crate) fn allocate(bytes: usize) -> Self {
        allocate(bytes);
        Self::of(bytes)
    }
}

impl Finalize for Weight {}

// SAFETY: there are no handles to mark.
unsafe impl Trace for Weight {
    #[inline]
    unsafe fn trace(&self, _: &mut Tracer) {
        MARKED.set(MARKED.get().wrapping_add(self.0 as usize));
    }

    #[inline]
    unsafe fn trace_non_roots(&self) {}

    #[inline]
    fn run_finalizer(&self) {}
}
