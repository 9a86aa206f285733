//! The engine's jobs: the microtask queue, and module loads.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::pin::pin;
use std::rc::Rc;
use std::task::{self, Poll, Waker};

use boa_engine::job::{Job, JobExecutor, NativeAsyncJob, PromiseJob};
use boa_engine::{Context, JsResult};

#[derive(Default)]
pub(crate) struct Jobs {
    pub microtasks: RefCell<VecDeque<PromiseJob>>,
    /// Whether microtasks are being run with nothing counting, tracing or pausing between them.
    pub unwatched: Cell<bool>,
    loads: RefCell<VecDeque<NativeAsyncJob>>,
}

impl Jobs {
    pub fn has_loads(&self) -> bool {
        !self.loads.borrow().is_empty()
    }

    /// Runs the jobs that load imports. Our loader never waits, so one poll finishes each.
    pub fn run_loads(&self, context: &mut Context) -> JsResult<()> {
        let context = RefCell::new(context);
        loop {
            let Some(load) = self.loads.borrow_mut().pop_front() else { return Ok(()) };
            let polled =
                pin!(load.call(&context)).poll(&mut task::Context::from_waker(Waker::noop()));
            if let Poll::Ready(result) = polled {
                result?;
            }
        }
    }
}

impl JobExecutor for Jobs {
    fn enqueue_job(self: Rc<Self>, job: Job, _: &mut Context) {
        match job {
            Job::PromiseJob(job) => self.microtasks.borrow_mut().push_back(job),
            Job::AsyncJob(job) => self.loads.borrow_mut().push_back(job),
            // The language lets a host never clean up a FinalizationRegistry. The engine makes
            // no other job but for `Atomics.waitAsync`, which scripts do not get.
            _ => {}
        }
    }

    fn may_skip_promise_job(&self) -> bool {
        self.unwatched.get() && self.microtasks.borrow().is_empty()
    }

    fn run_jobs(self: Rc<Self>, context: &mut Context) -> JsResult<()> {
        self.run_loads(context)
    }
}
