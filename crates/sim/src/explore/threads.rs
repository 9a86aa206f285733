//! The order of threads, as choices of a schedule.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use jsrun_loop::{Event, Kind, Wake};
use jsrun_world::threads::{Contact, Scheduler};

use super::{Choice, ScheduledDriver, Unvaried};
use crate::driver::VirtualDriver;
use crate::threads::Referee;

/// The milliseconds that a worker may take to start.
const LAUNCHES: [u32; 3] = [0, 15, 50];

/// By how many milliseconds the workers of a run may be behind.
pub(super) type Lag = Cell<u32>;

fn name(thread: u32) -> String {
    if thread == 0 { "the main thread".into() } else { format!("worker {thread}") }
}

impl ScheduledDriver {
    /// The driver from which other threads get their places. They take turns as scheduled.
    pub fn company(self: &Rc<Self>) -> Rc<VirtualDriver> {
        if let Some(roster) = self.clock.place.roster() {
            roster.referee.get_or_init(|| Rc::<Self>::downgrade(self) as _);
        }
        Rc::clone(&self.clock)
    }

    /// Notes that the run may depend on how quick a worker is, if it has one.
    pub(super) fn races_workers(&self) {
        if self.clock.place.has_company() {
            self.depends_on(Unvaried::WorkerSpeed);
        }
    }

    pub(super) fn observe_threads(&self, event: Event) {
        let Some(roster) = self.clock.place.roster().filter(|_| self.lag.get() > 0) else { return };
        match event {
            Event::Waiting { alarm, .. } => {
                let reach = self.peek().after_millis(self.lag.get() + self.jitter()).millis();
                if alarm.is_some_and(|alarm| alarm <= reach) || !self.flights.borrow().is_empty() {
                    self.races_workers();
                }
                if self.clock.network.is_used() {
                    self.depends_on(Unvaried::Network);
                }
                self.note(|recorder| recorder.threads = roster.state());
            }
            Event::Started { kind: Kind::Timer, .. } => self.races_workers(),
            _ => {}
        }
    }

    /// Chooses as `choose` does. `effect` tells what an option other than the default does.
    fn settle(&self, choice: Choice, options: usize, effect: impl Fn(usize) -> String) -> usize {
        self.describe_coming(choice, options as u32, |option| effect(option as usize));
        self.choose(choice, options as u32, |_| None) as usize
    }
}

impl Referee for ScheduledDriver {
    fn pick(&self, threads: &[u32], state: u64) -> usize {
        self.note(|recorder| recorder.switch(state, self.peek(), self.delay_left.get()));
        let effect = |index| format!("{} got ahead of {}", name(threads[index]), name(threads[0]));
        self.settle(Choice::Thread, threads.len(), effect)
    }

    fn launch(&self, thread: u32) -> Duration {
        self.lag.update(|lag| lag.saturating_add(LAUNCHES[LAUNCHES.len() - 1]));
        self.touch_anything();
        let options = if self.jitter() > 0 { LAUNCHES.len() } else { 1 };
        let effect = |index| format!("{} took {} ms to start", name(thread), LAUNCHES[index]);
        Duration::from_millis(LAUNCHES[self.settle(Choice::Launch, options, effect)].into())
    }

    fn note(&self, what: Unvaried) {
        self.depends_on(what);
    }
}

impl Scheduler for ScheduledDriver {
    fn block(&self, wake: Wake) {
        self.touch_anything();
        self.clock.block(wake);
    }

    fn meet(&self, contact: Contact, turn: u64) {
        if self.clock.place.has_company() {
            self.touch_anything();
        }
        self.clock.meet(contact, turn);
    }

    fn see_off(&self, thread: u32) {
        self.clock.see_off(thread);
    }
}
