//! The running frame, as the dispatch loop holds it.
//!
//! All of this relies on the compiler's promises about bytecode: operands are in range, jumps land
//! on instructions, and the last instruction returns.

use crate::vm::opcode::{Address, IndexOperand, MoveToStack, Opcode, RegisterOperand};
use crate::vm::{CallFrame, CodeBlock, Constant, Vm};
use crate::{Context, JsString, JsValue};

/// An instruction, with the types of its operands in order.
pub(crate) trait Encoded {
    type Operands;
}

/// Operands of a fixed size, which follow their opcode with no padding.
pub(super) trait Fixed {
    const SIZE: usize;

    /// # Safety
    ///
    /// `at` must point at operands of this type.
    unsafe fn read(at: *const u8) -> Self;
}

macro_rules! fixed {
    ($($single:ty),* ; $(($($part:ident),*))*) => {
        $(impl Fixed for $single {
            const SIZE: usize = size_of::<Self>();

            #[inline(always)]
            unsafe fn read(at: *const u8) -> Self {
                // SAFETY: the caller vouches for the pointer.
                unsafe { at.cast::<Self>().read_unaligned() }
            }
        })*
        $(impl<$($part: Fixed),*> Fixed for ($($part,)*) {
            const SIZE: usize = 0 $(+ $part::SIZE)*;

            #[inline(always)]
            unsafe fn read(mut at: *const u8) -> Self {
                // SAFETY: the caller vouches for the pointer, and so for each part.
                unsafe { ($({ at = at.add($part::SIZE); $part::read(at.sub($part::SIZE)) },)*) }
            }
        })*
    };
}
fixed!((), i8, i16, i32, u32, f32, f64, Address, IndexOperand, RegisterOperand;
    (A, B) (A, B, C) (A, B, C, D));

/// Where to go after a shortcut.
pub(super) enum Next {
    Following,
    Jump(Address),
    /// The following instruction, once this register is set. Such values are often arguments.
    Set(RegisterOperand, JsValue),
}

