//! Counted handles.

use std::any::TypeId;
use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::NonNull;

use crate::cell::{Header, Slot};
use crate::{Finalize, GcBox, Trace, Tracer, slots};

/// A handle that keeps a value on this thread's heap alive.
pub struct Gc<T: ?Sized + 'static> {
    cell: NonNull<GcBox<T>>,
    owns: PhantomData<T>,
}

impl<T: Trace> Gc<T> {
    /// Moves `value` to the heap. This is where collections happen.
    #[inline(always)]
    #[must_use]
    pub fn new(value: T) -> Self {
        let cell = slots::allocate::<GcBox<T>>();
        let header = Header { word: Cell::new(1), kind: Cell::new(Some(GcBox::<T>::KIND)) };
        // SAFETY: the slot is free and large enough.
        unsafe {
            (&raw mut (*cell.as_ptr()).header).write(header);
            (&raw mut (*cell.as_ptr()).value).write(value);
            Self::from_raw(cell)
        }
    }
}

impl<T: ?Sized> Gc<T> {
    /// Gives up the handle without counting it as gone.
    #[inline(always)]
    #[must_use]
    pub fn into_raw(this: Self) -> NonNull<GcBox<T>> {
        ManuallyDrop::new(this).cell
    }

    /// Takes back a handle.
    ///
    /// # Safety
    ///
    /// The pointer must come from [`Gc::into_raw`], and be taken back only once.
    #[inline(always)]
    #[must_use]
    pub const unsafe fn from_raw(cell: NonNull<GcBox<T>>) -> Self {
        Self { cell, owns: PhantomData }
    }

    /// Whether both are handles to one cell.
    #[inline(always)]
    #[must_use]
    pub fn ptr_eq<U: ?Sized>(this: &Self, other: &Gc<U>) -> bool {
        this.slot() == other.slot()
    }

    /// Whether the cell was made with a `U`.
    #[inline(always)]
    #[must_use]
    pub fn is<U: 'static>(this: &Self) -> bool {
        // SAFETY: a cell with a handle has a kind.
        unsafe { this.header().kind.get().unwrap_unchecked() }.id == TypeId::of::<U>()
    }

    /// Whether no other handle to the cell exists, not even a weak one.
    #[inline(always)]
    #[must_use]
    pub fn is_unique(this: &Self) -> bool {
        this.header().word.get() == 1
    }

    /// Drops a handle without looking whether it was the last.
    ///
    /// If it was, the cell waits for a collection.
    #[inline(always)]
    pub fn drop_shared(this: Self) {
        let this = ManuallyDrop::new(this);
        this.header().word.set(this.header().word.get() - 1);
    }

    /// The same handle, under another type.
    ///
    /// # Safety
    ///
    /// The value may only be used as a `U` if it starts with one.
    #[inline(always)]
    #[must_use]
    pub unsafe fn cast_unchecked<U>(this: Self) -> Gc<U> {
        // SAFETY: it is the same handle.
        unsafe { Gc::from_raw(Self::into_raw(this).cast()) }
    }

    #[inline(always)]
    pub(crate) fn slot(&self) -> Slot {
        self.cell.cast()
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: the handle keeps the slot allocated.
        unsafe { self.slot().as_ref() }
    }
}

impl<T: ?Sized> Clone for Gc<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        // The collector allows for 2^32 handles to a cell, which would take 32 GiB to store.
        let word = &self.header().word;
        word.set(word.get() + 1);
        Self { cell: self.cell, owns: PhantomData }
    }
}

impl<T: ?Sized> Drop for Gc<T> {
    #[inline(always)]
    fn drop(&mut self) {
        let word = &self.header().word;
        word.set(word.get() - 1);
        if word.get() == 0 {
            // Some cell dies every moment, but few places see it happen.
            std::hint::cold_path();
            // SAFETY: this was the last handle.
            unsafe { (self.header().kind.get().unwrap_unchecked().free)(self.slot()) };
        }
    }
}

impl<T: ?Sized> Deref for Gc<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the handle keeps the value alive.
        unsafe { &(*self.cell.as_ptr()).value }
    }
}

impl<T: ?Sized> AsRef<T> for Gc<T> {
    #[inline(always)]
    fn as_ref(&self) -> &T {
        self
    }
}

impl<T: ?Sized> Finalize for Gc<T> {}

// SAFETY: it shows its one handle.
unsafe impl<T: ?Sized> Trace for Gc<T> {
    #[inline]
    unsafe fn trace(&self, tracer: &mut Tracer) {
        tracer.visit(self.slot());
    }
}

impl<T: Trace + Default> Default for Gc<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: ?Sized + PartialEq> PartialEq for Gc<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: ?Sized + Eq> Eq for Gc<T> {}

impl<T: ?Sized + Hash> Hash for Gc<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for Gc<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
