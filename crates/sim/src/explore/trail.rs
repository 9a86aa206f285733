//! What one run tells the search.

use std::ops::Range;

use jsrun_loop::{Id, Time};
use rustc_hash::FxHashSet;

use super::causes::Site;
use super::{Conflict, Deviation, Point, Turn, Unvaried};

/// The record of one run.
#[derive(Default)]
pub struct Trail {
    /// The callbacks in the order they ran.
    pub turns: Vec<Turn>,
    /// Those of them that have something in common.
    pub conflicts: Vec<Conflict>,
    /// What happened in them that may explain the outcome, in order.
    pub steps: Vec<Step>,
    /// Whether the plain virtual clock would have waited for the entry script's 1 ms timers.
    pub skips_first_timers: bool,
    /// The choices after its last deviation.
    pub(super) offers: Vec<Offer>,
    /// The states that it passed among those choices.
    pub(super) visits: Vec<Visit>,
    pub(super) contended: FxHashSet<Site>,
    /// Whether the record stops before the run did.
    pub(super) truncated: bool,
}

/// Something that happened in a turn.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The index of the turn that had begun last.
    pub turn: usize,
    /// What happened.
    pub fact: Fact,
}

/// What a [`Step`] records.
#[derive(Clone, Copy, Debug)]
pub enum Fact {
    /// The run met a deviation, which may be about a timer, a file operation or a socket.
    Taken(Deviation, Option<Id>),
    /// The script read a clock.
    Read(Time),
    /// The run depended on this for the first time.
    DependsOn(Unvaried),
}

impl Trail {
    /// The deviations that the run met.
    pub fn deviations(&self) -> impl Iterator<Item = Deviation> {
        self.steps.iter().filter_map(|step| match step.fact {
            Fact::Taken(deviation, _) => Some(deviation),
            _ => None,
        })
    }
}

#[derive(Clone)]
pub(super) struct Offer {
    pub point: Point,
    /// The options other than the default.
    pub options: Range<u32>,
    /// Where it is, if it is tried only once some run shows that it could matter.
    pub site: Option<Site>,
}

pub(super) struct Visit {
    /// It has times only as distances from `time`.
    pub state: u64,
    pub time: Time,
    pub delay_left: u32,
    /// How many of the offers came before it.
    pub offers: usize,
}
