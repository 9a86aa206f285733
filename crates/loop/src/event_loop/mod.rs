//! The loop's state. Each submodule adds one queue's operations and the way it is run.

mod checkpoint;
mod frames;
mod immediates;
mod io;
mod phases;
mod ports;
mod tasks;
mod timers;
mod views;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use crate::event::Events;
use crate::{Cause, Completion, Driver, Event, Host, Id, Kind, Model, Notice};
use checkpoint::Stage;
use immediates::Immediates;
pub use io::DOOR;
use io::Io;
use phases::Step;
pub use phases::{End, Limit};
use timers::Timers;
pub use views::Pending;

/// Node's event loop over callbacks of type `T`.
///
/// All methods take `&self`, so callbacks can schedule more work. All progress is kept here and
/// none on the stack, so a run can stop between any two callbacks and go on later.
pub struct EventLoop<T> {
    driver: Rc<dyn Driver>,
    model: Model,
    events: Events,
    last_id: Cell<u64>,
    turn: Cell<u64>,
    step: Cell<Step>,
    /// Whether only the checkpoint at the end of that step is left.
    step_is_done: Cell<bool>,
    /// How far the checkpoint has come, if one is owed before the next callback.
    owed: Cell<Option<Stage>>,
    start_up_checkpoints: Cell<u8>,
    /// The time spent waiting, once someone has asked for it.
    idle: Cell<Option<Duration>>,
    ticks: RefCell<VecDeque<Task<T>>>,
    timers: RefCell<Timers<T>>,
    immediates: RefCell<Immediates<T>>,
    io: RefCell<Io<T>>,
}

/// A callback that runs once.
struct Task<T> {
    id: Id,
    callback: T,
}

impl<T> EventLoop<T> {
    /// A loop with nothing to do yet.
    pub fn new(driver: Rc<dyn Driver>, model: Model) -> Self {
        let events = Events::default();
        Self {
            driver,
            model,
            last_id: Cell::new(0),
            turn: Cell::new(0),
            step: Cell::new(Step::Unstarted),
            step_is_done: Cell::new(false),
            owed: Cell::new(None),
            start_up_checkpoints: Cell::new(checkpoint::START_UP_CHECKPOINTS),
            idle: Cell::new(None),
            ticks: RefCell::default(),
            timers: RefCell::new(Timers::new(events.clone())),
            immediates: RefCell::default(),
            io: RefCell::default(),
            events,
        }
    }

    /// The loop's driver.
    pub fn driver(&self) -> &Rc<dyn Driver> {
        &self.driver
    }

    /// Whose rules it follows.
    pub fn model(&self) -> Model {
        self.model
    }

    /// Sends every event to `observer`, which may read the driver's clock but not use the loop.
    pub fn observe(&self, observer: Option<Box<dyn FnMut(Event)>>) {
        self.events.set_observer(observer);
    }

    /// How long the program has run, for a script that asks.
    pub fn uptime(&self) -> Duration {
        self.driver.uptime(self.turn.get())
    }

    /// The same, for a stamp that a built-in takes in case a script wants it.
    pub fn stamp(&self) -> Duration {
        self.driver.stamp(self.turn.get())
    }

    /// How long the loop has waited for work since this was first asked. Until then it reads no
    /// clock for that.
    pub fn idle_time(&self) -> Duration {
        self.idle.update(|idle| idle.or(Some(Duration::ZERO)));
        self.idle.get().unwrap_or_default()
    }

    /// Milliseconds since the Unix epoch, for a script that asks.
    pub fn date(&self) -> i64 {
        self.driver.date(self.turn.get())
    }

    /// The same, for a stamp that a built-in takes in case a script wants it.
    pub fn date_stamp(&self) -> i64 {
        self.driver.date_stamp(self.turn.get())
    }

    /// Counts the callbacks begun, ticks and microtasks aside.
    pub fn turn(&self) -> u64 {
        self.turn.get()
    }

    /// Whether anything keeps the loop running (rule 22).
    pub fn is_alive(&self) -> bool {
        self.immediates.borrow().referenced > 0
            || self.timers.borrow().referenced > 0
            || self.io.borrow().is_alive()
    }

    /// A fresh id, also for work that the host queues itself.
    pub fn next_id(&self) -> Id {
        self.last_id.set(self.last_id.get() + 1);
        Id(self.last_id.get())
    }

    fn announce(&self, kind: Kind) -> Id {
        let id = self.next_id();
        self.events.emit(Event::Queued { id, kind });
        id
    }

    #[inline(always)]
    fn call<H: Host<Callback = T>>(
        &self,
        host: &mut H,
        callback: &mut T,
        (id, kind, notice): (Id, Kind, Option<Notice>),
    ) -> Result<Completion, H::Stop> {
        if kind != Kind::Tick {
            self.turn.set(self.turn.get() + 1);
        }
        self.events.emit(Event::Started { id, kind });
        let completion = host.call(callback, Cause { id, kind, notice }).map(|completion| {
            if self.model.throwing_changes_order() { completion } else { Completion::Returned }
        });
        self.events.emit(Event::Finished { id, kind });
        match completion {
            Ok(Completion::Threw) => {
                self.timers.borrow_mut().restart_pass();
                self.exception_was_handled();
            }
            _ if matches!(kind, Kind::Timer | Kind::Immediate)
                && !self.model.separates_callbacks() =>
            {
                self.events.emit(Event::CheckpointSkipped);
            }
            _ => self.owe_checkpoint(),
        }
        completion
    }
}

/// Sets a reference flag and keeps the count of set flags in step (rule 23).
fn set_counted(flag: &mut bool, value: bool, count: &mut usize) {
    *count = *count + usize::from(value) - usize::from(*flag);
    *flag = value;
}
