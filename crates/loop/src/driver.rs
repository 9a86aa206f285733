//! What the loop needs from the outside world.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;
use std::task::Waker;
use std::time::Duration;

use crate::{Id, Time};

/// The whole milliseconds between two frames.
pub const LONGEST_TIME_TO_FRAME: u32 = 16;

/// The loop's source of time and I/O. Real time, virtual time and exploration differ only here.
pub trait Driver {
    /// Reads the loop's clock, which never goes back.
    fn now(&self, reading: Reading) -> Time;

    /// How long the program has run, for a script that asks. `turn` counts the callbacks begun,
    /// ticks and microtasks aside, so that a virtual clock can recognise a busy-wait.
    fn uptime(&self, turn: u64) -> Duration;

    /// The same, for a stamp that a built-in takes in case a script wants it.
    fn stamp(&self, turn: u64) -> Duration {
        self.uptime(turn)
    }

    /// Milliseconds since the Unix epoch, for a script that asks. `turn` is as in `uptime`.
    fn date(&self, turn: u64) -> i64;

    /// The same, for a stamp that a built-in takes in case a script wants it.
    fn date_stamp(&self, turn: u64) -> i64 {
        self.date(turn)
    }

    /// Lets time pass with nothing running, as blocking code would. A real sleep of many
    /// milliseconds ends early, so that the caller can look for an interrupt and sleep again.
    fn sleep_until(&self, time: Time);

    /// Moves a clock that can jump to `time`. One that cannot stays as it is.
    fn skip_to(&self, _time: Time) {}

    /// Settles the race between the entry script's 1 ms timers, all due at `deadline`, and its
    /// immediates. Node may go either way; by default the timers win, as they usually do there.
    fn await_first_timers(&self, deadline: Time) {
        self.sleep_until(deadline);
    }

    /// In how many milliseconds a browser that has been drawing nothing draws its next frame. A real
    /// one may do so at any moment up to the default, which lets the shortest timers go first.
    fn time_to_frame(&self) -> u32 {
        LONGEST_TIME_TO_FRAME
    }

    /// Starts a job, whose result a later `wait` delivers as a message for `request`.
    fn submit(&self, request: Id, job: Job);

    /// When I/O will next be ready, for a driver that simulates it and so knows.
    fn next_news(&self) -> Wake {
        Wake::Never
    }

    /// When another loop next has something to do, for a driver whose `wait` gives those their turns.
    /// That is now if one has sent something which this loop has yet to see.
    fn next_turn_of_others(&self) -> Wake {
        Wake::Never
    }

    /// How many requests wait for that simulated I/O. They let the clock move on.
    fn simulated_requests(&self) -> usize {
        0
    }

    /// Waits for I/O and appends what is ready. It may return early with nothing.
    fn wait(&self, wait: Wait, ready: &mut VecDeque<Ready>);

    /// Wakes `waker` once `wait` would return at once, for a loop that runs as a future. The
    /// default suits a clock that jumps, and nothing to hear from other threads.
    fn wake_when_ready(&self, wait: Wait, waker: &Waker) {
        if let Wake::At(time) = wait.wake {
            self.sleep_until(time);
        }
        waker.wake_by_ref();
    }

    /// A way to reach `wait` from other threads.
    fn remote(&self) -> Arc<dyn Remote>;
}

/// Why the loop reads its clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// To start, refresh or re-arm this timer.
    TimerStart(Id),
    /// To see whether the alarm is due, and as the `now` of the pass if so.
    TimersPhase,
    /// To report the time or compare it with a limit. No order depends on the answer.
    Peek,
}

/// What the poll phase asks of the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wait {
    /// When to return if nothing becomes ready.
    pub wake: Wake,
    /// Whether a request is in flight, which a virtual clock must not jump past.
    pub request_in_flight: bool,
}

/// When a wait ends. Earlier is less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wake {
    /// At once: the loop has more to run.
    Now,
    /// At this time, and not before.
    At(Time),
    /// Only when something is ready.
    Never,
}

/// A value sent to a request or handle, whose callback knows its type.
pub type Message = Box<dyn Any + Send>;

/// Blocking work, such as a file operation.
pub type Job = Box<dyn FnOnce() -> Message + Send>;

/// What a job gives in place of its result to say that it has another step, before which other
/// threads' work may come.
pub struct Unfinished(pub Job);

/// Runs every step of a job.
pub fn finish(mut job: Job) -> Message {
    loop {
        match job().downcast::<Unfinished>() {
            Ok(rest) => job = rest.0,
            Err(result) => return result,
        }
    }
}

/// News for one request or handle.
#[derive(Debug)]
pub struct Ready {
    /// The request or handle.
    pub id: Id,
    /// What happened to it.
    pub notice: Notice,
}

/// What happened to a request or handle.
#[derive(Debug)]
pub enum Notice {
    /// A request's result, or a value posted to a handle.
    Message(Message),
    /// A handle's descriptor changed state.
    Readiness {
        /// A read would not block.
        readable: bool,
        /// A write would not block.
        writable: bool,
    },
}

/// A driver's door for other threads.
pub trait Remote: Send + Sync {
    /// Delivers a message to a request or handle in a coming poll phase.
    fn post(&self, id: Id, message: Message);

    /// Ends the current wait, or else the next.
    fn wake(&self);
}
