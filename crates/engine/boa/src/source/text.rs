//! The text of a script, and the way between its offsets and its lines and columns.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use boa_ast::{LinearPosition, LinearSpan, Position, Span};
use boa_gc::{Finalize, Trace};

use super::depth::Room;
use super::{Origin, Origins};
use crate::vm::SourcePath;

/// Shared source text. Offsets count UTF-16 units and columns count code points, as the parser's do.
#[derive(Debug, Default, Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Text(#[unsafe_ignore_trace] Rc<Inner>);

#[derive(Debug, Default)]
struct Inner {
    units: Vec<u16>,
    path: SourcePath,
    /// Whether the first and the last line are not the user's.
    wrapped: bool,
    origins: OnceCell<Rc<dyn Origins>>,

    index: OnceCell<Index>,
}

impl Inner {
    fn new(units: Vec<u16>, path: SourcePath) -> Self {
        Self { units, path, ..Self::default() }
    }
}

#[derive(Debug)]
struct Index {
    line_starts: Vec<usize>,
    /// The offset of each code point that takes two units.
    pairs: Vec<usize>,
}

impl Index {
    fn new(units: &[u16]) -> Self {
        let mut index = Self { line_starts: vec![0], pairs: Vec::new() };
        for (offset, &unit) in units.iter().enumerate() {
            match (unit, units.get(offset + 1)) {
                (0x0D, Some(0x0A)) => {}
                (0xD800..0xDC00, Some(0xDC00..0xE000)) => index.pairs.push(offset),
                _ if is_line_end(unit) => index.line_starts.push(offset + 1),
                _ => {}
            }
        }
        index
    }

    fn pairs_before(&self, offset: usize) -> usize {
        self.pairs.partition_point(|&pair| pair < offset)
    }
}

impl Text {
    pub(crate) fn new(units: Vec<u16>, path: SourcePath) -> Self {
        Self(Rc::new(Inner::new(units, path)))
    }

    /// A text whose first and last line the user did not write.
    pub(super) fn wrapped(units: Vec<u16>, path: SourcePath) -> Self {
        Self(Rc::new(Inner { wrapped: true, ..Inner::new(units, path) }))
    }

    pub(super) fn with_origins(self, origins: Option<Rc<dyn Origins>>) -> Self {
        if let Some(origins) = origins {
            self.0.origins.get_or_init(|| origins);
        }
        self
    }

    pub(crate) fn origins(&self) -> Option<&dyn Origins> {
        self.0.origins.get().map(|origins| &**origins)
    }

    /// Where the code at `position` was written, if this text was generated.
    pub(crate) fn origin(&self, position: Position) -> Option<Origin<'_>> {
        let origins = self.origins()?;
        let start = self.offset(Position::new(position.line_number(), 1));
        origins.find(self.shown_line(position), (self.offset(position) - start + 1) as u32)
    }

    /// Whether the function that starts at `offset` is the one wrapped around the user's text.
    pub(crate) fn is_wrapper_at(&self, offset: usize) -> bool {
        self.0.wrapped && offset == "(".len()
    }

    /// Where the user's text ends.
    pub(super) fn user_end(&self) -> usize {
        let wrapper = self.units().iter().rposition(|&unit| is_line_end(unit));
        wrapper.filter(|_| self.0.wrapped).unwrap_or(self.units().len())
    }

    pub(crate) fn units(&self) -> &[u16] {
        &self.0.units
    }

    pub(crate) fn path(&self) -> &SourcePath {
        &self.0.path
    }

    /// The native stack that work on this text's syntax tree may need.
    pub(crate) fn room(&self) -> Room {
        Room::for_length(self.units().len())
    }

    fn index(&self) -> &Index {
        self.0.index.get_or_init(|| Index::new(self.units()))
    }

    /// The number that the user knows the line of `position` by.
    pub(crate) fn shown_line(&self, position: Position) -> u32 {
        position.line_number().saturating_sub(self.0.wrapped.into()).max(1)
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let index = self.index();
        let line = index.line_starts.partition_point(|&start| start <= offset);
        let start = index.line_starts[line - 1];
        let pairs = index.pairs_before(offset) - index.pairs_before(start);
        Position::new(line as u32, (offset - start - pairs + 1) as u32)
    }

    pub(crate) fn span(&self, span: LinearSpan) -> Span {
        Span::new(self.position(span.start().pos()), self.position(span.end().pos()))
    }

    pub(crate) fn offset(&self, position: Position) -> usize {
        let (index, length) = (self.index(), self.units().len());
        let line = position.line_number() as usize - 1;
        let start = index.line_starts.get(line).copied().unwrap_or(length);
        let mut offset = start + position.column_number() as usize - 1;
        for &pair in &index.pairs[index.pairs_before(start)..] {
            if pair >= offset {
                break;
            }
            offset += 1;
        }
        offset.min(length)
    }

    /// The line of `position`, without its ending.
    pub(crate) fn line(&self, position: Position) -> &[u16] {
        let rest = &self.units()[self.offset(Position::new(position.line_number(), 1))..];
        rest.split(|&unit| is_line_end(unit)).next().unwrap_or(rest)
    }
}

pub(super) fn linear_span(range: Range<usize>) -> LinearSpan {
    LinearSpan::new(LinearPosition::new(range.start), LinearPosition::new(range.end))
}

fn is_line_end(unit: u16) -> bool {
    matches!(unit, 0x0A | 0x0D | 0x2028 | 0x2029)
}
