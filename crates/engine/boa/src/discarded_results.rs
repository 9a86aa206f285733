//! What a host may learn about a call, so that it can leave out an object that no script would see.

use crate::builtins::function::{BoundFunction, OrdinaryFunction};
use crate::calls::Caller;
use crate::native_function::NativeFunctionObject;
use crate::vm::{CallFrame, CallFrameFlags, Opcode};
use crate::{Context, JsObject, JsResult, JsValue};

/// Whether the frame's next instructions return the value on top of the stack, and do no more.
fn returns_top(frame: &CallFrame) -> bool {
    let bytes = &frame.code_block.bytecode.bytes[frame.pc as usize..];
    // Each of the first two is an opcode and a register.
    let Some(([pop, popped @ ..], bytes)) = bytes.split_first_chunk::<5>() else { return false };
    let Some(([set, result @ ..], rest)) = bytes.split_first_chunk::<5>() else { return false };
    let mut rest = rest.iter().map(|byte| Opcode::decode(*byte));
    Opcode::decode(*set) == Opcode::SetAccumulator
        && Opcode::decode(*pop) == Opcode::PopIntoRegister
        && result == popped
        && !frame.construct()
        && !frame.code_block.is_generator()
        && matches!(
            rest.find(|opcode| *opcode != Opcode::PopEnvironment),
            Some(Opcode::CheckReturn | Opcode::Return)
        )
}

impl Context {
    /// Whether the result of the running native function is sure to be thrown away, as it is by
    /// the statement `f();`, or by `() => f()` when that function's result is thrown away.
    #[must_use]
    pub fn result_is_discarded(&self) -> bool {
        if self.running_native().is_none_or(|call| call.caller != Caller::Instruction) {
            return false;
        }
        for frame in self.stack_trace() {
            let next = frame.code_block.bytecode.bytes.get(frame.pc as usize);
            if next.is_some_and(|byte| Opcode::decode(*byte) == Opcode::Pop) {
                return true;
            } else if !returns_top(frame) {
                return false;
            } else if frame.exit_early() {
                return frame.flags.contains(CallFrameFlags::RESULT_DISCARDED);
            }
        }
        false
    }
}

impl JsObject {
    /// Like [`call`](Self::call), for a caller that has no use for the result. Functions can tell
    /// through [`Context::result_is_discarded`].
    ///
    /// # Errors
    ///
    /// Whatever the function throws.
    #[inline]
    pub fn call_for_effect(
        &self,
        this: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<()> {
        self.call_with_flags(this, args, CallFrameFlags::RESULT_DISCARDED, context).map(drop)
    }

    /// Whether calling this function could let any code see the `this` that it is given.
    #[inline]
    #[must_use]
    pub fn may_observe_this(&self) -> bool {
        if let Some(function) = self.downcast_ref::<OrdinaryFunction>() {
            function.code.reads_this() && !function.code.this_mode.is_lexical()
        } else if let Some(native) = self.downcast_ref::<NativeFunctionObject>() {
            !native.f.is_resolver()
        } else {
            !self.is::<BoundFunction>()
        }
    }
}
