//! Moving frames between the stack and the coroutines that they wait in.
//!
//! A frame is large, so each of these copies it once, from where it is to where it will be.

use std::mem::{forget, take};
use std::ptr;

use crate::environments::EnvironmentStack;
use crate::vm::{CallFrame, Vm};

impl Vm {
    /// Drops the top frame.
    #[inline(always)]
    pub(crate) fn drop_frame(&mut self) {
        let top = self.frames.len() - 1;
        debug_assert!(top > 0);
        // SAFETY: the frame leaves the list, and each field that needs it is then dropped once.
        // Dropping the frame as a whole would take a call.
        unsafe {
            self.frames.set_len(top);
            let frame = self.frames.as_mut_ptr().add(top);
            if !(*frame).is_plain() {
                return ptr::drop_in_place(frame);
            }
            drop(ptr::read(&raw const (*frame).code_block));
            drop(ptr::read(&raw const (*frame).realm));
            ptr::read(&raw const (*frame).environments).release();
        }
    }

    /// Moves a waiting frame to the top. There must be one.
    #[inline(always)]
    pub(crate) fn wake_frame(&mut self, waiting: &mut Option<CallFrame>) -> &mut CallFrame {
        self.frames.reserve(1);
        let top = self.frames.len();
        // SAFETY: there is room, and the original is forgotten.
        unsafe {
            let frame = waiting.as_ref().expect("a frame must be waiting");
            ptr::copy_nonoverlapping(frame, self.frames.as_mut_ptr().add(top), 1);
            ptr::write(waiting, None);
            self.frames.set_len(top + 1);
        }
        self.frame_mut()
    }

    /// Moves the top frame into an empty place.
    #[inline(always)]
    pub(crate) fn park_frame<'a>(&mut self, place: &'a mut Option<CallFrame>) -> &'a mut CallFrame {
        let parked = self.copy_frame(place);
        // SAFETY: the copy is now the only one.
        unsafe { self.frames.set_len(self.frames.len() - 1) };
        parked
    }

    /// The same, but leaves a husk on top for whoever runs the frame to drop.
    #[inline(always)]
    pub(crate) fn park_running_frame<'a>(
        &mut self,
        place: &'a mut Option<CallFrame>,
    ) -> &'a mut CallFrame {
        let (parked, husk) = (self.copy_frame(place), self.frame_mut());
        forget((husk.code_block.clone(), husk.realm.clone(), husk.active_runnable.clone()));
        forget(std::mem::replace(&mut husk.environments, EnvironmentStack::new()));
        forget((take(&mut husk.iterators), take(&mut husk.binding_stack)));
        parked
    }

    /// A bitwise copy, of which the caller must make an owner.
    #[inline(always)]
    fn copy_frame<'a>(&self, place: &'a mut Option<CallFrame>) -> &'a mut CallFrame {
        assert!(place.is_none());
        // SAFETY: there is nothing in `place` to drop.
        unsafe {
            ptr::write(place, Some(ptr::read(self.frame())));
            place.as_mut().unwrap_unchecked()
        }
    }

    #[inline(always)]
    pub(crate) fn clear_return_value(&mut self) {
        if !self.return_value.is_undefined() {
            std::hint::cold_path();
            self.take_return_value();
        }
    }
}

impl CallFrame {
    /// Whether only its code, its realm and its environments need dropping.
    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.iterators.capacity() == 0
            && self.binding_stack.capacity() == 0
            && self.active_runnable.is_none()
    }
}
