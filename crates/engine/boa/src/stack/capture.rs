//! Reads stack traces off the running machine.

use std::iter;

use boa_gc::{Finalize, Trace};
use thin_vec::ThinVec;

use super::NativeCall;
use super::frame::{Place, Role, StackFrame};
use crate::builtins::Promise;
use crate::builtins::error::Error;
use crate::builtins::function::ThisMode;
use crate::builtins::generator::GeneratorContext;
use crate::native_function::NativeFunctionObject;
use crate::promises::{Derived, Handler};
use crate::vm::{CallFrame, Stack};
use crate::{Context, JsError, JsObject, JsString, JsValue, js_string};

/// How many frames a throw records at least, for the host to find the user's line among.
const THROW_DEPTH: usize = 10;

/// How many promises are followed to find the functions that await a failure.
const MAX_WAITERS: usize = 200;

/// Frames, innermost first.
#[derive(Debug, Default, Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Backtrace(#[unsafe_ignore_trace] pub(crate) ThinVec<StackFrame>);

#[derive(Clone, Copy)]
pub(super) enum Activation<'a> {
    Native(&'a NativeCall<'a>),
    Script(&'a CallFrame),
}

impl Context {
    /// The JavaScript frames that are running, innermost first. They are made one by one, so
    /// `call_sites().next()`, the place that called a native function, costs next to nothing.
    pub fn call_sites(&self) -> impl Iterator<Item = StackFrame> {
        self.vm.frames[1..].iter().rev().map(CallFrame::site)
    }

    /// Whether the running native function is already running on the same receiver.
    pub(crate) fn is_reentered(&self) -> bool {
        let mut calls = self.native_calls();
        calls.next().is_some_and(|inner| {
            calls.any(|call| call.function == inner.function && call.this == inner.this)
        })
    }

    /// Script and native calls together, innermost first.
    pub(super) fn activations(&self) -> impl Iterator<Item = Activation<'_>> + Clone {
        let mut natives = self.native_calls().peekable();
        let mut depth = self.vm.frames.len();
        iter::from_fn(move || {
            if let Some(call) = natives.next_if(|call| call.depth >= depth) {
                return Some(Activation::Native(call));
            }
            // The first frame is a dummy.
            depth = depth.checked_sub(1).filter(|&index| index > 0)?;
            Some(Activation::Script(&self.vm.frames[depth]))
        })
    }

    /// The frames for an `error.stack`, from the innermost on.
    pub(super) fn backtrace(&self, limit: usize) -> Backtrace {
        self.describe(self.activations(), limit)
    }

    /// The frames outside the innermost call of `function`, if it is running.
    pub(super) fn backtrace_outside(&self, function: &JsObject, limit: usize) -> Option<Backtrace> {
        let mut activations = self.activations();
        activations.find(|activation| match activation {
            Activation::Native(call) => call.function == function,
            Activation::Script(frame) => {
                self.vm.stack.get_function(frame).as_ref() == Some(function)
            }
        })?;
        Some(self.describe(activations, limit))
    }

    /// The frames outside the running native function.
    pub(super) fn backtrace_of_caller(&self, limit: usize) -> Backtrace {
        self.describe(self.activations().skip(1), limit)
    }

    /// Records in `error` where it is being thrown, unless it is only passing through.
    #[cold]
    pub(crate) fn record_throw(&self, mut error: JsError) -> JsError {
        if error.data.backtrace.is_none() {
            error.data.backtrace = Some(if error.as_native().is_some() {
                self.backtrace(self.stack_trace_limit().unwrap_or(0).max(THROW_DEPTH))
            } else {
                Backtrace(self.call_sites().take(THROW_DEPTH).collect())
            });
        }
        error
    }

    fn describe<'a>(&self, calls: impl Iterator<Item = Activation<'a>>, limit: usize) -> Backtrace {
        // The native functions that run a module's body are the host's loader, of no use to read.
        let mut in_loader = false;
        let frames = calls.filter_map(|activation| match activation {
            Activation::Native(_) if in_loader => None,
            Activation::Native(call) => self.native_frame(call),
            Activation::Script(frame) => {
                let code = &frame.code_block.source_info;
                in_loader = code.text().is_wrapper_at(code.text_spanned().start());
                Some(self.script_frame(frame))
            }
        });
        let frames = frames.chain(self.awaiting_frames());
        Backtrace(frames.take(limit).collect())
    }

    /// The async functions that wait, one for the other, on the one that has been resumed.
    fn awaiting_frames(&self) -> impl Iterator<Item = StackFrame> {
        let resumed = self.vm.frames.get(1).filter(|frame| frame.registers_already_pushed());
        let mut promise = resumed.and_then(|frame| frame.promise(&self.vm.stack));
        // The bound ends a cycle of functions that await each other.
        let waiters = iter::from_fn(move || {
            let waiting = promise.take()?;
            let waiting = waiting.try_borrow().ok()?;
            match waiting.data().only_handler()? {
                Handler::Await(suspension) => {
                    let GeneratorContext { stack, call_frame, .. } = suspension.coroutine();
                    let frame = call_frame.as_ref()?;
                    promise = frame.promise(stack);
                    Some(Some(StackFrame { awaiting: true, ..self.frame_on(frame, stack) }))
                }
                Handler::Then { derived: Derived::Own(next), .. }
                | Handler::Finally(_, next)
                | Handler::Adopt(next) => {
                    promise = Some(next.clone());
                    Some(None)
                }
                _ => None,
            }
        });
        waiters.take(MAX_WAITERS).flatten()
    }

    pub(super) fn script_frame(&self, frame: &CallFrame) -> StackFrame {
        self.frame_on(frame, &self.vm.stack)
    }

    fn frame_on(&self, frame: &CallFrame, stack: &Stack) -> StackFrame {
        let role = if frame.construct() {
            Role::Constructor
        } else if frame.code_block.this_mode == ThisMode::Lexical {
            Role::Function
        } else {
            self.role_on(&stack.get_this(frame))
        };
        StackFrame { role, ..frame.site() }
    }

    /// `None` for the engine's own steps, and for functions that only pass a call on.
    pub(super) fn native_frame(&self, call: &NativeCall<'_>) -> Option<StackFrame> {
        let name = call.function.try_borrow().is_ok().then(|| {
            call.function.downcast_ref::<NativeFunctionObject>().map(|native| native.name.clone())
        })??;
        let hidden = ["", "call", "apply", "construct", "eval"].iter().any(|word| name == *word);
        let role = call.this.map_or(Role::Constructor, |this| self.role_on(this));
        (!hidden).then_some(StackFrame { place: Place::Native(name), role, awaiting: false })
    }

    fn role_on(&self, this: &JsValue) -> Role {
        if this.is_null_or_undefined() {
            return Role::Function;
        }
        match this.base_class(self) {
            Ok(object) if object != *self.realm().global_this() => Role::Method(type_name(&object)),
            _ => Role::Function,
        }
    }
}

