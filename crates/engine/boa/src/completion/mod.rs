//! Leaving code abruptly: by `break`, `continue`, `return`, an exception, or a generator's `return`.

mod compile;

use boa_gc::{Finalize, Trace};

use crate::builtins::iterable::IteratorRecord;
use crate::vm::opcode::{Operation, RegisterOperand};
use crate::vm::{Handler, Vm};
use crate::{Context, JsData, JsError, JsObject, JsValue};

/// What was unwinding when clean-up code took over. A register holds it while that code runs.
#[derive(Debug, Trace, Finalize, JsData)]
pub(crate) struct Unwinding {
    /// `None` if a generator is returning.
    error: Option<JsError>,
    returned: JsValue,
}

impl Unwinding {
    pub(crate) fn throwing(error: JsError, context: &Context) -> JsValue {
        Self { error: Some(error), returned: JsValue::undefined() }.into_value(context)
    }

    fn into_value(self, context: &Context) -> JsValue {
        JsObject::new(context.root_shape(), None, self).upcast().into()
    }

    /// Takes the exception out of a register's value, if it has one.
    pub(crate) fn take_error(saved: &JsValue) -> Option<JsError> {
        saved.as_object()?.downcast_mut::<Self>()?.error.take()
    }
}

/// Moves the unwinding that reached a handler into a register.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SaveUnwinding;

impl SaveUnwinding {
    pub(crate) fn operation(dst: RegisterOperand, context: &mut Context) {
        let (error, returned) =
            (context.vm.pending_exception.take(), context.vm.take_return_value());
        context.vm.set_register(dst.into(), Unwinding { error, returned }.into_value(context));
    }
}

impl Operation for SaveUnwinding {
    const NAME: &'static str = "SaveUnwinding";
    const INSTRUCTION: &'static str = "INST - SaveUnwinding";
    const COST: u8 = 3;
}

/// Makes a saved unwinding ready for `ReThrow`. An exception of the clean-up code replaces a
/// generator's return, and gives way to a saved exception.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RestoreUnwinding;

impl RestoreUnwinding {
    pub(crate) fn operation(src: RegisterOperand, context: &mut Context) {
        let saved = context.vm.take_register(src.into()).as_object();
        if let Some(mut saved) = saved.as_ref().and_then(JsObject::downcast_mut::<Unwinding>) {
            context.vm.pending_exception =
                saved.error.take().or(context.vm.pending_exception.take());
            context.vm.set_return_value(saved.returned.clone());
        }
    }
}

impl Operation for RestoreUnwinding {
    const NAME: &'static str = "RestoreUnwinding";
    const INSTRUCTION: &'static str = "INST - RestoreUnwinding";
    const COST: u8 = 3;
}

impl Vm {
    /// Drops what the abandoned expressions and loops had put on the frame's stacks.
    pub(crate) fn rewind_to(&mut self, handler: Handler) {
        let frame = self.frame_mut();
        frame.binding_stack.clear();
        frame.iterators.truncate(handler.iterator_count as usize);
        // An iterator that throws is taken off the stack. It is done, but keeps its place.
        while frame.iterators.len() < handler.iterator_count as usize {
            frame.iterators.push(IteratorRecord::finished(frame.realm.global_object().clone()));
        }
        let registers_end = frame.rp + frame.code_block.register_count;
        self.stack.truncate(registers_end as usize);
    }
}
