//! Async functions that wait at an `await`.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use boa_ast::Position;
use boa_gc::{Finalize, Trace};

use super::{Handler, Outcome};
use crate::builtins::Promise;
use crate::builtins::async_generator::AsyncGenerator;
use crate::builtins::generator::GeneratorContext;
use crate::builtins::promise::PromiseState;
use crate::vm::{CallFrameFlags, CallFrameLocation, GeneratorResumeKind};
use crate::{Context, JsExpect, JsObject, JsResult, JsValue};

/// The frame of an async function, async generator or module, taken off the stack.
#[derive(Debug, Default, Trace, Finalize)]
pub(crate) struct Suspension {
    coroutine: GeneratorContext,
    /// Its key in `Suspensions::listed`.
    ticket: Option<NonZeroU64>,
}

/// What a context keeps about its suspensions.
#[derive(Debug, Default)]
pub(crate) struct Suspensions {
    /// The memory of the last one resumed, for the next `await`.
    spare: Option<Box<Suspension>>,
    /// Where each one waits, if the host asked. Only resuming removes one: the collector does not.
    listed: Option<BTreeMap<NonZeroU64, CallFrameLocation>>,
}

impl Suspension {
    /// [`Await`](https://tc39.es/ecma262/#await). Either takes the running frame's values off the
    /// stack, to be resumed when `value` settles, or gives the result for the frame to go on with.
    #[inline]
    pub(crate) fn begin(value: JsValue, context: &mut Context) -> JsResult<Option<JsValue>> {
        let Some(object) = value.as_object() else {
            // Nothing could observe the fulfilled promise that would wrap it.
            return Ok(Self::fulfilled(value, context));
        };
        let class = context.intrinsics().constructors().promise().constructor();
        let plain = object.is::<Promise>() && Promise::has_constructor(&object, &class, context);
        let promise =
            if plain { object } else { Promise::promise_resolve(&class, value, context)? };
        let promise: JsObject<Promise> = promise.downcast().ok().js_expect("must be a promise")?;
        let state = promise.borrow().data().state();
        if let PromiseState::Fulfilled(result) = state {
            return Ok(Self::fulfilled(result, context));
        }
        Promise::subscribe(&promise, Self::capture(context), context);
        Ok(None)
    }

    /// When the frame is all that its job runs and no other job waits, the job that would resume
    /// it is the very next thing to happen, so it may as well not stop.
    #[inline]
    fn fulfilled(result: JsValue, context: &mut Context) -> Option<JsValue> {
        if context.vm.frame().flags.contains(CallFrameFlags::RESUMED_BY_JOB)
            && context.may_skip_promise_job()
            && !context.vm.interrupt.is_set()
        {
            return Some(result);
        }
        Self::capture(context).enqueue(Outcome::Fulfilled(result), context);
        None
    }

    fn capture(context: &mut Context) -> Handler {
        let mut this = context.vm.suspensions.spare.take().unwrap_or_default();
        this.coroutine.capture(context);
        if let Some(listed) = &mut context.vm.suspensions.listed {
            let ticket = listed.keys().next_back().map_or(NonZeroU64::MIN, |n| n.saturating_add(1));
            listed.extend(this.location().map(|location| (ticket, location)));
            this.ticket = Some(ticket);
        }
        Handler::Await(this)
    }

    pub(crate) fn coroutine(&self) -> &GeneratorContext {
        &self.coroutine
    }

    pub(super) fn location(&self) -> Option<CallFrameLocation> {
        let frame = self.coroutine.call_frame.as_ref()?;
        let code = &frame.code_block.source_info;
        let shown = |at: Position| Position::new(code.text().shown_line(at), at.column_number());
        // The program counter is already past the `await`.
        let position = code.map().find(frame.pc.saturating_sub(1)).map(shown);
        Some(CallFrameLocation { position, ..frame.position() })
    }

    pub(super) fn resume(
        mut self: Box<Self>,
        outcome: Outcome,
        context: &mut Context,
    ) -> JsResult<()> {
        if let Some((ticket, listed)) =
            self.ticket.take().zip(context.vm.suspensions.listed.as_mut())
        {
            listed.remove(&ticket);
        }
        let generator = self.coroutine.async_generator_object()?;
        let (value, kind) = match outcome {
            Outcome::Fulfilled(value) => (value, GeneratorResumeKind::Normal),
            Outcome::Rejected(reason) => (reason, GeneratorResumeKind::Throw),
        };
        if let Some(frame) = &mut self.coroutine.call_frame {
            frame.flags |= CallFrameFlags::RESUMED_BY_JOB;
        }
        let completion = self.coroutine.resume(Some(value), kind, context);
        if let Some(generator) = generator {
            // If it stopped at a `yield`, the next request resumes it from the generator object.
            let mut generator =
                generator.downcast_mut::<AsyncGenerator>().js_expect("must be async generator")?;
            std::mem::swap(generator.context.get_or_insert_default(), &mut self.coroutine);
        }
        self.coroutine.clear();
        context.vm.suspensions.spare = Some(self);
        completion.consume().map(drop)
    }
}

impl Context {
    /// Starts to keep the list that [`Context::suspended_awaits`] reads.
    pub fn track_suspended_awaits(&mut self) {
        self.vm.suspensions.listed.get_or_insert_default();
    }

    /// The `await`s that have not resumed, oldest first, including those that never can because
    /// their promise is unreachable. Empty without [`Context::track_suspended_awaits`].
    pub fn suspended_awaits(&self) -> impl Iterator<Item = &CallFrameLocation> {
        self.vm.suspensions.listed.iter().flat_map(BTreeMap::values)
    }
}
