//! Threads on one virtual clock. Each is a real thread, but only one runs at a time, and it gives
//! way only at points that are the same in every run.
//!
//! The first thread holds the `roster`, and decides who is next whenever it gives way itself. Each
//! of the others has a `seat`, where it waits for its turn and says why it has paused.

mod roster;
mod seat;

use jsrun_loop::{Wait, Wake};
use jsrun_world::threads::Contact;

use crate::unvaried::Unvaried;
pub(crate) use roster::{Referee, Roster};
pub(crate) use seat::Seat;

/// A thread gives way after so many calls or turns of a loop.
pub const SLICE: u32 = 20_000;

/// Why a thread gives way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    /// Its loop looks for I/O.
    Polls(Wait),
    /// Its script blocks.
    Blocks(Wake),
    /// It has computed for a slice.
    Computes,
    /// It has moved the clock by looking at it.
    Watches,
    /// It is about to make a contact, in this turn of its loop.
    Meets(Contact, u64),
    /// It waits for this thread to end.
    Joins(u32),
    Ended,
}

/// A driver's place among the threads.
pub(crate) enum Place {
    First(Roster),
    Other(Seat),
}

impl Place {
    /// Whether there is any other thread.
    pub fn has_company(&self) -> bool {
        self.roster().is_none_or(Roster::has_company)
    }

    pub fn roster(&self) -> Option<&Roster> {
        if let Self::First(roster) = self { Some(roster) } else { None }
    }

    /// When another thread must next run, as this one was last told.
    pub fn alarm(&self) -> Wake {
        match self {
            Self::First(roster) => roster.alarm.get(),
            Self::Other(seat) => seat.alarm.get(),
        }
    }

    /// Lets the others run, and returns when it is this thread's turn again.
    pub fn pause(&self, pause: Pause) {
        match self {
            Self::First(roster) => roster.pause(pause),
            Self::Other(seat) => seat.pause(pause),
        }
    }

    /// Tells a search, if there is one, that another thread depends on something.
    pub fn note(&self, what: Unvaried) {
        if let Self::Other(seat) = self {
            seat.note(what);
        }
    }
}
