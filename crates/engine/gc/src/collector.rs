//! Finds the cells that only other garbage has handles to.
//!
//! 1. Count, for each cell, the handles to it that lie in cells.
//! 2. A cell with more handles than that is held from outside. Mark from those.
//! 3. Clear the weak entries whose keys are unmarked, and drop every unmarked cell.
//!
//! A handle that nothing traces therefore keeps its cell alive, and is always safe.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::account::{self, Census};
use crate::cell::{Header, Kind, Slot};
use crate::slots::{self, Chunk};
use crate::{Gc, Trace};

// The notes in a header's upper half. With any of them set, the word cannot count down to zero.
const ONE_INNER_HANDLE: u64 = 1 << 32;
const HANDLES: u64 = ONE_INNER_HANDLE - 1;
const MARKED: u64 = 1 << 63;
/// It is the key of a weak entry whose value waits for it to be marked.
const AWAITED: u64 = 1 << 62;
const CONDEMNED: u64 = MARKED | AWAITED;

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

/// Something with weak entries.
pub(crate) trait Purge {
    /// Drops the entries whose keys [`is_condemned`].
    fn purge(&self);
}

pub(crate) fn is_condemned(slot: Slot) -> bool {
    header(slot).word.get() & CONDEMNED == CONDEMNED
}

/// What [`Trace::trace`] shows handles to.
#[derive(Default)]
pub struct Tracer {
    is_marking: bool,
    /// Marked cells whose contents are not yet.
    pending: Vec<Slot>,
    /// The values of weak entries, by their unmarked key.
    waiting: FxHashMap<Slot, Vec<*const dyn Trace>>,
    /// Those whose key has since been marked.
    released: Vec<*const dyn Trace>,
    /// The owners of waiting entries, held so that they outlast the purging of others.
    owners: Vec<Gc<dyn Purge>>,
    live: usize,
}

impl Tracer {
    /// Reports memory that the value being traced holds outside its cell.
    #[inline]
    pub fn weigh(&mut self, bytes: usize) {
        self.live = self.live.wrapping_add(bytes);
    }

    #[inline]
    pub(crate) fn visit(&mut self, slot: Slot) {
        let word = &header(slot).word;
        if !self.is_marking {
            word.set(word.get() + ONE_INNER_HANDLE);
        } else if word.get() & MARKED == 0 {
            self.mark(slot);
        }
    }

    #[inline(never)]
    fn mark(&mut self, slot: Slot) {
        let word = &header(slot).word;
        if word.replace(word.get() & HANDLES | MARKED) & AWAITED != 0 {
            self.released.extend(self.waiting.remove(&slot).into_iter().flatten());
        }
        self.pending.push(slot);
    }

    /// Traces `value` if and when something else marks `key`. Returns whether it has to wait.
    ///
    /// # Safety
    ///
    /// As for [`Trace::trace`]. The value must not move until the marking is over.
    pub(crate) unsafe fn visit_entry<K: ?Sized>(
        &mut self,
        key: &Gc<K>,
        value: &(dyn Trace + 'static),
    ) -> bool {
        let word = &header(key.slot()).word;
        if self.is_marking && word.get() & MARKED == 0 {
            word.set(word.get() | AWAITED);
            self.waiting.entry(key.slot()).or_default().push(value);
            return true;
        }
        self.visit(key.slot());
        // SAFETY: the caller is being traced.
        unsafe { value.trace(self) };
        false
    }

    pub(crate) fn purge_later(&mut self, owner: Gc<dyn Purge>) {
        self.owners.push(owner);
    }

    fn finish_marking(&mut self) {
        // SAFETY: marked cells hold their values, and nothing moves while the collector runs.
        unsafe {
            loop {
                if let Some(slot) = self.pending.pop() {
                    (header(slot).kind.get().unwrap_unchecked().trace)(slot, self);
                } else if let Some(value) = self.released.pop() {
                    (*value).trace(self);
                } else {
                    break;
                }
            }
        }
    }
}

#[inline(always)]
fn header<'a>(slot: Slot) -> &'a Header {
    // SAFETY: this module only meets slots of chunks that are still allocated.
    unsafe { slot.as_ref() }
}

fn cells(chunk: &Chunk) -> impl Iterator<Item = (Slot, &'static Kind)> + use<> {
    chunk.slots().filter_map(|slot| Some((slot, header(slot).kind.get()?)))
}

/// Returns the bytes of the cells that it freed.
#[cold]
pub(crate) fn collect() -> usize {
    if PHASE.get() != Phase::Idle || slots::is_freeing() {
        return 0;
    }
    PHASE.set(Phase::Searching);
    let chunks = slots::take_chunks();
    let tracer = mark(&chunks);
    let mut census = Census { live: tracer.live, garbage: 0, spare: 0 };
    let (mut kept, mut emptied, mut littered) = (Vec::new(), Vec::new(), Vec::new());
    for chunk in chunks {
        match condemn(&chunk, &mut census) {
            Found { live: 0, .. } => emptied.push(chunk),
            Found { garbage, .. } => {
                if garbage > 0 {
                    littered.extend(cells(&chunk).filter(|(slot, _)| is_condemned(*slot)));
                }
                // SAFETY: `take_chunks` emptied the lists.
                unsafe { chunk.list_free_slots() };
                kept.push(chunk);
            }
        }
    }
    slots::return_chunks(kept);

    // From here on destructors run, and may use the heap.
    tracer.owners.into_iter().for_each(|owner| owner.purge());
    PHASE.set(Phase::Dropping);
    // SAFETY: only garbage has handles to garbage, and no slot is reused until all is dropped.
    unsafe {
        let garbage = emptied.iter().flat_map(cells).chain(littered.iter().copied());
        garbage.for_each(|(slot, kind)| (kind.drop)(slot));
        littered.into_iter().rev().for_each(|(slot, kind)| slots::recycle(slot, kind.size));
    }
    drop(emptied);
    PHASE.set(Phase::Idle);
    let freed = census.garbage;
    account::settle(census);
    freed
}

fn mark(chunks: &[Chunk]) -> Tracer {
    let mut tracer = Tracer::default();
    for (slot, kind) in chunks.iter().flat_map(cells) {
        // SAFETY: a slot with a kind holds a value of it.
        unsafe { (kind.trace)(slot, &mut tracer) };
    }
    (tracer.is_marking, tracer.live) = (true, 0);
    for (slot, _) in chunks.iter().flat_map(cells) {
        let word = header(slot).word.get();
        if word & MARKED == 0 && word & HANDLES > (word & !AWAITED) / ONE_INNER_HANDLE {
            tracer.mark(slot);
            tracer.finish_marking();
        }
    }
    tracer
}

/// How many cells of a chunk are which.
struct Found {
    live: usize,
    garbage: usize,
}

/// Wipes the notes of marked cells, and condemns the others.
fn condemn(chunk: &Chunk, census: &mut Census) -> Found {
    let mut found = Found { live: 0, garbage: 0 };
    for (slot, _) in cells(chunk) {
        let word = &header(slot).word;
        if word.get() & MARKED != 0 {
            word.set(word.get() & HANDLES);
            found.live += 1;
        } else {
            word.set(word.get() | CONDEMNED);
            found.garbage += 1;
        }
    }
    census.live += found.live * chunk.slot_size;
    census.garbage += found.garbage * chunk.slot_size;
    if found.live > 0 {
        census.spare += (chunk.slots().count() - found.live) * chunk.slot_size;
    }
    found
}
