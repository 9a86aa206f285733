//! What ends a match early.

use std::sync::atomic::{AtomicBool, Ordering};

/// The most entries on a backtracking stack. Each takes 40 bytes.
const MAX_DEPTH: usize = 1 << 25;

/// Why a match ended without an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    /// The caller's flag was set.
    Interrupted,
    /// The backtracking stack passed its limit.
    TooDeep,
}

#[derive(Debug)]
pub(crate) struct Limits<'a> {
    interrupt: &'a AtomicBool,
    halt: Option<Halt>,
    /// How often the match has asked whether to go on.
    pub(crate) steps: u64,
}

/// A flag that is always set, which a halted match watches from then on. So it goes on failing
/// even if the caller's flag is cleared, and the hot path needs only one test.
static HALTED: AtomicBool = AtomicBool::new(true);
static NEVER: AtomicBool = AtomicBool::new(false);

impl Default for Limits<'_> {
    fn default() -> Self {
        Self::new(&NEVER)
    }
}

impl<'a> Limits<'a> {
    pub(crate) fn new(interrupt: &'a AtomicBool) -> Self {
        Self { interrupt, halt: None, steps: 0 }
    }

    /// Whether to fail at once, rather than backtrack.
    #[inline]
    pub(crate) fn must_halt(&mut self) -> bool {
        self.steps += 1;
        self.interrupt.load(Ordering::Relaxed) && self.halt(Halt::Interrupted)
    }

    /// Whether to fail, rather than go round a loop with this many entries on the stack.
    #[inline]
    pub(crate) fn refuse_depth(&mut self, depth: usize) -> bool {
        self.must_halt() || (depth > MAX_DEPTH && self.halt(Halt::TooDeep))
    }

    /// Fails if the match was halted. Its result then means nothing: a negative lookaround takes a
    /// halt for success.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Halt> {
        self.halt.map_or(Ok(()), Err)
    }

    #[cold]
    fn halt(&mut self, why: Halt) -> bool {
        self.halt.get_or_insert(why);
        self.interrupt = &HALTED;
        true
    }
}
