//! Virtual time under the unchanged loop.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use jsrun_loop::{Driver, Id, Job, Message, Notice, Reading, Ready, Remote, Time, Wait, Wake};

use crate::clock::VirtualClock;

/// Drives the loop on a clock that jumps to the next timer instead of sleeping.
///
/// Jobs really run, in the next poll phase and in the order submitted. The clock stands still
/// while a request is in flight.
pub struct VirtualDriver {
    clock: VirtualClock,
    jobs: RefCell<Vec<(Id, Job)>>,
    /// Messages from other threads; `None` is a bare wake-up.
    inbox: Receiver<Option<Ready>>,
    remote: Arc<Mailbox>,
}

struct Mailbox(Sender<Option<Ready>>);

impl VirtualDriver {
    /// A driver whose clock starts at `date`, in milliseconds since the Unix epoch.
    pub fn new(date: i64) -> Self {
        let (sender, inbox) = channel();
        let remote = Arc::new(Mailbox(sender));
        Self { clock: VirtualClock::new(date), jobs: RefCell::default(), inbox, remote }
    }
}

impl Driver for VirtualDriver {
    fn now(&self, _: Reading) -> Time {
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

    fn submit(&self, request: Id, job: Job) {
        self.jobs.borrow_mut().push((request, job));
    }

    fn wait(&self, wait: Wait, ready: &mut VecDeque<Ready>) {
        let finished = self.jobs.take().into_iter();
        ready.extend(finished.map(|(id, job)| Ready { id, notice: Notice::Message(job()) }));
        let mut woken = false;
        for message in self.inbox.try_iter() {
            woken = true;
            ready.extend(message);
        }
        match wait.wake {
            _ if woken => {}
            _ if !ready.is_empty() => self.clock.spin(),
            Wake::Now => self.clock.spin(),
            Wake::At(time) if !wait.request_in_flight => self.clock.jump_to(time),
            Wake::At(_) | Wake::Never => ready.extend(self.inbox.recv().ok().flatten()),
        }
    }

    fn remote(&self) -> Arc<dyn Remote> {
        self.remote.clone()
    }
}

// A send fails only when the driver is gone, and then nobody waits for the message.
impl Remote for Mailbox {
    fn post(&self, id: Id, message: Message) {
        self.0.send(Some(Ready { id, notice: Notice::Message(message) })).ok();
    }

    fn wake(&self) {
        self.0.send(None).ok();
    }
}
