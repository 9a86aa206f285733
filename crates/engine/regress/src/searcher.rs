//! Runs a pattern on a JavaScript string.

use std::sync::atomic::AtomicBool;

use crate::classicalbacktrack::{BacktrackExecutor, MatchAttempter};
use crate::cursor::Forward;
use crate::first_units::FirstUnits;
use crate::indexing::{InputIndexer, Ucs2Input, Utf16Input};
use crate::limits::{Halt, Limits};
use crate::{Match, Regex};

/// The text to search.
#[derive(Debug, Clone, Copy)]
pub enum Subject<'a> {
    /// One byte a code unit.
    Latin1(&'a [u8]),
    /// A pattern with the flag `u` or `v` takes a surrogate pair for one character.
    Utf16(&'a [u16]),
}

/// Where a match may begin, as an offset in code units.
#[derive(Debug, Clone, Copy)]
pub enum Start {
    /// Only here.
    At(usize),
    /// Here or later.
    From(usize),
}

/// A compiled pattern whose matching can be stopped.
#[derive(Debug)]
pub struct Searcher {
    regex: Regex,
    first: FirstUnits,
}

impl From<Regex> for Searcher {
    fn from(regex: Regex) -> Self {
        Self { first: FirstUnits::of(&regex.cr), regex }
    }
}

impl Searcher {
    /// The first match, if there is one. It sets `steps` to how often it looped or backtracked.
    ///
    /// # Errors
    ///
    /// Soon after `interrupt` is set, or if the match needs too deep a stack.
    pub fn find(
        &self,
        subject: Subject<'_>,
        start: Start,
        interrupt: &AtomicBool,
        steps: &mut u64,
    ) -> Result<Option<Match>, Halt> {
        let flags = self.regex.cr.flags;
        match subject {
            Subject::Latin1(bytes) => {
                let skip = |from: usize| self.first.find_in_latin1(&bytes[from..]);
                self.run(Ucs2Input::new(bytes, flags.unicode), start, interrupt, steps, skip)
            }
            Subject::Utf16(units) => {
                let skip = |from: usize| self.first.find_in(&units[from..]);
                if flags.unicode || flags.unicode_sets {
                    self.run(Utf16Input::new(units, flags.unicode), start, interrupt, steps, skip)
                } else {
                    self.run(Ucs2Input::new(units, flags.unicode), start, interrupt, steps, skip)
                }
            }
        }
    }

    /// `skip` says how far from an offset the next possible beginning is.
    fn run<Input: InputIndexer>(
        &self,
        input: Input,
        start: Start,
        interrupt: &AtomicBool,
        steps: &mut u64,
        skip: impl Fn(usize) -> Option<usize>,
    ) -> Result<Option<Match>, Halt> {
        let mut matcher = MatchAttempter::new(&self.regex.cr, input.left_end());
        matcher.limits = Limits::new(interrupt);
        let (Start::At(offset) | Start::From(offset)) = start;
        let mut next = input.try_move_right(input.left_end(), offset);
        while let Some(position) = next {
            let end = matcher.try_at_pos(input, 0, position, Forward);
            *steps = matcher.limits.steps;
            matcher.limits.check()?;
            if let Some(end) = end {
                let mut executor = BacktrackExecutor::new(input, matcher);
                return Ok(Some(executor.successful_match(position, end)));
            }
            next = match start {
                Start::At(_) => None,
                Start::From(_) => input
                    .next_right_pos(position)
                    .and_then(|after| Some(after + skip(input.pos_to_offset(after))?)),
            };
        }
        Ok(None)
    }
}
