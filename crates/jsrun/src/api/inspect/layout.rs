//! Where lines break: on one line, one entry a line, or in columns.

use std::iter::repeat_n;

use super::options::{Compact, Options};
use super::text;

/// What Node leaves free on a line for the key in front of a value.
const KEY_ALLOWANCE: usize = 10;

/// An array with no more entries than this is never set in columns.
pub(super) const FEW_ENTRIES: usize = 6;

/// An object whose parts are text, not yet put together.
pub(super) struct Block {
    /// What stands before the brackets and could stand alone: `[Function: f]`, an error's stack.
    pub title: String,
    /// The opening bracket with the name of the class: `Map(2) {`.
    pub open: String,
    pub entries: Vec<String>,
    pub close: char,
}

impl Block {
    fn has_long_entry(&self) -> bool {
        self.entries.iter().any(|entry| entry.contains('\n'))
    }
}

/// Which side of its column an entry keeps to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Align {
    Left,
    Right,
}

/// The space that a block is set in.
pub(super) struct Page<'a> {
    pub options: &'a Options,
    pub indent: usize,
}

impl Page<'_> {
    /// Sets a block. `height` counts the levels from it down to the last object printed inside it.
    pub(super) fn set(&self, block: &Block, height: usize) -> String {
        match self.options.compact {
            Compact::Always => self.trailing_brackets(block),
            Compact::Levels(levels) if levels >= 1.0 && (height as f64) < levels => {
                let taken = block.entries.len()
                    + self.indent
                    + text::length(&block.open)
                    + text::length(&block.title)
                    + KEY_ALLOWANCE;
                if !block.has_long_entry() && self.fits(block, taken) {
                    join([&block.title, &block.open], block, " ", " ", " ")
                } else {
                    self.one_a_line(block)
                }
            }
            _ => self.one_a_line(block),
        }
    }

    pub(super) fn one_a_line(&self, block: &Block) -> String {
        let inner = self.new_line(2);
        join([&block.title, &block.open], block, &inner, &inner, &inner[..=self.indent])
    }

    fn trailing_brackets(&self, block: &Block) -> String {
        let head = [block.open.as_str(), &block.title];
        // Only an unlimited line objects to entries that have line breaks of their own.
        let unlimited = self.options.break_length.is_infinite();
        if !(unlimited && block.has_long_entry()) && self.fits(block, 0) {
            return join(head, block, " ", " ", " ");
        }
        let inner = self.new_line(2);
        let bare = block.title.is_empty() && block.open.len() == 1;
        join(head, block, if bare { " " } else { &inner }, &inner, " ")
    }

    pub(super) fn new_line(&self, deeper: usize) -> String {
        std::iter::once('\n').chain(repeat_n(' ', self.indent + deeper)).collect()
    }

    fn fits(&self, block: &Block, taken: usize) -> bool {
        let count = block.entries.len();
        let too_long = |length: usize| length as f64 > self.options.break_length;
        let mut length = taken + count;
        !too_long(length + count)
            && !block.title.contains('\n')
            && block.entries.iter().all(|entry| {
                length += match self.options.colors {
                    true => text::length(&text::uncoloured(entry)),
                    false => text::length(entry),
                };
                !too_long(length)
            })
    }

    /// Joins short entries into rows of aligned columns, unless one a line suits them better.
    pub(super) fn rows(&self, entries: &[String], align: Align) -> Option<Vec<String>> {
        // The note of how many more items there are stays out of the table.
        let cut_short = entries.len() as f64 > self.options.max_array_length;
        let (cells, note) = entries.split_at(entries.len() - usize::from(cut_short));
        let widths: Vec<usize> = cells.iter().map(|cell| text::width(cell)).collect();
        let columns = self.column_count(&widths, entries.len())?;
        let column_width = |column| widths.iter().skip(column).step_by(columns).copied().max();
        let column_widths: Vec<usize> = (0..columns).filter_map(column_width).collect();

        let row = |(cells, widths): (&[String], &[usize])| {
            let mut row = String::new();
            for (column, cell) in cells.iter().enumerate() {
                let padding = repeat_n(' ', column_widths[column] - widths[column]);
                let last = column + 1 == cells.len();
                if align == Align::Right {
                    row.extend(padding.clone());
                }
                row.push_str(cell);
                if !last {
                    row.push_str(", ");
                    if align == Align::Left {
                        row.extend(padding);
                    }
                }
            }
            row
        };
        let rows = cells.chunks(columns).zip(widths.chunks(columns)).map(row);
        Some(rows.chain(note.iter().cloned()).collect())
    }

    /// Aims at a table that looks square, a character being 2.5 times as high as wide.
    fn column_count(&self, widths: &[usize], entries: usize) -> Option<usize> {
        let Compact::Levels(levels) = self.options.compact else { return None };
        let widest = (widths.iter().max()? + 2) as f64;
        let total = widths.iter().map(|width| width + 2).sum::<usize>() as f64;
        let room = self.options.break_length - self.indent as f64;
        let similar = total / widest > 5.0 || widest <= 8.0;
        if levels < 1.0 || !similar || widest * 3.0 >= room {
            return None;
        }
        let unevenness = (widest - total / entries as f64).sqrt();
        let cell = (widest - 3.0 - unevenness).max(1.0);
        let square = ((2.5 * cell * widths.len() as f64).sqrt() / cell).round();
        let columns = square.min(room / widest).min(levels * 4.0).min(15.0) as usize;
        (columns > 1).then_some(columns)
    }
}

/// The head's words, then the entries with the given white space before, between and after them.
fn join(head: [&str; 2], block: &Block, before: &str, between: &str, after: &str) -> String {
    let entries: usize = block.entries.iter().map(|entry| entry.len() + between.len() + 1).sum();
    let mut out = String::with_capacity(head[0].len() + head[1].len() + entries + after.len() + 4);
    out.push_str(head[0]);
    if !head[0].is_empty() && !head[1].is_empty() {
        out.push(' ');
    }
    out.push_str(head[1]);
    out.push_str(before);
    for (position, entry) in block.entries.iter().enumerate() {
        if position > 0 {
            out.push(',');
            out.push_str(between);
        }
        out.push_str(entry);
    }
    out.push_str(after);
    out.push(block.close);
    out
}
