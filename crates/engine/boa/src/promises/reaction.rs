//! What waits on a promise, and how settling the promise turns that into jobs.

use boa_gc::{Finalize, Gc, Trace};
use thin_vec::ThinVec;

use super::{Gathering, PromiseJob, Suspension};
use crate::builtins::Promise;
use crate::builtins::promise::{OperationType, PromiseCapability};
use crate::watch::{self, Use};
use crate::{Context, JsObject, JsResult, JsValue};

/// How a promise settled.
#[derive(Debug, Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) enum Outcome {
    Fulfilled(JsValue),
    Rejected(JsValue),
}

impl Outcome {
    /// Turns an exception into a rejection. An error that scripts cannot catch stays an error.
    #[inline]
    pub(crate) fn of(result: JsResult<JsValue>, context: &mut Context) -> JsResult<Self> {
        match result {
            Ok(value) => Ok(Self::Fulfilled(value)),
            Err(error) => error.into_opaque(context).map(Self::Rejected),
        }
    }
}

/// The promise that takes a handler's result.
#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) enum Derived {
    None,
    /// A promise that only this reaction can resolve, so it needs no resolving functions.
    Own(JsObject<Promise>),
    Capability(Box<PromiseCapability>),
}

impl Derived {
    #[inline]
    pub(super) fn complete(self, outcome: Outcome, context: &mut Context) -> JsResult<()> {
        match self {
            Self::None => Ok(()),
            Self::Own(promise) => Promise::complete(&promise, outcome, context),
            Self::Capability(capability) => {
                let (function, value) = match outcome {
                    Outcome::Fulfilled(value) => (capability.resolve(), value),
                    Outcome::Rejected(reason) => (capability.reject(), reason),
                };
                function.call(&JsValue::undefined(), &[value], context).map(drop)
            }
        }
    }
}

/// The specification's pair of `PromiseReaction` records, one for each outcome.
#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) enum Handler {
    Then {
        on_fulfilled: Option<JsObject>,
        on_rejected: Option<JsObject>,
        derived: Derived,
    },
    Await(Suspension),
    /// The element at this index of a `Promise.all` or `allSettled`.
    Element(Gc<Gathering>, usize),
    /// A callback given to `finally`, and the promise that `finally` returned.
    Finally(JsObject, JsObject<Promise>),
    /// A promise that was resolved with this one, and so takes its outcome.
    Adopt(JsObject<Promise>),
    /// Gives the promise this earlier outcome in place of a value. A rejection passes through.
    Repeat(Outcome, JsObject<Promise>),
}

#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
struct Reaction {
    handler: Handler,
    async_context: Option<JsObject>,
}

/// A pending promise's reactions in order. Most promises have just one.
#[derive(Debug, Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Reactions {
    first: Option<Reaction>,
    rest: ThinVec<Reaction>,
}

/// A promise holds its reactions until it has an outcome.
#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) enum Stage {
    Pending(Reactions),
    Settled(Outcome),
}

impl Default for Stage {
    #[inline]
    fn default() -> Self {
        Self::Pending(Reactions::default())
    }
}

impl Promise {
    /// The handler that waits on this promise, if there is exactly one.
    pub(crate) fn only_handler(&self) -> Option<&Handler> {
        let Stage::Pending(Reactions { first, rest }) = &self.stage else { return None };
        first.as_ref().filter(|_| rest.is_empty()).map(|reaction| &reaction.handler)
    }
}

impl Handler {
    /// Queues the job that reacts to `outcome`, in the current async context.
    #[inline]
    pub(super) fn enqueue(self, outcome: Outcome, context: &mut Context) {
        Reaction { handler: self, async_context: context.async_context().cloned() }
            .enqueue(outcome, context);
    }
}

impl Reaction {
    #[inline]
    fn enqueue(self, outcome: Outcome, context: &mut Context) {
        context.enqueue_promise_job(PromiseJob::reaction(
            self.handler,
            outcome,
            self.async_context,
        ));
    }
}

impl Promise {
    /// [`PerformPromiseThen`](https://tc39.es/ecma262/#sec-performpromisethen)
    pub(crate) fn subscribe(promise: &JsObject<Self>, handler: Handler, context: &mut Context) {
        watch::promise(promise, Use::Write);
        let mut object = promise.borrow_mut();
        let this = object.data_mut();
        let was_handled = std::mem::replace(&mut this.handled, true);
        let outcome = match &mut this.stage {
            Stage::Settled(outcome) => outcome.clone(),
            Stage::Pending(reactions) => {
                let reaction =
                    Reaction { handler, async_context: context.async_context().cloned() };
                match reactions.first {
                    None => reactions.first = Some(reaction),
                    Some(_) => reactions.rest.push(reaction),
                }
                return;
            }
        };
        drop(object);
        if !was_handled && matches!(outcome, Outcome::Rejected(_)) {
            context.host_hooks().promise_rejection_tracker(promise, OperationType::Handle, context);
        }
        handler.enqueue(outcome, context);
    }

    /// [`FulfillPromise`](https://tc39.es/ecma262/#sec-fulfillpromise) or
    /// [`RejectPromise`](https://tc39.es/ecma262/#sec-rejectpromise).
    pub(crate) fn settle(promise: &JsObject<Self>, outcome: Outcome, context: &mut Context) {
        watch::promise(promise, Use::Write);
        let mut object = promise.borrow_mut();
        let this = object.data_mut();
        let Stage::Pending(reactions) = &mut this.stage else { return };
        if reactions.first.is_none() && matches!(outcome, Outcome::Fulfilled(_)) {
            // With no first reaction there is no other, and so nothing to drop.
            return std::mem::forget(std::mem::replace(&mut this.stage, Stage::Settled(outcome)));
        }
        let Reactions { first, rest } = std::mem::take(reactions);
        std::mem::forget(std::mem::replace(&mut this.stage, Stage::Settled(outcome.clone())));
        let unhandled = !this.handled && matches!(outcome, Outcome::Rejected(_));
        drop(object);
        if let Some(first) = first {
            if rest.is_empty() {
                return first.enqueue(outcome, context);
            }
            first.enqueue(outcome.clone(), context);
            for reaction in rest {
                reaction.enqueue(outcome.clone(), context);
            }
        } else if unhandled {
            context.host_hooks().promise_rejection_tracker(promise, OperationType::Reject, context);
        }
    }
}
