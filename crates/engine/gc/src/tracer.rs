//! Marks the cells that something outside the heap can reach.
//!
//! 1. Note, for each cell, how many handles to it lie in cells.
//! 2. A cell with more handles than that is held from outside. Mark from those.
//!
//! A handle that nothing traces therefore keeps its cell alive, and is always safe.

use std::any::Any;

use rustc_hash::FxHashMap;

use crate::header::{Header, Slot};
use crate::slots::Chunk;
use crate::{Gc, Trace};

// Notes that no count of handles can reach.
const MARKED: u32 = u32::MAX;
/// It is the key of a weak entry whose value waits for it to be marked.
const AWAITED: u32 = u32::MAX - 1;

/// Takes the entries with unmarked keys out of a cell.
pub(crate) type Purge = unsafe fn(Slot) -> Option<Box<dyn Any>>;

impl Header {
    #[inline]
    pub(crate) fn is_marked(&self) -> bool {
        self.note.get() == MARKED
    }

    /// Whether it is held from outside, and not yet marked.
    #[inline]
    fn is_new_root(&self) -> bool {
        self.handles.get() > self.note.get()
    }
}

/// What [`Trace::trace`] shows handles to.
pub struct Tracer {
    is_marking: bool,
    /// The cell whose contents are being marked.
    current: Slot,
    /// Marked cells whose contents are not yet.
    pending: Vec<Slot>,
    /// The values of weak entries, by their unmarked key.
    waiting: FxHashMap<Slot, Vec<*const dyn Trace>>,
    /// Those whose key has since been marked.
    released: Vec<*const dyn Trace>,
    /// The cells that had an entry with an unmarked key.
    owners: Vec<(Slot, Purge)>,
    weight: usize,
}

/// What marking found, besides the notes that it leaves.
pub(crate) struct Marking {
    /// The bytes that marked values hold outside their cells.
    pub weight: usize,
    /// The weak entries whose keys are unmarked. They have left their owners.
    pub dead_entries: Vec<Box<dyn Any>>,
    /// Whether any of them has a value, whose destructor may do anything.
    pub has_dead_values: bool,
}

/// Marks what can be reached. No destructor runs.
///
/// # Safety
///
/// These must be all of the thread's chunks, with no notes and no cell half dropped.
pub(crate) unsafe fn mark(chunks: &[Chunk]) -> Marking {
    let mut tracer = Tracer::new();
    for (_, slot, kind) in chunks.iter().flat_map(Chunk::cells) {
        // SAFETY: a slot with a kind holds a value of it.
        unsafe { (kind.trace)(slot, &mut tracer) };
    }
    (tracer.is_marking, tracer.weight) = (true, 0);
    for (header, slot, _) in chunks.iter().flat_map(Chunk::cells) {
        if header.is_new_root() {
            tracer.mark(header, slot);
            // SAFETY: nothing moves or dies while the collector runs.
            unsafe { tracer.finish_marking() };
        }
    }
    // SAFETY: each owner named the function for its own type.
    let purged = tracer.owners.iter().filter_map(|&(owner, purge)| unsafe { purge(owner) });
    let has_dead_values = !tracer.waiting.is_empty();
    Marking { weight: tracer.weight, dead_entries: purged.collect(), has_dead_values }
}

impl Tracer {
    pub(crate) fn new() -> Self {
        Self {
            is_marking: false,
            current: Slot::dangling(),
            pending: Vec::new(),
            waiting: FxHashMap::default(),
            released: Vec::new(),
            owners: Vec::new(),
            weight: 0,
        }
    }

    #[cfg(test)]
    pub(crate) fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    /// Every cell is traced once to count handles. Then those that are alive are traced again, and
    /// this is true.
    #[inline]
    #[must_use]
    pub fn is_marking(&self) -> bool {
        self.is_marking
    }

    /// Reports memory that the value being traced holds outside its cell.
    #[inline]
    pub fn weigh(&mut self, bytes: usize) {
        self.weight = self.weight.wrapping_add(bytes);
    }

    #[inline]
    pub(crate) fn visit<T: Trace + ?Sized>(&mut self, handle: &Gc<T>) {
        let header = handle.header();
        if !self.is_marking {
            debug_assert!(header.is_new_root(), "a handle was traced twice, or is not counted");
            header.note.set(header.note.get() + 1);
        } else if !header.is_marked() {
            self.mark(header, handle.slot());
        }
    }

    #[inline(never)]
    fn mark(&mut self, header: &Header, slot: Slot) {
        if header.note.replace(MARKED) == AWAITED {
            self.released.extend(self.waiting.remove(&slot).into_iter().flatten());
        }
        self.pending.push(slot);
    }

    /// Traces `value` if and when something else marks `key`. Returns whether it has to wait.
    ///
    /// # Safety
    ///
    /// As for [`Trace::trace`]. The value must not move until the marking is over.
    pub(crate) unsafe fn visit_entry<K: Trace + ?Sized, V: Trace + 'static>(
        &mut self,
        key: &Gc<K>,
        value: &V,
    ) -> bool {
        let header = key.header();
        if self.is_marking && !header.is_marked() && !header.is_new_root() {
            if size_of::<V>() > 0 || std::mem::needs_drop::<V>() {
                header.note.set(AWAITED);
                self.waiting.entry(key.slot()).or_default().push(value);
            }
            return true;
        }
        self.visit(key);
        // SAFETY: the caller is being traced.
        unsafe { value.trace(self) };
        false
    }

    /// Has `purge` called when the marking is over.
    ///
    /// # Safety
    ///
    /// The caller must be the whole value of the cell that is being marked, and `purge` must fit it.
    pub(crate) unsafe fn purge_later(&mut self, purge: Purge) {
        self.owners.push((self.current, purge));
    }

    /// # Safety
    ///
    /// The cells and values that wait to be traced must still be there.
    unsafe fn finish_marking(&mut self) {
        // SAFETY: the caller vouches for them.
        unsafe {
            loop {
                if let Some(slot) = self.pending.pop() {
                    self.current = slot;
                    (slot.as_ref().kind.get().unwrap_unchecked().trace)(slot, self);
                } else if let Some(value) = self.released.pop() {
                    (*value).trace(self);
                } else {
                    break;
                }
            }
        }
    }
}
