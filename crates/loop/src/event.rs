//! The one stream of events that every view of the loop reads.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::{Priority, Time, Wake};

/// Names one piece of queued work. Ids grow in order of creation and are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u64);

/// The queue that a piece of work belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `process.nextTick`.
    Tick,
    /// A timeout or interval.
    Timer,
    /// `setImmediate`.
    Immediate,
    /// One I/O operation, called back once.
    Request,
    /// A lasting source of I/O, called back until it is closed.
    Handle,
    /// An I/O callback put off to the pending phase.
    Deferred,
    /// The last callback of a closed handle.
    Close,
    /// A browser's task other than a timeout or interval.
    Task,
    /// `requestAnimationFrame`.
    Frame,
}

/// The phases of one iteration, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Deferred I/O callbacks.
    Pending,
    /// libuv's idle and prepare phases, which run no script: the loop decides how long to wait.
    Prepare,
    /// The wait, then I/O callbacks.
    Poll,
    /// Immediates.
    Check,
    /// Close callbacks.
    Close,
    /// Due timers. This phase also comes once before the first iteration.
    Timers,
}

/// Something that the loop did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// An iteration began.
    Iteration,
    /// A phase began.
    Phase(Phase),
    /// The poll phase is about to wait.
    Waiting {
        /// When the wait ends if no I/O comes.
        wake: Wake,
        /// The millisecond of the next pass.
        alarm: Option<u64>,
    },
    /// Nothing keeps the loop alive, and it returns.
    Drained,
    /// A callback threw, or the model has no checkpoint here, so its ticks and microtasks wait.
    CheckpointSkipped,
    /// The alarm was due, and a pass over the lists began.
    Pass {
        /// The millisecond that the whole pass takes for the time.
        now: u64,
    },
    /// Work was created.
    Queued {
        /// Which work.
        id: Id,
        /// Its queue.
        kind: Kind,
    },
    /// A timer went to the tail of its list: new, refreshed or re-armed.
    Armed {
        /// The timer.
        id: Id,
        /// When its delay began.
        start: Time,
        /// The list's duration in milliseconds.
        duration: u32,
    },
    /// A timer, task or frame callback joined a browser's task queue, or changed its priority there.
    Ready {
        /// Which work.
        id: Id,
        /// How soon it runs.
        priority: Priority,
    },
    /// A timer began or ceased to keep the loop alive.
    Referenced {
        /// The timer.
        id: Id,
        /// Whether it now does.
        referenced: bool,
    },
    /// A callback is about to run.
    Started {
        /// Which work.
        id: Id,
        /// Its queue.
        kind: Kind,
    },
    /// That callback ended.
    Finished {
        /// Which work.
        id: Id,
        /// Its queue.
        kind: Kind,
    },
    /// Work was cleared, or a handle closed.
    Cancelled {
        /// Which work.
        id: Id,
        /// Its queue.
        kind: Kind,
    },
    /// A duration got a list.
    ListCreated {
        /// The list's duration in milliseconds.
        duration: u32,
        /// The millisecond at which the list is next looked at.
        expiry: u64,
        /// Its rank among lists of equal expiry.
        order: u64,
    },
    /// A list's head was not yet due, so the list moved down the heap.
    ListRekeyed {
        /// The list's duration in milliseconds.
        duration: u32,
        /// The millisecond at which the list is next looked at.
        expiry: u64,
        /// Its rank among lists of equal expiry.
        order: u64,
    },
    /// An empty list left the map and the heap.
    ListDropped {
        /// The list's duration in milliseconds.
        duration: u32,
    },
}

pub(crate) type Observer = Box<dyn FnMut(Event)>;

/// Where events go. Clones share one observer; without one, an event costs a flag test.
#[derive(Clone, Default)]
pub(crate) struct Events(Rc<Listener>);

#[derive(Default)]
struct Listener {
    present: Cell<bool>,
    observer: RefCell<Option<Observer>>,
}

impl Events {
    pub(crate) fn set_observer(&self, observer: Option<Observer>) {
        self.0.present.set(observer.is_some());
        self.0.observer.replace(observer);
    }

    #[inline]
    pub(crate) fn emit(&self, event: Event) {
        if self.0.present.get() {
            // A copy, so that the event is put together only on this branch.
            self.deliver(&{ event });
        }
    }

    #[cold]
    fn deliver(&self, &event: &Event) {
        if let Some(observer) = &mut *self.0.observer.borrow_mut() {
            observer(event);
        }
    }
}
