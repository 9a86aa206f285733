//! A `RefCell` that can be traced, and whose borrows can change their type.

use std::cell::{Cell, UnsafeCell};
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use crate::{Finalize, Trace, Tracer};

/// The number of readers, or `WRITING`.
type Readers = Cell<isize>;
const WRITING: isize = -1;

/// A value that is borrowed by `RefCell`'s rules.
#[derive(Default)]
#[repr(C)]
pub struct GcRefCell<T: ?Sized> {
    readers: Readers,
    value: UnsafeCell<T>,
}

/// A borrow would have conflicted with another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BorrowError;

impl fmt::Display for BorrowError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the value is already borrowed")
    }
}

impl std::error::Error for BorrowError {}

impl<T> GcRefCell<T> {
    /// Wraps a value.
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self { readers: Cell::new(0), value: UnsafeCell::new(value) }
    }

    /// Unwraps the value.
    pub fn into_inner(self) -> T {
        self.value.into_inner()
    }
}

impl<T: ?Sized> GcRefCell<T> {
    /// Borrows the value to read it, unless it is being written.
    #[inline(always)]
    pub fn try_borrow(&self) -> Result<GcRef<'_, T>, BorrowError> {
        if self.readers.get() < 0 {
            return Err(BorrowError);
        }
        self.readers.set(self.readers.get() + 1);
        Ok(GcRef { value: self.pointer(), guard: Reading(&self.readers), borrows: PhantomData })
    }

    /// Borrows the value to write it, unless it is borrowed at all.
    #[inline(always)]
    pub fn try_borrow_mut(&self) -> Result<GcRefMut<'_, T>, BorrowError> {
        if self.readers.get() != 0 {
            return Err(BorrowError);
        }
        self.readers.set(WRITING);
        Ok(GcRefMut { value: self.pointer(), guard: Writing(&self.readers), borrows: PhantomData })
    }

    /// Like [`try_borrow`](Self::try_borrow), but panics on a conflict.
    #[inline(always)]
    #[track_caller]
    pub fn borrow(&self) -> GcRef<'_, T> {
        self.try_borrow().expect("cannot read")
    }

    /// Like [`try_borrow_mut`](Self::try_borrow_mut), but panics on a conflict.
    #[inline(always)]
    #[track_caller]
    pub fn borrow_mut(&self) -> GcRefMut<'_, T> {
        self.try_borrow_mut().expect("cannot write")
    }

    /// The value's address, whoever has borrowed it.
    #[inline(always)]
    pub fn pointer(&self) -> NonNull<T> {
        // SAFETY: it is the address of a field.
        unsafe { NonNull::new_unchecked(self.value.get()) }
    }
}

impl<T: ?Sized> Finalize for GcRefCell<T> {}

// SAFETY: a value that is being written is skipped, so its handles count as held from outside.
unsafe impl<T: Trace + ?Sized> Trace for GcRefCell<T> {
    #[inline]
    unsafe fn trace(&self, tracer: &mut Tracer) {
        if let Ok(value) = self.try_borrow() {
            // SAFETY: the caller is the collector.
            unsafe { T::trace(&value, tracer) };
        }
    }
}

impl<T: Clone> Clone for GcRefCell<T> {
    fn clone(&self) -> Self {
        Self::new(self.borrow().clone())
    }
}

impl<T: ?Sized + PartialEq> PartialEq for GcRefCell<T> {
    fn eq(&self, other: &Self) -> bool {
        *self.borrow() == *other.borrow()
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for GcRefCell<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GcRefCell").field(&self.try_borrow()).finish()
    }
}

struct Reading<'a>(&'a Readers);

impl Drop for Reading<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

struct Writing<'a>(&'a Readers);

impl Drop for Writing<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.set(0);
    }
}

/// A shared borrow of a [`GcRefCell`].
pub struct GcRef<'a, T: ?Sized> {
    value: NonNull<T>,
    guard: Reading<'a>,
    borrows: PhantomData<&'a T>,
}

/// An exclusive borrow of a [`GcRefCell`].
pub struct GcRefMut<'a, T: ?Sized> {
    value: NonNull<T>,
    guard: Writing<'a>,
    borrows: PhantomData<&'a mut T>,
}

macro_rules! borrows {
    ($($name:ident $as_reference:ident $($mut:ident)?;)*) => {$(
        impl<'a, T: ?Sized> $name<'a, T> {
            /// Narrows the borrow to a part, if there is one.
            #[inline(always)]
            pub fn try_map<U: ?Sized>(
                $($mut)? this: Self,
                part: impl FnOnce(&$($mut)? T) -> Option<&$($mut)? U>,
            ) -> Option<$name<'a, U>> {
                // SAFETY: the guard allows this access.
                let value = NonNull::from(part(unsafe { this.value.$as_reference() })?);
                Some($name { value, guard: this.guard, borrows: PhantomData })
            }

            /// Narrows the borrow to a part.
            #[inline(always)]
            pub fn map<U: ?Sized>(
                this: Self,
                part: impl FnOnce(&$($mut)? T) -> &$($mut)? U,
            ) -> $name<'a, U> {
                Self::try_map(this, |value| Some(part(value))).expect("there is always a part")
            }

            /// The same borrow, under another type.
            ///
            /// # Safety
            ///
            /// The cell must hold a `U`.
            #[inline(always)]
            pub unsafe fn cast<U>(this: Self) -> $name<'a, U> {
                $name { value: this.value.cast(), guard: this.guard, borrows: PhantomData }
            }
        }

        impl<T: ?Sized> Deref for $name<'_, T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                // SAFETY: the guard allows this access.
                unsafe { self.value.as_ref() }
            }
        }

        impl<T: ?Sized + fmt::Debug> fmt::Debug for $name<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                (**self).fmt(f)
            }
        }

        impl<T: ?Sized + fmt::Display> fmt::Display for $name<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                (**self).fmt(f)
            }
        }
    )*};
}
borrows!(GcRef as_ref; GcRefMut as_mut mut;);

impl<T: ?Sized> DerefMut for GcRefMut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the guard allows this access.
        unsafe { self.value.as_mut() }
    }
}
