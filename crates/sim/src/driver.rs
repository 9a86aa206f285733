//! Virtual time under the unchanged loop.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use std::task::Waker;
use std::time::Duration;

use jsrun_loop::{Driver, Id, Job, Notice, Reading, Ready, Remote, Time, Wait, Wake, finish};
use jsrun_world::children::Outside;
use jsrun_world::threads::{Contact, Scheduler};
use jsrun_world::{Footprint, Races};

use crate::clock::{Calendar, Looks};
use crate::inbox::Inbox;
use crate::network::{Access, SharedStack, SimNetwork, SocketFiles};
use crate::threads::{Pause, Place, Roster, Seat};
use crate::unvaried::Unvaried;

/// Drives the loop on a clock that jumps to the next timer instead of sleeping.
///
/// Jobs really run, in the next poll phase and in the order submitted. The clock stands still
/// while a request is in flight, unless that waits for the simulated network or for its latency.
pub struct VirtualDriver {
    clock: Arc<Calendar>,
    looks: Looks,
    jobs: RefCell<Vec<(Id, Job)>>,
    /// File operations that take time, by their end.
    slow_jobs: RefCell<BTreeMap<(Time, Id), Job>>,
    pub(crate) network: SharedStack,
    outside: Option<Rc<dyn Outside>>,
    inbox: Arc<Inbox>,
    pub(crate) place: Place,
}

/// All that a new thread needs to run on another's clock and network.
pub struct Berth {
    calendar: Arc<Calendar>,
    network: Access,
    inbox: Arc<Inbox>,
    seat: Seat,
}

impl VirtualDriver {
    /// A driver whose clock starts at `date`, in milliseconds since the Unix epoch.
    pub fn new(date: i64) -> Self {
        let (calendar, inbox) = (Calendar::new(date), Arc::<Inbox>::default());
        let network = SharedStack::new(Arc::clone(&calendar));
        let roster = Roster::new(Arc::clone(&calendar), network.clone(), Arc::clone(&inbox));
        Self::at(Place::First(roster), calendar, network, inbox)
    }

    /// The driver of a new thread. This returns in its first turn, and its last ends as it is dropped.
    pub fn in_berth(Berth { calendar, network, inbox, seat }: Berth) -> Self {
        seat.await_turn();
        Self::at(Place::Other(seat), calendar, network.into(), inbox)
    }

    fn at(place: Place, clock: Arc<Calendar>, network: SharedStack, inbox: Arc<Inbox>) -> Self {
        let (looks, jobs, slow_jobs, outside) = Default::default();
        Self { clock, looks, jobs, slow_jobs, network, outside, inbox, place }
    }

    /// Makes room for the thread of this number.
    pub fn berth(&self, thread: u32) -> Berth {
        let inbox = self.inbox.beside();
        let (seat, line) = Seat::with_line(thread, Arc::clone(&inbox), self.is_refereed());
        match &self.place {
            Place::First(roster) => roster.admit(line),
            Place::Other(own) => own.admit(line),
        }
        let network = self.network.access_for(thread);
        Berth { calendar: self.calendar(), network, inbox, seat }
    }

    fn is_refereed(&self) -> bool {
        match &self.place {
            Place::First(roster) => roster.referee.get().is_some(),
            Place::Other(seat) => seat.is_refereed,
        }
    }

    /// Lets the other threads run, after this one has computed for a [`SLICE`](crate::SLICE).
    pub fn give_way(&self) {
        if self.place.has_company() {
            self.place.pause(Pause::Computes);
        }
    }

    /// Tells a search that this thread, which is not the first, depends on something.
    pub fn depends_on(&self, what: Unvaried) {
        self.place.note(what);
    }

    /// Calls `stop` when a script blocks and no thread can ever run again. That is told whether the
    /// first thread's script blocks, and says whether it has interrupted that thread.
    pub fn on_deadlock(&self, stop: impl Fn(bool) -> bool + 'static) {
        self.place.roster().inspect(|roster| _ = roster.on_deadlock.set(Box::new(stop)));
    }

    /// Has each hop of the network and each file operation take this long.
    #[must_use]
    pub fn with_latency(self, latency: Duration) -> Self {
        self.network.set_latency(latency);
        self
    }

    /// Has the clock wait for these real programs.
    #[must_use]
    pub fn beside(self, outside: Rc<dyn Outside>) -> Self {
        Self { outside: Some(outside), ..self }
    }

    fn held(&self, wait: Wait) -> Wait {
        let Some(outside) = &self.outside else { return wait };
        let alarm = Some(self.place.alarm()).filter(|&alarm| alarm > Wake::At(self.clock.time()));
        let wake = wait.wake.min(alarm.unwrap_or(Wake::Never));
        let held = outside.hold(Wait { wake, ..wait }, self);
        if held.wake == Wake::Now { held } else { Wait { wake: wait.wake, ..held } }
    }

    fn wait_alone(&self, wait: Wait) {
        match wait.wake {
            _ if self.inbox.is_woken() => {}
            Wake::Now => self.clock.spin(),
            Wake::At(time) if !wait.request_in_flight => self.clock.jump_to(time),
            Wake::At(_) | Wake::Never => self.inbox.await_wake(),
        }
    }

    fn wait_in_company(&self, wait: Wait) {
        let before = self.clock.time();
        self.place.pause(Pause::Polls(wait));
        // Threads that keep one another busy must not stop time either.
        if self.clock.time() == before {
            self.clock.spin();
        }
    }

