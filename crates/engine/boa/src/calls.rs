//! Calling functions, from bytecode and from Rust.
//!
//! # Safety
//!
//! The `unsafe` functions that take a `count` ask for one promise, and pass it on to each other:
//! the stack ends in a call, which is a `this`, a function and that many arguments. Those with
//! `native` in their name also need `callee` to be a native function.

#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]

use std::mem::MaybeUninit;

use thin_vec::ThinVec;

use crate::builtins::Array;
use crate::builtins::function::{BuiltInFunctionObject, OrdinaryFunction};
use crate::known_names::Known;
use crate::native_function::{NativeFunctionObject, NativeFunctionPointer};
use crate::object::IndexedProperties;
use crate::prologue::try_enter;
use crate::stack::NativeCall;
use crate::vm::CallFrameFlags;
use crate::{Context, JsError, JsObject, JsResult, JsValue, messages, watch};

/// Who called the native function that is running.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caller {
    /// The `Call` instruction just before the top frame's program counter.
    Instruction,
    Other,
}

/// What became of the call that was on the stack.
pub(crate) enum Called {
    /// The function's frame is on top, and has yet to run.
    Entered,
    /// The call is off the stack, and this is its result.
    Returned(JsValue),
}

/// Whether the function of the call that is on the stack is bytecode.
#[inline(always)]
pub(crate) unsafe fn is_bytecode(count: usize, context: &Context) -> bool {
    // SAFETY: the function lies below its arguments.
    let callee = unsafe { context.vm.stack.at(context.vm.stack.len() - 1 - count) }.borrow_object();
    callee.is_some_and(|callee| callee.is::<OrdinaryFunction>())
}

/// Pushes the frame for the call that is on the stack, if its function is plain bytecode.
#[inline(always)]
pub(crate) unsafe fn enter_from_bytecode(count: usize, context: &mut Context) -> bool {
    // SAFETY: the function lies below its arguments, and stays there while it is being entered.
    let callee = unsafe { context.vm.stack.at(context.vm.stack.len() - 1 - count) }.borrow_object();
    let Some(callee) = callee else { return false };
    try_enter(&callee, count, CallFrameFlags::empty(), context)
}

/// Makes any other call for the `Call` instruction.
#[inline(always)]
pub(crate) unsafe fn call_other(count: usize, context: &mut Context) -> JsResult<Called> {
    let stack = &context.vm.stack;
    // SAFETY: the call is on the stack, which keeps the function until it is over.
    let (this, callee) =
        unsafe { (stack.at(stack.len() - 2 - count), stack.at(stack.len() - 1 - count)) };
    let Some(callee) = callee.borrow_object().filter(|callee| callee.is::<NativeFunctionObject>())
    else {
        return call_exotic(count, context);
    };
    if this.borrow_object().is_some_and(|this| this.is::<OrdinaryFunction>()) {
        return call_function_method(&callee.clone(), count, context);
    }
    call_native(&callee, count, Caller::Instruction, context).map(Called::Returned)
}

#[inline(never)]
fn call_exotic(count: usize, context: &mut Context) -> JsResult<Called> {
    let callee = context.vm.stack.calling_convention_get_function(count);
    let callee = callee.as_object().ok_or_else(|| messages::not_a_function(callee))?;
    let has_returned = callee.__call__(count).resolve(context)?;
    Ok(if has_returned { Called::Returned(context.vm.stack.pop()) } else { Called::Entered })
}

/// Lets `f.call(..)` and `f.apply(..)` go straight to `f`, with no nested interpreter.
#[inline(never)]
unsafe fn call_function_method(
    method: &JsObject,
    count: usize,
    context: &mut Context,
) -> JsResult<Called> {
    let ends_in_object = context.vm.stack.calling_convention_get_function(0).is_object();
    let count = if count > 0 && method.is_native(BuiltInFunctionObject::call) {
        context.vm.stack.calling_convention_forward(count);
        count - 1
    } else if count == 2 && ends_in_object && method.is_native(BuiltInFunctionObject::apply) {
        let list = context.vm.stack.pop();
        context.vm.stack.calling_convention_forward(1);
        push_list(&list, context)?
    } else {
        return call_native(method, count, Caller::Instruction, context).map(Called::Returned);
    };
    if enter_from_bytecode(count, context) {
        Ok(Called::Entered)
    } else {
        call_other(count, context)
    }
}

