//! A list no larger than a `Vec` that keeps up to two items in place.
//!
//! Most arrays, functions, iterator results and scopes hold that few values, and so cost one
//! allocation rather than two.

use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::{Deref, DerefMut};
use std::{fmt, ptr, slice};

use boa_gc::{Finalize, Trace, custom_trace};

const INLINE: u32 = 2;

pub(crate) struct SmallList<T> {
    len: u32,
    /// `INLINE` while the items are in place, and otherwise that of the `Vec` they came from.
    capacity: u32,
    items: Items<T>,
}

union Items<T> {
    inline: ManuallyDrop<[MaybeUninit<T>; INLINE as usize]>,
    heap: *mut T,
}

impl<T> SmallList<T> {
    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut T {
        // SAFETY: `capacity` tells which field is in use.
        if self.capacity == INLINE {
            (&raw mut self.items).cast()
        } else {
            unsafe { self.items.heap }
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        if self.len == self.capacity {
            self.grow();
        }
        // SAFETY: there is room for one more.
        unsafe { self.as_mut_ptr().add(self.len as usize).write(item) };
        self.len += 1;
    }

    #[inline(never)]
    fn grow(&mut self) {
        self.edit(|items| items.reserve(items.len().max(6)));
    }

    pub(crate) fn insert(&mut self, index: usize, item: T) {
        self.edit(|items| items.insert(index, item));
    }

    pub(crate) fn remove(&mut self, index: usize) {
        self.edit(|items| drop(items.remove(index)));
    }

    /// Changes the list as a `Vec`.
    #[inline]
    pub(crate) fn edit(&mut self, change: impl FnOnce(&mut Vec<T>)) {
        let mut old = ManuallyDrop::new(std::mem::take(self));
        let (first, len) = (old.as_mut_ptr(), old.len as usize);
        // SAFETY: the items move out of `old`, which is never dropped.
        let mut items = unsafe {
            if old.capacity == INLINE {
                let mut items = Vec::with_capacity(8);
                first.copy_to_nonoverlapping(items.as_mut_ptr(), len);
                items.set_len(len);
                items
            } else {
                Vec::from_raw_parts(first, len, old.capacity as usize)
            }
        };
        change(&mut items);
        *self = items.into();
    }
}

impl<T> Default for SmallList<T> {
    #[inline(always)]
    fn default() -> Self {
        let inline = ManuallyDrop::new([const { MaybeUninit::uninit() }; INLINE as usize]);
        Self { len: 0, capacity: INLINE, items: Items { inline } }
    }
}

impl<T> From<Vec<T>> for SmallList<T> {
    #[inline]
    fn from(items: Vec<T>) -> Self {
        let capacity = u32::try_from(items.capacity()).expect("too many values in one list");
        if capacity <= INLINE {
            let mut list = Self::default();
            items.into_iter().for_each(|item| list.push(item));
            return list;
        }
        let mut items = ManuallyDrop::new(items);
        Self { len: items.len() as u32, capacity, items: Items { heap: items.as_mut_ptr() } }
    }
}

impl<T, const N: usize> From<[T; N]> for SmallList<T> {
    #[inline(always)]
    fn from(items: [T; N]) -> Self {
        if N > INLINE as usize {
            return Vec::from(items).into();
        }
        let mut list = Self::default();
        // SAFETY: the items fit in place.
        unsafe { list.as_mut_ptr().cast::<[T; N]>().write(items) };
        list.len = N as u32;
        list
    }
}

impl<T> Deref for SmallList<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `capacity` tells which field is in use, and `len` items are initialised.
        unsafe {
            let inline = (&raw const self.items).cast::<T>();
            let first = if self.capacity == INLINE { inline } else { self.items.heap };
            slice::from_raw_parts(first, self.len as usize)
        }
    }
}

impl<T> DerefMut for SmallList<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: `len` items are initialised.
        unsafe { slice::from_raw_parts_mut(self.as_mut_ptr(), self.len as usize) }
    }
}

impl<T> Drop for SmallList<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the list owns its items, and its memory too unless they are in place.
        unsafe {
            ptr::drop_in_place::<[T]>(&raw mut **self);
            if self.capacity != INLINE {
                drop(Vec::from_raw_parts(self.items.heap, 0, self.capacity as usize));
            }
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for SmallList<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T> Finalize for SmallList<T> {}

// SAFETY: every item is traced.
unsafe impl<T: Trace> Trace for SmallList<T> {
    custom_trace!(this, mark, {
        for item in this.iter() {
            mark(item);
        }
    });
}
