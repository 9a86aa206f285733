//! Frees the cells that only other garbage has handles to.
//!
//! No finalizer runs between the marking that finds a cell dead and that cell's end, so none can
//! bring it back.

use std::cell::Cell;

use crate::account::{self, Census};
use crate::header::{Kind, Slot};
use crate::slots::{self, Chunk};
use crate::tracer::{self, Marking};
use crate::{IS_CHECKED, checked};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Idle,
    Searching,
    Dropping,
}

thread_local! {
    static PHASE: Cell<Phase> = const { Cell::new(Phase::Idle) };
}

/// Whether a value that is being dropped may still use its handles. In a cycle it may not.
#[inline]
#[must_use]
pub fn finalizer_safe() -> bool {
    PHASE.get() != Phase::Dropping
}

/// Collects this thread's garbage now.
pub fn force_collect() {
    collect();
}

/// Returns the bytes of the cells that it freed. It is `extern "C"` so that a destructor that
/// panics aborts: unwinding would free the chunks of live cells.
#[cold]
pub(crate) extern "C" fn collect() -> usize {
    if PHASE.get() != Phase::Idle || slots::is_freeing() {
        return 0;
    }
    PHASE.set(Phase::Searching);
    // SAFETY: no cell is being freed, and only the chunks without a marked cell are dropped.
    let (chunks, Marking { weight, dead_entries, .. }) = unsafe { search() };
    let walked = chunks.iter().map(|chunk| chunk.slots().len()).sum();
    let mut census = Census { live: weight, garbage: 0, spare: 0 };
    let (mut kept, mut emptied, mut littered) = (Vec::new(), Vec::new(), Vec::new());
    for chunk in chunks {
        let before = littered.len();
        if condemn(&chunk, &mut census, &mut littered) {
            // SAFETY: `take_chunks` emptied the lists.
            unsafe { chunk.list_free_slots() };
            kept.push(chunk);
        } else {
            littered.truncate(before);
            emptied.push(chunk);
        }
    }
    slots::return_chunks(kept);

    // From here on destructors run, and may use the heap.
    PHASE.set(Phase::Dropping);
    drop(dead_entries);
    let in_emptied = || emptied.iter().flat_map(Chunk::cells).map(|(_, slot, kind)| (slot, kind));
    // SAFETY: only garbage has handles to garbage, and no slot is reused until all is dropped.
    unsafe {
        in_emptied().chain(littered.iter().copied()).for_each(|(slot, kind)| (kind.drop)(slot));
        littered.into_iter().rev().for_each(|(slot, kind)| slots::recycle(slot, kind.size));
        if IS_CHECKED {
            in_emptied().for_each(|(slot, kind)| slots::recycle(slot, kind.size));
            checked::settle(walked, std::mem::take(&mut emptied));
        }
    }
    drop(emptied);
    PHASE.set(Phase::Idle);
    let freed = census.garbage;
    account::settle(census);
    freed
}

/// Takes every chunk, and marks. The entries that are left to drop have keys alone.
///
/// # Safety
///
/// No cell may be half dropped, and the chunks with live cells must be given back.
unsafe fn search() -> (Vec<Chunk>, Marking) {
    let mut chunks = Vec::new();
    loop {
        // SAFETY: these are all the chunks, and the caller vouches for the rest.
        let marking = unsafe {
            chunks.append(&mut slots::take_chunks());
            tracer::mark(&chunks)
        };
        if !marking.has_dead_values {
            return (chunks, marking);
        }
        // Values go like any other, with their finalizers, which voids what was found.
        chunks.iter().flat_map(Chunk::cells).for_each(|(header, ..)| header.note.set(0));
        drop(marking);
    }
}

/// Wipes a chunk's notes and lists its unmarked cells. Tells whether it has any others.
fn condemn(chunk: &Chunk, census: &mut Census, garbage: &mut Vec<(Slot, &'static Kind)>) -> bool {
    let (mut live, before) = (0, garbage.len());
    for (header, slot, kind) in chunk.cells() {
        if header.is_marked() {
            live += 1;
        } else {
            // With a handle too many, it is not freed a second time as its neighbours drop theirs.
            header.retain();
            garbage.push((slot, kind));
        }
        header.note.set(0);
    }
    census.live += live * chunk.slot_size;
    census.garbage += (garbage.len() - before) * chunk.slot_size;
    if live > 0 {
        census.spare += chunk.bytes() - live * chunk.slot_size;
    }
    live > 0
}
