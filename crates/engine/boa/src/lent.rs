//! Handles that are looked at without being counted.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;

/// A copy of a handle that something else owns for `'a`. Unlike a reference, it can be made from a
/// packed value, and lets the original stay in a machine register.
#[repr(transparent)]
pub(crate) struct Lent<'a, T>(ManuallyDrop<T>, PhantomData<&'a T>);

impl<T> Lent<'_, T> {
    /// # Safety
    ///
    /// The handle that `copy` was made from must last as long as the result.
    #[inline(always)]
    pub(crate) unsafe fn new(copy: ManuallyDrop<T>) -> Self {
        Self(copy, PhantomData)
    }
}

impl<'a, T> From<&'a T> for Lent<'a, T> {
    #[inline(always)]
    fn from(handle: &'a T) -> Self {
        // SAFETY: the copy is never dropped, and the borrow keeps the original.
        unsafe { Self::new(ManuallyDrop::new(std::ptr::read(handle))) }
    }
}

impl<T> Deref for Lent<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}
