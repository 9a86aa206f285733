//! How the work of a step becomes a routine.
//!
//! An action has one *general* routine, and *special* ones for the usual kinds of target and
//! operand. A special routine tests neither, and leaves anything slow to the general one.
//!
//! A special routine jumps to the next step's. A general one lends its variables to the functions
//! that it calls, after which the compiler will not jump, so it returns to the loop instead.

use std::hint::{cold_path, unreachable_unchecked};
use std::ptr::NonNull;

use super::machine::{General, Machine};
use super::step::{Input, Operand, Step, Target};
use crate::vm::CallFrame;
use crate::{Context, JsValue};

/// Its arguments are the fields of a [`Machine`], which so stay in the processor's registers.
pub(super) type Routine =
    unsafe fn(&mut Context, NonNull<CallFrame>, NonNull<Step>, *mut JsValue) -> Stop;

/// The step that a chain of routines ended at.
pub(super) struct Stop {
    step: NonNull<Step>,
    /// Otherwise its routine has yet to run.
    gave_up: bool,
}

/// Whether a routine goes straight on to the next. Debug assertions keep that call from being a jump.
const CHAINS: bool = cfg!(optimised) && !cfg!(debug_assertions);

/// Any kind of target or operand.
pub(super) const ANY: u8 = 0;
// The kinds of target.
pub(super) const REGISTER: u8 = 1;
pub(super) const STACK: u8 = 2;
pub(super) const CALLEE: u8 = 4;
pub(super) const ACCUMULATOR: u8 = 8;
pub(super) const JUMP_IF_TRUE: u8 = 16;
pub(super) const JUMP_IF_FALSE: u8 = 32;
pub(super) const NOWHERE: u8 = 64;
// The kinds of operand.
pub(super) const KEPT: u8 = 1;
pub(super) const LAST: u8 = 2;
pub(super) const CONSTANT: u8 = 4;

/// What the work of a step comes to.
pub(super) enum Outcome {
    Value(JsValue),
    /// A value that stays where it is until the step has copied it.
    Copy(*const JsValue),
    Truth(bool),
    /// No value. This one was overwritten, and has yet to be dropped.
    Replaced(JsValue),
    /// The same, and the step jumps.
    Jump(JsValue),
    /// The machine is now in another frame.
    Moved,
    /// Nothing was done, and the general routine could do no more.
    ForTheLoop,
}

/// The work of one action.
pub(super) trait Work {
    /// The kinds of target and of operand that get special routines.
    const TARGETS: u8;
    const OPERANDS: u8;

    unsafe fn attempt<const T: u8, const O: u8>(machine: &mut Machine<'_, T, O>)
    -> Option<Outcome>;
}

/// The most special routine that `step` can have.
pub(super) fn pick<W: Work>(step: &Step) -> Routine {
    let target = match step.target {
        Target::Register(_) => REGISTER,
        Target::Stack => STACK,
        Target::Callee => CALLEE,
        Target::Accumulator => ACCUMULATOR,
        Target::JumpIf(true) => JUMP_IF_TRUE,
        Target::JumpIf(false) => JUMP_IF_FALSE,
        Target::Nowhere => NOWHERE,
    };
    let mut operand = ANY;
    { step.action }.each_input(|input| match input {
        Input::Operand(Operand::Constant) => operand = CONSTANT,
        Input::Operand(Operand::Last(_)) if W::OPERANDS & LAST != 0 => operand = LAST,
        Input::Operand(_) => operand = KEPT,
        Input::Register(_) => {}
    });
    macro_rules! with_target {
        ($($kind:ident)*) => {$(
            if const { W::TARGETS & $kind != 0 } && target == $kind {
                return with_operand::<W, $kind>(operand);
            }
        )*};
    }
    with_target!(REGISTER STACK CALLEE ACCUMULATOR JUMP_IF_TRUE JUMP_IF_FALSE NOWHERE);
    routine::<W, ANY, ANY>
}

fn with_operand<W: Work, const T: u8>(operand: u8) -> Routine {
    if const { W::OPERANDS == ANY } {
        routine::<W, T, ANY>
    } else if operand == CONSTANT {
        routine::<W, T, CONSTANT>
    } else if const { W::OPERANDS & LAST != 0 } && operand == LAST {
        routine::<W, T, LAST>
    } else {
        routine::<W, T, KEPT>
    }
}

/// The routine of the steps that the interpreter's loop does.
pub(super) fn give_up(
    _: &mut Context,
    _: NonNull<CallFrame>,
    step: NonNull<Step>,
    _: *mut JsValue,
) -> Stop {
    Stop { step, gave_up: true }
}

#[inline(never)]
unsafe fn routine<W: Work, const T: u8, const O: u8>(
    context: &mut Context,
    frame: NonNull<CallFrame>,
    step: NonNull<Step>,
    registers: *mut JsValue,
) -> Stop {
    let mut machine = Machine::<T, O> { context, frame, step, registers };
    let room = match machine.target() {
        Target::Stack => machine.can_push(1),
        Target::Callee => machine.can_push(2),
        _ => Some(()),
    };
    match room.and_then(|()| W::attempt(&mut machine)) {
        Some(Outcome::Value(value)) => machine.put(value),
        // SAFETY: see `Outcome::Copy`.
        Some(Outcome::Copy(value)) => machine.put_copy(unsafe { &*value }),
        Some(Outcome::Truth(truth)) => match machine.target() {
            Target::JumpIf(when) => machine.branch(truth == when),
            _ => machine.put(truth.into()),
        },
        Some(Outcome::Replaced(old)) => {
            machine.advance();
            machine.drop_and_go_on(old)
        }
        Some(Outcome::Jump(old)) => {
            machine.jump();
            machine.drop_and_go_on(old)
        }
        Some(Outcome::Moved) => machine.go_on(),
        Some(Outcome::ForTheLoop) => Stop { step, gave_up: true },
        None if T == ANY => Stop { step, gave_up: true },
        None => {
            cold_path();
            // SAFETY: the general routine serves any step of this action.
            unsafe { routine::<W, ANY, ANY>(machine.context, frame, step, registers) }
        }
    }
}

impl General<'_> {
    /// Runs steps until one gives up.
    #[inline(always)]
    pub(super) unsafe fn run_routines(&mut self) {
        loop {
            // SAFETY: the routine was picked for this step.
            let stop = unsafe {
                self.step().routine.get()(self.context, self.frame, self.step, self.registers)
            };
            self.find_frame();
            self.find_registers();
            self.step = stop.step;
            if stop.gave_up {
                return;
            }
        }
    }
}

