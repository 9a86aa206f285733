//! Node's range of delays (rules 8 and 9).

/// Milliseconds from 1 to 2³¹−1, with any fraction that the script gave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delay(f64);

impl Delay {
    /// The delay of a timer that names none.
    pub const SHORTEST: Self = Self(1.0);
    /// About 24.8 days.
    pub const LONGEST: Self = Self(i32::MAX as f64);

    /// Anything out of range becomes the shortest delay, even if it is too long.
    #[inline]
    pub fn clamped(millis: f64) -> Self {
        if (Self::SHORTEST.0..=Self::LONGEST.0).contains(&millis) {
            Self(millis)
        } else {
            Self::SHORTEST
        }
    }

    /// The milliseconds, with their fraction.
    #[inline]
    pub fn exact(self) -> f64 {
        self.0
    }

    /// The duration of its list.
    #[inline]
    pub fn whole(self) -> u32 {
        self.0 as u32
    }
}
