//! Ticks, and the checkpoint that drains them with microtasks between callbacks (rules 17 to 26).

use super::{EventLoop, Task};
use crate::{Completion, Host, Id, Kind};

/// Node's own start-up leaves so many callbacks for the first poll, each with its checkpoint.
pub(super) const START_UP_CHECKPOINTS: u8 = 3;

/// What a checkpoint does next.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    Ticks,
    Microtasks,
    Rejections,
}

impl<T> EventLoop<T> {
    /// Queues a tick, which the next checkpoint runs.
    pub fn next_tick(&self, callback: T) -> Id {
        let id = self.announce(Kind::Tick);
        self.ticks.borrow_mut().push_back(Task { id, callback });
        id
    }

    /// The tick at the back of the queue.
    pub fn last_tick(&self) -> Option<Id> {
        self.ticks.borrow().back().map(|tick| tick.id)
    }

    /// Drops every queued tick, to break a recursion.
    pub fn clear_ticks(&self) {
        for Task { id, .. } in self.ticks.take() {
            self.events.emit(crate::Event::Cancelled { id, kind: Kind::Tick });
        }
    }

    /// Asks for a checkpoint before the next callback, after code that the loop did not call.
    pub fn owe_checkpoint(&self) {
        self.owed.set(self.owed.get().or(Some(Stage::Ticks)));
    }

    /// Runs a checkpoint now.
    pub fn checkpoint<H: Host<Callback = T>>(&self, host: &mut H) -> Result<(), H::Stop> {
        self.owe_checkpoint();
        self.settle(host)
    }

    /// Rule 18. Only what a throw left behind can tell that these happen.
    pub(super) fn settle_start_up<H: Host<Callback = T>>(
        &self,
        host: &mut H,
    ) -> Result<(), H::Stop> {
        while let Some(left) = self.start_up_checkpoints.get().checked_sub(1) {
            self.start_up_checkpoints.set(left);
            self.checkpoint(host)?;
        }
        Ok(())
    }

    /// Runs the checkpoint that is owed, if any.
    #[inline(always)]
    pub(super) fn settle<H: Host<Callback = T>>(&self, host: &mut H) -> Result<(), H::Stop> {
        if self.owed.get().is_some() { self.run_stages(host) } else { Ok(()) }
    }

    /// A throwing tick abandons them (rule 26).
    fn run_stages<H: Host<Callback = T>>(&self, host: &mut H) -> Result<(), H::Stop> {
        while let Some(stage) = self.owed.get() {
            self.owed.set(match stage {
                Stage::Ticks if self.run_ticks(host)? == Completion::Threw => None,
                Stage::Ticks => Some(Stage::Microtasks),
                Stage::Microtasks => {
                    host.drain_microtasks()?;
                    let more_ticks = !self.ticks.borrow().is_empty();
                    Some(if more_ticks { Stage::Ticks } else { Stage::Rejections })
                }
                Stage::Rejections => host.report_rejections()?.then_some(Stage::Ticks),
            });
        }
        Ok(())
    }

    fn run_ticks<H: Host<Callback = T>>(&self, host: &mut H) -> Result<Completion, H::Stop> {
        while !self.ticks.borrow().is_empty() {
            host.proceed()?;
            let Some(mut tick) = self.ticks.borrow_mut().pop_front() else { break };
            if self.call(host, &mut tick.callback, (tick.id, Kind::Tick, None))?
                == Completion::Threw
            {
                return Ok(Completion::Threw);
            }
        }
        Ok(Completion::Returned)
    }
}
