//! The running frame, as the interpreter holds it.
//!
//! All of this relies on the compiler's promises about bytecode: operands are in range, the stack
//! holds what is popped, and the last instruction returns.

use std::hint::unreachable_unchecked;
use std::ptr::NonNull;

use super::routine::{ANY, CONSTANT, KEPT, LAST};
use super::step::{Operand, Register, Resume, Step};
use crate::vm::{CallFrame, GeneratorResumeKind, Vm};
use crate::{Context, JsValue};

/// The parameters are the kinds of the step's target and operand, where its routine knows them.
pub(super) struct Machine<'a, const TARGET: u8, const OPERAND: u8> {
    pub context: &'a mut Context,
    pub frame: NonNull<CallFrame>,
    /// The frame's own counter is only brought up to date when other code is about to run.
    pub step: NonNull<Step>,
    pub registers: *mut JsValue,
}

pub(super) type General<'a> = Machine<'a, ANY, ANY>;

impl<'a> General<'a> {
    #[inline(always)]
    pub fn new(context: &'a mut Context) -> Self {
        let (frame, step) = (NonNull::dangling(), NonNull::dangling());
        let mut this = Self { context, frame, step, registers: std::ptr::null_mut() };
        this.relocate();
        this
    }

    /// Finds the place again, after code that may have done anything to the frames and the stack.
    #[inline(always)]
    pub fn relocate(&mut self) {
        self.find_frame();
        self.find_step();
    }

    #[inline(always)]
    pub fn find_frame(&mut self) {
        self.frame = self.context.vm.frame_mut().into();
    }

    #[inline(always)]
    pub fn find_step(&mut self) {
        self.registers = self.context.vm.stack.as_mut_ptr().wrapping_add(self.frame().rp as usize);
        self.step = match self.frame().resume.0 {
            // SAFETY: it is a step of the frame's code.
            Some(step) if unsafe { step.as_ref() }.pc == self.frame().pc => step,
            _ => search(self.frame()),
        };
    }

    /// Makes the frame go on with the next step when it runs again.
    #[inline(always)]
    pub fn leave(&mut self) {
        self.advance();
        (self.frame_mut().pc, self.frame_mut().resume) = (self.step().pc, Resume(Some(self.step)));
    }
}

#[cold]
#[inline(never)]
extern "C" fn search(frame: &CallFrame) -> NonNull<Step> {
    frame.code_block.program().step_at(frame.pc)
}

