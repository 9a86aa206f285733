//! The thread's register of the memory behind long strings.
//!
//! A `JsString` is a flat block or a slice of another string, and has no room for anything else.
//! Knowing the blocks by address gives four things:
//!
//! - their bytes count towards collection;
//! - a block can have spare room at either end, into which concatenation writes, so that building
//!   a string piece by piece is linear;
//! - a slice of a slice can point straight at the block, rather than at a chain of its parents;
//! - a block remembers its hash.
//!
//! Strings stay immutable because of two invariants. A block with spare room is only ever handed
//! out as slices of its `used` range, and only what lies outside that range is written. The range
//! shrinks back only once every slice that was handed out since it grew is gone.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;
use std::ops::Range;
use std::slice;

use rustc_hash::FxBuildHasher;

use super::builder::fits_latin1;
use crate::string::{JsStr, JsStrVariant, Latin1JsStringBuilder, Utf16JsStringBuilder};
use crate::{JsString, heap};

/// Shorter strings are cheaper to copy than to look up.
pub(crate) const LONG: usize = 512;

/// How many concatenations in a row can be taken back.
const UNDONE: usize = 8;

thread_local! {
    static REGISTER: RefCell<Register> = {
        boa_gc::weigh_with(sweep);
        RefCell::default()
    };
}

#[derive(Default)]
struct Register {
    /// By the address of their first code unit.
    blocks: BTreeMap<usize, Block>,
    /// Bytes added since unused blocks were last dropped.
    added: usize,
    /// The bytes in use that the heap has been told of.
    charged: usize,
}

struct Block {
    string: JsString,
    used: Range<usize>,
    /// Only a string that came from a concatenation is likely to be added to again.
    concatenated: bool,
    /// The newest slices of a block with room, each with what was used before it.
    recent: VecDeque<(JsString, Range<usize>)>,
    /// The range that was hashed last, and its hash.
    hashed: Option<(Range<usize>, u64)>,
}

fn addresses(text: JsStr<'_>) -> Range<usize> {
    match text.variant() {
        JsStrVariant::Latin1(bytes) => bytes.as_ptr().addr()..bytes.as_ptr_range().end.addr(),
        JsStrVariant::Utf16(units) => units.as_ptr().addr()..units.as_ptr_range().end.addr(),
    }
}

