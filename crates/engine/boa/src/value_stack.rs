//! The operations on the value stack that every call makes.

use std::ptr;

use crate::JsValue;
use crate::vm::Stack;

impl Stack {
    #[inline(always)]
    pub(crate) fn has_room(&self, count: usize) -> bool {
        self.stack.len() + count <= self.stack.capacity()
    }

    #[inline(always)]
    fn make_room(&mut self, count: usize) {
        if !self.has_room(count) {
            self.grow(count);
        }
    }

    // `extern "C"` cannot unwind, which spares the callers their clean-up code.
    #[cold]
    #[inline(never)]
    extern "C" fn grow(&mut self, count: usize) {
        self.stack.reserve(count);
    }

    #[inline(always)]
    pub(crate) fn as_mut_ptr(&mut self) -> *mut JsValue {
        self.stack.as_mut_ptr()
    }

    /// # Safety
    ///
    /// There must be a value at `index`, which stays there while the result is in use.
    #[inline(always)]
    pub(crate) unsafe fn at<'a>(&self, index: usize) -> &'a JsValue {
        debug_assert!(index < self.len());
        // SAFETY: the caller vouches for the index.
        unsafe { &*self.stack.as_ptr().add(index) }
    }

    #[inline(always)]
    pub(crate) fn push_value(&mut self, value: JsValue) {
        self.make_room(1);
        // SAFETY: there is room.
        unsafe { self.push_all_unchecked([value]) };
    }

    /// # Safety
    ///
    /// There must be room.
    #[inline(always)]
    pub(crate) unsafe fn push_all_unchecked<const N: usize>(&mut self, values: [JsValue; N]) {
        debug_assert!(self.has_room(N));
        let len = self.len();
        // SAFETY: the caller vouches for the room.
        unsafe {
            self.as_mut_ptr().add(len).cast::<[JsValue; N]>().write(values);
            self.stack.set_len(len + N);
        }
    }

    /// Pushes `this`, a function and its arguments.
    #[inline(always)]
    pub(crate) fn push_call(&mut self, this: JsValue, function: JsValue, arguments: &[JsValue]) {
        self.make_room(2 + arguments.len());
        let len = self.len();
        // SAFETY: there is room.
        unsafe {
            let first = self.as_mut_ptr().add(len);
            first.write(this);
            first.add(1).write(function);
            for (index, argument) in arguments.iter().enumerate() {
                first.add(2 + index).write(argument.clone());
            }
            self.stack.set_len(len + 2 + arguments.len());
        }
    }

    /// Pushes undefined registers, and returns the index of the first.
    #[inline(always)]
    pub(crate) fn push_registers(&mut self, count: u32) -> u32 {
        // Writing whole batches is quicker than counting exactly. The excess lies beyond the end.
        const BATCH: usize = 8;
        let (first, count) = (self.len(), count as usize);
        self.make_room(count + BATCH);
        // SAFETY: there is room.
        unsafe {
            let mut next = self.as_mut_ptr().add(first);
            let end = next.add(count);
            loop {
                next.cast::<[JsValue; BATCH]>().write([const { JsValue::undefined() }; BATCH]);
                next = next.add(BATCH);
                if next >= end {
                    break;
                }
                // Keeps the compiler from unrolling a loop that seldom repeats.
                std::hint::black_box(());
            }
            self.stack.set_len(first + count);
        }
        first as u32
    }

    /// # Safety
    ///
    /// The stack must not be empty.
    #[inline(always)]
    pub(crate) unsafe fn pop_unchecked(&mut self) -> JsValue {
        // SAFETY: the caller vouches for it.
        unsafe { self.stack.pop().unwrap_unchecked() }
    }

    /// Drops the values from `start` on.
    ///
    /// # Safety
    ///
    /// There must be a value at `start`.
    #[inline(always)]
    pub(crate) unsafe fn drop_from(&mut self, start: usize) {
        debug_assert!(start < self.len());
        // SAFETY: the values leave the stack, and each is then dropped once.
        unsafe {
            let (mut next, end) = (self.as_mut_ptr().add(start), self.as_mut_ptr().add(self.len()));
            self.stack.set_len(start);
            loop {
                drop(ptr::read(next));
                next = next.add(1);
                if next == end {
                    break;
                }
            }
        }
    }
}
