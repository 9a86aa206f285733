//! The receiving side of an end, whatever it delivers to.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use boa_engine::Context;
use jsrun_host::State;
use jsrun_loop::Id;
use jsrun_world::threads::Contact;

use super::queue::{End, Envelope, Queue};

pub(crate) struct Line {
    /// Absent once it has closed or been transferred.
    end: RefCell<Option<End>>,
    /// Messages that have left the queue, so that a burst takes its lock once.
    held: RefCell<VecDeque<Envelope>>,
}

impl Line {
    pub fn new(end: End) -> Self {
        Self { end: RefCell::new(Some(end)), held: RefCell::default() }
    }

    /// Has what comes ring this port of the loop. Says whether some has come already.
    pub fn attach(&self, handle: Id, state: &State) -> bool {
        let owner = Some((state.world.driver.remote(), handle));
        self.queue().is_some_and(|queue| queue.hand_to(owner, VecDeque::new()))
    }

    pub fn queue(&self) -> Option<Arc<Queue>> {
        self.end.borrow().as_ref().map(|end| Arc::clone(&end.own))
    }

    pub fn peer(&self) -> Option<Arc<Queue>> {
        self.end.borrow().as_ref()?.peer.clone()
    }

    /// How many envelopes wait.
    pub fn backlog(&self) -> usize {
        let held = &mut *self.held.borrow_mut();
        if let Some(end) = self.end.borrow().as_ref().filter(|_| held.is_empty()) {
            end.own.collect(held);
        }
        held.len()
    }

    /// Whether all that had come by the last look has been taken.
    pub fn is_drained(&self) -> bool {
        self.held.borrow().is_empty()
    }

    pub(super) fn is_closing(&self) -> bool {
        self.backlog() > 0 && matches!(self.held.borrow().front(), Some(Envelope::Close))
    }

    /// Lets `arrange` see and reorder what had come by the last look.
    pub fn arrange<T>(&self, arrange: impl FnOnce(&mut VecDeque<Envelope>) -> T) -> T {
        arrange(&mut self.held.borrow_mut())
    }

    /// The next envelope, with no regard to other threads.
    pub fn pop(&self) -> Option<Envelope> {
        self.backlog();
        self.held.borrow_mut().pop_front()
    }

    /// The next envelope, for the loop's `handle`.
    pub fn take(&self, handle: Id, context: &Context) -> Option<Envelope> {
        let state = State::of(context);
        state.meet(Contact::Receive(handle));
        let envelope = self.pop();
        if envelope.is_none() {
            state.meet(Contact::Miss);
        }
        envelope
    }

    /// Gives up its end, with the messages that wait there.
    pub fn detach(&self) -> Option<End> {
        self.end.take().inspect(|end| _ = end.own.hand_to(None, self.held.take()))
    }
}
