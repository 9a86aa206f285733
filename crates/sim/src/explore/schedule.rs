//! A run's choices, and their text form: `v1,j5,t0+1,p2=1`.

use std::fmt;
use std::str::FromStr;

const VERSION: &str = "v1";

/// A kind of choice. Option 0 is always what the plain virtual clock does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Choice {
    /// Milliseconds of delay before a timers phase.
    TimersPhase,
    /// Milliseconds of delay before a timer starts.
    TimerStart,
    /// Milliseconds of delay before a file operation starts.
    Submit,
    /// Milliseconds that the poll waits for a file operation.
    Latency,
    /// Which operation in flight a poll sees next, oldest first. The last option is none.
    Completion,
    /// Which conflicting operation reaches the files first. The first option is none.
    Effect,
    /// Milliseconds of delay before a script reads a clock.
    Reading,
    /// Whether a reading, and the rest in its millisecond, come at the very end of that.
    Fraction,
    /// In how many milliseconds from the first reading of the date a new year begins.
    Turn,
    /// Whether a wait for a timer ends a millisecond late: not, this one, or all from here on.
    Drift,
    /// Whether a file operation of several steps lets others in after one of them.
    Pause,
    /// The seed of random numbers.
    Seed,
    /// Milliseconds that the computing since the last look at a clock took.
    Work,
    /// Milliseconds that an operation on much data takes beyond the usual.
    Bulk,
    /// Whether the process had been running for a while when its script began.
    StartUp,
    /// By how many milliseconds the first frame of an animation comes sooner than it could.
    Frame,
    /// Milliseconds by which a segment of the network is late.
    Arrival,
    /// Where a segment's bytes are cut in two, among a few places.
    Cut,
    /// Whether a connection is refused.
    Refusal,
    /// Whether a segment's bytes are lost in a reset.
    Reset,
    /// For which of a few lengths of time a segment stalls.
    Stall,
    /// Which thread runs next, of those that can.
    Thread,
    /// Which of a few lengths of time a worker takes to start.
    Launch,
    /// Whether a worker's exit is seen before the messages that wait, and so delivers them.
    Drain,
    /// Whether the system hands out other process ids, ports and temporary names.
    Issue,
}

impl Choice {
    pub(super) const ALL: [Self; 25] = [
        Self::TimersPhase,
        Self::TimerStart,
        Self::Submit,
        Self::Latency,
        Self::Completion,
        Self::Effect,
        Self::Reading,
        Self::Fraction,
        Self::Turn,
        Self::Drift,
        Self::Pause,
        Self::Seed,
        Self::Work,
        Self::Bulk,
        Self::StartUp,
        Self::Frame,
        Self::Arrival,
        Self::Cut,
        Self::Refusal,
        Self::Reset,
        Self::Stall,
        Self::Thread,
        Self::Launch,
        Self::Drain,
        Self::Issue,
    ];

    /// Whether the options are amounts of time.
    fn is_time(self) -> bool {
        use Choice::{Arrival, Bulk, Latency, Reading, Submit, TimerStart, TimersPhase, Work};
        matches!(
            self,
            TimersPhase | TimerStart | Submit | Latency | Reading | Work | Bulk | Arrival
        )
    }

    /// Whether only a search limits the options, so that a replay needs no measure of the run.
    pub(super) fn is_open(self) -> bool {
        matches!(self, Self::Work | Self::Bulk)
    }

    /// Whether the options are only samples of what could happen.
    pub fn is_sample(self) -> bool {
        matches!(self, Self::Fraction | Self::Turn | Self::StartUp | Self::Issue)
    }

