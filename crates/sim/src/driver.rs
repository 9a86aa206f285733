//! Virtual time under the unchanged loop.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::time::Duration;

use jsrun_loop::{
    Driver, Id, Job, Message, Notice, Reading, Ready, Remote, Time, Wait, Wake, finish,
};
use jsrun_world::children::Outside;
use jsrun_world::{Footprint, Races};

use crate::clock::{Calendar, VirtualClock};
use crate::network::{SharedStack, SimNetwork, SocketFiles};

/// Drives the loop on a clock that jumps to the next timer instead of sleeping.
///
/// Jobs really run, in the next poll phase and in the order submitted. The clock stands still
/// while a request is in flight, unless that waits for the simulated network or for its latency.
pub struct VirtualDriver {
    clock: Rc<VirtualClock>,
    jobs: RefCell<Vec<(Id, Job)>>,
    pub(crate) latency: Duration,
    /// File operations that take time, by their end.
    slow_jobs: RefCell<BTreeMap<(Time, Id), Job>>,
    pub(crate) network: SharedStack,
    outside: Option<Rc<dyn Outside>>,
    inbox: Arc<Inbox>,
}

/// What other threads have sent.
#[derive(Default)]
struct Inbox {
    mail: Mutex<Mail>,
    arrived: Condvar,
}

#[derive(Default)]
struct Mail {
    messages: Vec<Ready>,
    /// Whether a message or a bare wake-up has come since the last wait.
    woken: bool,
    waker: Option<Waker>,
}

impl VirtualDriver {
    /// A driver whose clock starts at `date`, in milliseconds since the Unix epoch.
    pub fn new(date: i64) -> Self {
        let clock = Rc::new(VirtualClock::new(date));
        Self {
            network: SharedStack::new(Rc::clone(&clock)),
            clock,
            jobs: RefCell::default(),
            latency: Duration::ZERO,
            slow_jobs: RefCell::default(),
            outside: None,
            inbox: Arc::default(),
        }
    }

    /// Has each hop of the network and each file operation take this long.
    #[must_use]
    pub fn with_latency(self, latency: Duration) -> Self {
        self.network.set_latency(latency);
        Self { latency, ..self }
    }

    /// Has the clock wait for these real programs.
    #[must_use]
    pub fn beside(self, outside: Rc<dyn Outside>) -> Self {
        Self { outside: Some(outside), ..self }
    }

    fn held(&self, wait: Wait) -> Wait {
        self.outside.as_ref().map_or(wait, |outside| outside.hold(wait, self))
    }

    /// The network whose sockets report to this driver.
    pub fn network(&self, files: SocketFiles) -> SimNetwork {
        SimNetwork { stack: self.network.clone(), files }
    }

    /// The clock's date, for files to be stamped with.
    pub fn calendar(&self) -> Arc<Calendar> {
        Arc::clone(&self.clock.calendar)
    }
}

fn run((id, job): (Id, Job)) -> Ready {
    Ready { id, notice: Notice::Message(finish(job)) }
}

impl Races for VirtualDriver {
    fn describe_job(&self, request: Id, _: Footprint) {
        let is_slow = |job: &mut (Id, Job)| job.0 == request && !self.latency.is_zero();
        if let Some((id, job)) = self.jobs.borrow_mut().pop_if(is_slow) {
            self.slow_jobs.borrow_mut().insert((self.clock.now() + self.latency, id), job);
        }
    }
}

impl Driver for VirtualDriver {
    fn now(&self, reading: Reading) -> Time {
        if let (Reading::TimerStart(_), Some(outside)) = (reading, &self.outside) {
            outside.catch_up(self);
        }
        self.clock.now()
    }

    fn uptime(&self, turn: u64) -> Duration {
        self.clock.uptime(turn)
    }

    fn date(&self, turn: u64) -> i64 {
        self.clock.date(turn)
    }

    fn sleep_until(&self, time: Time) {
        self.clock.jump_to(time);
    }

    fn skip_to(&self, time: Time) {
        self.clock.jump_to(time);
    }

    fn submit(&self, request: Id, job: Job) {
        self.jobs.borrow_mut().push((request, job));
    }

    fn next_news(&self) -> Wake {
        let job = self.slow_jobs.borrow().keys().next().map(|&(end, _)| Wake::At(end));
        self.network.next_news().min(job.unwrap_or(Wake::Never))
    }

    fn simulated_requests(&self) -> usize {
        self.slow_jobs.borrow().len() + self.network.writers()
    }

    fn wait(&self, wait: Wait, ready: &mut VecDeque<Ready>) {
        self.outside.iter().for_each(|outside| outside.collect(ready));
        let wait = self.held(wait);
        ready.extend(self.jobs.take().into_iter().map(run));
        let mut mail = self.inbox.lock();
        match wait.wake {
            _ if mail.woken => {}
            _ if !ready.is_empty() => self.clock.spin(),
            Wake::Now => self.clock.spin(),
            Wake::At(time) if !wait.request_in_flight => self.clock.jump_to(time),
            Wake::At(_) | Wake::Never => {
                let woken = self.inbox.arrived.wait_while(mail, |mail| !mail.woken);
                mail = woken.unwrap_or_else(PoisonError::into_inner);
            }
        }
        mail.woken = false;
        ready.extend(mail.messages.drain(..));
        drop(mail);
        let (mut slow_jobs, last) = (self.slow_jobs.borrow_mut(), (self.clock.now(), Id(u64::MAX)));
        ready.extend(
            slow_jobs.extract_if(..=last, |_, _| true).map(|((_, id), job)| run((id, job))),
        );
        self.network.poll(ready);
    }

    fn wake_when_ready(&self, wait: Wait, waker: &Waker) {
        let wait = self.held(wait);
        let mut mail = self.inbox.lock();
        match wait.wake {
            _ if mail.woken || !self.jobs.borrow().is_empty() => {}
            Wake::Now => {}
            Wake::At(time) if !wait.request_in_flight => self.clock.jump_to(time),
            Wake::At(_) | Wake::Never => return mail.waker = Some(waker.clone()),
        }
        drop(mail);
        waker.wake_by_ref();
    }

    fn remote(&self) -> Arc<dyn Remote> {
        self.inbox.clone()
    }
}

impl Inbox {
    fn lock(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn deliver(&self, message: Option<Ready>) {
        let mut mail = self.lock();
        mail.messages.extend(message);
        mail.woken = true;
        let waker = mail.waker.take();
        drop(mail);
        self.arrived.notify_one();
        waker.into_iter().for_each(Waker::wake);
    }
}

impl Remote for Inbox {
    fn post(&self, id: Id, message: Message) {
        self.deliver(Some(Ready { id, notice: Notice::Message(message) }));
    }

    fn wake(&self) {
        self.deliver(None);
    }
}
