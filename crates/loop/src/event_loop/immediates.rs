//! Immediates and the check phase (rules 21 and 25).

use std::collections::VecDeque;

use super::{EventLoop, set_counted};
use crate::{Completion, Event, Host, Id, Kind};

pub(super) struct Immediates<T> {
    /// Sorted by id. Neither end is ever a cleared entry.
    pub queue: VecDeque<Immediate<T>>,
    pub referenced: usize,
    /// The last id of the running batch.
    batch_end: Option<Id>,
}

pub(super) struct Immediate<T> {
    pub id: Id,
    pub referenced: bool,
    pub work: Work<T>,
}

pub(super) enum Work<T> {
    Call(T),
    /// Only brings the loop to one more checkpoint.
    Empty,
    Cleared,
}

impl<T> Default for Immediates<T> {
    fn default() -> Self {
        Self { queue: VecDeque::new(), referenced: 0, batch_end: None }
    }
}

impl<T> Immediates<T> {
    fn push(&mut self, id: Id, work: Work<T>) {
        self.queue.push_back(Immediate { id, referenced: true, work });
        self.referenced += 1;
    }

    fn position(&self, id: Id) -> Option<usize> {
        let position = self.queue.binary_search_by_key(&id, |entry| entry.id).ok()?;
        matches!(self.queue[position].work, Work::Call(_)).then_some(position)
    }

    fn take(&mut self, position: usize) -> Work<T> {
        let entry = &mut self.queue[position];
        set_counted(&mut entry.referenced, false, &mut self.referenced);
        let work = std::mem::replace(&mut entry.work, Work::Cleared);
        let cleared = |entry: &mut Immediate<T>| matches!(entry.work, Work::Cleared);
        while self.queue.pop_front_if(cleared).is_some() {}
        while self.queue.pop_back_if(cleared).is_some() {}
        work
    }

    /// Fixes the batch at what is queued now, unless one is running, and gives its next id.
    fn next_in_batch(&mut self) -> Option<Id> {
        self.batch_end = self.batch_end.or(self.queue.back().map(|last| last.id));
        self.queue.front().map(|next| next.id).filter(|&id| Some(id) <= self.batch_end)
    }
}

impl<T> EventLoop<T> {
    /// Queues a referenced immediate for the next check phase.
    pub fn set_immediate(&self, callback: T) -> Id {
        let id = self.announce(Kind::Immediate);
        self.immediates.borrow_mut().push(id, Work::Call(callback));
        id
    }

    /// Cancels an immediate that has not begun, and gives back its callback.
    pub fn clear_immediate(&self, id: Id) -> Option<T> {
        let mut immediates = self.immediates.borrow_mut();
        let position = immediates.position(id)?;
        self.events.emit(Event::Cancelled { id, kind: Kind::Immediate });
        match immediates.take(position) {
            Work::Call(callback) => Some(callback),
            Work::Empty | Work::Cleared => None,
        }
    }

    /// Sets whether a waiting immediate keeps the loop alive.
    pub fn set_immediate_ref(&self, id: Id, referenced: bool) {
        let immediates = &mut *self.immediates.borrow_mut();
        if let Some(position) = immediates.position(id) {
            let flag = &mut immediates.queue[position].referenced;
            set_counted(flag, referenced, &mut immediates.referenced);
        }
    }

    /// Whether an immediate keeps the loop alive, or `None` once it has begun or been cleared.
    pub fn immediate_has_ref(&self, id: Id) -> Option<bool> {
        let immediates = self.immediates.borrow();
        Some(immediates.queue[immediates.position(id)?].referenced)
    }

    /// Queues an empty immediate, so that what the thrower left behind still runs (rule 24).
    /// The loop does this itself for a callback that it called.
    pub fn exception_was_handled(&self) {
        if self.model.throwing_changes_order() {
            self.events.emit(Event::CheckpointSkipped);
            self.immediates.borrow_mut().push(self.next_id(), Work::Empty);
        }
    }

    pub(super) fn run_immediates<H: Host<Callback = T>>(
        &self,
        host: &mut H,
    ) -> Result<(), H::Stop> {
        loop {
            let Some(id) = self.immediates.borrow_mut().next_in_batch() else { break };
            host.proceed()?;
            let work = self.immediates.borrow_mut().take(0);
            let completion = match work {
                Work::Call(mut callback) => {
                    self.call(host, &mut callback, (id, Kind::Immediate, None))?
                }
                Work::Empty | Work::Cleared => {
                    self.owe_checkpoint();
                    Completion::Returned
                }
            };
            let mut immediates = self.immediates.borrow_mut();
            if completion == Completion::Threw && immediates.next_in_batch().is_none() {
                // Rule 25: when the last of a batch throws, the new queue runs in this phase too.
                immediates.batch_end = None;
            }
            drop(immediates);
            self.settle(host)?;
        }
        if self.immediates.borrow_mut().batch_end.take().is_some()
            && !self.model.separates_callbacks()
        {
            self.owe_checkpoint();
        }
        Ok(())
    }
}