pub(super) struct Machine<'a> {
    pub(super) context: &'a mut Context,
    frame: *mut CallFrame,
    /// The current instruction. The frame's own counter is only brought up to date by `outside`.
    instruction: *const u8,
    registers: *mut JsValue,
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub(super) fn new(context: &'a mut Context) -> Self {
        let (frame, instruction, registers) = Self::position(context);
        Self { context, frame, instruction, registers }
    }

    #[inline(always)]
    fn position(context: &mut Context) -> (*mut CallFrame, *const u8, *mut JsValue) {
        let registers = context.vm.stack.as_mut_ptr();
        let top = context.vm.frames.as_mut_ptr().wrapping_add(context.vm.frames.len() - 1);
        let frame = context.vm.frame();
        let instruction = frame.code_block.bytecode.bytes.as_ptr().wrapping_add(frame.pc as usize);
        (top, instruction, registers.wrapping_add(frame.rp as usize))
    }

    /// Runs code that may do anything to the frames and the stack, given the program counter.
    #[inline(always)]
    pub(super) fn outside<T>(&mut self, run: impl FnOnce(&mut Context, usize) -> T) -> T {
        let pc = self.instruction.addr() - self.code().bytecode.bytes.as_ptr().addr();
        self.frame_mut().pc = pc as u32;
        let result = run(self.context, pc);
        (self.frame, self.instruction, self.registers) = Self::position(self.context);
        result
    }

    #[inline(always)]
    pub(super) fn vm(&self) -> &Vm {
        &self.context.vm
    }

    #[inline(always)]
    pub(super) fn frame(&self) -> &CallFrame {
        // SAFETY: only `outside` changes the list of frames.
        unsafe { &*self.frame }
    }

    #[inline(always)]
    fn frame_mut(&mut self) -> &mut CallFrame {
        // SAFETY: only `outside` changes the list of frames.
        unsafe { &mut *self.frame }
    }

    #[inline(always)]
    pub(super) fn code(&self) -> &CodeBlock {
        &self.frame().code_block
    }

    #[inline(always)]
    pub(super) fn opcode(&self) -> Opcode {
        // SAFETY: see the module's documentation.
        Opcode::decode(unsafe { *self.instruction })
    }

    /// The operands of the current instruction, which must be an `I`.
    #[inline(always)]
    pub(super) fn operands<I: Encoded<Operands: Fixed>>(&self) -> I::Operands {
        // SAFETY: see the module's documentation.
        unsafe { Fixed::read(self.instruction.add(1)) }
    }

    /// Steps over the current instruction, which must be an `I`.
    #[inline(always)]
    pub(super) fn skip<I: Encoded<Operands: Fixed>>(&mut self) {
        self.instruction = self.instruction.wrapping_add(1 + I::Operands::SIZE);
    }

    #[inline(always)]
    pub(super) fn go<I: Encoded<Operands: Fixed>>(&mut self, next: Next) {
        match next {
            Next::Following => self.skip::<I>(),
            Next::Jump(to) => self.jump(to),
            Next::Set(dst, value) => {
                self.skip::<I>();
                if self.opcode() == Opcode::MoveToStack
                    && u32::from(self.operands::<MoveToStack>()) == u32::from(dst)
                    && !self.vm().stack.is_full()
                {
                    // SAFETY: there is room.
                    unsafe { self.context.vm.stack.push_unchecked(value) };
                    self.skip::<MoveToStack>();
                } else {
                    self.set(dst, value);
                }
            }
        }
    }

    #[inline(always)]
    fn jump(&mut self, to: Address) {
        self.instruction = self.code().bytecode.bytes.as_ptr().wrapping_add(to.as_u32() as usize);
    }

    #[inline(always)]
    pub(super) fn jump_if(&self, condition: bool, to: Address) -> Next {
        if condition { Next::Jump(to) } else { Next::Following }
    }

    /// `JumpTable`, whose operands are a register, a count and that many addresses.
    #[inline(always)]
    pub(super) fn jump_table(&mut self) -> Option<()> {
        // SAFETY: see the module's documentation. The index is checked against the count.
        unsafe {
            let (register, count) = <(RegisterOperand, u32)>::read(self.instruction.add(1));
            let index = self.integer(register).filter(|index| (*index as u32) < count)? as usize;
            let table = self.instruction.add(1 + <(RegisterOperand, u32)>::SIZE);
            self.jump(Address::read(table.add(index * Address::SIZE)));
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn get(&self, register: RegisterOperand) -> &JsValue {
        // SAFETY: see the module's documentation.
        unsafe { &*self.registers.add(register.into()) }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, register: RegisterOperand, value: impl Into<JsValue>) -> Next {
        // SAFETY: see the module's documentation.
        drop(unsafe { self.registers.add(register.into()).replace(value.into()) });
        Next::Following
    }

    #[inline(always)]
    pub(super) fn string(&self, index: IndexOperand) -> Option<&JsString> {
        match self.code().constants.get(usize::from(index))? {
            Constant::String(string) => Some(string),
            _ => None,
        }
    }

    /// Gives up if the stack is full, because growing it would move the registers.
    #[inline(always)]
    pub(super) fn push(&mut self, value: impl FnOnce(&mut Self) -> JsValue) -> Option<Next> {
        if self.vm().stack.is_full() {
            return None;
        }
        let value = value(self);
        // SAFETY: there is room.
        unsafe { self.context.vm.stack.push_unchecked(value) };
        Some(Next::Following)
    }

    #[inline(always)]
    pub(super) fn take(&mut self, register: RegisterOperand) -> JsValue {
        // SAFETY: see the module's documentation.
        unsafe { self.registers.add(register.into()).replace(JsValue::undefined()) }
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, dst: Option<RegisterOperand>) -> Next {
        let value = self.context.vm.stack.pop();
        match dst {
            Some(dst) => self.set(dst, value),
            None => Next::Following,
        }
    }

    #[inline(always)]
    pub(super) fn set_accumulator(&mut self, src: RegisterOperand) -> Next {
        self.context.vm.return_value = self.get(src).clone();
        Next::Following
    }

    #[inline(always)]
    pub(super) fn check_return(&mut self) -> Option<Next> {
        if self.frame().construct() && !self.vm().return_value.is_object() {
            let this = Some(self.vm().stack.get_this(self.frame())).filter(JsValue::is_object)?;
            self.context.vm.return_value = this;
        }
        Some(Next::Following)
    }

    #[inline(always)]
    pub(super) fn count_iteration(&mut self) -> Option<Next> {
        let count = self.frame().loop_iteration_count;
        if self.vm().interrupt.is_set() || count >= self.vm().runtime_limits.loop_iteration_limit()
        {
            return None;
        }
        self.frame_mut().loop_iteration_count = count + 1;
        Some(Next::Following)
    }

    #[inline(always)]
    pub(super) fn pop_scope(&mut self) -> Next {
        self.frame_mut().environments.pop();
        Next::Following
    }

    #[inline(always)]
    pub(super) fn step_array(&mut self) -> Option<Next> {
        self.frame_mut().iterators.last_mut()?.advance_cursor().map(|()| Next::Following)
    }
}
