//! A queue of promise jobs that the engine can reach without asking its host.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::PromiseJob;
use crate::Context;

/// The microtask queue of an executor that offers one through `JobExecutor::promise_queue`.
#[derive(Debug, Default)]
pub struct PromiseQueue {
    /// The jobs that wait, in order.
    pub jobs: RefCell<VecDeque<PromiseJob>>,
    /// While this is set, jobs go through `JobExecutor::enqueue_job`, and none is left out.
    pub is_watched: Cell<bool>,
    /// Set this while each job is followed at once by the next. An `await` whose job would be that
    /// next one then goes on without making it.
    pub is_draining: Cell<bool>,
}

impl PromiseQueue {
    /// Stands in for the queue of an executor that offers none.
    pub(crate) fn absent() -> Self {
        Self { is_watched: Cell::new(true), ..Self::default() }
    }

    /// Whether a job queued now would run straight after the current one, with nothing watching.
    #[inline]
    pub(super) fn may_skip_job(&self) -> bool {
        self.is_draining.get() && !self.is_watched.get() && self.jobs.borrow().is_empty()
    }
}

impl Context {
    /// Like [`Context::enqueue_job`], and quicker.
    #[inline(always)]
    pub fn enqueue_promise_job(&mut self, job: PromiseJob) {
        if self.vm.promise_queue.is_watched.get() {
            return self.enqueue_through_executor(job);
        }
        self.vm.promise_queue.jobs.borrow_mut().push_back(job);
    }

    #[cold]
    fn enqueue_through_executor(&mut self, job: PromiseJob) {
        self.enqueue_job(job.into());
    }
}
