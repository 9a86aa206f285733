//! The running frame, as the interpreter holds it.
//!
//! All of this relies on the compiler's promises about bytecode: operands are in range, the stack
//! holds what is popped, and the last instruction returns. Debug assertions check them.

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
    pub unsafe fn new(context: &'a mut Context) -> Self {
        let (frame, step) = (NonNull::dangling(), NonNull::dangling());
        let mut this = Self { context, frame, step, registers: std::ptr::null_mut() };
        this.relocate();
        this
    }
}

impl<const TARGET: u8, const OPERAND: u8> Machine<'_, TARGET, OPERAND> {
    /// Finds the place again, after code that may have done anything to the frames and the stack.
    #[inline(always)]
    pub unsafe fn relocate(&mut self) {
        self.find_frame();
        self.find_step();
    }

    #[inline(always)]
    pub unsafe fn find_frame(&mut self) {
        // Unlike a pointer made from a reference, this stays valid while others borrow the frame.
        let frames = &mut self.context.vm.frames;
        self.frame = NonNull::new_unchecked(frames.as_mut_ptr().add(frames.len() - 1));
    }

    #[inline(always)]
    pub unsafe fn find_registers(&mut self) {
        self.registers = self.context.vm.stack.as_mut_ptr().wrapping_add(self.frame().rp as usize);
    }

    #[inline(always)]
    pub unsafe fn find_step(&mut self) {
        self.find_registers();
        self.step = match self.frame().resume.0 {
            // SAFETY: it is a step of the frame's code.
            Some(step) if unsafe { step.as_ref() }.pc == self.frame().pc => step,
            _ => search(self.frame()),
        };
    }

    /// Makes the frame go on with the next step when it runs again.
    #[inline(always)]
    pub unsafe fn leave(&mut self) {
        self.advance();
        self.stay();
    }

    /// Makes it go on with this step.
    #[inline(always)]
    pub unsafe fn stay(&mut self) {
        (self.frame_mut().pc, self.frame_mut().resume) = (self.step().pc, Resume(Some(self.step)));
    }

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
    pub unsafe fn frame<'f>(&self) -> &'f CallFrame {
        debug_assert!(std::ptr::eq(self.frame.as_ptr(), self.vm().frame()));
        // SAFETY: whatever changes the list of frames is followed by `find_frame`.
        unsafe { self.frame.as_ref() }
    }

    #[inline(always)]
    pub unsafe fn frame_mut(&mut self) -> &mut CallFrame {
        // SAFETY: as above.
        unsafe { self.frame.as_mut() }
    }

    #[inline(always)]
    pub unsafe fn step<'s>(&self) -> &'s Step {
        debug_assert!(self.frame().code_block.program().has_step(self.step));
        // SAFETY: the frame holds the code.
        unsafe { self.step.as_ref() }
    }

    #[inline(always)]
    pub unsafe fn advance(&mut self) {
        // SAFETY: every step that runs has a next.
        self.step = unsafe { self.step.add(1) };
    }

    #[inline(always)]
    pub unsafe fn jump(&mut self) {
        // SAFETY: lowering aimed it at a step.
        self.step = unsafe { self.step.byte_offset(self.step().to as isize) };
    }

    /// Where a register lies. The ones after it may be reached from there.
    #[inline(always)]
    pub unsafe fn register(&self, register: Register) -> *mut JsValue {
        let (stack, first) = (&self.vm().stack.stack, self.frame().rp as usize);
        debug_assert!(register.0 < self.frame().code_block.register_count);
        debug_assert!(std::ptr::eq(self.registers, stack.as_ptr().wrapping_add(first)));
        debug_assert!(first + (register.0 as usize) < stack.len());
        self.registers.add(register.0 as usize)
    }

    #[inline(always)]
    pub unsafe fn get<'v>(&self, register: Register) -> &'v JsValue {
        &*self.register(register)
    }

    #[inline(always)]
    pub unsafe fn get_mut(&mut self, register: Register) -> &mut JsValue {
        &mut *self.register(register)
    }

    /// Tells the compiler what the routine knows about the operand.
    #[inline(always)]
    unsafe fn known(operand: Operand) -> Operand {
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
    pub unsafe fn read<'v>(&self, operand: Operand) -> &'v JsValue {
        Self::known(operand).register().map_or(&self.step().constant, |register| self.get(register))
    }

    /// The operand's value, moved out of its register if it may be.
    #[inline(always)]
    pub unsafe fn take_last(&mut self, operand: Operand) -> Option<JsValue> {
        let Operand::Last(register) = Self::known(operand) else { return None };
        Some(std::mem::take(self.get_mut(register)))
    }

    /// Goes before [`Machine::take`], while the step can still give up.
    #[inline(always)]
    pub unsafe fn can_take(&self, operand: Operand) -> Option<()> {
        let is_moved = matches!(Self::known(operand), Operand::Last(_));
        if is_moved || self.read(operand).is_quick_to_clone() { Some(()) } else { self.slowly() }
    }

    /// The operand's value to keep.
    #[inline(always)]
    pub unsafe fn take(&mut self, operand: Operand) -> JsValue {
        self.take_last(operand).unwrap_or_else(|| self.copy(self.read(operand)))
    }

    /// Clones a value, which in a special routine must be quick to clone.
    #[inline(always)]
    pub unsafe fn copy(&self, value: &JsValue) -> JsValue {
        debug_assert!(TARGET == ANY || value.is_quick_to_clone());
        // SAFETY: see above.
        if TARGET == ANY { value.clone() } else { unsafe { value.clone_quickly() } }
    }

    /// `this`, the function or an argument, by its place in that order.
    #[inline(always)]
    pub unsafe fn slot(&self, index: u32) -> &JsValue {
        debug_assert!(self.frame().fp + index < self.frame().rp);
        // SAFETY: callers stay below the frame's registers.
        unsafe { self.vm().stack.at(self.frame().fp as usize + index as usize) }
    }

    #[inline(always)]
    pub unsafe fn slot_mut(&mut self, index: u32) -> &mut JsValue {
        debug_assert!(self.frame().fp + index < self.frame().rp);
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
    pub unsafe fn push<const N: usize>(&mut self, values: [JsValue; N]) {
        // SAFETY: there is room.
        unsafe { self.context.vm.stack.push_all_unchecked(values) };
    }

    #[inline(always)]
    pub unsafe fn pop(&mut self) -> JsValue {
        let frame = self.frame();
        debug_assert!(self.vm().stack.len() as u32 > frame.rp + frame.code_block.register_count);
        // SAFETY: see the module's documentation.
        unsafe { self.context.vm.stack.pop_unchecked() }
    }

    /// Takes the kind and the value of a resumption off the stack, if the kind is the normal one.
    #[inline(always)]
    pub unsafe fn resume_normally(&mut self, kind: Register, value: Register) -> Option<JsValue> {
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
    pub unsafe fn advance_iterator(&mut self) -> Option<()> {
        // SAFETY: stepping natively does not look at the frame's iterators.
        let iterator = unsafe { self.frame.as_mut() }.iterators.last_mut()?;
        if iterator.cursor.is_some() {
            iterator.advance_cursor()
        } else {
            iterator.advance_natively(self.context)
        }
    }

    #[inline(always)]
    pub unsafe fn take_answer(&mut self, kind: Register, result: Register) -> Option<()> {
        self.get(kind).as_integer32().filter(|kind| *kind == GeneratorResumeKind::Normal as i32)?;
        // SAFETY: reading a data property does not look at the frame's iterators.
        let iterator = unsafe { self.frame.as_mut() }.iterators.last_mut()?;
        iterator.take_plain_result(self.get(result), self.context)
    }

    #[inline(always)]
    pub unsafe fn count_iteration(&mut self) -> Option<()> {
        let (vm, count) = (self.vm(), self.frame().loop_iteration_count + 1);
        // Giving up now and then bounds the native stack, should a routine's last call be no jump.
        let may_go_on = count % 1024 != 0
            && !vm.interrupt.is_set()
            && count <= vm.runtime_limits.loop_iteration_limit();
        may_go_on.then(|| {
            crate::watch::count_turn();
            self.frame_mut().loop_iteration_count = count;
        })
    }
}

#[cold]
#[inline(never)]
extern "C" fn search(frame: &CallFrame) -> NonNull<Step> {
    frame.code_block.program().step_at(frame.pc)
}
