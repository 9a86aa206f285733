//! Boa as the loop's host.

mod rejections;
pub mod uncaught;

use boa_engine::{Context, JsError, JsResult};
use jsrun_loop::{Cause, Completion, Host};

use crate::state::{Callback, State};
use uncaught::Origin;

pub struct BoaHost<'a> {
    pub context: &'a mut Context,
    pub state: &'a State,
}

/// Why the loop stopped early.
pub enum Stop {
    /// The engine's interrupt flag is set, by a handle or because the program ended.
    Interrupt,
}

// `uncaught` deals with every error but an interrupt.
impl From<JsError> for Stop {
    fn from(_: JsError) -> Self {
        Self::Interrupt
    }
}

impl BoaHost<'_> {
    /// Deals with the result of running script code from the top.
    #[inline]
    pub fn conclude(&mut self, result: JsResult<()>) -> Result<Completion, Stop> {
        let completion = uncaught::catch(result, Origin::Exception, self.context);
        self.context.replace_async_context(None);
        Ok(completion?)
    }

    /// The same, for code that the loop did not call.
    pub fn conclude_own(&mut self, result: JsResult<()>) -> Result<(), Stop> {
        if self.conclude(result)? == Completion::Threw {
            self.state.event_loop.exception_was_handled();
        }
        Ok(())
    }

    /// The same, for code whose start the probe was told of.
    #[inline]
    pub fn conclude_traced(&mut self, result: JsResult<()>) -> Result<(), Stop> {
        let concluded = self.conclude_own(result);
        self.state.probe.ended();
        concluded
    }

    /// Runs microtasks until none is left. `ask` may stop it before each.
    #[inline]
    pub fn drain_microtasks_asking<E: From<Stop>>(
        &mut self,
        mut ask: impl FnMut(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let jobs = &self.state.jobs;
        while !jobs.microtasks().borrow().is_empty() {
            self.proceed()?;
            ask(self)?;
            let Some(job) = jobs.microtasks().borrow_mut().pop_front() else { break };
            jobs.probe.microtask_starts();
            let result = job.call(self.context).map(drop);
            self.conclude_traced(result)?;
        }
        self.context.clear_kept_objects();
        Ok(())
    }
}

impl Host for BoaHost<'_> {
    type Callback = Callback;
    type Stop = Stop;

    #[inline]
    fn proceed(&mut self) -> Result<(), Stop> {
        if self.state.interrupt.is_set() { Err(Stop::Interrupt) } else { Ok(()) }
    }

    #[inline(always)]
    fn call(&mut self, callback: &mut Callback, cause: Cause) -> Result<Completion, Stop> {
        self.state.running.set(Some(cause.id));
        let result = callback.run(cause, self.state.library, self.context);
        let completion = self.conclude(result);
        self.state.running.set(None);
        completion
    }

    #[inline]
    fn drain_microtasks(&mut self) -> Result<(), Stop> {
        self.state.jobs.queue.is_draining.set(true);
        let result = self.drain_microtasks_asking(|_| Ok(()));
        self.state.jobs.queue.is_draining.set(false);
        result
    }

    #[inline]
    fn report_rejections(&mut self) -> Result<bool, Stop> {
        let any = self.state.rejections.any();
        if any {
            boa_engine::watch::anything();
            self.state.probe.listeners_start(rejections::REPORT);
            let reported = self.state.rejections.report(self.context);
            self.state.probe.ended();
            reported?;
        }
        Ok(any)
    }
}
