//! A value on the heap, and what the heap knows about it.

use std::any::TypeId;
use std::cell::Cell;
use std::ptr::NonNull;

use crate::{Trace, Tracer};

/// A cell: what a [`Gc`](crate::Gc) points at.
#[repr(C)]
pub struct GcBox<T: ?Sized> {
    pub(crate) header: Header,
    pub(crate) value: T,
}

/// The start of every slot, in use or not.
#[repr(C)]
pub(crate) struct Header {
    /// The number of handles, with the collector's notes in the upper half while it runs. A cell
    /// without handles keeps here the next one of the list that it is on.
    pub word: Cell<u64>,
    /// `None` in a free slot.
    pub kind: Cell<Option<&'static Kind>>,
}

/// A slot of any size.
pub(crate) type Slot = NonNull<Header>;

/// What cells of one type share.
pub(crate) struct Kind {
    pub id: TypeId,
    pub size: usize,
    /// Drops and frees a cell whose last handle has just gone. It is `extern "C"` so that it cannot
    /// unwind, and callers need no code for that.
    pub free: unsafe extern "C" fn(Slot),
    pub trace: unsafe fn(Slot, &mut Tracer),
    pub drop: unsafe fn(Slot),
}

impl<T: Trace + 'static> GcBox<T> {
    pub(crate) const KIND: &'static Kind = &Kind {
        id: TypeId::of::<T>(),
        size: size_of::<Self>(),
        free: crate::slots::free::<T>,
        // SAFETY: the heap calls these only on a cell of this kind that has not been dropped.
        trace: |slot, tracer| unsafe { slot.cast::<Self>().as_ref().value.trace(tracer) },
        drop: |slot| unsafe { (&raw mut (*slot.cast::<Self>().as_ptr()).value).drop_in_place() },
    };
}

/// A list of cells without handles, linked through their headers.
pub(crate) struct List(Cell<*mut Header>);

impl List {
    pub const fn new() -> Self {
        Self(Cell::new(std::ptr::null_mut()))
    }

    /// # Safety
    ///
    /// The slot must have no handles, and stay allocated and on no other list until it is taken.
    #[inline(always)]
    pub unsafe fn push(&self, slot: Slot) {
        let next = self.0.replace(slot.as_ptr());
        // SAFETY: the caller vouches for the slot.
        unsafe { slot.as_ref() }.word.set(next.expose_provenance() as u64);
    }

    #[inline(always)]
    pub fn pop(&self) -> Option<Slot> {
        let slot = NonNull::new(self.0.get())?;
        // SAFETY: see `push`.
        let next = unsafe { slot.as_ref() }.word.get();
        self.0.set(std::ptr::with_exposed_provenance_mut(next as usize));
        Some(slot)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.get().is_null()
    }

    pub fn is_longer_than(&self, count: usize) -> bool {
        // Popping leaves the slots as they are, so a copy of the head walks the list.
        let rest = Self(self.0.clone());
        std::iter::from_fn(|| rest.pop()).nth(count).is_some()
    }

    pub fn clear(&self) {
        self.0.set(std::ptr::null_mut());
    }
}
