//! Entering functions, and what the host may learn about a call.

use std::mem::ManuallyDrop;

use arrayvec::ArrayVec;
use boa_ast::scope::BindingLocatorScope;

use crate::builtins::function::{BoundFunction, BuiltInFunctionObject, OrdinaryFunction};
use crate::environments::{FunctionSlots, ThisBindingStatus};
use crate::native_function::NativeFunctionObject;
use crate::stack::NativeCall;
use crate::vm::{CallFrame, CallFrameFlags, Instruction, Opcode};
use crate::{Context, JsExpect, JsObject, JsResult, JsValue, messages};

/// Who called the native function that is running.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caller {
    /// The `Call` instruction just before the top frame's program counter.
    Instruction,
    Other,
}

/// Makes the call that is on the stack, for the `Call` instruction. Either a frame is pushed, or
/// the result is.
#[inline(always)]
pub(crate) fn call_from_bytecode(argument_count: usize, context: &mut Context) -> JsResult<()> {
    let callee = context.vm.stack.calling_convention_get_function(argument_count);
    let Some(callee) = callee.as_object() else { return Err(messages::not_a_function(callee)) };
    if try_enter(&callee, argument_count, CallFrameFlags::empty(), context) {
        return Ok(());
    }
    if !callee.is::<NativeFunctionObject>() {
        return callee.__call__(argument_count).resolve(context).map(drop);
    }
    let this = context.vm.stack.calling_convention_get_function(argument_count + 1);
    if this.borrow_object().is_some_and(|this| this.is::<OrdinaryFunction>()) {
        return call_function_method(&callee, argument_count, context);
    }
    call_native(&callee, argument_count, Caller::Instruction, context)
}

/// Lets `f.call(..)` and `f.apply(..)` go straight to `f`, with no nested interpreter.
#[inline(never)]
fn call_function_method(method: &JsObject, count: usize, context: &mut Context) -> JsResult<()> {
    let ends_in_object = context.vm.stack.calling_convention_get_function(0).is_object();
    if count > 0 && method.is_native(BuiltInFunctionObject::call) {
        context.vm.stack.calling_convention_forward(count);
        call_from_bytecode(count - 1, context)
    } else if count == 2 && ends_in_object && method.is_native(BuiltInFunctionObject::apply) {
        let arguments = context.vm.stack.pop().create_list_from_array_like(&[], context)?;
        context.vm.stack.calling_convention_forward(1);
        context.vm.stack.calling_convention_push_arguments(&arguments);
        call_from_bytecode(arguments.len(), context)
    } else {
        call_native(method, count, Caller::Instruction, context)
    }
}

/// Pushes the frame for the call on the stack, if `callee` is bytecode and the call cannot fail.
#[inline(always)]
pub(crate) fn try_enter(
    callee: &JsObject,
    argument_count: usize,
    flags: CallFrameFlags,
    context: &mut Context,
) -> bool {
    let Some(function) = callee.downcast_ref::<OrdinaryFunction>() else { return false };
    if function.code.is_class_constructor() || context.check_runtime_limits().is_err() {
        return false;
    }
    enter((callee, &function), argument_count, flags, None, context);
    true
}

/// Pushes the frame and the scopes of `callee`, whose call is on the stack. The function named
/// there may be a bound function or a proxy that led to it.
#[inline(always)]
pub(crate) fn enter(
    (callee, function): (&JsObject, &OrdinaryFunction),
    argument_count: usize,
    mut flags: CallFrameFlags,
    new_target: Option<JsObject>,
    context: &mut Context,
) {
    let (vm, code) = (&mut context.vm, &*function.code);
    let has_this = !code.this_mode.is_lexical() && !code.is_derived_constructor();
    flags.set(CallFrameFlags::THIS_VALUE_CACHED, has_this);
    vm.return_value = JsValue::undefined();
    vm.frames.reserve(1);
    let rp = vm.stack.push_registers(code.register_count);
    let mut frame = CallFrame::new(
        function.code.clone(),
        None,
        function.environments.clone(),
        function.realm.clone(),
    );
    frame.argument_count = argument_count as u32;
    (frame.fp, frame.rp) = (rp - frame.argument_count - CallFrame::FUNCTION_PROLOGUE, rp);
    (frame.env_fp, frame.flags) = (function.environments.len() as u32, flags);
    // SAFETY: room was reserved. `push` would build the frame elsewhere and then copy it.
    unsafe {
        vm.frames.as_mut_ptr().add(vm.frames.len()).write(frame);
        vm.frames.set_len(vm.frames.len() + 1);
    }
    if has_this && code.reads_this() && !code.strict() {
        make_this_an_object(context);
    }
    if code.has_binding_identifier() || code.has_function_scope() {
        push_scopes(callee.clone(), new_target, context);
    }
}