    /// Whether it is one of the faults of a network, of which a search allows only so many.
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Refusal | Self::Reset | Self::Stall)
    }

    /// Whether it befalls a segment of the network.
    pub fn is_network(self) -> bool {
        self.is_fault() || matches!(self, Self::Arrival | Self::Cut)
    }

    /// Whether it moves the loop's clock.
    pub(super) fn delays(self) -> bool {
        self.is_time() && !matches!(self, Self::Bulk | Self::Arrival) || self == Self::Drift
    }

    fn marks(self) -> (char, char) {
        let letter = match self {
            Self::TimersPhase => 't',
            Self::TimerStart => 's',
            Self::Submit => 'q',
            Self::Latency => 'f',
            Self::Completion => 'p',
            Self::Effect => 'e',
            Self::Reading => 'c',
            Self::Fraction => 'h',
            Self::Turn => 'y',
            Self::Drift => 'd',
            Self::Pause => 'w',
            Self::Seed => 'r',
            Self::Work => 'k',
            Self::Bulk => 'b',
            Self::StartUp => 'o',
            Self::Frame => 'g',
            Self::Arrival => 'a',
            Self::Cut => 'u',
            Self::Refusal => 'n',
            Self::Reset => 'x',
            Self::Stall => 'z',
            Self::Thread => 'm',
            Self::Launch => 'l',
            Self::Drain => 'v',
            Self::Issue => 'i',
        };
        (letter, if self.is_time() { '+' } else { '=' })
    }
}

/// One choice of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// Its kind.
    pub choice: Choice,
    /// How many of that kind came before it.
    pub index: u32,
}

/// A choice that is not the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Deviation {
    /// Where.
    pub point: Point,
    /// The option taken, from 1.
    pub option: u32,
}

/// All that it takes to repeat a run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Schedule {
    /// The milliseconds of delay that the machine may add in all, and that one file operation may take.
    pub jitter: u32,
    /// In the order that the run meets them.
    pub deviations: Vec<Deviation>,
}

impl Schedule {
    /// The schedule in which nothing is ever delayed.
    pub fn prompt(jitter: u32) -> Self {
        Self { jitter, deviations: Vec::new() }
    }

    /// Lower is simpler: fewer deviations, then smaller ones.
    pub fn complexity(&self) -> (usize, u64) {
        let size = self.deviations.iter().map(|deviation| u64::from(deviation.option)).sum();
        (self.deviations.len(), size)
    }

    /// This schedule with one more deviation at its end.
    pub fn with(&self, deviation: Deviation) -> Self {
        Self { jitter: self.jitter, deviations: [&self.deviations[..], &[deviation]].concat() }
    }
}

/// Why a schedule cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScheduleError {
    /// It is not a schedule.
    #[error(
        "the schedule is malformed at {0:?}; `jsrun explore` prints schedules such as v1,j5,t0+1"
    )]
    Malformed(String),
    /// It is from a later release.
    #[error("the schedule has version {0}, and this jsrun reads only {VERSION}")]
    Version(String),
    /// It was made for another script, or with other options.
    #[error("the schedule does not fit this script, which never offers the choice {0}")]
    Misfit(Deviation),
}

impl fmt::Display for Deviation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (letter, sign) = self.point.choice.marks();
        write!(f, "{letter}{}{sign}{}", self.point.index, self.option)
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{VERSION},j{}", self.jitter)?;
        self.deviations.iter().try_for_each(|deviation| write!(f, ",{deviation}"))
    }
}

impl FromStr for Schedule {
    type Err = ScheduleError;

    fn from_str(text: &str) -> Result<Self, ScheduleError> {
        let malformed = |part: &str| ScheduleError::Malformed(part.chars().take(40).collect());
        let mut parts = text.trim().split(',');
        match parts.next().unwrap_or_default() {
            VERSION => {}
            other if numbered(other, 'v').is_some() => {
                return Err(ScheduleError::Version(other.into()));
            }
            other => return Err(malformed(other)),
        }
        let jitter = parts.next().unwrap_or_default();
        Ok(Self {
            jitter: numbered(jitter, 'j').ok_or_else(|| malformed(jitter))?,
            deviations: parts
                .map(|part| deviation(part).ok_or_else(|| malformed(part)))
                .collect::<Result<_, _>>()?,
        })
    }
}

fn numbered(text: &str, letter: char) -> Option<u32> {
    text.strip_prefix(letter)?.parse().ok()
}

fn deviation(text: &str) -> Option<Deviation> {
    Choice::ALL.into_iter().find_map(|choice| {
        let (letter, sign) = choice.marks();
        let (point, option) = text.split_once(sign)?;
        let point = Point { choice, index: numbered(point, letter)? };
        Some(Deviation { point, option: option.parse().ok().filter(|&option| option > 0)? })
    })
}