impl<const T: u8, const O: u8> Machine<'_, T, O> {
    #[inline(always)]
    unsafe fn target(&self) -> Target {
        match (T, self.step().target) {
            (ANY, target) | (REGISTER, target @ Target::Register(_)) => target,
            (STACK, _) => Target::Stack,
            (CALLEE, _) => Target::Callee,
            (ACCUMULATOR, _) => Target::Accumulator,
            (JUMP_IF_TRUE | JUMP_IF_FALSE, _) => Target::JumpIf(T == JUMP_IF_TRUE),
            (NOWHERE, _) => Target::Nowhere,
            // SAFETY: the routine was picked for this target.
            _ => unsafe { unreachable_unchecked() },
        }
    }

    /// An optimising compiler makes this call a jump. Without one, it would overflow the stack.
    #[inline(always)]
    unsafe fn go_on(self) -> Stop {
        if CHAINS && T != ANY {
            // SAFETY: the routine was picked for this step.
            unsafe {
                self.step().routine.get()(self.context, self.frame, self.step, self.registers)
            }
        } else {
            Stop { step: self.step, gave_up: false }
        }
    }

    #[inline(always)]
    unsafe fn branch(mut self, jumps: bool) -> Stop {
        if jumps {
            // Left to itself the compiler selects the step, and the next one has to wait for that.
            std::hint::black_box(());
            self.jump();
        } else {
            self.advance();
        }
        self.go_on()
    }

    #[inline(always)]
    unsafe fn put(mut self, value: JsValue) -> Stop {
        let old = match self.target() {
            Target::Register(register) => std::mem::replace(self.get_mut(register), value),
            Target::Accumulator => std::mem::replace(&mut self.context.vm.return_value, value),
            Target::Nowhere => value,
            Target::Stack => {
                self.push([value]);
                JsValue::undefined()
            }
            Target::Callee => {
                self.push([JsValue::undefined(), value]);
                JsValue::undefined()
            }
            Target::JumpIf(when) => {
                let jumps = value.is_truthy() == when;
                drop(value);
                return self.branch(jumps);
            }
        };
        self.advance();
        self.drop_and_go_on(old)
    }

    #[inline(always)]
    unsafe fn put_copy(self, value: &JsValue) -> Stop {
        match self.target() {
            Target::JumpIf(when) if T == ANY => self.branch(value.is_truthy() == when),
            _ if T == ANY => self.put(value.clone()),
            Target::JumpIf(when) => match value.quick_truthiness() {
                Some(truth) => self.branch(truth == when),
                None => self.put_copy_slowly(value),
            },
            // SAFETY: objects and plain values are the quick ones.
            _ if value.is_plain() => self.put(unsafe { std::ptr::read(value) }),
            _ if value.is_object() => self.put(unsafe { value.clone_quickly() }),
            _ => self.put_copy_slowly(value),
        }
    }

    #[inline(always)]
    unsafe fn put_copy_slowly(self, value: &JsValue) -> Stop {
        #[inline(never)]
        unsafe fn slowly<const T: u8>(
            context: &mut Context,
            frame: NonNull<CallFrame>,
            step: NonNull<Step>,
            registers: *mut JsValue,
            value: *const JsValue,
        ) -> Stop {
            // SAFETY: see `Outcome::Copy`.
            Machine::<T, ANY> { context, frame, step, registers }.put(unsafe { &*value }.clone())
        }
        cold_path();
        slowly::<T>(self.context, self.frame, self.step, self.registers, value)
    }

    #[inline(always)]
    unsafe fn drop_and_go_on(self, old: JsValue) -> Stop {
        #[inline(never)]
        unsafe fn slowly(
            context: &mut Context,
            frame: NonNull<CallFrame>,
            step: NonNull<Step>,
            registers: *mut JsValue,
            old: JsValue,
        ) -> Stop {
            drop(old);
            Machine::<NOWHERE, ANY> { context, frame, step, registers }.go_on()
        }
        if T == ANY {
            drop(old);
            return self.go_on();
        }
        match old.drop_if_quick() {
            None => self.go_on(),
            Some(old) => slowly(self.context, self.frame, self.step, self.registers, old),
        }
    }
}
