//! When to collect.
//!
//! A collection grants some room, in proportion to what survived it. New slots use that up, and so
//! does whatever memory the contents of cells report with [`charge`].

use std::cell::Cell;

const MIB: usize = 1 << 20;
/// Most small scripts end before their first collection.
const LEAST_ROOM: usize = 2 * MIB;

thread_local! {
    /// Bytes that may still be taken before the next collection.
    static ROOM: Cell<isize> = const { Cell::new(LEAST_ROOM as isize) };
    /// What survived the last collection plus the room that it granted.
    static LIMIT: Cell<usize> = const { Cell::new(LEAST_ROOM) };
    static COLLECTIONS: Cell<usize> = const { Cell::new(0) };
    static WEIGH_REST: Cell<fn() -> usize> = const { Cell::new(|| 0) };
}

/// Counts memory that a cell's contents have taken, such as a buffer.
#[inline]
pub fn charge(bytes: usize) {
    ROOM.set(ROOM.get().wrapping_sub_unsigned(bytes));
}

/// Takes back a [`charge`]. Leaving this out only brings collections sooner.
#[inline]
pub fn credit(bytes: usize) {
    ROOM.set(ROOM.get().wrapping_add_unsigned(bytes));
}

/// An estimate of the bytes in this thread's heap, garbage included.
pub fn in_use() -> usize {
    LIMIT.get().saturating_sub_signed(ROOM.get())
}

/// How many collections this thread has had. Weak handles are cleared only as this changes.
#[inline]
pub fn collections() -> usize {
    COLLECTIONS.get()
}

/// Names a function that tells, after each collection, the bytes in use that no cell reports.
pub fn weigh_with(weigh: fn() -> usize) {
    WEIGH_REST.set(weigh);
}

#[inline(always)]
pub(crate) fn is_overdrawn() -> bool {
    ROOM.get() < 0
}

/// What a collection found, in bytes.
pub(crate) struct Census {
    pub live: usize,
    /// Cells that only the collector could free.
    pub garbage: usize,
    /// Slots that stay in the heap, free.
    pub spare: usize,
}

/// Grants the room until the next collection.
pub(crate) fn settle(Census { live, garbage, spare }: Census) {
    COLLECTIONS.set(COLLECTIONS.get() + 1);
    let live = live.saturating_add(WEIGH_REST.get()());
    // A small heap may quadruple, which costs little memory, and a large one about double. One
    // that is growing without garbage may triple, since collecting it gains nothing.
    let large = if garbage < live / 16 { live.saturating_mul(2) } else { live };
    let room = live.saturating_mul(3).min(large.saturating_add(24 * MIB)).max(LEAST_ROOM);
    // Spare slots fill up uncharged, but the next collection has to walk them too.
    let room = room.saturating_sub(spare).max(room / 4).max(spare / 4);
    LIMIT.set(live.saturating_add(room));
    ROOM.set(isize::try_from(room).unwrap_or(isize::MAX));
}
