//! Calls and returns.
//!
//! Routines do those between bytecode and bytecode, unless a tracker is to be told of them. The
//! loop does the rest.

use super::machine::{General, Machine};
use super::routine::{self, Outcome};
use super::step::{Action, Returned, Target};
use super::{Flow, routines};
use crate::calls::{self, Called};
use crate::vm::CompletionRecord;
use crate::{JsValue, prologue, watch};

impl<const T: u8, const O: u8> Machine<'_, T, O> {
    #[inline(always)]
    fn is_tracked(&self) -> bool {
        self.vm().tracker.get().moved.is_some()
    }

    /// Goes on in the frame that `enter` pushes, if it does. The caller's then stands at the next
    /// step, and otherwise nothing looks at it before the loop has put it there.
    #[inline(always)]
    unsafe fn enter_with(&mut self, enter: impl FnOnce(&mut Self) -> bool) -> Option<Outcome> {
        if self.is_tracked() {
            return None;
        }
        self.leave();
        if !enter(self) {
            return None;
        }
        self.find_frame();
        self.find_registers();
        // SAFETY: a new frame is told its first step.
        self.step = unsafe { self.frame().resume.0.unwrap_unchecked() };
        Some(Outcome::Moved)
    }

    #[inline(always)]
    pub(super) unsafe fn call_bytecode(&mut self, count: u32) -> Option<Outcome> {
        if !watch::may_call_quickly() {
            return Some(Outcome::ForTheLoop);
        }
        self.enter_with(
            #[inline(always)]
            |this| calls::enter_from_bytecode(count as usize, this.context),
        )
        .inspect(|_| watch::count_turn())
        .or(Some(Outcome::ForTheLoop))
    }

    #[inline(always)]
    pub(super) unsafe fn construct(&mut self, count: u32) -> Option<Outcome> {
        let (count, stack) = (count as usize, &self.vm().stack);
        // SAFETY: the function lies below its arguments, and stays there while it is being entered.
        let callee = unsafe { stack.at(stack.len() - 1 - count) }.borrow_object()?;
        self.enter_with(|this| prologue::try_construct(&callee, count, this.context).is_some())
    }

    #[inline(always)]
    pub(super) unsafe fn return_to_bytecode(&mut self, returned: Returned) -> Option<Outcome> {
        // As in `count_iteration`, a long run of returns gives up now and then.
        if self.frame().exit_early()
            || self.is_tracked()
            || self.vm().frames.len().is_multiple_of(64)
        {
            return Some(Outcome::ForTheLoop);
        }
        let result = self.finish_frame(returned)?;
        self.context.vm.drop_frame();
        self.come_back(result);
        Some(Outcome::Moved)
    }

    /// Takes the frame's result and drops its other values, unless it is a constructor's that fails.
    #[inline(always)]
    unsafe fn finish_frame(&mut self, returned: Returned) -> Option<JsValue> {
        let value = match returned {
            Returned::Operand(source) => self.can_take(source).map(|()| self.read(source))?,
            Returned::Accumulator => &self.vm().return_value,
            // SAFETY: see the documentation of `machine`.
            Returned::Popped => unsafe { self.vm().stack.at(self.vm().stack.len() - 1) },
        };
        let result = if self.frame().construct() && !value.is_object() {
            if self.slot(0).is_object() {
                std::mem::take(self.slot_mut(0))
            } else {
                self.slowly().filter(|()| value.is_undefined())?;
                // SAFETY: nothing changes it before it is cloned.
                unsafe { &*self.frame().environments.find_this()? }.clone()
            }
        } else {
            match returned {
                Returned::Operand(source) => self.take(source),
                Returned::Accumulator => self.context.vm.take_return_value(),
                Returned::Popped => self.pop(),
            }
        };
        self.context.vm.clear_return_value();
        // SAFETY: the frame's values start there.
        unsafe { self.context.vm.stack.drop_from(self.frame().fp as usize) };
        Some(result)
    }

    /// Goes on in the frame that made a call. Its result skips the stack if it is popped at once.
    #[inline(always)]
    unsafe fn come_back(&mut self, result: JsValue) {
        self.relocate();
        match (self.step().action, self.step().target) {
            (Action::Pop, Target::Register(register)) => *self.get_mut(register) = result,
            (Action::Pop, Target::Nowhere) => drop(result),
            // SAFETY: the call took more room than this.
            _ => return unsafe { self.context.vm.stack.push_all_unchecked([result]) },
        }
        self.advance();
    }
}

impl General<'_> {
    #[inline(always)]
    pub(super) unsafe fn call(&mut self, count: u32) -> Flow {
        watch::count_work(1);
        let step = self.step();
        self.leave();
        // A call mostly meets one kind of function, and its routine would only hold up the others.
        if calls::is_bytecode(count as usize, self.context) {
            step.routine.set(routines::for_step(step));
            if calls::enter_from_bytecode(count as usize, self.context) {
                self.relocate();
                return Flow::Continue(());
            }
        } else {
            step.routine.set(routine::give_up);
        }
        match calls::call_other(count as usize, self.context) {
            Ok(Called::Returned(result)) => self.come_back(result),
            Ok(Called::Entered) => self.relocate(),
            Err(error) => {
                self.context.handle_error(error)?;
                self.relocate();
            }
        }
        Flow::Continue(())
    }

    #[inline(always)]
    pub(super) unsafe fn r#return(&mut self, returned: Returned) -> Flow {
        let Some(result) = self.finish_frame(returned) else {
            std::hint::cold_path();
            return self.run_handlers(|_, _| {});
        };
        if self.frame().exit_early() {
            return Flow::Break(CompletionRecord::Return(result));
        }
        self.context.vm.drop_frame();
        self.come_back(result);
        Flow::Continue(())
    }
}
