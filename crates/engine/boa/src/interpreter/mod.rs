//! The interpreter.
//!
//! Boa's instruction handlers each find the frame, decode their operands and cover every case. So
//! when a function first runs, its bytecode is lowered to *steps*: a step stands for one or several
//! instructions, has its operands looked up, and does only their usual case. That case runs no
//! script and throws nothing. When a step meets anything else it gives up, having changed nothing,
//! and the handlers of its instructions run instead. The handlers alone define what bytecode means.
//!
//! Each step points at its *routine*, which ends by going straight on to that of the next step.
//! The loop here takes over where a step gives up, which includes calls of native code.
//!
//! # Safety
//!
//! The `unsafe` methods of [`Machine`] ask for one promise, and pass it on to each other: the
//! machine stands at a step of the top frame, its operands are that step's, and no reference that
//! it gives is used once the step is over. `verify` checks the steps themselves.

#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]

mod arithmetic;
mod elements;
mod fuse;
mod liveness;
mod lower;
mod machine;
mod objects;
mod properties;
mod routine;
mod routines;
mod step;
mod transfers;
mod variables;
mod verify;

use std::ops::ControlFlow;

pub(crate) use liveness::{Field, Mention};
pub(crate) use lower::{Lowered, Program};
use machine::{General, Machine};
use step::Action;
pub(crate) use step::Resume;

use crate::vm::CompletionRecord;
use crate::vm::opcode::OPCODE_HANDLERS;
use crate::{Context, watch};

type Flow = ControlFlow<CompletionRecord>;

/// Runs the top frame until it, or the frame that it returns to, hands back to native code.
pub(crate) fn run(context: &mut Context) -> CompletionRecord {
    match context.vm.tracker.get().moved {
        None => run_telling(context, |_| {}),
        Some(moved) => run_tracked(context, moved),
    }
}

/// A second copy of the loop, so that the first pays nothing for a tracker.
#[cold]
#[inline(never)]
fn run_tracked(context: &mut Context, moved: fn(usize, &Context)) -> CompletionRecord {
    let height = |context: &Context| 2 * (context.vm.frames.len() - 1);
    let caller = height(context) - 1;
    let completion = run_telling(context, |context| moved(height(context), context));
    moved(caller, context);
    completion
}

#[inline(always)]
fn run_telling(context: &mut Context, tell: impl Fn(&Context)) -> CompletionRecord {
    // SAFETY: the machine finds its step in the frame, and each action gets that step's operands.
    unsafe {
        let mut machine = Machine::new(context);
        loop {
            tell(machine.context);
            if watch::is_following() {
                match machine.follow() {
                    ControlFlow::Continue(()) => continue,
                    ControlFlow::Break(completion) => return completion,
                }
            }
            machine.run_routines();
            let flow = match machine.step().action {
                Action::Call(count) => machine.call(count),
                Action::Return(source) => machine.r#return(source),
                _ => machine.run_handlers(|_, _| {}),
            };
            if let ControlFlow::Break(completion) = flow {
                return completion;
            }
        }
    }
}

impl General<'_> {
    /// Does one step without its routine, so that the watch sees each instruction.
    #[inline(always)]
    unsafe fn follow(&mut self) -> Flow {
        // It has a machine of its own, so that the caller's can stay in the processor's registers.
        #[cold]
        #[inline(never)]
        unsafe fn follow(context: &mut Context) -> Flow {
            let mut machine = Machine::new(context);
            let flow = match machine.step().action {
                Action::Call(count) => machine.call(count),
                Action::Return(source) => machine.r#return(source),
                _ => machine.run_handlers(watch::instruction),
            };
            flow.map_continue(|()| machine.stay())
        }
        self.stay();
        follow(self.context)?;
        self.relocate();
        Flow::Continue(())
    }

    /// Has the handlers do the step's instructions, until one of them goes elsewhere.
    #[inline(always)]
    unsafe fn run_handlers(&mut self, before_each: impl Fn(u32, &Context)) -> Flow {
        let (mut pc, depth) = (self.step().pc, self.vm().frames.len());
        self.leave();
        let end = self.step().pc;
        loop {
            before_each(pc, self.context);
            // SAFETY: an instruction starts there.
            let opcode =
                unsafe { *self.frame().code_block.bytecode.bytes.get_unchecked(pc as usize) };
            OPCODE_HANDLERS[usize::from(opcode)](self.context, pc as usize)?;
            self.find_frame();
            let next = self.frame().pc;
            if next >= end || next <= pc || self.vm().frames.len() != depth {
                self.find_step();
                return Flow::Continue(());
            }
            pc = next;
        }
    }
}
