//! Passes on to a run's driver all that the loop and the script do.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use boa_engine::watch::{self, Call, Use, Watcher};
use boa_engine::{Context, js_string};
use jsrun_host::{State, is_builtin};
use jsrun_loop::{Event, Kind, Wake};
use jsrun_sim::{Access, ScheduledDriver};
use jsrun_world::Races;

use super::costs::{self, Costs};
use super::natives;
use super::notes::NoteTaker;
use crate::{Handle, Stream};

/// A run that gets this far is taken never to end. Unlike a time limit, it cuts every run alike.
const MOST_CALLBACKS: u32 = 1_000_000;
/// So is one that waits this often in a row with only quiet sockets keeping it alive, while
/// unreferenced timers come and go.
const MOST_DORMANT_WAITS: u32 = 1000;
/// Following code is slow, so a callback that runs more instructions is taken to touch anything.
const MOST_INSTRUCTIONS: u32 = 5_000;
/// So is each callback once a run has made this many accesses.
const MOST_ACCESSES: u32 = 1_000_000;

pub(super) struct Witness {
    pub driver: Rc<ScheduledDriver>,
    pub handle: Handle,
    pub state: Weak<State>,
    /// Whether what the script prints is part of its outcome.
    pub heeds_output: bool,
    pub notes: Option<RefCell<NoteTaker>>,
    pub callbacks: Cell<u32>,
    pub accesses: Cell<u32>,
    pub dormant_waits: Cell<u32>,
    pub costs: Costs,
}

impl Witness {
    pub fn observe(&self, event: Event) {
        if let Some(mut notes) = self.notes.as_ref().map(RefCell::borrow_mut) {
            let steps = self.driver.position().1;
            match event {
                Event::Started { id, .. } => {
                    let label = self.state.upgrade().and_then(|state| state.event_loop.label(id));
                    notes.notes.origins.entry(id).and_modify(|origin| origin.label = label);
                    notes.enter(Some(id), steps);
                }
                Event::Finished { .. } | Event::Phase(_) | Event::ListDropped { .. } => {
                    notes.enter(None, steps)
                }
                Event::Queued { id, .. } => notes.queued(id),
                _ => {}
            }
        }
        self.driver.observe(event);
        match event {
            Event::Started { .. }
                if self.callbacks.replace(self.callbacks.get() + 1) == MOST_CALLBACKS =>
            {
                self.handle.interrupt();
            }
            Event::Started {
                kind: Kind::Timer | Kind::Immediate | Kind::Task | Kind::Frame,
                ..
            }
            | Event::Drained => self.follow(),
            Event::Started { kind: Kind::Tick, .. } => {}
            Event::Started { .. } if self.notes.is_some() => self.follow(),
            Event::Started { .. } => watch::follow(0),
            Event::Waiting { wake, .. } => self.wait(wake),
            _ => {}
        }
    }

    /// The script has written `bytes`, which make the stream `length` long.
    pub fn print(&self, stream: Stream, bytes: &[u8], length: usize) {
        self.driver.may_take(costs::PRINT);
        if !self.heeds_output {
            return;
        }
        let stream = usize::from(stream == Stream::Err);
        self.driver.observe_output(bytes);
        self.driver.touch(stream as u64, Access::Write);
        if let Some(notes) = &self.notes {
            notes.borrow_mut().notes.printed[stream].push((self.driver.position().0, length));
        }
    }

    fn wait(&self, wake: Wake) {
        let is_dormant = self.state.upgrade().is_some_and(|state| state.event_loop.is_dormant());
        self.dormant_waits.update(|waits| if is_dormant { waits + 1 } else { 0 });
        if is_dormant && (wake == Wake::Never || self.dormant_waits.get() == MOST_DORMANT_WAITS) {
            self.handle.interrupt();
        }
    }

    fn follow(&self) {
        watch::follow(MOST_INSTRUCTIONS);
        if self.accesses.get() > MOST_ACCESSES {
            watch::anything();
        }
    }
}

impl Watcher for Witness {
    fn touch(&self, place: u64, how: Use) {
        let access = match how {
            Use::Read => Access::Read,
            Use::Write => Access::Write,
            Use::Add => Access::Add,
            Use::Append => Access::Append,
            Use::Arrive => Access::Arrive,
            Use::Join => Access::Join,
        };
        self.accesses.update(|count| count + 1);
        self.driver.touch(place, access);
    }

    fn touch_anything(&self) {
        self.driver.touch_anything();
    }

    fn call(&self, call: &Call<'_>, context: &Context) {
        // The engine names its constructors and global functions only by their property.
        let own = || {
            call.function
                .borrow()
                .properties()
                .get(&js_string!("name").into())?
                .value()?
                .as_string()
        };
        let late = call.name.is_empty().then(own).flatten();
        let name = late.as_ref().unwrap_or(call.name).as_str();
        let name = name.as_latin1().and_then(|it| str::from_utf8(it).ok()).unwrap_or_default();
        if let Some(notes) = &self.notes {
            notes.borrow_mut().call(name, self.driver.position().1, context);
        }
        if let Some(what) = natives::unvaried(name)
            && context.call_sites().next().is_some_and(|it| !it.path().is_some_and(is_builtin))
        {
            self.driver.depends_on(what);
        }
        self.driver.may_take(self.costs.of(name, call));
        if watch::is_following() && !natives::describe(name, call, context) {
            // An explanation wants the places that are known, even beside those that are not.
            if self.notes.is_some() { self.driver.touch_anything() } else { watch::anything() }
        }
    }
}
