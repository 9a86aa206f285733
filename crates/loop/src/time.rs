//! Points on the loop's clock.

use std::ops::Add;
use std::time::Duration;

/// A point on the loop's monotonic clock, to the microsecond.
///
/// Order depends only on [`Time::millis`] (rule 6). The fraction serves to sleep exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(u64);

impl Time {
    /// The start of a whole millisecond.
    pub const fn from_millis(millis: u64) -> Self {
        Self(millis.saturating_mul(1000))
    }

    /// Whole milliseconds, rounded down.
    pub const fn millis(self) -> u64 {
        self.0 / 1000
    }

    /// The time since the clock's zero.
    pub const fn since_zero(self) -> Duration {
        Duration::from_micros(self.0)
    }

    /// The time so many milliseconds later.
    pub const fn after_millis(self, millis: u32) -> Self {
        Self(self.0.saturating_add(millis as u64 * 1000))
    }
}

impl From<Duration> for Time {
    fn from(since_zero: Duration) -> Self {
        let whole = since_zero.as_secs().saturating_mul(1_000_000);
        Self(whole.saturating_add(since_zero.subsec_micros().into()))
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(Self::from(duration).0))
    }
}
