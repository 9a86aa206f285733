//! What the loop queues.

use boa_engine::watch::{self, Use};
use boa_engine::{Context, Finalize, JsObject, JsResult, JsValue, Trace};
use jsrun_loop::{Cause, Notice};
use thin_vec::ThinVec;

use super::{Library, Status};

/// Two words, since there may be millions.
pub enum Callback {
    /// A function with no `this`, arguments or async context.
    Bare(JsObject),
    Call(Box<Call>),
    /// Objects of the library's own, which hold their calls.
    Timer(JsObject),
    Immediate(JsObject),
    Native(Box<NativeCallback>),
}

/// A call put off until later, with the async context of now.
#[derive(Clone, Trace, Finalize)]
pub struct Call {
    pub function: JsObject,
    pub arguments: ThinVec<JsValue>,
    pub async_context: Option<JsObject>,
}

type NativeBody = dyn FnMut(Option<Notice>, &mut Context) -> JsResult<()>;

pub struct NativeCallback {
    /// The script's function that this stands for, which views name.
    pub function: Option<JsObject>,
    /// What `process.getActiveResourcesInfo` calls the work that this ends.
    resource: Option<&'static str>,
    status: Option<Box<dyn Fn() -> Option<Status>>>,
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
        Self::Native(Box::new(NativeCallback {
            function,
            resource: None,
            status: None,
            async_context,
            body,
        }))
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

    /// Gives a native callback's socket or request a status, which views ask for.
    pub fn with_status(mut self, status: impl Fn() -> Option<Status> + 'static) -> Self {
        if let Self::Native(native) = &mut self {
            native.status = Some(Box::new(status));
        }
        self
    }

    /// Its status by now. Finding that runs no script.
    pub fn status(&self) -> Option<Status> {
        if let Self::Native(native) = self { native.status.as_ref()?() } else { None }
    }

    /// The script's function and what it will be given, for views to show.
    pub fn function_and_arguments(&self, library: &Library) -> Option<(JsObject, Vec<JsValue>)> {
        let parts = |call: &Call| (call.function.clone(), call.arguments.to_vec());
        match self {
            Self::Bare(function) => Some((function.clone(), Vec::new())),
            Self::Call(call) => Some(parts(call)),
            Self::Timer(timer) => (library.timer.call)(timer).as_ref().map(parts),
            Self::Immediate(immediate) => (library.immediate.call)(immediate).as_ref().map(parts),
            Self::Native(native) => Some((native.function.clone()?, Vec::new())),
        }
    }

    #[cold]
    fn report_effects(&self) {
        match self {
            Self::Bare(_) | Self::Call(_) => {}
            Self::Timer(it) | Self::Immediate(it) => watch::whole(&it.clone().into(), Use::Write),
            Self::Native(_) => watch::anything(),
        }
    }

    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        cause: Cause,
        library: &Library,
        context: &mut Context,
    ) -> JsResult<()> {
        if watch::is_following() {
            self.report_effects();
        }
        match self {
            Self::Bare(function) => function.call_for_effect(&JsValue::undefined(), &[], context),
            Self::Call(call) => call.run(&JsValue::undefined(), context),
            Self::Timer(timer) => (library.timer.fire)(timer, context),
            Self::Immediate(immediate) => (library.immediate.fire)(immediate, context),
            Self::Native(native) => {
                context.replace_async_context(native.async_context.clone());
                (native.body)(cause.notice, context)
            }
        }
    }
}