/// Pushes the elements of an array-like object, and tells how many those are.
pub(crate) fn push_list(list: &JsValue, context: &mut Context) -> JsResult<usize> {
    if watch::is_following() {
        watch::whole(list, watch::Use::Read);
    }
    let start = context.vm.stack.len();
    if let Some(count) = list.borrow_object().and_then(|list| push_plain_list(&list, context)) {
        return Ok(count);
    }
    context.vm.stack.truncate(start);
    let arguments = list.create_list_from_array_like(&[], context)?;
    context.vm.stack.calling_convention_push_arguments(&arguments);
    Ok(arguments.len())
}

/// It may have pushed some when it gives up.
fn push_plain_list(list: &JsObject, context: &mut Context) -> Option<usize> {
    let length = match list.full_length() {
        Some(length) => length,
        None => Known::Length.peek(list, context)?.as_integer32()?.try_into().ok()?,
    };
    for index in 0..length {
        context.vm.stack.push(list.plain_element(index)?);
    }
    Some(length as usize)
}

impl Context {
    /// Moves the arguments that a rest parameter stands for into an array.
    #[inline(never)]
    pub(crate) fn take_rest_arguments(&mut self) -> JsObject {
        let frame = self.vm.frame();
        let (all, named) =
            (frame.arguments_range(), frame.code_block.parameter_length as usize - 1);
        let rest: ThinVec<_> =
            self.vm.stack.stack[all].iter_mut().skip(named).map(std::mem::take).collect();
        let (length, rest) =
            (JsValue::new(rest.len()), IndexedProperties::from_dense_js_value(rest));
        self.intrinsics().templates().array().create_with_indexed_properties(Array, [length], rest)
    }
}

/// Calls a native function, and takes it, its `this` and its arguments off the stack.
#[inline(never)]
pub(crate) unsafe fn call_native(
    callee: &JsObject,
    count: usize,
    caller: Caller,
    context: &mut Context,
) -> JsResult<JsValue> {
    consume_call(count, context, |this, arguments, context| {
        run_native(callee, this, arguments, caller, context)
    })
}

/// Lends `run` the `this` and the arguments of the call on the stack, and then takes the call off.
#[inline(always)]
unsafe fn consume_call<T>(
    count: usize,
    context: &mut Context,
    run: impl FnOnce(&JsValue, &[JsValue], &mut Context) -> T,
) -> T {
    const FEW: usize = 8;
    let start = context.vm.stack.len() - count - 2;
    // `run` may move the stack, so it gets a copy. The values stay owned by the stack.
    let mut few = [const { MaybeUninit::<JsValue>::uninit() }; FEW];
    let mut many = None;
    // SAFETY: the call is on the stack, and fits in the copy.
    unsafe {
        let call = context.vm.stack.as_mut_ptr().add(start);
        let copy = if count + 2 <= FEW {
            // One by one, as they were just written: a wider load would have to wait for them.
            few[0].write(call.read_volatile());
            for (index, slot) in few.iter_mut().enumerate().skip(2) {
                if index == count + 2 {
                    break;
                }
                slot.write(call.add(index).read_volatile());
            }
            few.as_ptr().cast::<JsValue>()
        } else {
            std::hint::cold_path();
            let copy =
                many.insert(Box::<[JsValue]>::new_uninit_slice(count + 2)).as_mut_ptr().cast();
            call.copy_to_nonoverlapping(copy, count + 2);
            copy
        };
        let result = run(&*copy, std::slice::from_raw_parts(copy.add(2), count), context);
        context.vm.stack.drop_from(start);
        result
    }
}

/// Runs a native constructor, given the call on the stack without its `new.target`.
#[inline(always)]
pub(crate) unsafe fn construct_native(
    (callee, data): (&JsObject, &NativeFunctionObject),
    new_target: &JsValue,
    count: usize,
    context: &mut Context,
) -> JsResult<JsValue> {
    consume_call(count, context, |_, arguments, context| {
        watch::native((callee, data), new_target, arguments, context);
        NativeCall::during(callee, None, Caller::Other, context, |context| {
            data.f.call(new_target, arguments, context).map_err(|error| thrown(error, context))
        })
    })
}

