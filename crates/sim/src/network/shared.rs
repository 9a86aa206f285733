//! The network as its driver sees it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};
use std::time::Duration;

use jsrun_loop::{Ready, Wake};

use super::conditions::Conditions;
use super::stack::Stack;
use super::wire::Wire;
use crate::clock::VirtualClock;

/// What a search needs to know of the network at a poll.
pub(crate) struct Snapshot {
    /// Of what each read has given, and of how far each segment has still to go.
    pub fingerprint: u64,
    /// Whether any segment is on its way.
    pub is_busy: bool,
}

/// The stack, as its driver and its sockets hold it.
#[derive(Clone)]
pub(crate) struct SharedStack(Rc<RefCell<Stack>>);

impl SharedStack {
    pub fn new(clock: Rc<VirtualClock>) -> Self {
        Self(Rc::new(RefCell::new(Stack::new(Wire::new(clock)))))
    }

    pub fn set_latency(&self, latency: Duration) {
        self.0.borrow_mut().wire.latency = latency;
    }

    pub fn set_conditions(&self, conditions: Weak<dyn Conditions>) {
        self.0.borrow_mut().wire.conditions = Some(conditions);
    }

    /// Acts on the network as it is by now. With no latency, what is sent has arrived on return.
    pub(super) fn act<T>(&self, action: impl FnOnce(&mut Stack) -> T) -> T {
        let stack = &mut *self.0.borrow_mut();
        stack.deliver();
        let result = action(stack);
        stack.deliver();
        result
    }

    /// When a socket may next be ready.
    pub fn next_news(&self) -> Wake {
        self.act(|Stack { poll, sockets, wire, .. }| {
            let has_news = poll.has_news(|key| sockets.readiness(key));
            if has_news { Wake::Now } else { wire.next_arrival().map_or(Wake::Never, Wake::At) }
        })
    }

    /// How many sockets wait to connect or for room.
    pub fn writers(&self) -> usize {
        self.0.borrow().poll.writers
    }

    pub fn snapshot(&self) -> Snapshot {
        self.act(|Stack { wire, reads, .. }| {
            let mut hasher = reads.clone();
            wire.times_left().for_each(|time| time.hash(&mut hasher));
            Snapshot { fingerprint: hasher.finish(), is_busy: wire.next_arrival().is_some() }
        })
    }

    pub fn poll(&self, ready: &mut VecDeque<Ready>) {
        self.act(|Stack { poll, sockets, .. }| poll.report(|key| sockets.readiness(key), ready));
    }
}
