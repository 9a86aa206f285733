//! Keeps deeply nested source from overflowing the native stack.
//!
//! The parser and every walk over its trees recurse without looking at the stack. So they run on a
//! stack of their own, sized from the text, and two limits keep them inside it:
//!
//! - Nesting makes the parser recurse. [`Reader`] ends the input when that has used
//!   [`NESTING_BYTES`], which holds at least 1,000 levels of any construct.
//! - A chain such as `a + b + c` or `a.b.c` is parsed in a loop but makes a tree as deep as it is
//!   long. One expression may chain [`MAX_CHAIN`] operators.

use std::cell::Cell;
use std::io::{self, Read};
use std::ops::{Deref, DerefMut};

use super::tokens::{Tokens, ascii};

const NESTING_BYTES: usize = 96 << 20;
const MAX_CHAIN: usize = 200_000;

/// The most stack that one character can cost by nesting, and one link by chaining.
const BYTES_PER_UNIT: usize = 48 << 10;
const BYTES_PER_LINK: usize = 2 << 10;
const BASE_BYTES: usize = 256 << 10;

/// An amount of native stack. It is only address space until it is used.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Room {
    nesting: usize,
    links: usize,
}

impl Room {
    pub(super) fn for_source(units: &[u16]) -> Self {
        // An `i` may start `in` or `instanceof`.
        let links = |byte| is_link(byte) || byte == b'i';
        Self {
            nesting: units.len().saturating_mul(BYTES_PER_UNIT).min(NESTING_BYTES),
            links: units.iter().filter(|&&unit| ascii(unit).is_some_and(links)).count(),
        }
    }

    /// Runs `work` with this much stack, on the current one if that has enough.
    pub(crate) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        let bytes = BASE_BYTES + self.nesting + self.links.min(MAX_CHAIN) * BYTES_PER_LINK;
        // The spare part lets nested work stay on the new stack.
        stacker::maybe_grow(bytes, bytes + (4 << 20), work)
    }

    pub(super) fn holds_chains_of(self, units: &[u16]) -> bool {
        self.links <= MAX_CHAIN || longest_chain(units) <= MAX_CHAIN
    }
}

fn is_link(byte: u8) -> bool {
    matches!(byte, b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>' | b'=')
        || matches!(byte, b'?' | b',' | b'.' | b'(' | b'[' | b'`')
}

/// The chains between one pair of brackets.
#[derive(Default)]
struct Level {
    /// Whether a comma separates items here, rather than being an operator.
    list: bool,
    links: usize,
    /// The longest chain inside the brackets of the current expression.
    inner: usize,
    longest: usize,
}

impl Level {
    fn end_expression(&mut self) -> usize {
        self.longest = self.longest.max(self.links + self.inner);
        (self.links, self.inner) = (0, 0);
        self.longest
    }
}

/// An estimate from above of the depth that chains give the syntax tree.
fn longest_chain(units: &[u16]) -> usize {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let mut after_operand = false;
    for token in Tokens::new(units, 0) {
        let first = token.first().unwrap_or(b'a');
        match first {
            b';' => _ = level.end_expression(),
            b',' | b':' if level.list => _ = level.end_expression(),
            b'(' | b'[' | b'{' => {
                level.links += usize::from(first != b'{');
                // Arguments, elements, and properties as opposed to statements.
                let list = (first == b'(') == after_operand;
                outer.push(std::mem::replace(&mut level, Level { list, ..Level::default() }));
            }
            b')' | b']' | b'}' => {
                let inner = level.end_expression();
                level = outer.pop().unwrap_or_default();
                level.inner = level.inner.max(inner);
            }
            _ => level.links += usize::from(is_link(first) || token.is_any(&["in", "instanceof"])),
        }
        after_operand = matches!(first, b')' | b']' | b';' | b'>')
            || (token.is_word() && !token.is_any(&["return", "default"]));
    }
    outer.iter_mut().map(Level::end_expression).sum::<usize>() + level.end_expression()
}

/// Feeds the parser, from deep inside its recursion, and fails once that is too deep.
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    /// An address at the top of the parser's stack.
    top: usize,
    overflowed: &'a Cell<bool>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a [u8], overflowed: &'a Cell<bool>) -> Self {
        Self { bytes, top: stack_address(), overflowed }
    }
}

#[inline(always)]
fn stack_address() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(&marker).addr()
}

impl Read for Reader<'_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.top.abs_diff(stack_address()) > NESTING_BYTES {
            self.overflowed.set(true);
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.bytes.read(buffer)
    }
}

/// A syntax tree that is dropped with enough stack.
#[derive(Debug, Default)]
pub(crate) struct Tree<T: Default>(T, Room);

impl<T: Default> Tree<T> {
    pub(crate) fn new(tree: T, room: Room) -> Self {
        Self(tree, room)
    }
}

impl<T: Default> Deref for Tree<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Default> DerefMut for Tree<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Default> Drop for Tree<T> {
    fn drop(&mut self) {
        self.1.run(|| self.0 = T::default());
    }
}
