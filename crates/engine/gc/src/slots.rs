//! Memory for cells: chunks of equal slots, and a list of the free slots of each size.

use std::alloc::{self, Layout};
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use crate::header::{Header, Kind, List, Slot};
use crate::{GcBox, IS_CHECKED, Trace, account, checked, collector};

const WORD: usize = align_of::<Header>();
/// A size is a multiple of its type's alignment, so every slot of a chunk is aligned too.
const CHUNK_ALIGN: usize = 16;
/// A larger cell has a chunk to itself, which the next collection after its death returns.
const LARGEST_SHARED: usize = 512;
const SIZES: usize = LARGEST_SHARED / WORD + 1;
/// Chunks of each size start small, so that a short script touches little memory.
const CHUNK_BYTES: std::ops::Range<usize> = 1 << 10..if IS_CHECKED { 1 << 10 } else { 32 << 10 };
/// How deep one cell's death may nest others on the native stack.
const MAX_NESTING: u32 = 48;
/// A list of free slots that is no longer than this stays in the processor's caches.
const SHORT_LIST: usize = 4096;
const LEAST_UNTIL_SORTING: isize = 1 << 16;

struct Slots {
    free: [List; SIZES],
    /// The bytes in the last chunk of each size.
    last_chunk: [Cell<u32>; SIZES],
    chunks: ManuallyDrop<RefCell<Vec<Chunk>>>,
    /// How many more cells may die before the lists are sorted.
    until_sorting: Cell<isize>,
    /// How many cells are being dropped, one inside another.
    nesting: Cell<u32>,
    /// Cells that died too deep to be dropped at once.
    postponed: List,
}

thread_local! {
    // With nothing to drop, this is reached without a check. `Closing` cleans up instead.
    static SLOTS: Slots = const {
        Slots {
            free: [const { List::new() }; SIZES],
            last_chunk: [const { Cell::new(0) }; SIZES],
            chunks: ManuallyDrop::new(RefCell::new(Vec::new())),
            until_sorting: Cell::new(LEAST_UNTIL_SORTING),
            nesting: Cell::new(0),
            postponed: List::new(),
        }
    };
    static CLOSING: Closing = const { Closing };
}

#[inline(always)]
fn slots() -> &'static Slots {
    // SAFETY: it lives as long as the thread, and the reference cannot leave the thread.
    unsafe { &*SLOTS.with(std::ptr::from_ref) }
}

struct Closing;

impl Drop for Closing {
    fn drop(&mut self) {
        // Garbage may hold handles that it does not trace, and so keep more garbage alive.
        while collector::collect() > 0 {}
        slots().chunks.borrow_mut().shrink_to_fit();
    }
}

/// Slots of one size, side by side.
pub(crate) struct Chunk {
    start: NonNull<u8>,
    layout: Layout,
    pub slot_size: usize,
}

impl Chunk {
    fn new(slot_size: usize, count: usize) -> Self {
        let layout = Layout::from_size_align(slot_size * count, CHUNK_ALIGN);
        let layout = layout.expect("a chunk is small, or holds one cell");
        // SAFETY: a slot has at least a header.
        let start = NonNull::new(unsafe { alloc::alloc(layout) });
        let start = start.unwrap_or_else(|| alloc::handle_alloc_error(layout));
        // The engine keeps a kind of value in the bits above an address.
        assert!(((start.addr().get() + layout.size()) as u64) < 1 << 48, "the address is too high");
        let chunk = Self { start, layout, slot_size };
        for slot in chunk.slots() {
            // SAFETY: the slot is inside the allocation.
            unsafe { slot.write(Header::new(0, None)) };
        }
        account::charge(layout.size());
        chunk
    }

    /// # Safety
    ///
    /// None of them may be on a list already.
    pub unsafe fn list_free_slots(&self) {
        // SAFETY: a slot with no kind holds nothing, and has no handles.
        unsafe {
            let is_free = |slot: &Slot| slot.as_ref().kind.get().is_none();
            let free = self.slots().rev().filter(is_free);
            free.filter(|slot| !IS_CHECKED || checked::is_fresh(*slot))
                .for_each(|slot| list(slot, self.slot_size));
        }
    }

    /// The slots that hold a value.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = (&Header, Slot, &'static Kind)> {
        self.slots().filter_map(|slot| {
            // SAFETY: every slot starts with a header.
            let header = unsafe { slot.as_ref() };
            Some((header, slot, header.kind.get()?))
        })
    }

    pub fn bytes(&self) -> usize {
        self.layout.size()
    }

    #[inline]
    pub fn slots(&self) -> impl DoubleEndedIterator<Item = Slot> + ExactSizeIterator + use<> {
        let (start, size) = (self.start, self.slot_size);
        // SAFETY: each offset is inside the allocation.
        (0..self.layout.size() / size).map(move |index| unsafe { start.add(index * size).cast() })
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout.
        unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) };
    }
}

/// Moves `value` into a cell with one handle. This is where collections happen.
#[inline(always)]
pub(crate) fn allocate<T: Trace + 'static>(value: T) -> NonNull<GcBox<T>> {
    let cell = take_slot::<GcBox<T>>();
    // SAFETY: the slot is free and large enough.
    unsafe {
        (&raw mut (*cell.as_ptr()).header).write(Header::new(1, Some(GcBox::<T>::KIND)));
        (&raw mut (*cell.as_ptr()).value).write(value);
    }
    cell
}