impl<const TARGET: u8, const OPERAND: u8> Machine<'_, TARGET, OPERAND> {
    /// Gives up in a special routine, which then leaves the step to the general one. This goes
    /// before a call of any function, so that the special routine needs no stack frame.
    #[inline(always)]
    pub fn slowly(&self) -> Option<()> {
        (TARGET == ANY).then_some(())
    }

    #[inline(always)]
    pub fn vm(&self) -> &Vm {
        &self.context.vm
    }

    /// The result must not be used once the step is over.
    #[inline(always)]
    pub fn frame<'f>(&self) -> &'f CallFrame {
        // SAFETY: whatever changes the list of frames is followed by `find_frame`.
        unsafe { self.frame.as_ref() }
    }

    #[inline(always)]
    pub fn frame_mut(&mut self) -> &mut CallFrame {
        // SAFETY: as above.
        unsafe { self.frame.as_mut() }
    }

    #[inline(always)]
    pub fn step<'s>(&self) -> &'s Step {
        // SAFETY: the frame holds the code.
        unsafe { self.step.as_ref() }
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        // SAFETY: every step that runs has a next.
        self.step = unsafe { self.step.add(1) };
    }

    #[inline(always)]
    pub fn jump(&mut self) {
        // SAFETY: lowering aimed it at a step.
        self.step = unsafe { self.step.byte_offset(self.step().to as isize) };
    }

    #[inline(always)]
    pub fn get(&self, register: Register) -> &JsValue {
        // SAFETY: see the module's documentation.
        unsafe { &*self.registers.add(register.0 as usize) }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, register: Register) -> &mut JsValue {
        // SAFETY: see the module's documentation.
        unsafe { &mut *self.registers.add(register.0 as usize) }
    }

    /// Tells the compiler what the routine knows about the operand.
    #[inline(always)]
    fn known(operand: Operand) -> Operand {
        match (OPERAND, operand) {
            (ANY, _) => operand,
            (CONSTANT, _) => Operand::Constant,
            (LAST, Operand::Last(register)) => Operand::Last(register),
            (KEPT, Operand::Register(register) | Operand::Last(register)) => {
                Operand::Register(register)
            }
            // SAFETY: the routine was picked for this operand.
            _ => unsafe { unreachable_unchecked() },
        }
    }

    #[inline(always)]
    pub fn read(&self, operand: Operand) -> &JsValue {
        Self::known(operand).register().map_or(&self.step().constant, |register| self.get(register))
    }

    /// The operand's value, moved out of its register if it may be.
    #[inline(always)]
    pub fn take_last(&mut self, operand: Operand) -> Option<JsValue> {
        let Operand::Last(register) = Self::known(operand) else { return None };
        Some(std::mem::take(self.get_mut(register)))
    }

    /// Goes before [`Machine::take`], while the step can still give up.
    #[inline(always)]
    pub fn can_take(&self, operand: Operand) -> Option<()> {
        let is_moved = matches!(Self::known(operand), Operand::Last(_));
        if is_moved || self.read(operand).is_quick_to_clone() { Some(()) } else { self.slowly() }
    }

    /// The operand's value to keep.
    #[inline(always)]
    pub fn take(&mut self, operand: Operand) -> JsValue {
        self.take_last(operand).unwrap_or_else(|| self.copy(self.read(operand)))
    }

    /// Clones a value, which in a special routine must be quick to clone.
    #[inline(always)]
    pub fn copy(&self, value: &JsValue) -> JsValue {
        // SAFETY: see above.
        if TARGET == ANY { value.clone() } else { unsafe { value.clone_quickly() } }
    }

    /// `this`, the function or an argument, by its place in that order.
    #[inline(always)]
    pub fn slot(&self, index: u32) -> &JsValue {
        // SAFETY: callers stay below the frame's registers.
        unsafe { self.vm().stack.at(self.frame().fp as usize + index as usize) }
    }

    #[inline(always)]
    pub fn slot_mut(&mut self, index: u32) -> &mut JsValue {
        let index = self.frame().fp as usize + index as usize;
        // SAFETY: as above.
        unsafe { &mut *self.context.vm.stack.as_mut_ptr().add(index) }
    }

    /// Gives up if the stack is full, because growing it would move the registers.
    #[inline(always)]
    pub fn can_push(&self, count: usize) -> Option<()> {
        self.vm().stack.has_room(count).then_some(())
    }

    /// Comes after [`Machine::can_push`].
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, values: [JsValue; N]) {
        // SAFETY: there is room.
        unsafe { self.context.vm.stack.push_all_unchecked(values) };
    }

    #[inline(always)]
    pub fn pop(&mut self) -> JsValue {
        // SAFETY: see the module's documentation.
        unsafe { self.context.vm.stack.pop_unchecked() }
    }

    /// Takes the kind and the value of a resumption off the stack, if the kind is the normal one.
    #[inline(always)]
    pub fn resume_normally(&mut self, kind: Register, value: Register) -> Option<JsValue> {
        // SAFETY: see the module's documentation.
        let top = unsafe { self.vm().stack.at(self.vm().stack.len() - 1) };
        if top.as_integer32() != Some(GeneratorResumeKind::Normal as i32) {
            return None;
        }
        if !self.get(kind).is_plain() {
            self.slowly()?;
            *self.get_mut(kind) = JsValue::undefined();
        }
        let (kind_value, resumed) = (self.pop(), self.pop());
        std::mem::forget(std::mem::replace(self.get_mut(kind), kind_value));
        Some(std::mem::replace(self.get_mut(value), resumed))
    }

    #[inline(always)]
    pub fn take_answer(&mut self, kind: Register, result: Register) -> Option<()> {
        self.get(kind).as_integer32().filter(|kind| *kind == GeneratorResumeKind::Normal as i32)?;
        // SAFETY: reading a data property does not look at the frame's iterators.
        let iterator = unsafe { self.frame.as_mut() }.iterators.last_mut()?;
        iterator.take_plain_result(self.get(result), self.context)
    }

    #[inline(always)]
    pub fn count_iteration(&mut self) -> Option<()> {
        let (vm, count) = (self.vm(), self.frame().loop_iteration_count + 1);
        // Giving up now and then bounds the native stack, should a routine's last call be no jump.
        let may_go_on = count % 1024 != 0
            && !vm.interrupt.is_set()
            && count <= vm.runtime_limits.loop_iteration_limit();
        may_go_on.then(|| self.frame_mut().loop_iteration_count = count)
    }
}
