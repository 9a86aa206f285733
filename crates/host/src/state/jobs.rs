//! The engine's jobs: the microtask queue, and module loads.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::pin::pin;
use std::rc::Rc;
use std::task::{self, Poll, Waker};

use boa_engine::job::{Job, JobExecutor, NativeAsyncJob, PromiseJob, PromiseQueue};
use boa_engine::{Context, JsResult, JsValue};
use jsrun_loop::Notice;

use super::{Callback, Probe, State};

/// An `import()` waits this many microtasks, so that it settles after as many as in Node.
const MICROTASKS_BEFORE_IMPORT: usize = 8;

#[derive(Default)]
pub struct Jobs {
    /// The imports of the graph that is loading, while one is.
    loads: RefCell<Option<VecDeque<NativeAsyncJob>>>,
    pub(crate) queue: Rc<PromiseQueue>,
    pub(crate) probe: Rc<Probe>,
}

impl Jobs {
    #[inline]
    pub fn microtasks(&self) -> &RefCell<VecDeque<PromiseJob>> {
        &self.queue.jobs
    }

    /// Whether a microtask is running.
    pub fn is_draining(&self) -> bool {
        self.queue.is_draining.get()
    }

    /// Calls `start`, and then loads every import that this leads to.
    pub fn load<T>(
        &self,
        start: impl FnOnce(&mut Context) -> JsResult<T>,
        context: &mut Context,
    ) -> JsResult<T> {
        let outer = self.loads.replace(Some(VecDeque::new()));
        let next = || self.loads.borrow_mut().as_mut()?.pop_front();
        let result = start(context).and_then(|value| {
            std::iter::from_fn(next).try_for_each(|load| finish(load, context)).map(|()| value)
        });
        self.loads.replace(outer);
        result
    }

    /// Runs `body` at the end of a chain of `count` microtasks.
    pub fn after(
        count: usize,
        body: impl FnOnce(&mut Context) -> JsResult<()> + 'static,
        context: &mut Context,
    ) {
        let job = PromiseJob::new(move |context| {
            match count {
                0 | 1 => body(context)?,
                _ => Self::after(count - 1, body, context),
            }
            Ok(JsValue::undefined())
        });
        context.enqueue_job(job.into());
    }
}

/// Our loader never waits, so one poll finishes a load.
fn finish(load: NativeAsyncJob, context: &mut Context) -> JsResult<()> {
    let context = RefCell::new(context);
    match pin!(load.call(&context)).poll(&mut task::Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result.map(drop),
        Poll::Pending => Ok(()),
    }
}

impl JobExecutor for Jobs {
    fn enqueue_job(self: Rc<Self>, job: Job, context: &mut Context) {
        match job {
            Job::PromiseJob(job) => {
                self.probe.microtask_queued(&job, context);
                self.microtasks().borrow_mut().push_back(job);
            }
            Job::AsyncJob(job) if let Some(loads) = &mut *self.loads.borrow_mut() => {
                loads.push_back(job)
            }
            Job::AsyncJob(job) => {
                // The module runs in the asynchronous context of its `import()`.
                let importer = context.async_context().cloned();
                let load = |context: &mut Context| {
                    let outer = context.replace_async_context(importer);
                    let result =
                        State::of(context).jobs.load(|context| finish(job, context), context);
                    context.replace_async_context(outer);
                    result
                };
                Self::after(MICROTASKS_BEFORE_IMPORT, load, context);
            }
            // A `FinalizationRegistry` calls back in the next poll phase, as in Node.
            Job::GenericJob(job) => {
                let mut job = Some(job);
                let callback = Callback::native(None, context, move |_, context| {
                    job.take().map_or(Ok(()), |job| job.call(context).map(drop))
                });
                let event_loop = &State::of(context).event_loop;
                let id = event_loop.open_request("FinalizationRegistry", callback);
                event_loop.notify(id, Notice::Message(Box::new(())));
            }
            // The engine makes no other job but for `Atomics.waitAsync`, and scripts get another.
            _ => {}
        }
    }

    fn promise_queue(&self) -> Option<Rc<PromiseQueue>> {
        Some(Rc::clone(&self.queue))
    }

    /// The loop runs the jobs.
    fn run_jobs(self: Rc<Self>, _: &mut Context) -> JsResult<()> {
        Ok(())
    }
}
