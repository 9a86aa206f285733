//! A value on the heap, and the count of its handles.

use std::any::TypeId;
use std::cell::Cell;
use std::ptr::NonNull;

use crate::{Gc, IS_CHECKED, Trace, Tracer};

/// A cell: what a [`Gc`] points at.
#[repr(C)]
pub struct GcBox<T: ?Sized> {
    pub(crate) header: Header,
    pub(crate) value: T,
}

/// The start of every slot, in use or not. On a [`List`], a link overlays the two counts.
#[repr(C)]
pub(crate) struct Header {
    pub handles: Cell<u32>,
    /// The collector's own, and zero between collections.
    pub note: Cell<u32>,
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

impl Header {
    #[inline(always)]
    pub fn new(handles: u32, kind: Option<&'static Kind>) -> Self {
        Self { handles: Cell::new(handles), note: Cell::new(0), kind: Cell::new(kind) }
    }

    /// Counts one more handle. Like `Rc`, it aborts rather than lose count.
    #[inline(always)]
    pub fn retain(&self) {
        self.handles.set(self.handles.get().wrapping_add(1));
        if self.handles.get().cast_signed() < 0 {
            std::process::abort();
        }
    }
}

impl<T: Trace + ?Sized> Gc<T> {
    /// Whether no other handle to the cell exists, not even a weak one.
    #[inline(always)]
    #[must_use]
    pub fn is_unique(this: &Self) -> bool {
        this.header().handles.get() == 1
    }

    /// Drops a handle without looking whether it was the last.
    ///
    /// If it was, the cell waits for a collection.
    #[inline(always)]
    pub fn drop_shared(this: Self) {
        std::mem::ManuallyDrop::new(this).header().handles.update(|handles| handles - 1);
    }

    /// Counts this handle as gone, and frees the cell if it was the last.
    ///
    /// # Safety
    ///
    /// The handle must not be used or dropped afterwards.
    #[inline(always)]
    pub(crate) unsafe fn release(&mut self) {
        let handles = &self.header().handles;
        handles.set(handles.get() - 1);
        if handles.get() == 0 {
            // Some cell dies every moment, but few places see it happen.
            std::hint::cold_path();
            // SAFETY: this was the last handle.
            unsafe { (self.kind().free)(self.slot()) };
        }
    }

    #[inline(always)]
    pub(crate) fn slot(&self) -> Slot {
        self.inner_ptr.cast()
    }

    #[inline(always)]
    pub(crate) fn header(&self) -> &Header {
        // SAFETY: the handle keeps the slot allocated.
        let header = unsafe { self.slot().as_ref() };
        assert!(!IS_CHECKED || header.kind.get().is_some(), "a handle has outlived its cell");
        header
    }

    #[inline(always)]
    pub(crate) fn kind(&self) -> &'static Kind {
        // SAFETY: a cell with a handle has a kind.
        unsafe { self.header().kind.get().unwrap_unchecked() }
    }
}

/// A list of slots without handles, linked through their headers.
pub(crate) struct List(Cell<Option<Slot>>);

impl List {
    pub const fn new() -> Self {
        Self(Cell::new(None))
    }

    /// # Safety
    ///
    /// The slot must have no handles, and stay allocated and on no other list until it is taken.
    #[inline(always)]
    pub unsafe fn push(&self, slot: Slot) {
        // SAFETY: the caller vouches for the slot.
        unsafe { slot.cast().write(self.0.replace(Some(slot))) };
    }

    #[inline(always)]
    pub fn pop(&self) -> Option<Slot> {
        let slot = self.0.get()?;
        // SAFETY: see `push`.
        self.0.set(unsafe { slot.cast().read() });
        Some(slot)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.get().is_none()
    }

    pub fn is_longer_than(&self, count: usize) -> bool {
        // Popping leaves the slots as they are, so a copy of the head walks the list.
        let rest = Self(self.0.clone());
        std::iter::from_fn(|| rest.pop()).nth(count).is_some()
    }

    pub fn clear(&self) {
        self.0.set(None);
    }
}

#[cfg(all(test, not(miri)))]
mod tests {
    use std::process::Command;

    use crate::Gc;

    #[test]
    fn too_many_handles_abort() {
        if std::env::var_os("OVERFLOW").is_some() {
            let cell = Gc::new(0);
            cell.header().handles.set(i32::MAX.cast_unsigned());
            return std::mem::forget(cell.clone());
        }
        let mut child = Command::new(std::env::current_exe().unwrap());
        let ended = child.arg("too_many_handles_abort").env("OVERFLOW", "1").output().unwrap();
        assert_eq!(ended.status.code(), None, "it was not ended by a signal");
    }
}