    /// What the threads to which this one gives turns wait for.
    fn others(&self) -> Wait {
        let none = Wait { wake: Wake::Never, request_in_flight: false };
        self.place.roster().filter(|it| it.has_company()).map_or(none, Roster::outlook)
    }

    /// The network whose sockets report to this driver.
    pub fn network(&self, files: SocketFiles) -> SimNetwork {
        SimNetwork { stack: self.network.clone(), files }
    }

    /// The clock's date, for files to be stamped with.
    pub fn calendar(&self) -> Arc<Calendar> {
        Arc::clone(&self.clock)
    }
}

fn run((id, job): (Id, Job)) -> Ready {
    Ready { id, notice: Notice::Message(finish(job)) }
}

impl Races for VirtualDriver {
    fn race_to(&self, _: &Footprint) {
        self.depends_on(Unvaried::WorkerSpeed);
    }

    fn describe_job(&self, request: Id, _: Footprint) {
        let is_slow = |job: &mut (Id, Job)| job.0 == request && !self.network.latency().is_zero();
        if let Some((id, job)) = self.jobs.borrow_mut().pop_if(is_slow) {
            self.slow_jobs
                .borrow_mut()
                .insert((self.clock.time() + self.network.latency(), id), job);
        }
    }

    fn show_stamp(&self) {
        self.depends_on(Unvaried::Stamps);
    }

    fn show_id(&self, id: i32) -> i32 {
        id + i32::from(self.clock.issuer.offset())
    }
}

impl Driver for VirtualDriver {
    fn now(&self, reading: Reading) -> Time {
        if let Reading::TimerStart(_) = reading {
            self.depends_on(Unvaried::WorkerSpeed);
            self.outside.iter().for_each(|outside| outside.catch_up(self));
        }
        self.clock.time()
    }

    fn uptime(&self, turn: u64) -> Duration {
        self.depends_on(Unvaried::WorkerSpeed);
        self.stamp(turn)
    }

    fn stamp(&self, turn: u64) -> Duration {
        if self.looks.count(turn, &self.clock) && self.place.has_company() {
            self.place.pause(Pause::Watches);
        }
        self.clock.time().since_zero()
    }

    fn date(&self, turn: u64) -> i64 {
        self.clock.date(self.uptime(turn))
    }

    fn date_stamp(&self, turn: u64) -> i64 {
        self.clock.date(self.stamp(turn))
    }

    fn sleep_until(&self, time: Time) {
        while self.place.has_company() && self.clock.time() < time {
            self.block(Wake::At(time));
        }
        self.clock.jump_to(time);
    }

    fn skip_to(&self, time: Time) {
        self.clock.jump_to(time);
    }

    fn submit(&self, request: Id, job: Job) {
        self.depends_on(Unvaried::WorkerSpeed);
        self.jobs.borrow_mut().push((request, job));
    }

    fn next_news(&self) -> Wake {
        let job = self.slow_jobs.borrow().keys().next().map(|&(end, _)| Wake::At(end));
        self.network.next_news().min(job.unwrap_or(Wake::Never))
    }

    fn next_turn_of_others(&self) -> Wake {
        if self.inbox.is_woken() { Wake::Now } else { self.others().wake }
    }

    fn simulated_requests(&self) -> usize {
        self.slow_jobs.borrow().len() + self.network.writers()
    }

    fn wait(&self, wait: Wait, ready: &mut VecDeque<Ready>) {
        self.outside.iter().for_each(|outside| outside.collect(ready));
        let wait = self.held(wait);
        ready.extend(self.jobs.take().into_iter().map(run));
        let wait = if ready.is_empty() { wait } else { Wait { wake: Wake::Now, ..wait } };
        if self.place.has_company() {
            self.wait_in_company(wait)
        } else {
            self.wait_alone(wait)
        }
        self.inbox.take(ready);
        let (mut slow_jobs, last) =
            (self.slow_jobs.borrow_mut(), (self.clock.time(), Id(u64::MAX)));
        ready.extend(
            slow_jobs.extract_if(..=last, |_, _| true).map(|((_, id), job)| run((id, job))),
        );
        self.network.poll(ready);
    }

    fn wake_when_ready(&self, wait: Wait, waker: &Waker) {
        self.inbox.calm();
        let (wait, others) = (self.held(wait), self.others());
        match wait.wake.min(others.wake) {
            _ if self.inbox.is_woken() || !self.jobs.borrow().is_empty() => {}
            Wake::Now => {}
            Wake::At(time) if !wait.request_in_flight && !others.request_in_flight => {
                self.clock.jump_to(time);
            }
            Wake::At(_) | Wake::Never => return self.inbox.wake_on_stir(waker),
        }
        waker.wake_by_ref();
    }

    fn remote(&self) -> Arc<dyn Remote> {
        self.inbox.clone()
    }
}

impl Scheduler for VirtualDriver {
    fn block(&self, wake: Wake) {
        self.place.pause(Pause::Blocks(wake));
        self.inbox.forget_nudge();
    }

    fn meet(&self, contact: Contact, turn: u64) {
        if self.is_refereed() && (self.place.has_company() || contact == Contact::Share) {
            self.place.pause(Pause::Meets(contact, turn));
        }
    }

    fn see_off(&self, thread: u32) {
        self.place.pause(Pause::Joins(thread));
    }
}