fn total_length(parts: &[JsStr<'_>]) -> usize {
    parts.iter().map(JsStr::len).sum()
}

impl Block {
    fn full(string: JsString) -> Self {
        let (used, recent) = (0..string.len(), VecDeque::new());
        Self { used, string, concatenated: false, recent, hashed: None }
    }

    /// A block that holds `parts`, with this much room before and after them.
    fn with_room(front: usize, parts: &[JsStr<'_>], back: usize) -> Self {
        const CHUNK: usize = 1024;
        let length = front + total_length(parts) + back;
        let chunks = (0..length).step_by(CHUNK).map(|start| CHUNK.min(length - start));
        let string = if parts.iter().copied().all(fits_latin1) {
            let mut zeros = Latin1JsStringBuilder::with_capacity(length);
            chunks.for_each(|count| zeros.extend_from_slice(&[0; CHUNK][..count]));
            // SAFETY: zero is a Latin-1 character.
            unsafe { zeros.build_as_latin1() }
        } else {
            let mut zeros = Utf16JsStringBuilder::with_capacity(length);
            chunks.for_each(|count| zeros.extend_from_slice(&[0; CHUNK][..count]));
            zeros.build()
        };
        let mut block = Self { used: front..front, concatenated: true, ..Self::full(string) };
        block.extend(&[], parts);
        block
    }

    fn bytes(&self) -> usize {
        addresses(self.string.as_str()).len()
    }

    /// Whether `before` and `after` can be written directly around `range`.
    fn has_room(&self, before: &[JsStr<'_>], range: &Range<usize>, after: &[JsStr<'_>]) -> bool {
        let (front, back) = (total_length(before), total_length(after));
        (front == 0 || (range.start == self.used.start && front <= range.start))
            && (back == 0 || (range.end == self.used.end && range.end + back <= self.string.len()))
            && (!self.string.as_str().is_latin1()
                || before.iter().chain(after).copied().all(fits_latin1))
    }

    /// Writes `before` and `after` around the used range, and makes them part of it.
    fn extend(&mut self, before: &[JsStr<'_>], after: &[JsStr<'_>]) {
        for &part in before.iter().rev() {
            self.used.start = self.used.start.strict_sub(part.len());
            // SAFETY: this lay before the used range.
            unsafe { self.write(self.used.start, part) };
        }
        for &part in after {
            // SAFETY: this lies after the used range.
            unsafe { self.write(self.used.end, part) };
            self.used.end += part.len();
        }
    }

    /// # Safety
    ///
    /// No string that was handed out may cover what is written.
    unsafe fn write(&mut self, start: usize, text: JsStr<'_>) {
        let target = self.string.as_str().get_expect(start..start + text.len());
        let header = self.string.clone().into_raw();
        // SAFETY: this takes back the handle that `into_raw` has just let go of.
        drop(unsafe { JsString::from_raw(header) });
        // Unlike a pointer from `as_str`, the allocation's own pointer may be written through.
        let pointer = header.as_ptr().with_addr(addresses(target).start);
        // SAFETY: `get_expect` has checked the bounds, and the caller writes only spare room, which
        // is initialised, and which no string but this block's private handle covers.
        unsafe {
            if target.is_latin1() {
                copy_to_latin1(text, slice::from_raw_parts_mut(pointer.cast(), text.len()));
            } else {
                copy_to_utf16(text, slice::from_raw_parts_mut(pointer.cast(), text.len()));
            }
        }
    }

    /// Hands out `range`, which is in use, with `before` and `after` written around it.
    fn slice(
        &mut self,
        before: &[JsStr<'_>],
        range: Range<usize>,
        after: &[JsStr<'_>],
    ) -> JsString {
        let used = self.used.clone();
        self.extend(before, after);
        let start = range.start - total_length(before);
        let slice = self.string.slice(start, range.end + total_length(after));
        if used.len() < self.string.len() || !self.recent.is_empty() {
            if self.recent.len() == UNDONE {
                self.recent.pop_front();
            }
            self.recent.push_back((slice.clone(), used));
        }
        slice
    }

    /// Appends to `range` though something is there already, provided that the two agree.
    fn append_again(&mut self, range: &Range<usize>, after: &[JsStr<'_>]) -> Option<JsString> {
        let shared = self.used.end.checked_sub(range.end)?.min(total_length(after));
        let after = (shared > 0).then(|| JsString::concat_array(after))?;
        let (old, new) = (after.as_str().get_expect(..shared), after.as_str().get_expect(shared..));
        let longer = range.start..range.end + shared;
        let agrees = self.string.as_str().get_expect(range.end..longer.end) == old;
        (agrees && self.has_room(&[], &longer, &[new])).then(|| self.slice(&[], longer, &[new]))
    }

    /// Takes back the room of the newest slices, as far as nothing else holds them. So a text can
    /// go on growing after `text + word` was only looked at.
    fn reclaim(&mut self) {
        while let Some((_, used)) =
            self.recent.pop_back_if(|(slice, _)| slice.refcount() == Some(1))
        {
            self.hashed.take_if(|(range, _)| range.start < used.start || range.end > used.end);
            self.used = used;
        }
    }
}

fn copy_to_latin1(text: JsStr<'_>, target: &mut [u8]) {
    match text.variant() {
        JsStrVariant::Latin1(bytes) => target.copy_from_slice(bytes),
        JsStrVariant::Utf16(units) => {
            target.iter_mut().zip(units).for_each(|(byte, &unit)| *byte = unit as u8);
        }
    }
}

fn copy_to_utf16(text: JsStr<'_>, target: &mut [u16]) {
    match text.variant() {
        JsStrVariant::Utf16(units) => target.copy_from_slice(units),
        JsStrVariant::Latin1(bytes) => {
            target.iter_mut().zip(bytes).for_each(|(unit, &byte)| *unit = byte.into());
        }
    }
}

impl Register {
    /// The block that holds `text`, and where in it.
    fn find(&mut self, text: JsStr<'_>) -> Option<(&mut Block, Range<usize>)> {
        let wanted = addresses(text);
        let (&base, block) = self.blocks.range_mut(..=wanted.start).next_back()?;
        let start = (wanted.start - base) >> usize::from(!text.is_latin1());
        (wanted.end <= addresses(block.string.as_str()).end)
            .then_some((block, start..start + text.len()))
    }

    fn insert(&mut self, block: Block) {
        // A sweep visits every block, so it waits for bytes in proportion.
        if self.added > (self.blocks.len() * 64).max(128 << 10) {
            let in_use = self.sweep();
            heap::charge(in_use.saturating_sub(self.charged));
            self.charged = self.charged.max(in_use);
        }
        self.added += block.bytes();
        self.blocks.insert(addresses(block.string.as_str()).start, block);
    }

    /// Drops the blocks that nothing else holds, and returns the bytes of the rest.
    fn sweep(&mut self) -> usize {
        self.added = 0;
        self.blocks.values_mut().for_each(Block::reclaim);
        self.blocks.retain(|_, block| block.string.refcount() > Some(1));
        self.blocks.values().map(Block::bytes).sum()
    }
}

/// Frees what a collection has let go of, and returns the bytes still in use.
fn sweep() -> usize {
    let sweep = |register: &RefCell<Register>| {
        let mut register = register.try_borrow_mut().ok()?;
        register.charged = register.sweep();
        Some(register.charged)
    };
    REGISTER.try_with(sweep).ok().flatten().unwrap_or(0)
}

/// Registers a string as it first becomes a value. The result is equal to it.
#[inline]
pub(crate) fn adopt(string: JsString) -> JsString {
    if string.len() >= LONG && string.refcount() == Some(1) { adopt_long(string) } else { string }
}

#[inline(never)]
fn adopt_long(string: JsString) -> JsString {
    let flat = REGISTER.try_with(|register| {
        let mut register = register.borrow_mut();
        let flat =
            register.find(string.as_str()).map(|(block, range)| block.slice(&[], range, &[]));
        if flat.is_none() {
            register.insert(Block::full(string.clone()));
        }
        flat
    });
    flat.ok().flatten().unwrap_or(string)
}

/// The hash of a long string's code units.
#[inline(never)]
pub(super) fn hash(string: &JsString) -> u64 {
    let compute = || FxBuildHasher.hash_one(string);
    let remembered = REGISTER.try_with(|register| {
        let mut register = register.borrow_mut();
        if register.find(string.as_str()).is_none() {
            register.insert(Block::full(string.clone()));
        }
        let (block, range) = register.find(string.as_str())?;
        block.hashed.take_if(|(hashed, _)| *hashed != range);
        Some(block.hashed.get_or_insert_with(|| (range, compute())).1)
    });
    remembered.ok().flatten().unwrap_or_else(compute)
}

/// Joins `parts`, which together are long.
pub(super) fn concat(parts: &[JsStr<'_>]) -> JsString {
    let longest = (0..parts.len()).max_by_key(|&index| parts[index].len()).unwrap_or(0);
    let (before, after) = (&parts[..longest], &parts[longest + 1..]);
    let (front, back) = (total_length(before), total_length(after));
    REGISTER.with_borrow_mut(|register| {
        let mut found = register.find(parts[longest]);
        if let Some((block, _)) = &mut found {
            block.reclaim();
        }
        if let Some((block, range)) = &mut found
            && front == 0
            && let Some(joined) = block.append_again(range, after)
        {
            return joined;
        }
        let mut block = match found {
            Some((block, range)) if block.has_room(before, &range, after) => {
                return block.slice(before, range, after);
            }
            // A string that someone else has already added to is a common prefix, not a buffer.
            Some((block, range))
                if block.concatenated && (back == 0 || range.end == block.used.end) =>
            {
                let had_front = block.used.start > 0;
                let had_back = block.used.end < block.string.len();
                let room = |wanted: bool| if wanted { total_length(parts) / 2 } else { 0 };
                Block::with_room(room(front > 0 || had_front), parts, room(back > 0 || had_back))
            }
            _ => Block { concatenated: true, ..Block::full(JsString::concat_array(parts)) },
        };
        let is_full = block.used.len() == block.string.len();
        let joined =
            if is_full { block.string.clone() } else { block.slice(&[], block.used.clone(), &[]) };
        register.insert(block);
        joined
    })
}
