//! Making and dropping frames, and moving them to and from the coroutines that they wait in.
//!
//! A frame is large, so each of these copies it once, from where it is to where it will be.

use std::mem::{forget, take};
use std::ptr;

use boa_ast::scope::BindingLocator;
use boa_gc::Gc;
use thin_vec::ThinVec;

use crate::builtins::function::OrdinaryFunction;
use crate::builtins::iterable::IteratorRecord;
use crate::environments::EnvironmentStack;
use crate::interpreter::Resume;
use crate::realm::Realm;
use crate::vm::{ActiveRunnable, CallFrame, CallFrameFlags, CodeBlock, Vm};

impl Vm {
    /// Pushes the frame and the registers for the call that is on the stack.
    #[inline(always)]
    pub(crate) fn push_function_frame(
        &mut self,
        function: &OrdinaryFunction,
        argument_count: u32,
        flags: CallFrameFlags,
        start: Resume,
    ) {
        let depth = self.frames.len();
        if depth == self.frames.capacity() {
            grow(&mut self.frames);
        }
        let rp = self.stack.push_registers(function.code.register_count);
        let frame = self.frames.as_mut_ptr().wrapping_add(depth);
        // A literal would be built elsewhere and copied in wider pieces, which stalls the processor.
        macro_rules! fill {
            ($($field:ident: $value:expr,)*) => {
                let _every_field_is_named = |CallFrame { $($field: _),* }| ();
                // SAFETY: there is room.
                $(let value = $value; unsafe { (&raw mut (*frame).$field).write(value) };)*
            };
        }
        function.environments.retain();
        fill! {
            code_block: function.code.clone(),
            realm: function.realm.clone(),
            // SAFETY: its handles have just been counted again.
            environments: unsafe { ptr::read(&function.environments) },
            iterators: ThinVec::new(),
            binding_stack: ThinVec::new(),
            active_runnable: None,
            pc: 0,
            fp: rp - argument_count - CallFrame::FUNCTION_PROLOGUE,
            rp: rp,
            env_fp: function.environments.len() as u32,
            argument_count: argument_count,
            loop_iteration_count: 0,
            flags: flags,
            resume: start,
        }
        // SAFETY: the frame is complete.
        unsafe { self.frames.set_len(depth + 1) };
    }

    /// Drops the top frame.
    ///
    /// # Safety
    ///
    /// It must not be the bottom one, which the engine takes for granted.
    #[inline(always)]
    pub(crate) unsafe fn drop_frame(&mut self) {
        let top = self.frames.len() - 1;
        debug_assert!(top > 0);
        // SAFETY: the frame leaves the list, and each field that needs it is then dropped once.
        // Dropping the frame as a whole would take a call.
        unsafe {
            self.frames.set_len(top);
            let frame = &mut *self.frames.as_mut_ptr().add(top);
            let owned = Owned::of(frame);
            if owned.has_extras() {
                return ptr::drop_in_place(frame);
            }
            drop(ptr::read(owned.code_block));
            drop(ptr::read(owned.realm));
            ptr::read(owned.environments).release();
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
    ///
    /// # Safety
    ///
    /// As for [`Vm::drop_frame`].
    #[inline(always)]
    pub(crate) unsafe fn park_frame<'a>(
        &mut self,
        place: &'a mut Option<CallFrame>,
    ) -> &'a mut CallFrame {
        debug_assert!(self.frames.len() > 1);
        // SAFETY: the original leaves the list without being dropped.
        unsafe {
            let parked = self.copy_frame(place);
            self.frames.set_len(self.frames.len() - 1);
            parked
        }
    }

    /// The same, but leaves a husk on top for whoever runs the frame to drop.
    #[inline(always)]
    pub(crate) fn park_running_frame<'a>(
        &mut self,
        place: &'a mut Option<CallFrame>,
    ) -> &'a mut CallFrame {
        // SAFETY: each thing that the husk owns is counted again or forgotten.
        let (parked, husk) = (unsafe { self.copy_frame(place) }, Owned::of(self.frame_mut()));
        let Owned { code_block, realm, environments, iterators, binding_stack, active_runnable } =
            husk;
        forget((code_block.clone(), realm.clone(), active_runnable.clone()));
        forget(std::mem::replace(environments, EnvironmentStack::new()));
        forget((take(iterators), take(binding_stack)));
        parked
    }

    /// A bitwise copy of the top frame.
    ///
    /// # Safety
    ///
    /// The caller must make it the only owner of what it holds.
    #[inline(always)]
    unsafe fn copy_frame<'a>(&self, place: &'a mut Option<CallFrame>) -> &'a mut CallFrame {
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

#[cold]
#[inline(never)]
extern "C" fn grow(frames: &mut Vec<CallFrame>) {
    frames.reserve(1);
}

/// The fields of a frame that need dropping.
struct Owned<'a> {
    code_block: &'a mut Gc<CodeBlock>,
    realm: &'a mut Realm,
    environments: &'a mut EnvironmentStack,
    iterators: &'a mut ThinVec<IteratorRecord>,
    binding_stack: &'a mut ThinVec<BindingLocator>,
    active_runnable: &'a mut Option<ActiveRunnable>,
}

impl<'a> Owned<'a> {
    /// This stops compiling if a frame gains a field, or if one of the others needs dropping.
    #[inline(always)]
    fn of(frame: &'a mut CallFrame) -> Self {
        let CallFrame {
            code_block,
            realm,
            environments,
            iterators,
            binding_stack,
            active_runnable,
            pc,
            fp,
            rp,
            env_fp,
            argument_count,
            loop_iteration_count,
            flags,
            resume,
        } = frame;
        let _copies = (*pc, *fp, *rp, *env_fp, *argument_count, *loop_iteration_count);
        let _copies = (*flags, *resume);
        Self { code_block, realm, environments, iterators, binding_stack, active_runnable }
    }

    /// Whether more than its code, its realm and its environments needs dropping.
    #[inline(always)]
    fn has_extras(&self) -> bool {
        self.iterators.capacity() != 0
            || self.binding_stack.capacity() != 0
            || self.active_runnable.is_some()
    }
}
