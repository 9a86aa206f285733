//! What the loop queues.

use boa_engine::{Context, Finalize, JsObject, JsResult, JsValue, Trace};
use jsrun_loop::{Cause, Notice};
use thin_vec::ThinVec;

use crate::api::timers::{Immediate, Timeout};

/// Two words, since there may be millions.
pub(crate) enum Callback {
    /// A function with no `this`, arguments or async context.
    Bare(JsObject),
    Call(Box<Call>),
    Timeout(JsObject<Timeout>),
    Immediate(JsObject<Immediate>),
    Native(Box<NativeCallback>),
}

/// A call put off until later, with the async context of now.
#[derive(Clone, Trace, Finalize)]
pub(crate) struct Call {
    pub function: JsObject,
    pub arguments: ThinVec<JsValue>,
    pub async_context: Option<JsObject>,
}

type NativeBody = dyn FnMut(Option<Notice>, &mut Context) -> JsResult<()>;

pub(crate) struct NativeCallback {
    /// The script's function that this stands for, which views name.
    pub function: Option<JsObject>,
    /// What `process.getActiveResourcesInfo` calls the work that this ends.
    resource: Option<&'static str>,
    async_context: Option<JsObject>,
    body: Box<NativeBody>,
}

impl Call {
    #[inline]
    pub fn new(function: JsObject, arguments: &[JsValue], context: &Context) -> Self {
        let async_context = context.async_context().cloned();
        Self { function, arguments: arguments.into(), async_context }
    }

    /// Leaves its async context in force, for the handlers of an exception that it throws.
    #[inline]
    pub fn run(&self, this: &JsValue, context: &mut Context) -> JsResult<()> {
        context.replace_async_context(self.async_context.clone());
        self.function.call_for_effect(this, &self.arguments, context)
    }
}

impl Callback {
    /// Calls `function(...arguments)`.
    #[inline]
    pub fn call(function: JsObject, arguments: &[JsValue], context: &Context) -> Self {
        if arguments.is_empty() && context.async_context().is_none() {
            Self::Bare(function)
        } else {
            Self::Call(Box::new(Call::new(function, arguments, context)))
        }
    }

    /// Runs `body` in the current async context. A request or handle gives it a notice.
    /// Objects that it captures stay alive as long as the loop holds it.
    pub fn native(
        function: Option<JsObject>,
        context: &Context,
        body: impl FnMut(Option<Notice>, &mut Context) -> JsResult<()> + 'static,
    ) -> Self {
        let async_context = context.async_context().cloned();
        let body = Box::new(body);
        Self::Native(Box::new(NativeCallback { function, resource: None, async_context, body }))
    }

    /// Makes a native callback's request one of the process's active resources.
    pub fn listed_as(mut self, resource: Option<&'static str>) -> Self {
        if let Self::Native(native) = &mut self {
            native.resource = resource;
        }
        self
    }

    /// What [`Callback::listed_as`] was given.
    pub fn resource(&self) -> Option<&'static str> {
        if let Self::Native(native) = self { native.resource } else { None }
    }

    /// The script's function and what it will be given, for views to show.
    pub fn function_and_arguments(&self) -> Option<(JsObject, Vec<JsValue>)> {
        let parts = |call: &Call| (call.function.clone(), call.arguments.to_vec());
        match self {
            Self::Bare(function) => Some((function.clone(), Vec::new())),
            Self::Call(call) => Some(parts(call)),
            Self::Timeout(timeout) => timeout.borrow().data().call.as_ref().map(parts),
            Self::Immediate(immediate) => immediate.borrow().data().call.as_ref().map(parts),
            Self::Native(native) => Some((native.function.clone()?, Vec::new())),
        }
    }

    #[inline]
    pub(super) fn run(&mut self, cause: Cause, context: &mut Context) -> JsResult<()> {
        match self {
            Self::Bare(function) => function.call_for_effect(&JsValue::undefined(), &[], context),
            Self::Call(call) => call.run(&JsValue::undefined(), context),
            Self::Timeout(timeout) => Timeout::fire(timeout, context),
            Self::Immediate(immediate) => Immediate::fire(immediate, context),
            Self::Native(native) => {
                context.replace_async_context(native.async_context.clone());
                (native.body)(cause.notice, context)
            }
        }
    }
}
