//! Real children beside a virtual clock.
//!
//! While the script waits for one the clock does not jump, so a quick child takes no time. It falls
//! behind real time instead, and catches up when a timer starts or has really waited its delay.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::Waker;
use std::time::Instant;

use jsrun_loop::{Driver, Reading, Ready, Remote, Time, Wait, Wake};
use jsrun_world::children::Outside;

use super::OsChildren;

impl OsChildren {
    fn is_awaited(&self) -> bool {
        !self.awaited.borrow().is_empty()
            || self.driver.get().is_some_and(|it| it.watching(|pipes, _| pipes.is_any_awaited()))
    }

    /// The time that a wait took is not owed once it is over.
    pub(super) fn forget_finished_wait(&self) {
        if self.anchor.get().is_some() && !self.is_awaited() {
            self.anchor.set(None);
        }
    }

    /// Where the clock would be, had it kept up with real time during this wait.
    fn allowed(&self) -> Option<Time> {
        self.forget_finished_wait();
        self.anchor.get().map(|(real, own)| own + real.elapsed())
    }
}

impl Outside for OsChildren {
    fn collect(&self, ready: &mut VecDeque<Ready>) {
        if let Some(driver) = self.driver.get() {
            driver.wait(Wait { wake: Wake::Now, request_in_flight: false }, ready);
        }
    }

    fn hold(&self, wait: Wait, clock: &dyn Driver) -> Wait {
        let Some(driver) = self.driver.get() else { return wait };
        let now = clock.now(Reading::Peek);
        // Code that blocks or spins may have taken the clock ahead.
        if self.is_awaited() && self.allowed().is_none_or(|allowed| allowed < now) {
            self.anchor.set(Some((Instant::now(), now)));
        }
        let wake = match (wait.wake, self.allowed()) {
            (Wake::Now, _) => return wait,
            (Wake::At(_), None) if !wait.request_in_flight => return wait,
            (Wake::At(time), Some(allowed)) if time <= allowed => {
                clock.skip_to(time);
                return Wait { wake: Wake::Now, ..wait };
            }
            (Wake::At(time), Some(allowed)) => {
                Wake::At(driver.now(Reading::Peek) + (time.since_zero() - allowed.since_zero()))
            }
            _ => Wake::Never,
        };
        let bell = Waker::from(Arc::new(Bell(clock.remote())));
        driver.wake_when_ready(Wait { wake, ..wait }, &bell);
        Wait { request_in_flight: true, ..wait }
    }

    fn catch_up(&self, clock: &dyn Driver) {
        self.allowed().into_iter().for_each(|allowed| clock.skip_to(allowed));
    }
}

struct Bell(Arc<dyn Remote>);

impl std::task::Wake for Bell {
    fn wake(self: Arc<Self>) {
        self.0.wake();
    }
}
