//! Async functions that wait at an `await`.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use boa_ast::Position;
use boa_gc::{Finalize, Trace};

use super::{Handler, Outcome, Stage};
use crate::builtins::Promise;
use crate::builtins::async_generator::AsyncGenerator;
use crate::builtins::generator::GeneratorContext;
use crate::vm::{CallFrame, CallFrameFlags, CallFrameLocation, GeneratorResumeKind, SourcePath};
use crate::watch::{self, Use};
use crate::{Context, JsExpect, JsObject, JsResult, JsValue, Origin};

const MAX_SPARE: usize = 256;

/// The frame of an async function, async generator or module, taken off the stack.
#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Suspension(Box<GeneratorContext>);

/// What a context keeps about its suspensions.
#[derive(Debug, Default)]
pub(crate) struct Suspensions {
    /// The memory of the last ones resumed, for the next `await`s.
    #[allow(clippy::vec_box)]
    spare: Vec<Box<GeneratorContext>>,
    /// Where they wait. Only resuming removes one: the collector does not.
    listed: BTreeMap<NonZeroU64, CallFrameLocation>,
    /// Otherwise only the top levels of modules are listed.
    lists_all: bool,
    /// Whether a promise is wrapped in another to be awaited.
    wraps_promises: bool,
}

impl Suspensions {
    /// Somewhere for a frame to wait.
    #[inline]
    pub(crate) fn empty(&mut self) -> Box<GeneratorContext> {
        self.spare.pop().unwrap_or_default()
    }

    #[inline]
    fn recycle(&mut self, mut coroutine: Box<GeneratorContext>) {
        if self.spare.len() < MAX_SPARE {
            coroutine.clear();
            self.spare.push(coroutine);
        }
    }
}

impl Suspension {
    /// [`Await`](https://tc39.es/ecma262/#await). Either takes the running frame's values off the
    /// stack, to be resumed when `value` settles, or gives the result for the frame to go on with.
    #[inline]
    pub(crate) fn begin(value: JsValue, context: &mut Context) -> JsResult<Option<JsValue>> {
        let Some(object) = value.borrow_object() else {
            // Nothing could observe the fulfilled promise that would wrap it.
            return Ok(Self::fulfilled(value, context));
        };
        let class = context.intrinsics().constructors().promise().constructor();
        let is_plain = object.is::<Promise>() && Promise::has_constructor(&object, &class, context);
        let promise = if is_plain && !context.vm.suspensions.wraps_promises {
            object.clone()
        } else {
            Promise::awaited(value, context)?
        };
        let promise: JsObject<Promise> = promise.downcast().ok().js_expect("must be a promise")?;
        let result = match &promise.borrow().data().stage {
            Stage::Settled(Outcome::Fulfilled(result)) => Some(result.clone()),
            _ => None,
        };
        if let Some(result) = result {
            watch::promise(&promise, Use::Read);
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
            && context.vm.promise_queue.may_skip_job()
            && !context.vm.interrupt.is_set()
        {
            return Some(result);
        }
        Self::capture(context).enqueue(Outcome::Fulfilled(result), context);
        None
    }

    #[inline(always)]
    fn capture(context: &mut Context) -> Handler {
        Handler::Await(Self::take_frame(context))
    }

    fn take_frame(context: &mut Context) -> Self {
        let mut this = Self(context.vm.suspensions.empty());
        let is_wanted =
            context.vm.suspensions.lists_all || context.vm.tracker.get().suspends.is_some();
        if is_wanted || is_top_level(context.vm.frame()) {
            this.capture_listed(context);
        } else {
            this.0.capture(context);
        }
        this
    }

    #[cold]
    fn capture_listed(&mut self, context: &mut Context) {
        let last = context.vm.suspensions.listed.keys().next_back();
        let ticket = last.map_or(NonZeroU64::MIN, |last| last.saturating_add(1));
        if let Some(suspends) = context.vm.tracker.get().suspends {
            suspends(ticket, context);
        }
        self.0.capture(context);
        context.vm.suspensions.listed.extend(self.location().map(|location| (ticket, location)));
        self.0.ticket = Some(ticket);
    }

    pub(crate) fn coroutine(&self) -> &GeneratorContext {
        &self.0
    }

    pub(super) fn location(&self) -> Option<CallFrameLocation> {
        let frame = self.0.call_frame.as_ref()?;
        let code = &frame.code_block.source_info;
        let shown = |at: Position| Position::new(code.text().shown_line(at), at.column_number());
        // The program counter is already past the `await`.
        let position = code.map().find(frame.pc.saturating_sub(1));
        Some(match position.and_then(|at| code.text().origin(at)) {
            Some(Origin { path, line, column }) => CallFrameLocation {
                path: SourcePath::Path(path.into()),
                position: Some(Position::new(line.max(1), column.max(1))),
                ..frame.position()
            },
            None => CallFrameLocation { position: position.map(shown), ..frame.position() },
        })
    }

    pub(super) fn resume(mut self, outcome: Outcome, context: &mut Context) -> JsResult<()> {
        if let Some(ticket) = self.0.ticket.take() {
            context.vm.suspensions.listed.remove(&ticket);
        }
        let generator = self.0.async_generator_object()?;
        let (value, kind) = match outcome {
            Outcome::Fulfilled(value) => (value, GeneratorResumeKind::Normal),
            Outcome::Rejected(reason) => (reason, GeneratorResumeKind::Throw),
        };
        if let Some(frame) = &mut self.0.call_frame {
            frame.flags |= CallFrameFlags::RESUMED_BY_JOB;
        }
        let completion = self.0.resume(Some(value), kind, context);
        let spent = match generator {
            // If it stopped at a `yield`, the next request resumes it from the generator object.
            Some(generator) => {
                let generator = generator.downcast_mut::<AsyncGenerator>();
                generator.js_expect("must be async generator")?.context.replace(self.0)
            }
            None => Some(self.0),
        };
        if let Some(spent) = spent {
            context.vm.suspensions.recycle(spent);
        }
        completion.consume().map(drop)
    }
}

impl Promise {
    /// The promise that an `await` of `value` waits for.
    pub(crate) fn awaited(value: JsValue, context: &mut Context) -> JsResult<JsObject> {
        if context.vm.suspensions.wraps_promises {
            let wrapper = Self::pending(context);
            Self::complete(&wrapper, Outcome::Fulfilled(value), context)?;
            return Ok(wrapper.upcast());
        }
        let class = context.intrinsics().constructors().promise().constructor();
        Self::promise_resolve(&class, value, context)
    }
}

/// A function knows its script or module through its code, and a top level through its frame.
fn is_top_level(frame: &CallFrame) -> bool {
    frame.active_runnable.is_some() && frame.code_block.script_or_module.borrow().is_none()
}

impl Context {
    /// Has `await` put a new promise around each one that it is given, as ES2018 did. Awaiting a
    /// settled promise then takes three jobs, not one.
    pub fn wrap_awaited_promises(&mut self) {
        self.vm.suspensions.wraps_promises = true;
    }

    /// Makes [`Context::suspended_awaits`] list those of functions too.
    pub fn track_suspended_awaits(&mut self) {
        self.vm.suspensions.lists_all = true;
    }

    /// The `await`s that have not resumed, oldest first, including those that never can because
    /// their promise is unreachable. By default, only those at the top level of a module.
    pub fn suspended_awaits(&self) -> impl Iterator<Item = &CallFrameLocation> {
        self.vm.suspensions.listed.values()
    }
}
