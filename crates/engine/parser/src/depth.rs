//! Keeps deep source from overflowing the native stack.
//!
//! Walks over a syntax tree recurse without looking at the stack. So the parser refuses a tree that
//! is too deep, and all work on one runs in a [`Room`] that holds the deepest allowed.
//!
//! - Statements and expressions may nest [`MAX_LEVELS`] deep, which is at least 1,000 of any
//!   construct, and the parser may use [`NESTING_BYTES`] of stack on them.
//! - A chain such as `a + b + c` or `a.b.c` is parsed in a loop but makes a tree as deep as it is
//!   long. An expression and those inside it may chain [`MAX_LINKS`] operators.

use crate::Error;
use crate::error::ParseResult;

const MAX_LEVELS: usize = 8_192;
const MAX_LINKS: usize = 200_000;
const NESTING_BYTES: usize = 96 << 20;

/// The most stack that one character can cost by nesting, and one link by chaining. Frames are
/// larger in a debug build.
const BYTES_PER_UNIT: usize = 96 << 10;
const BYTES_PER_LINK: usize = if cfg!(debug_assertions) { 6 << 10 } else { 2 << 10 };
const BASE_BYTES: usize = 256 << 10;

/// An amount of native stack. It is only address space until it is used.
#[derive(Debug, Default, Clone, Copy)]
pub struct Room(usize);

impl Room {
    /// Enough to parse any source of this length, and to walk or drop its tree.
    #[must_use]
    pub fn for_length(length: usize) -> Self {
        let nesting = length.saturating_mul(BYTES_PER_UNIT).min(NESTING_BYTES);
        Self(nesting + length.min(MAX_LINKS) * BYTES_PER_LINK)
    }

    /// Runs `work` with this much stack, on the current one if that has enough.
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        let bytes = BASE_BYTES + self.0;
        // The spare part lets nested work stay on the new stack.
        stacker::maybe_grow(bytes, bytes + (4 << 20), work)
    }
}

/// How deep the parser is.
#[derive(Debug)]
pub(crate) struct Depth {
    /// An address at the top of its stack.
    top: usize,
    levels: usize,
    chain: Chain,
}

/// The operators of one level.
#[derive(Debug, Default)]
pub(crate) struct Chain {
    own: usize,
    /// The most that any level inside it has.
    inner: usize,
}

impl Depth {
    pub(crate) fn new() -> Self {
        Self { top: stack_address(), levels: 0, chain: Chain::default() }
    }

    #[inline]
    pub(crate) fn check_stack(&self) -> ParseResult<()> {
        within(self.top.abs_diff(stack_address()), NESTING_BYTES)
    }

    /// Starts a level, and gives the chain to [`leave`](Self::leave) it with.
    #[inline]
    pub(crate) fn enter(&mut self) -> ParseResult<Chain> {
        self.levels += 1;
        within(self.levels, MAX_LEVELS).map(|()| std::mem::take(&mut self.chain))
    }

    #[inline]
    pub(crate) fn leave(&mut self, outer: Chain) {
        self.levels -= 1;
        self.chain = Chain { inner: outer.inner.max(self.chain.own + self.chain.inner), ..outer };
    }

    #[inline]
    pub(crate) fn link(&mut self) -> ParseResult<()> {
        self.chain.own += 1;
        within(self.chain.own + self.chain.inner, MAX_LINKS)
    }
}

#[inline]
fn within(amount: usize, limit: usize) -> ParseResult<()> {
    if amount <= limit { Ok(()) } else { Err(Error::TooDeep) }
}

#[inline(always)]
fn stack_address() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(&marker).addr()
}
