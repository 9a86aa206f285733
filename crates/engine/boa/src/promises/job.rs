//! The jobs of the microtask queue.

use std::num::NonZeroU64;

use super::{Handler, Outcome, finally};
use crate::builtins::Promise;
use crate::job::NativeJob;
use crate::realm::Realm;
use crate::vm::CallFrameLocation;
use crate::{Context, JsObject, JsResult, JsValue};

/// A job of [`HostEnqueuePromiseJob`]. An executor must run these in the order it was given them.
///
/// [`HostEnqueuePromiseJob`]: https://tc39.es/ecma262/#sec-hostenqueuepromisejob
#[derive(Debug)]
pub struct PromiseJob {
    work: Work,
    async_context: Option<JsObject>,
}

#[derive(Debug)]
enum Work {
    Reaction(Handler, Outcome),
    Thenable { promise: JsObject<Promise>, thenable: JsObject, then: JsObject },
    Callback(JsObject),
    Native(NativeJob),
}

/// What a [`PromiseJob`] is about to do.
#[derive(Debug, Clone)]
pub enum JobDescription {
    /// Calls this handler, given to `then`, `catch` or `finally`.
    Reaction(JsObject),
    /// Resumes an async function or module after the `await` at this place.
    Await(CallFrameLocation),
    /// Calls this `then` method, because a promise was resolved with a thenable.
    Thenable(JsObject),
    /// Hands an outcome on to another promise, calling no handler.
    PassThrough(Passage),
    /// Calls this function, given to [`PromiseJob::callback`].
    Callback(JsObject),
    /// Runs a Rust closure.
    Native,
}

/// Why a job only hands an outcome on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passage {
    /// A value meets a `catch`, or a `then` that was given no function.
    Value,
    /// A rejection meets a `then` that has no handler for it.
    Rejection,
    /// It is an element of `Promise.all` or `allSettled`.
    Element,
    /// It comes out of a `finally`.
    Finally,
    /// It goes to a promise that was resolved with its own.
    Adoption,
}

impl PromiseJob {
    /// A job that runs a closure, with no async context.
    pub fn new<F>(f: F) -> Self
    where
        F: FnOnce(&mut Context) -> JsResult<JsValue> + 'static,
    {
        Self { work: Work::Native(NativeJob::new(f)), async_context: None }
    }

    /// A job that runs a closure in `realm`, with no async context.
    pub fn with_realm<F>(f: F, realm: Realm) -> Self
    where
        F: FnOnce(&mut Context) -> JsResult<JsValue> + 'static,
    {
        Self { work: Work::Native(NativeJob::with_realm(f, realm)), async_context: None }
    }

    /// A job that calls `function` in the current async context, and fails if it throws.
    #[inline]
    #[must_use]
    pub fn callback(function: JsObject, context: &Context) -> Self {
        Self { work: Work::Callback(function), async_context: context.async_context().cloned() }
    }

    #[inline]
    pub(super) fn reaction(
        handler: Handler,
        outcome: Outcome,
        async_context: Option<JsObject>,
    ) -> Self {
        Self { work: Work::Reaction(handler, outcome), async_context }
    }

    pub(super) fn thenable(
        promise: JsObject<Promise>,
        thenable: JsObject,
        then: JsObject,
        context: &Context,
    ) -> Self {
        let async_context = context.async_context().cloned();
        Self { work: Work::Thenable { promise, thenable, then }, async_context }
    }

