//! The network as its drivers see it.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use jsrun_loop::{Ready, Wake};

use super::conditions::Conditions;
use super::hosts::Hosts;
use super::poll::Poll;
use super::stack::{Sockets, Stack};
use super::wire::{Load, Wire};
use crate::clock::Calendar;

/// What a search needs to know of the network at a poll.
pub(crate) struct Snapshot {
    /// Of what each read has given, and of how far each segment has still to go.
    pub fingerprint: u64,
    /// Whether any segment is on its way.
    pub is_busy: bool,
}

/// What all threads share.
struct Common {
    clock: Arc<Calendar>,
    latency: OnceLock<Duration>,
    /// Made on first use, so that a run without sockets takes no lock.
    parts: OnceLock<Mutex<(Hosts, Poll, Sockets, Load)>>,
}

/// The way to the stack for a thread that is about to start.
pub(crate) struct Access(Arc<Common>, u32);

/// The stack, as one thread's driver and sockets hold it.
#[derive(Clone)]
pub(crate) struct SharedStack {
    common: Arc<Common>,
    pub(super) thread: u32,
    conditions: Rc<OnceCell<Weak<dyn Conditions>>>,
}

impl From<Access> for SharedStack {
    fn from(Access(common, thread): Access) -> Self {
        Self { common, thread, conditions: Rc::default() }
    }
}

impl SharedStack {
    pub fn new(clock: Arc<Calendar>) -> Self {
        Access(Arc::new(Common { clock, latency: OnceLock::new(), parts: OnceLock::new() }), 0)
            .into()
    }

    pub fn access_for(&self, thread: u32) -> Access {
        Access(Arc::clone(&self.common), thread)
    }

    pub fn set_latency(&self, latency: Duration) {
        self.common.latency.get_or_init(|| latency);
    }

    pub fn latency(&self) -> Duration {
        self.common.latency.get().copied().unwrap_or_default()
    }

    /// They hold for what this thread sends.
    pub fn set_conditions(&self, conditions: Weak<dyn Conditions>) {
        self.conditions.get_or_init(|| conditions);
    }

    pub fn is_used(&self) -> bool {
        self.common.parts.get().is_some()
    }

    /// Acts on the network as it is by now. With no latency, what is sent has arrived on return.
    pub(super) fn act<T>(&self, action: impl FnOnce(&mut Stack) -> T) -> T {
        let Common { clock, parts, .. } = &*self.common;
        let parts = parts.get_or_init(|| {
            let (poll, sockets, load) = Default::default();
            Mutex::new((Hosts::new(clock.issuer.offset()), poll, sockets, load))
        });
        let (hosts, poll, sockets, load) =
            &mut *parts.lock().unwrap_or_else(PoisonError::into_inner);
        load.latency = self.latency();
        let conditions = self.conditions.get().and_then(Weak::upgrade);
        let wire = Wire { clock, conditions: conditions.as_deref(), load };
        let mut stack = Stack { hosts, poll, sockets, wire };
        stack.deliver();
        let result = action(&mut stack);
        stack.deliver();
        result
    }

    fn act_if_used<T>(&self, action: impl FnOnce(&mut Stack) -> T) -> Option<T> {
        self.is_used().then(|| self.act(action))
    }

    /// When a socket may next be ready.
    pub fn next_news(&self) -> Wake {
        self.next_news_for(self.thread)
    }

    /// The same, for any thread.
    pub fn next_news_for(&self, thread: u32) -> Wake {
        let news = self.act_if_used(|Stack { poll, sockets, wire, .. }| {
            let has_news = poll.has_news(thread, |key| sockets.readiness(key));
            if has_news { Some(Wake::Now) } else { wire.next_arrival().map(Wake::At) }
        });
        news.flatten().unwrap_or(Wake::Never)
    }

    /// How many sockets wait to connect or for room.
    pub fn writers(&self) -> usize {
        self.act_if_used(|stack| stack.poll.writers(self.thread)).unwrap_or(0)
    }

    pub fn snapshot(&self) -> Snapshot {
        let snapshot = self.act_if_used(|Stack { wire, sockets, .. }| {
            let mut hasher = sockets.reads.clone();
            wire.times_left().for_each(|time| time.hash(&mut hasher));
            Snapshot { fingerprint: hasher.finish(), is_busy: wire.next_arrival().is_some() }
        });
        snapshot.unwrap_or(Snapshot { fingerprint: 0, is_busy: false })
    }

    pub fn poll(&self, ready: &mut VecDeque<Ready>) {
        self.act_if_used(|Stack { poll, sockets, .. }| {
            poll.report(self.thread, |key| sockets.readiness(key), ready);
        });
    }
}
