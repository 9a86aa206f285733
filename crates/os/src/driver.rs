//! Real time and real I/O.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::io;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use jsrun_loop::{Driver, Id, Job, Notice, Reading, Ready, Remote, Time, Wait, Wake};
use jsrun_world::threads::Scheduler;
use mio::{Events, Poll, Registry, Token, Waker};

use crate::alarm::Alarm;
use crate::inbox::Inbox;
use crate::pool::Pool;
use crate::sentry::Sentry;
use crate::watches::Watches;

/// The waker and the alarm only end a wait. Every other token is a handle's id.
const WAKE_UP: Token = Token(usize::MAX);
const EVENTS_PER_POLL: usize = 1024;
/// A core wakes slowly from a long sleep and quickly from a short one, so a wait for a timer is two
/// sleeps, of which the second is no longer than this.
const LAST_SLEEP: Duration = Duration::from_micros(200);
/// Code that blocks gets to look for an interrupt this often.
const LONGEST_BLOCK: Duration = Duration::from_millis(20);

/// Drives the loop with the system's clock, a mio poll and a pool for file operations.
pub struct OsDriver {
    created: Instant,
    /// The loop clock's zero: its first reading. The timers that a script starts together then
    /// have a whole millisecond in which to get the same start.
    zero: OnceCell<Instant>,
    poll: RefCell<Poll>,
    events: RefCell<Events>,
    alarm: RefCell<Alarm>,
    inbox: Arc<Inbox>,
    pool: Pool,
    sentry: OnceCell<io::Result<Sentry>>,
    watches: RefCell<Watches>,
}

/// The zeros of a driver's clocks, for another thread's to agree with.
#[derive(Clone, Copy, Debug)]
pub struct Epoch([Instant; 2]);

impl OsDriver {
    /// Opens the poll. It starts no thread.
    pub fn new() -> io::Result<Self> {
        let poll = Poll::new()?;
        let inbox = Arc::new(Inbox::new(Waker::new(poll.registry(), WAKE_UP)?));
        Ok(Self {
            created: Instant::now(),
            zero: OnceCell::new(),
            alarm: RefCell::new(Alarm::new(poll.registry(), WAKE_UP)?),
            poll: RefCell::new(poll),
            events: RefCell::new(Events::with_capacity(EVENTS_PER_POLL)),
            pool: Pool::new(inbox.clone()),
            inbox,
            sentry: OnceCell::new(),
            watches: RefCell::default(),
        })
    }

    /// Where its clocks start.
    pub fn epoch(&self) -> Epoch {
        Epoch([self.created, self.zero()])
    }

    /// Has its clocks start there too.
    #[must_use]
    pub fn since(self, Epoch([created, zero]): Epoch) -> Self {
        Self { created, zero: zero.into(), ..self }
    }

    /// Changes what the poll reports on.
    pub(crate) fn watching<T>(&self, change: impl FnOnce(&mut Watches, &Registry) -> T) -> T {
        change(&mut self.watches.borrow_mut(), self.poll.borrow().registry())
    }

    fn zero(&self) -> Instant {
        *self.zero.get_or_init(Instant::now)
    }

    /// A time is rounded down to the microsecond, so a sleep that ends sooner than this is early.
    fn end_of(&self, time: Time) -> Instant {
        self.zero() + time.since_zero() + Duration::from_micros(1)
    }

    fn timeout(&self, wake: Wake) -> Option<Duration> {
        match wake {
            _ if self.inbox.was_woken() => Some(Duration::ZERO),
            Wake::Now => Some(Duration::ZERO),
            Wake::At(time) => {
                let deadline = self.end_of(time);
                match deadline.saturating_duration_since(Instant::now()) {
                    Duration::ZERO => Some(Duration::ZERO),
                    left => self.alarm.borrow_mut().set(deadline, left),
                }
            }
            Wake::Never => None,
        }
    }

    /// Sleeps until just before `time`, and says whether nothing happened meanwhile.
    fn approach(&self, time: Time, ready: &mut VecDeque<Ready>) -> bool {
        let near = Time::from(time.since_zero().saturating_sub(LAST_SLEEP));
        let timeout = self.timeout(Wake::At(near));
        if timeout == Some(Duration::ZERO) {
            return true;
        }
        self.poll(timeout, ready);
        ready.is_empty() && self.now(Reading::Peek) >= near
    }

    fn poll(&self, timeout: Option<Duration>, ready: &mut VecDeque<Ready>) {
        let mut events = self.events.borrow_mut();
        if let Err(error) = self.poll.borrow_mut().poll(&mut events, timeout) {
            // Only a signal can fail a poll that we own, and the loop will simply wait again.
            assert!(error.kind() == io::ErrorKind::Interrupted, "poll failed: {error}");
        }
        ready.extend(events.iter().filter(|event| event.token() != WAKE_UP).map(|event| {
            let readable = event.is_readable() || event.is_read_closed() || event.is_error();
            let writable = event.is_writable() || event.is_write_closed() || event.is_error();
            Ready {
                id: Id(event.token().0 as u64),
                notice: Notice::Readiness { readable, writable },
            }
        }));
    }
}

impl Scheduler for OsDriver {
    fn block(&self, wake: Wake) {
        std::thread::park_timeout(match wake {
            Wake::Now => Duration::ZERO,
            Wake::At(time) => self.end_of(time).duration_since(Instant::now()).min(LONGEST_BLOCK),
            Wake::Never => LONGEST_BLOCK,
        });
    }
}

impl Driver for OsDriver {
    fn now(&self, _: Reading) -> Time {
        self.zero().elapsed().into()
    }

    fn uptime(&self, _turn: u64) -> Duration {
        self.created.elapsed()
    }

    fn date(&self, _turn: u64) -> i64 {
        match SystemTime::now().duration_since(UNIX_EPOCH) {
            Ok(since) => since.as_millis() as i64,
            Err(before) => -(before.duration().as_millis() as i64),
        }
    }

    fn sleep_until(&self, time: Time) {
        let left = self.end_of(time).saturating_duration_since(Instant::now());
        std::thread::sleep(left.min(LONGEST_BLOCK));
    }

    fn submit(&self, request: Id, job: Job) {
        self.pool.submit(request, job);
    }

    fn wait(&self, wait: Wait, ready: &mut VecDeque<Ready>) {
        self.watching(|watches, registry| watches.apply(registry, ready));
        let wake = if ready.is_empty() { wait.wake } else { Wake::Now };
        if let Wake::At(time) = wake
            && !self.approach(time, ready)
        {
            return self.inbox.take(ready);
        }
        let timeout = self.timeout(wake);
        // With no descriptor to ask about, a poll that does not wait needs no system call.
        // A sentry, though, would take an event left in the poll for a new one.
        let has_sockets = !self.watches.borrow().is_empty();
        if timeout != Some(Duration::ZERO) || self.sentry.get().is_some() || has_sockets {
            self.poll(timeout, ready);
        }
        self.inbox.take(ready);
    }

    fn wake_when_ready(&self, wait: Wait, waker: &std::task::Waker) {
        let timeout = self.timeout(wait.wake);
        let start = || Sentry::start(self.poll.borrow().registry().as_fd().try_clone_to_owned()?);
        let watch = |sentry: &Sentry| sentry.watch(waker, timeout).is_ok();
        if timeout == Some(Duration::ZERO)
            || !self.sentry.get_or_init(start).as_ref().is_ok_and(watch)
        {
            waker.wake_by_ref();
        }
    }

    fn remote(&self) -> Arc<dyn Remote> {
        self.inbox.clone()
    }
}