    /// Says what the job will do, without running any script.
    #[must_use]
    pub fn describe(&self) -> JobDescription {
        match &self.work {
            Work::Reaction(Handler::Then { on_fulfilled, on_rejected, .. }, outcome) => {
                let (handler, passage) = match outcome {
                    Outcome::Fulfilled(_) => (on_fulfilled, Passage::Value),
                    Outcome::Rejected(_) => (on_rejected, Passage::Rejection),
                };
                let skipped = JobDescription::PassThrough(passage);
                handler.clone().map_or(skipped, JobDescription::Reaction)
            }
            Work::Reaction(Handler::Await(suspension), _) => {
                suspension.location().map_or(JobDescription::Native, JobDescription::Await)
            }
            Work::Reaction(Handler::Finally(callback, _), _) => {
                JobDescription::Reaction(callback.clone())
            }
            Work::Reaction(Handler::Element(..), _) => {
                JobDescription::PassThrough(Passage::Element)
            }
            Work::Reaction(Handler::Repeat(..), _) => JobDescription::PassThrough(Passage::Finally),
            Work::Reaction(Handler::Adopt(_), _) => JobDescription::PassThrough(Passage::Adoption),
            Work::Thenable { then, .. } => JobDescription::Thenable(then.clone()),
            Work::Callback(function) => JobDescription::Callback(function.clone()),
            Work::Native(_) => JobDescription::Native,
        }
    }

    /// Which `await` it resumes, as a [`Tracker`](crate::Tracker) was told.
    #[must_use]
    pub fn ticket(&self) -> Option<NonZeroU64> {
        let Work::Reaction(Handler::Await(suspension), _) = &self.work else { return None };
        suspension.coroutine().ticket
    }

    /// Runs the job in its async context.
    pub fn call(self, context: &mut Context) -> JsResult<JsValue> {
        let outer = context.replace_async_context(self.async_context);
        let result = match self.work {
            Work::Reaction(handler, outcome) => react(handler, outcome, context),
            Work::Thenable { promise, thenable, then } => follow(promise, thenable, &then, context),
            Work::Callback(function) => {
                function.call_for_effect(&JsValue::undefined(), &[], context).map(JsValue::from)
            }
            Work::Native(job) => job.call(context),
        };
        context.replace_async_context(outer);
        result
    }
}

/// [`NewPromiseReactionJob`](https://tc39.es/ecma262/#sec-newpromisereactionjob)
#[inline]
fn react(handler: Handler, outcome: Outcome, context: &mut Context) -> JsResult<JsValue> {
    match handler {
        Handler::Then { on_fulfilled, on_rejected, derived } => {
            let outcome = match (outcome, on_fulfilled, on_rejected) {
                (Outcome::Fulfilled(value), Some(function), _)
                | (Outcome::Rejected(value), _, Some(function)) => {
                    Outcome::of(function.call(&JsValue::undefined(), &[value], context), context)?
                }
                (outcome, ..) => outcome,
            };
            derived.complete(outcome, context)?;
        }
        Handler::Await(suspension) => suspension.resume(outcome, context)?,
        Handler::Finally(callback, derived) => {
            let outcome = Outcome::of(finally::run(&callback, outcome, context), context)?;
            Promise::complete(&derived, outcome, context)?;
        }
        Handler::Adopt(derived) => Promise::complete(&derived, outcome, context)?,
        Handler::Repeat(earlier, derived) => {
            let outcome = if matches!(outcome, Outcome::Rejected(_)) { outcome } else { earlier };
            Promise::complete(&derived, outcome, context)?;
        }
        Handler::Element(gathering, index) => return gathering.take(index, outcome, context),
    }
    Ok(JsValue::undefined())
}

/// [`NewPromiseResolveThenableJob`](https://tc39.es/ecma262/#sec-newpromiseresolvethenablejob)
fn follow(
    promise: JsObject<Promise>,
    thenable: JsObject,
    then: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    if let Some(leader) = Promise::plain(&thenable, then, context) {
        Promise::subscribe(&leader, Handler::Adopt(promise), context);
        return Ok(JsValue::undefined());
    }
    let realm = then.get_function_realm(context).unwrap_or_else(|_| context.realm().clone());
    let outer = context.enter_realm(realm);
    let functions = Promise::create_resolving_functions(&promise, context);
    let arguments = [functions.resolve.into(), functions.reject.clone().into()];
    let result = then.call(&thenable.into(), &arguments, context).or_else(|error| {
        functions.reject.call(&JsValue::undefined(), &[error.into_opaque(context)?], context)
    });
    context.enter_realm(outer);
    result
}
