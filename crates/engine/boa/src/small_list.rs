//! A list of values that keeps its first few in place.
//!
//! Most arrays, functions, iterator results and scopes hold that few, and so cost one allocation
//! rather than two.

use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::{Deref, DerefMut};
use std::{fmt, ptr, slice};

use boa_gc::{Finalize, Trace, Tracer};

use crate::{JsValue, heap, spare_blocks};

pub(crate) struct SmallList<const INLINE: usize> {
    len: u32,
    /// `INLINE` while the values are in place, and otherwise that of the `Vec` they came from.
    capacity: u32,
    values: Values<INLINE>,
}

union Values<const INLINE: usize> {
    inline: ManuallyDrop<[MaybeUninit<JsValue>; INLINE]>,
    spilled: *mut JsValue,
}

impl<const INLINE: usize> SmallList<INLINE> {
    #[inline(always)]
    fn is_inline(&self) -> bool {
        self.capacity == INLINE as u32
    }

    /// An empty list with room for `count` values, which are too many to stay in place.
    #[inline(always)]
    fn with_room(count: usize) -> Self {
        debug_assert!(count > INLINE);
        Self::spilled(spare_blocks::take(count))
    }

    #[inline(always)]
    fn spilled(values: Vec<JsValue>) -> Self {
        let capacity = u32::try_from(values.capacity()).expect("too many values in one list");
        heap::charge(values.capacity() * heap::VALUE);
        let mut values = ManuallyDrop::new(values);
        Self { len: values.len() as u32, capacity, values: Values { spilled: values.as_mut_ptr() } }
    }

    /// A list of `count` values that `make` gives, and that need no dropping.
    #[inline(always)]
    pub(crate) fn filled(count: u32, make: impl Fn() -> JsValue) -> Self {
        if count as usize > INLINE {
            let mut list = Self::with_room(count as usize);
            let first = list.as_mut_ptr();
            // SAFETY: there is room.
            (0..count as usize).for_each(|index| unsafe { first.add(index).write(make()) });
            list.len = count;
            return list;
        }
        let inline = ManuallyDrop::new(std::array::from_fn(|_| MaybeUninit::new(make())));
        Self { len: count, capacity: INLINE as u32, values: Values { inline } }
    }

    #[inline(always)]
    fn as_mut_ptr(&mut self) -> *mut JsValue {
        // SAFETY: `capacity` tells which field is in use.
        if self.is_inline() {
            (&raw mut self.values).cast()
        } else {
            unsafe { self.values.spilled }
        }
    }

    #[inline(always)]
    pub(crate) fn has_room(&self) -> bool {
        self.len != self.capacity
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, value: JsValue) {
        if !self.has_room() {
            self.grow();
        }
        // SAFETY: there is room for one more.
        unsafe { self.as_mut_ptr().add(self.len as usize).write(value) };
        self.len += 1;
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<JsValue> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: the value has just left the list.
        Some(unsafe { self.as_mut_ptr().add(self.len as usize).read() })
    }

    #[inline(never)]
    extern "C" fn grow(&mut self) {
        let mut larger = Self::with_room(self.len as usize * 2);
        // SAFETY: the values move, and there is room for them.
        unsafe { larger.as_mut_ptr().copy_from_nonoverlapping(self.as_mut_ptr(), self.len()) };
        larger.len = std::mem::take(&mut self.len);
        *self = larger;
    }

    pub(crate) fn insert(&mut self, index: usize, value: JsValue) {
        self.edit(|values| values.insert(index, value));
    }

    pub(crate) fn remove(&mut self, index: usize) {
        self.edit(|values| drop(values.remove(index)));
    }

    /// Changes the list as a `Vec`.
    #[inline(always)]
    pub(crate) fn edit(&mut self, change: impl FnOnce(&mut Vec<JsValue>)) {
        let mut old = ManuallyDrop::new(std::mem::take(self));
        // SAFETY: the values move out of `old`, which is never dropped.
        let mut values = unsafe {
            if old.is_inline() {
                let mut values = spare_blocks::take(INLINE + 1);
                (&raw const old.values).copy_to_nonoverlapping(values.as_mut_ptr() as *mut _, 1);
                values.set_len(old.len as usize);
                values
            } else {
                old.take_spilled()
            }
        };
        change(&mut values);
        *self = values.into();
    }

