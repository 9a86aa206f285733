//! Calls of native functions, and what the host may learn about a call.

use arrayvec::ArrayVec;

use crate::builtins::function::{BoundFunction, BuiltInFunctionObject, OrdinaryFunction};
use crate::native_function::NativeFunctionObject;
use crate::object::internal_methods::InternalMethodCallContext;
use crate::stack::NativeCall;
use crate::vm::{CallFrame, CallFrameFlags, Instruction, Opcode};
use crate::{Context, JsExpect, JsObject, JsResult, JsValue};

/// Who called the native function that is running.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caller {
    /// The `Call` instruction just before the top frame's program counter.
    Instruction,
    Other,
}

/// Calls `callee`, which is on the stack under its arguments, for the `Call` instruction.
/// Either its frame is pushed or its result is.
#[inline]
pub(crate) fn call_from_bytecode(
    callee: &JsObject,
    argument_count: usize,
    context: &mut Context,
) -> JsResult<()> {
    if !callee.is::<NativeFunctionObject>() {
        let inner = &mut InternalMethodCallContext::new(context);
        return (callee.vtable().__call__)(callee, argument_count, inner)?
            .resolve(context)
            .map(drop);
    }
    // `f.call(..)` and `f.apply(..)` go straight to `f`, with no nested interpreter.
    let target = context.vm.stack.calling_convention_get_function(argument_count + 1);
    if let Some(target) = target.as_object().filter(JsObject::is::<OrdinaryFunction>) {
        if argument_count > 0 && callee.is_native(BuiltInFunctionObject::call) {
            context.vm.stack.calling_convention_forward(argument_count);
            return target.__call__(argument_count - 1).resolve(context).map(drop);
        }
        let list = context.vm.stack.calling_convention_get_function(0);
        if argument_count == 2 && list.is_object() && callee.is_native(BuiltInFunctionObject::apply)
        {
            let arguments = context.vm.stack.pop().create_list_from_array_like(&[], context)?;
            context.vm.stack.calling_convention_forward(1);
            context.vm.stack.calling_convention_push_arguments(&arguments);
            return target.__call__(arguments.len()).resolve(context).map(drop);
        }
    }
    call_native(callee, argument_count, Caller::Instruction, context)
}

/// Replaces a native function, its `this` and its arguments on the stack by its result.
pub(crate) fn call_native(
    callee: &JsObject,
    argument_count: usize,
    caller: Caller,
    context: &mut Context,
) -> JsResult<()> {
    // The function may grow the stack, so it cannot borrow its arguments from there.
    let count = argument_count + CallFrame::FUNCTION_PROLOGUE as usize;
    let (mut few, many) = (ArrayVec::<JsValue, 8>::new(), std::cell::OnceCell::new());
    let values = if count <= few.capacity() {
        context.vm.stack.pop_into(count, &mut few);
        few.as_slice()
    } else {
        many.get_or_init(|| context.vm.stack.calling_convention_pop_arguments(count)).as_slice()
    };
    let [this, _, arguments @ ..] = values else { unreachable!("a call has its prologue") };

    // Nothing changes this data, but the function may change its own object while it runs.
    let native = callee.downcast_ref::<NativeFunctionObject>().js_expect("must be native")?;
    let function = native.f.clone();
    let undefined = JsValue::undefined();
    let this = if native.constructor.is_some() { &undefined } else { this };
    let foreign = native.realm.as_ref().filter(|realm| *realm != context.realm());
    let outer_realm = foreign.map(|realm| context.enter_realm(realm.clone()));
    drop(native);
    let depth = context.vm.frames.len();
    context.vm.native_calls.push(NativeCall {
        function: callee.clone(),
        this: Some(this.clone()),
        depth,
    });

    context.vm.native_active_function = Some(callee.clone());
    context.vm.native_caller = caller;
    let result = match function.call(this, arguments, context) {
        Ok(value) => {
            context.vm.stack.push(value);
            Ok(())
        }
        Err(error) => Err(context.record_throw(error).inject_realm(context.realm().clone())),
    };
    context.vm.native_caller = Caller::Other;
    context.vm.native_active_function = None;
    context.vm.native_calls.pop();
    if let Some(realm) = outer_realm {
        context.enter_realm(realm);
    }
    result
}

/// Whether the frame's next instructions return the value on top of the stack, and do no more.
fn returns_top(frame: &CallFrame) -> bool {
    let bytecode = &frame.code_block.bytecode;
    let (Instruction::PopIntoRegister { dst }, next) = bytecode.next_instruction(frame.pc as usize)
    else {
        return false;
    };
    let (Instruction::SetAccumulator { src }, next) = bytecode.next_instruction(next) else {
        return false;
    };
    let mut rest = bytecode.bytes[next..].iter().map(|byte| Opcode::decode(*byte));
    u32::from(src) == u32::from(dst)
        && !frame.construct()
        && rest.find(|opcode| *opcode != Opcode::PopEnvironment) == Some(Opcode::CheckReturn)
}

impl Context {
    /// Whether the result of the running native function is sure to be thrown away, as it is by
    /// the statement `f();`, or by `() => f()` when that function's result is thrown away.
    ///
    /// Ask before calling anything else: after another native function has run, it says `false`.
    #[must_use]
    pub fn result_is_discarded(&self) -> bool {
        if self.vm.native_caller != Caller::Instruction {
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

    /// Whether this is a native function made from `code`.
    #[inline]
    pub(crate) fn is_native(&self, code: crate::native_function::NativeFunctionPointer) -> bool {
        let native = self.downcast_ref::<NativeFunctionObject>();
        let own = native.and_then(|native| native.f.as_fn_ptr());
        own.is_some_and(|own| std::ptr::fn_addr_eq(own, code))
    }
}