#[inline(always)]
unsafe fn run_native(
    callee: &JsObject,
    receiver: &JsValue,
    arguments: &[JsValue],
    caller: Caller,
    context: &mut Context,
) -> JsResult<JsValue> {
    // SAFETY: the caller has checked the type. Nothing changes this data, though the function
    // may change its own properties.
    let data = unsafe { callee.data_unchecked::<NativeFunctionObject>() };
    watch::native((callee, data), receiver, arguments, context);
    if data.constructor.is_some() || data.realm.as_ref().is_some_and(|own| own != context.realm()) {
        return run_unusual_native((callee, data), receiver, arguments, caller, context);
    }
    NativeCall::during(callee, Some(receiver), caller, context, |context| {
        data.f.call(receiver, arguments, context).map_err(|error| thrown(error, context))
    })
}

#[inline(never)]
fn run_unusual_native(
    (callee, data): (&JsObject, &NativeFunctionObject),
    receiver: &JsValue,
    arguments: &[JsValue],
    caller: Caller,
    context: &mut Context,
) -> JsResult<JsValue> {
    let outer_realm = context.enter_realm(data.realm.as_ref().unwrap_or(context.realm()).clone());
    // A constructor takes `new.target` in place of `this`.
    let this = if data.constructor.is_some() { &JsValue::undefined() } else { receiver };
    let result = NativeCall::during(callee, Some(receiver), caller, context, |context| {
        data.f.call(this, arguments, context).map_err(|error| thrown(error, context))
    });
    context.enter_realm(outer_realm);
    result
}

#[cold]
fn thrown(error: JsError, context: &mut Context) -> JsError {
    context.record_throw(error).inject_realm(context.realm().clone())
}

impl JsObject {
    /// [`JsObject::call`], with these flags for the function's frame.
    pub(crate) fn call_with_flags(
        &self,
        this: &JsValue,
        arguments: &[JsValue],
        flags: CallFrameFlags,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        crate::stack::guard::check_native_call()?;
        if !self.is::<OrdinaryFunction>() && self.is::<NativeFunctionObject>() {
            // SAFETY: its type has just been checked.
            return unsafe { self.call_native_directly(this, arguments, context) };
        }
        let flags = flags | CallFrameFlags::EXIT_EARLY;
        watch::count_work(1);
        context.vm.stack.push_call(this.clone(), self.clone().into(), arguments);
        // SAFETY: the call has just been pushed.
        if !unsafe { try_enter(self, arguments.len(), flags, context) }
            && let Called::Returned(result) = self.enter_exotic(arguments.len(), flags, context)?
        {
            return Ok(result);
        }
        let result = context.run_nested();
        // SAFETY: it is the frame that was entered above.
        unsafe { context.vm.drop_frame() };
        result
    }

    #[inline(never)]
    unsafe fn call_native_directly(
        &self,
        this: &JsValue,
        arguments: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        run_native(self, this, arguments, Caller::Other, context)
    }

    #[inline(never)]
    fn enter_exotic(
        &self,
        count: usize,
        flags: CallFrameFlags,
        context: &mut Context,
    ) -> JsResult<Called> {
        let start = context.vm.stack.len() - count - 2;
        let called =
            call_exotic(count, context).inspect_err(|_| context.vm.stack.truncate(start))?;
        if let Called::Entered = called {
            context.vm.frame_mut().flags |= flags;
        }
        Ok(called)
    }

    /// Whether this is a native function made from `code`.
    #[inline]
    pub(crate) fn is_native(&self, code: NativeFunctionPointer) -> bool {
        // SAFETY: it is only used for one comparison.
        unsafe { self.glance_at::<NativeFunctionObject>() }.is_some_and(|native| native.f.is(code))
    }

    /// This object's data, without marking it as borrowed, which leaves hot paths less to do.
    ///
    /// # Safety
    ///
    /// Nothing may change the data while the reference is in use.
    #[inline(always)]
    pub(crate) unsafe fn glance_at<T: crate::object::NativeObject>(&self) -> Option<&T> {
        // SAFETY: the type is checked, and the caller vouches for the rest.
        self.is::<T>().then(|| unsafe { self.data_unchecked() })
    }

    /// # Safety
    ///
    /// As for [`JsObject::glance_at`], and the data must be a `T`.
    #[inline(always)]
    unsafe fn data_unchecked<T: crate::object::NativeObject>(&self) -> &T {
        debug_assert!(self.is::<T>());
        // SAFETY: see above.
        unsafe { self.as_ref().pointer().cast::<crate::object::Object<T>>().as_ref() }.data()
    }
}