fn make_this_an_object(context: &mut Context) {
    let this = context.vm.stack.get_this(context.vm.frame());
    if !this.is_object() {
        let boxed = (!this.is_null_or_undefined()).then(|| this.to_object(context).ok()).flatten();
        let this = boxed.unwrap_or_else(|| context.realm().global_this().clone());
        if let Some(frame) = context.vm.frames.last() {
            context.vm.stack.set_this(frame, this.into());
        }
    }
}

#[inline(never)]
fn push_scopes(callee: JsObject, new_target: Option<JsObject>, context: &mut Context) {
    let Some(frame) = context.vm.frames.last_mut() else { return };
    let this = if frame.code_block.this_mode.is_lexical() {
        ThisBindingStatus::Lexical
    } else if frame.has_this_value_cached() {
        ThisBindingStatus::Initialized(context.vm.stack.get_this(frame))
    } else {
        ThisBindingStatus::Uninitialized
    };
    let (code, global) = (&frame.code_block, frame.realm.environment());
    if code.has_binding_identifier() {
        let scope = BindingLocatorScope::Stack(frame.environments.push_lexical(1, global));
        frame.environments.put_lexical_value(scope, 0, callee.clone().into(), global);
    }
    if code.has_function_scope() {
        let scope = code.constant_scope(code.has_binding_identifier().into());
        let slots = FunctionSlots::new(this, callee, new_target);
        frame.environments.push_function(scope, slots, global);
    }
}

/// Replaces a native function, its `this` and its arguments on the stack by its result.
#[inline(never)]
pub(crate) fn call_native(
    callee: &JsObject,
    argument_count: usize,
    caller: Caller,
    context: &mut Context,
) -> JsResult<()> {
    // The function may grow the stack, so it cannot borrow its arguments from there.
    let mut few = ArrayVec::<JsValue, 6>::new();
    if argument_count > few.capacity() {
        let many = context.vm.stack.calling_convention_pop_arguments(argument_count);
        return run_native(callee, &many, caller, context);
    }
    context.vm.stack.pop_into(argument_count, &mut few);
    run_native(callee, &few, caller, context)
}

#[inline(always)]
fn run_native(
    callee: &JsObject,
    arguments: &[JsValue],
    caller: Caller,
    context: &mut Context,
) -> JsResult<()> {
    let native = callee.downcast_ref::<NativeFunctionObject>().js_expect("must be native")?;
    // SAFETY: nothing changes this data. The borrow ends so that the function may change the
    // properties of its own object.
    let data = unsafe { &*std::ptr::from_ref(&*native) };
    drop(native);
    let foreign = data.realm.as_ref().filter(|realm| *realm != context.realm());
    let outer_realm = foreign.map(|realm| context.enter_realm(realm.clone()));

    context.vm.stack.pop();
    let receiver = context.vm.stack.pop();
    // SAFETY: the record below owns the value until the call is over.
    let this = ManuallyDrop::new(match data.constructor {
        Some(_) => JsValue::undefined(),
        None => unsafe { std::ptr::read(&receiver) },
    });
    let (function, depth) = (callee.clone(), context.vm.frames.len());
    context.vm.native_calls.push(NativeCall { function, this: Some(receiver), depth, caller });
    let result = match data.f.call(&this, arguments, context) {
        Ok(value) => {
            context.vm.stack.push(value);
            Ok(())
        }
        Err(error) => Err(context.record_throw(error).inject_realm(context.realm().clone())),
    };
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
        && !frame.code_block.is_generator()
        && matches!(
            rest.find(|opcode| *opcode != Opcode::PopEnvironment),
            Some(Opcode::CheckReturn | Opcode::Return)
        )
}

impl Context {
    /// The native function that is running, unless it has called into bytecode.
    pub(crate) fn running_native(&self) -> Option<&NativeCall> {
        self.vm.native_calls.last().filter(|call| call.depth == self.vm.frames.len())
    }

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

    /// Whether this is a native function made from `code`.
    #[inline]
    pub(crate) fn is_native(&self, code: crate::native_function::NativeFunctionPointer) -> bool {
        let native = self.downcast_ref::<NativeFunctionObject>();
        let own = native.and_then(|native| native.f.as_fn_ptr());
        own.is_some_and(|own| std::ptr::fn_addr_eq(own, code))
    }
}