#[inline(always)]
fn take_slot<T>() -> NonNull<T> {
    const { assert!(align_of::<T>() <= CHUNK_ALIGN, "box a value that is aligned so strictly") };
    if IS_CHECKED && checked::is_collection_due() {
        collector::collect();
    }
    if slots().until_sorting.get() >= 0
        && !account::is_overdrawn()
        && let Some(slot) = slots().free.get(size_of::<T>() / WORD).and_then(List::pop)
    {
        return slot.cast();
    }
    allocate_slowly(size_of::<T>()).cast()
}

// Like `free`, it cannot unwind.
#[cold]
extern "C" fn allocate_slowly(size: usize) -> Slot {
    if account::is_overdrawn() {
        collector::collect();
    }
    let this = slots();
    if this.until_sorting.get() < 0 {
        sort_long_lists();
    }
    let count = if size <= LARGEST_SHARED {
        if let Some(slot) = this.free[size / WORD].pop() {
            return slot;
        }
        let last = &this.last_chunk[size / WORD];
        let bytes = (last.get() as usize * 2).clamp(CHUNK_BYTES.start, CHUNK_BYTES.end);
        last.set(bytes as u32);
        bytes / size
    } else {
        1
    };
    CLOSING.try_with(|_| ()).ok();
    let chunk = Chunk::new(size, count);
    let first = chunk.start.cast();
    // SAFETY: the slots are new.
    chunk.slots().rev().take(count - 1).for_each(|slot| unsafe { list(slot, size) });
    this.chunks.borrow_mut().push(chunk);
    first
}

/// Slots are reused in the order that cells died. Left alone, that scatters neighbours further with
/// each generation, until every new cell misses the caches.
fn sort_long_lists() {
    let this = slots();
    let is_long = this.free.each_ref().map(|list| list.is_longer_than(SHORT_LIST));
    this.free
        .iter()
        .zip(is_long)
        .filter(|(_, is_long)| *is_long)
        .for_each(|(list, _)| list.clear());
    let mut total = 0;
    for chunk in this.chunks.borrow().iter().rev() {
        total += chunk.slots().len() as isize;
        if is_long.get(chunk.slot_size / WORD) == Some(&true) {
            // SAFETY: its list was just emptied.
            unsafe { chunk.list_free_slots() };
        }
    }
    this.until_sorting.set(LEAST_UNTIL_SORTING.max(total * 3 / 4));
}

/// Frees the slot of a cell whose value has been dropped.
///
/// # Safety
///
/// It must have this size and no handles, hold no value, and be on no list.
#[inline(always)]
pub(crate) unsafe fn recycle(slot: Slot, size: usize) {
    // SAFETY: the caller vouches for the slot.
    unsafe {
        slot.as_ref().kind.set(None);
        if IS_CHECKED { checked::poison(slot, size) } else { list(slot, size) }
    }
}

/// # Safety
///
/// As for [`recycle`].
#[inline(always)]
unsafe fn list(slot: Slot, size: usize) {
    if let Some(list) = slots().free.get(size / WORD) {
        // SAFETY: the caller vouches for the slot.
        unsafe { list.push(slot) };
    }
}

/// The [`Kind::free`] of cells that hold a `T`.
///
/// # Safety
///
/// The slot must hold a `T`, whose last handle has just gone.
pub(crate) unsafe extern "C" fn free<T: Trace + 'static>(slot: Slot) {
    let (this, nesting) = (slots(), &slots().nesting);
    // SAFETY: the cell has no handles left.
    unsafe {
        if nesting.get() == MAX_NESTING {
            std::hint::cold_path();
            return this.postponed.push(slot);
        }
        nesting.set(nesting.get() + 1);
        T::destroy(&raw mut (*slot.cast::<GcBox<T>>().as_ptr()).value);
        recycle(slot, size_of::<GcBox<T>>());
    }
    this.until_sorting.update(|left| left - 1);
    nesting.set(nesting.get() - 1);
    if !this.postponed.is_empty() {
        free_postponed();
    }
}

#[cold]
#[inline(never)]
extern "C" fn free_postponed() {
    let this = slots();
    if this.nesting.get() == 0 {
        // That keeps each of these from starting on the rest.
        this.nesting.set(1);
        while let Some(slot) = this.postponed.pop() {
            // SAFETY: it was about to be freed when it was postponed.
            unsafe { (slot.as_ref().kind.get().unwrap_unchecked().free)(slot) };
        }
        this.nesting.set(0);
    }
}

/// Whether some cell is half dropped, so that the heap must not be walked.
pub(crate) fn is_freeing() -> bool {
    slots().nesting.get() > 0
}

/// Hands every chunk to the collector, which gives back those that it keeps, and their free slots.
///
/// # Safety
///
/// A chunk must not be dropped while it has a live cell, or a slot on a list.
pub(crate) unsafe fn take_chunks() -> Vec<Chunk> {
    slots().free.iter().for_each(List::clear);
    slots().chunks.take()
}

pub(crate) fn return_chunks(mut chunks: Vec<Chunk>) {
    slots().chunks.borrow_mut().append(&mut chunks);
}

/// The kinds of all cells, for `boa_gc`'s tests.
#[cfg(test)]
pub(crate) fn kinds() -> Vec<&'static Kind> {
    slots().chunks.borrow().iter().flat_map(Chunk::cells).map(|(_, _, kind)| kind).collect()
}
