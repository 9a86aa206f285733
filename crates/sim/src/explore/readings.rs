//! What a script is told when it reads a clock under a schedule.

use std::cell::{Cell, OnceCell};
use std::time::Duration;

use jsrun_loop::{Driver, Time};

use super::recorder::Recorder;
use super::{Choice, ScheduledDriver, Unvaried};

/// So many readings in one callback get a choice. More are a busy-wait, or stamps in a long loop.
const MOST_READINGS: u32 = 8;
/// How long Node may have taken to start.
const START_UP: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(super) struct Readings {
    /// The latest turn in which a clock was read, and how often it was.
    count: Cell<(u64, u32)>,
    /// The millisecond of the loop's clock whose readings come at its very end.
    late_in: Cell<Option<u64>>,
    /// Whether the user has chosen the date, so that it is not to be moved.
    pub is_date_fixed: Cell<bool>,
    /// When the date was first read, and by how much it has been moved.
    first_date: Cell<Option<(u64, i64)>>,
    start_up: OnceCell<Duration>,
}

impl ScheduledDriver {
    /// Makes the choices of a reading, and says whether it comes at the end of its millisecond.
    fn read(&self, turn: u64) -> bool {
        let Readings { count, late_in, .. } = &self.readings;
        let earlier = Some(count.get()).filter(|it| it.0 == turn).map_or(0, |it| it.1);
        count.set((turn, earlier.saturating_add(1)));
        self.races_workers();
        let is_late = || late_in.get() == Some(self.peek().millis());
        if earlier < MOST_READINGS {
            self.delay(Choice::Reading, None);
            if !is_late() && self.choose(Choice::Fraction, 1 + self.jitter().min(1), |_| None) > 0 {
                late_in.set(Some(self.peek().millis()));
            }
            self.note(|recorder| recorder.read(self.peek()));
        } else if earlier == MOST_READINGS {
            self.depends_on(Unvaried::ManyReadings);
        }
        is_late()
    }

    /// The loop cuts a timer's start to a whole millisecond, so a sleep that begins late in one
    /// measures under its delay.
    pub(super) fn read_uptime(&self, turn: u64) -> Duration {
        let (is_late, end) = (self.read(turn), self.peek().millis() + 1);
        let last_microsecond = Time::from_millis(end).since_zero() - Duration::from_micros(1);
        let start_up = self.start_up();
        self.note(Recorder::read_uptime);
        start_up
            + self.clock.uptime(turn).max(if is_late { last_microsecond } else { Duration::ZERO })
    }

    /// How long the process had run when the loop's clock started.
    pub(super) fn start_up(&self) -> Duration {
        let choose = || START_UP * self.choose(Choice::StartUp, 1 + self.jitter().min(1), |_| None);
        *self.readings.start_up.get_or_init(choose)
    }

    pub(super) fn read_date(&self, turn: u64) -> i64 {
        let (is_late, now) = (self.read(turn), self.peek().millis());
        // The date's milliseconds do not begin when the loop's do.
        let lead = |date| i64::from(is_late && self.peek().millis() == now) + date;
        let date = lead(self.clock.date(turn));
        if self.readings.is_date_fixed.get() {
            return date;
        }
        let (first, shift) = self.readings.first_date.get().unwrap_or_else(|| {
            // The default date is the start of a year, which is also that of a day and a second.
            match self.choose(Choice::Turn, u32::MAX, |_| None) {
                0 => (now, 0),
                left => (now, -now.cast_signed() - i64::from(left)),
            }
        });
        self.readings.first_date.set(Some((first, shift)));
        self.note(|recorder| recorder.read_date((now - first).try_into().unwrap_or(u32::MAX - 2)));
        date + shift
    }
}