/// What V8 calls a receiver: a function by its name, anything else by its class.
fn type_name(object: &JsObject) -> JsString {
    let name = object.is_callable().then(|| object.peek_name()).flatten();
    name.unwrap_or_else(|| object.class_name())
}

impl CallFrame {
    /// The promise of an async function or a module.
    fn promise(&self, stack: &Stack) -> Option<JsObject<Promise>> {
        let register = stack.get_register(self, Self::PROMISE_CAPABILITY_PROMISE_REGISTER_INDEX);
        register.filter(|_| self.code_block.is_async())?.as_object()?.downcast().ok()
    }

    fn site(&self) -> StackFrame {
        // `pc` is already past the running instruction.
        StackFrame::at(self.code_block.source_info.clone(), self.pc.saturating_sub(1))
    }
}

impl JsError {
    /// The JavaScript frames that were running when this was thrown, innermost first, for any
    /// thrown value. For an `Error` object that was not thrown, such as the reason of a rejection,
    /// they are those of its construction.
    #[must_use]
    pub fn frames(&self) -> Vec<StackFrame> {
        let constructed = || self.read_error(|error| error.stack.frames.clone());
        let frames = self.data.backtrace.clone().or_else(constructed).unwrap_or_default();
        frames.0.into_iter().filter(|frame| !frame.is_native()).collect()
    }

    /// Where the source is wrong, if this error comes from the parser.
    #[must_use]
    pub fn syntax_site(&self) -> Option<StackFrame> {
        match self.as_native() {
            Some(native) => native.syntax_site.0.as_deref().cloned(),
            None => self.read_error(|error| error.stack.syntax_site.clone())?,
        }
    }

    fn read_error<T>(&self, read: impl FnOnce(&Error) -> T) -> Option<T> {
        self.as_opaque()?.as_object()?.downcast_ref::<Error>().map(|error| read(&error))
    }
}

impl Context {
    /// `Error.stackTraceLimit`, or `None` if it is not a number and errors get no stack.
    pub(super) fn stack_trace_limit(&self) -> Option<usize> {
        let constructor = self.intrinsics().constructors().error().constructor();
        Some(constructor.peek_own(&js_string!("stackTraceLimit").into())?.as_number()? as usize)
    }
}
