//! Ends a wait on time. mio rounds timeouts up to whole milliseconds, so Linux uses a timerfd.

#[cfg(target_os = "linux")]
pub(crate) use exact::Alarm;

#[cfg(not(target_os = "linux"))]
pub(crate) use rounded::Alarm;

#[cfg(target_os = "linux")]
mod exact {
    use std::io;
    use std::os::fd::{AsRawFd, OwnedFd};
    use std::time::{Duration, Instant};

    use mio::unix::SourceFd;
    use mio::{Interest, Registry, Token};
    use rustix::time::{
        Itimerspec, TimerfdClockId, TimerfdFlags, TimerfdTimerFlags, Timespec, timerfd_create,
        timerfd_settime,
    };

    pub(crate) struct Alarm {
        timer: OwnedFd,
        armed: Option<Instant>,
    }

    impl Alarm {
        pub fn new(registry: &Registry, token: Token) -> io::Result<Self> {
            let timer = timerfd_create(TimerfdClockId::Monotonic, TimerfdFlags::CLOEXEC)?;
            registry.register(&mut SourceFd(&timer.as_raw_fd()), token, Interest::READABLE)?;
            Ok(Self { timer, armed: None })
        }

        /// Arranges a wake-up at `deadline`, `left` from now, and gives the timeout to poll with.
        pub fn set(&mut self, deadline: Instant, left: Duration) -> Option<Duration> {
            // Setting the timer also clears its count, so it never needs reading.
            if self.armed != Some(deadline) {
                let Ok(it_value) = Timespec::try_from(left) else { return Some(left) };
                let once = Itimerspec { it_interval: Timespec::default(), it_value };
                if timerfd_settime(&self.timer, TimerfdTimerFlags::empty(), &once).is_err() {
                    return Some(left);
                }
                self.armed = Some(deadline);
            }
            None
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod rounded {
    use std::io;
    use std::time::{Duration, Instant};

    use mio::{Registry, Token};

    pub(crate) struct Alarm;

    impl Alarm {
        pub fn new(_: &Registry, _: Token) -> io::Result<Self> {
            Ok(Self)
        }

        pub fn set(&mut self, _deadline: Instant, left: Duration) -> Option<Duration> {
            Some(left)
        }
    }
}
