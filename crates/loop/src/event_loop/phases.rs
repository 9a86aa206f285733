//! libuv's phases (rules 2 to 4).

use super::EventLoop;
use crate::{Event, Host, Id, Phase, Reading, Time, Wait, Wake};

/// How far one call of [`EventLoop::run`] may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// Until nothing keeps the loop alive.
    None,
    /// Until everything due by this time has run.
    Time(Time),
    /// To the end of one iteration, without waiting.
    Iteration,
}

/// Why a run ended, if the host did not stop it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// Nothing keeps the loop alive.
    Drained,
    /// The limit was reached with work still pending.
    Limit,
}

/// Where the loop is. Running a step again resumes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Unstarted,
    Outside,
    FirstTimers,
    Pending,
    Prepare,
    Poll,
    PendingAgain { round: u8 },
    Check,
    Close,
    Timers,
}

/// libuv's bound on deferred callbacks that defer more, so that they cannot starve the loop.
const PENDING_ROUNDS: u8 = 8;

impl<T> EventLoop<T> {
    /// Runs the loop from where it last stopped.
    pub fn run<H: Host<Callback = T>>(&self, host: &mut H, limit: Limit) -> Result<End, H::Stop> {
        loop {
            self.settle(host)?;
            let step = self.step.get();
            match step {
                _ if self.step_is_done.get() => {}
                Step::Unstarted | Step::Outside if !self.is_alive() => {
                    self.events.emit(Event::Drained);
                    return Ok(End::Drained);
                }
                Step::Unstarted => self.await_first_timers(limit),
                Step::Outside => {}
                Step::FirstTimers | Step::Timers if self.model.has_task_queue() => {
                    self.run_tasks(host, limit)?
                }
                Step::FirstTimers | Step::Timers => self.run_timers(host, limit)?,
                Step::Pending | Step::PendingAgain { .. } | Step::Close => self.run_batch(host)?,
                Step::Prepare if self.has_reached(limit) => return Ok(End::Limit),
                Step::Prepare => self.poll(host, limit)?,
                Step::Poll => self.run_poll(host).and_then(|()| self.settle_start_up(host))?,
                Step::Check => self.run_immediates(host)?,
            }
            self.step_is_done.set(true);
            self.settle(host)?;
            self.enter(self.after(step));
            if step == Step::Timers && limit == Limit::Iteration && self.is_alive() {
                return Ok(End::Limit);
            }
        }
    }

    #[inline(always)]
    fn after(&self, step: Step) -> Step {
        match step {
            Step::Unstarted | Step::Outside => Step::FirstTimers,
            Step::FirstTimers => Step::Pending,
            Step::Pending => Step::Prepare,
            Step::Prepare => Step::Poll,
            Step::Poll if self.has_deferred() => Step::PendingAgain { round: 1 },
            Step::PendingAgain { round } if round < PENDING_ROUNDS && self.has_deferred() => {
                Step::PendingAgain { round: round + 1 }
            }
            Step::Poll | Step::PendingAgain { .. } => Step::Check,
            Step::Check => Step::Close,
            Step::Close => Step::Timers,
            Step::Timers if self.is_alive() => Step::Pending,
            Step::Timers => Step::Outside,
        }
    }

    /// The phase that the loop is in, unless it is outside.
    pub fn phase(&self) -> Option<Phase> {
        match self.step.get() {
            Step::Unstarted | Step::Outside => None,
            Step::FirstTimers | Step::Timers => Some(Phase::Timers),
            Step::Pending | Step::PendingAgain { .. } => Some(Phase::Pending),
            Step::Prepare => Some(Phase::Prepare),
            Step::Poll => Some(Phase::Poll),
            Step::Check => Some(Phase::Check),
            Step::Close => Some(Phase::Close),
        }
    }

    #[inline(always)]
    fn enter(&self, step: Step) {
        self.step.set(step);
        self.step_is_done.set(false);
        if step == Step::Pending {
            self.events.emit(Event::Iteration);
        }
        // `poll` announces its own phase, before it waits.
        if let Some(phase) = self.phase().filter(|&phase| phase != Phase::Poll) {
            self.events.emit(Event::Phase(phase));
        }
        match step {
            Step::Pending | Step::PendingAgain { .. } => self.batch_deferred(),
            Step::Close => self.batch_closing(),
            _ => {}
        }
    }

    fn poll<H: Host<Callback = T>>(&self, host: &mut H, limit: Limit) -> Result<(), H::Stop> {
        host.proceed()?;
        let request_in_flight = self.has_request_in_flight();
        let wake = match limit {
            _ if self.must_not_block() => Wake::Now,
            Limit::Iteration => Wake::Now,
            // A request may still end within the limit's own millisecond.
            Limit::Time(end) if request_in_flight => {
                self.alarm().min(Wake::At(Time::from_millis(end.millis() + 1)))
            }
            Limit::Time(end) => self.alarm().min(Wake::At(end)),
            Limit::None => self.alarm(),
        };
        self.events.emit(Event::Phase(Phase::Poll));
        self.events.emit(Event::Waiting { wake, alarm: self.timers.borrow().alarm });
        let wake = wake.min(self.driver.next_news());
        let io = &mut *self.io.borrow_mut();
        let before = self.idle.get().filter(|_| wake != Wake::Now).map(|idle| (idle, self.stamp()));
        self.driver.wait(Wait { wake, request_in_flight }, &mut io.ready);
        if let Some((idle, start)) = before {
            self.idle.set(Some(idle + self.stamp().saturating_sub(start)));
        }
        io.add_repeats();
        io.ports.polled(&mut io.ready, Id(self.last_id.get()));
        Ok(())
    }

    /// When the loop next has something to do, real I/O aside.
    pub fn next_wake(&self) -> Wake {
        if self.must_not_block() { Wake::Now } else { self.alarm().min(self.next_news()) }
    }

    fn next_news(&self) -> Wake {
        self.driver.next_news().min(self.driver.next_turn_of_others())
    }

    /// Wakes `waker` when the loop next has something to do, I/O included.
    pub fn wake_when_ready(&self, waker: &std::task::Waker) {
        let request_in_flight = self.has_request_in_flight();
        self.driver.wake_when_ready(Wait { wake: self.next_wake(), request_in_flight }, waker);
    }

    /// Whether all that keeps the loop alive is handles for which no simulated I/O is on its way.
    pub fn is_dormant(&self) -> bool {
        let is_busy = self.must_not_block() || self.has_request_in_flight();
        !is_busy && self.referenced_timers() == 0 && self.next_news() == Wake::Never
    }

    fn has_request_in_flight(&self) -> bool {
        let requests = self.io.borrow().requests;
        requests > 0 && requests > self.driver.simulated_requests()
    }

    fn must_not_block(&self) -> bool {
        self.immediates.borrow().referenced > 0
            || self.io.borrow().has_queued()
            || !self.timers.borrow().tasks.is_empty()
            || !self.is_alive()
    }

    /// Work that is ready within the limit's own millisecond still runs.
    fn has_reached(&self, limit: Limit) -> bool {
        let Limit::Time(end) = limit else { return false };
        let now = self.driver.now(Reading::Peek);
        let has_news = self.next_news() <= Wake::At(now);
        let busy = self.must_not_block() || self.has_request_in_flight() || has_news;
        let timers_due = self.timers.borrow().is_due(end.millis());
        now >= end && !timers_due && (!busy || now.millis() > end.millis())
    }
}
