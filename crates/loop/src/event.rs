//! The one stream of events that every view of the loop reads.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::{Time, Wake};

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

/// Something that the loop did. Expiries are in whole milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant's line covers its fields")]
pub enum Event {
    /// An iteration began.
    Iteration,
    /// A phase began.
    Phase(Phase),
    /// The poll phase is about to wait. `alarm` is the millisecond of the next pass.
    Waiting { wake: Wake, alarm: Option<u64> },
    /// Nothing keeps the loop alive, and it returns.
    Drained,
    /// A callback threw, or the model has no checkpoint here, so its ticks and microtasks wait.
    CheckpointSkipped,
    /// The alarm was due, and a pass over the lists began with this `now`.
    Pass { now: u64 },
    /// Work was created.
    Queued { id: Id, kind: Kind },
    /// A timer went to the tail of its list: new, refreshed or re-armed.
    Armed { id: Id, start: Time, duration: u32 },
    /// A timer began or ceased to keep the loop alive.
    Referenced { id: Id, referenced: bool },
    /// A callback is about to run.
    Started { id: Id, kind: Kind },
    /// That callback ended.
    Finished { id: Id, kind: Kind },
    /// Work was cleared, or a handle closed.
    Cancelled { id: Id, kind: Kind },
    /// A duration got a list; `order` breaks ties between equal expiries.
    ListCreated { duration: u32, expiry: u64, order: u64 },
    /// A list's head was not yet due, so the list moved down the heap.
    ListRekeyed { duration: u32, expiry: u64, order: u64 },
    /// An empty list left the map and the heap.
    ListDropped { duration: u32 },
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