    /// # Safety
    ///
    /// The values must not be in place, and the list must not be used again.
    #[inline(always)]
    unsafe fn take_spilled(&mut self) -> Vec<JsValue> {
        heap::credit(self.capacity as usize * heap::VALUE);
        // SAFETY: these are the parts of the `Vec` that the list was made from.
        unsafe {
            Vec::from_raw_parts(self.values.spilled, self.len as usize, self.capacity as usize)
        }
    }

    /// # Safety
    ///
    /// As for [`SmallList::take_spilled`].
    #[inline(never)]
    unsafe extern "C" fn drop_spilled(&mut self) {
        // SAFETY: the caller vouches for it.
        spare_blocks::give(unsafe { self.take_spilled() });
    }
}

impl<const INLINE: usize> Default for SmallList<INLINE> {
    #[inline(always)]
    fn default() -> Self {
        let inline = ManuallyDrop::new([const { MaybeUninit::uninit() }; INLINE]);
        Self { len: 0, capacity: INLINE as u32, values: Values { inline } }
    }
}

impl<const INLINE: usize> From<Vec<JsValue>> for SmallList<INLINE> {
    #[inline]
    fn from(values: Vec<JsValue>) -> Self {
        if values.capacity() <= INLINE {
            let mut list = Self::default();
            values.into_iter().for_each(|value| list.push(value));
            return list;
        }
        Self::spilled(values)
    }
}

impl<const INLINE: usize, const N: usize> From<[JsValue; N]> for SmallList<INLINE> {
    #[inline(always)]
    fn from(values: [JsValue; N]) -> Self {
        if N > INLINE {
            let mut list = Self::with_room(N);
            // SAFETY: there is room.
            unsafe { list.as_mut_ptr().cast::<[JsValue; N]>().write(values) };
            list.len = N as u32;
            return list;
        }
        let mut list = Self::default();
        // SAFETY: the values fit in place.
        unsafe { (&raw mut list.values).cast::<[JsValue; N]>().write(values) };
        list.len = N as u32;
        list
    }
}

impl<const INLINE: usize> Deref for SmallList<INLINE> {
    type Target = [JsValue];

    #[inline(always)]
    fn deref(&self) -> &[JsValue] {
        // SAFETY: `capacity` tells which field is in use, and `len` values are initialised.
        unsafe {
            let inline = (&raw const self.values).cast();
            let first = if self.is_inline() { inline } else { self.values.spilled.cast_const() };
            slice::from_raw_parts(first, self.len as usize)
        }
    }
}

impl<const INLINE: usize> DerefMut for SmallList<INLINE> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [JsValue] {
        // SAFETY: `len` values are initialised.
        unsafe { slice::from_raw_parts_mut(self.as_mut_ptr(), self.len as usize) }
    }
}

impl<const INLINE: usize> Drop for SmallList<INLINE> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this is the list's end.
        unsafe { self.release() };
    }
}

impl<const INLINE: usize> SmallList<INLINE> {
    /// Drops the values, in line.
    ///
    /// # Safety
    ///
    /// The list must not be used or dropped afterwards.
    #[inline(always)]
    pub(crate) unsafe fn release(&mut self) {
        if !self.is_inline() {
            // SAFETY: the values have spilled, and the caller vouches for the rest.
            return unsafe { self.drop_spilled() };
        }
        for index in (0..INLINE).take_while(|index| *index < self.len as usize) {
            // SAFETY: the list owns this value.
            drop(unsafe { ptr::read((&raw const self.values).cast::<JsValue>().add(index)) });
        }
    }
}

impl<const INLINE: usize> fmt::Debug for SmallList<INLINE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<const INLINE: usize> Finalize for SmallList<INLINE> {}

// SAFETY: every value is traced.
unsafe impl<const INLINE: usize> Trace for SmallList<INLINE> {
    #[inline]
    unsafe fn trace(&self, tracer: &mut Tracer) {
        tracer.weigh(if self.is_inline() { 0 } else { self.capacity as usize * heap::VALUE });
        // SAFETY: the collector is tracing the owner.
        self.iter().for_each(|value| unsafe { value.trace(tracer) });
    }
}
