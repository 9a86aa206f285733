//! Where lines break. A block is always spelled the same way, and only its gaps differ.
//!
//! The thresholds are those at which Node's output changes its shape.

use super::options::{Compact, Options};
use super::text;

/// An object whose parts are text, not yet put together.
pub(super) struct Block {
    /// What stands before the brackets and could stand alone: `[Function: f]`, an error's stack.
    pub title: String,
    /// The opening bracket with the name of the class: `Map(2) {`.
    pub open: String,
    pub entries: Vec<String>,
    pub close: char,
}

/// The space that a block is set in.
pub(super) struct Page<'a> {
    pub options: &'a Options,
    pub indent: usize,
}

impl Page<'_> {
    /// Sets a block. `height` counts the levels from it down to the last object printed inside it.
    pub(super) fn set(&self, block: &Block, height: usize) -> String {
        if self.takes_one_line(block, height) {
            return self.spell(block, [" "; 3]);
        }
        let inner = self.new_line(2);
        let is_bare = block.title.is_empty() && block.open.len() == 1;
        let gaps = match self.options.compact {
            Compact::Always => [if is_bare { " " } else { &inner }, &inner, " "],
            _ => [&inner, &inner, &inner[..=self.indent]],
        };
        self.spell(block, gaps)
    }

    /// Sets a list, as a table if that suits its entries. Numbers keep to the right of a column.
    pub(super) fn set_list(&self, mut block: Block, height: usize, is_numeric: bool) -> String {
        // The note of how many more items there are stays out of the table.
        let has_note = block.entries.len() as f64 > self.options.max_array_length;
        let cells = &block.entries[..block.entries.len() - usize::from(has_note)];
        let widths: Vec<usize> = cells.iter().map(|cell| text::width(cell)).collect();
        let Some(columns) = self.columns(&widths, block.entries.len()) else {
            return self.set(&block, height);
        };
        let mut rows = vec![String::new(); cells.len().div_ceil(columns)];
        for column in 0..columns {
            let members = (column..cells.len()).step_by(columns);
            let span = members.clone().map(|at| widths[at]).max().unwrap_or(0);
            for (row, at) in rows.iter_mut().zip(members) {
                let (cell, slack) = (cells[at].as_str(), &*" ".repeat(span - widths[at]));
                let ends_row = column + 1 == columns || at + 1 == cells.len();
                let comma = if ends_row { "" } else { ", " };
                row.extend(match is_numeric {
                    true => [slack, cell, comma],
                    false => [cell, comma, if ends_row { "" } else { slack }],
                });
            }
        }
        block.entries.splice(..widths.len(), rows);
        let inner = self.new_line(2);
        self.spell(&block, [&inner, &inner, &inner[..=self.indent]])
    }

    pub(super) fn new_line(&self, deeper: usize) -> String {
        std::iter::once('\n').chain(std::iter::repeat_n(' ', self.indent + deeper)).collect()
    }

    fn takes_one_line(&self, Block { title, open, entries, .. }: &Block, height: usize) -> bool {
        /// What is left free for the key in front of a value.
        const KEY: usize = 10;
        let Options { compact, break_length, colors, .. } = *self.options;
        let (frame, separator, minds_breaks) = match compact {
            Compact::Always => (0, 1, break_length.is_infinite()),
            Compact::Levels(levels) if levels >= 1.0 && levels > height as f64 => {
                (KEY + self.indent + text::length(title) + text::length(open), 2, true)
            }
            _ => return false,
        };
        let visible = |entry: &str| {
            text::length(&if colors { text::uncoloured(entry) } else { entry.into() })
        };
        let content = entries.iter().map(|entry| visible(entry)).sum::<usize>().max(entries.len());
        let overflows = (frame + content + separator * entries.len()) as f64 > break_length;
        let is_broken = |part: &String| part.contains('\n');
        !(overflows || is_broken(title) || minds_breaks && entries.iter().any(is_broken))
    }

    /// The most columns that fit the line and do not make the table look wider than it is high.
    fn columns(&self, widths: &[usize], entries: usize) -> Option<usize> {
        /// A character's height over its width.
        const ASPECT: f64 = 2.5;
        let Compact::Levels(levels) = self.options.compact else { return None };
        let pitches = widths.iter().map(|width| (width + ", ".len()) as f64);
        let (pitch, ink) = (pitches.clone().fold(0.0, f64::max), pitches.sum::<f64>());
        let room = self.options.break_length - self.indent as f64;
        let is_lopsided = pitch > 8.0 && ink <= 5.0 * pitch;
        if levels < 1.0 || is_lopsided || 3.0 * pitch >= room {
            return None;
        }
        // Cells of uneven width leave blanks, and so look narrower than they are.
        let seeming = (pitch - 3.0 - (pitch - ink / entries as f64).sqrt()).max(1.0);
        let side = (ASPECT * seeming * widths.len() as f64).sqrt();
        let too_many = |count: f64| {
            count - 0.5 > side / seeming || count * pitch > room || count > 4.0 * levels
        };
        (2..=15).rfind(|&count| !too_many(count as f64))
    }

    /// `gaps` is the white space before, between and after the entries.
    fn spell(&self, block: &Block, [before, between, after]: [&str; 3]) -> String {
        let (first, second) = match self.options.compact {
            Compact::Always => (&*block.open, &*block.title),
            _ => (&*block.title, &*block.open),
        };
        let space = if first.is_empty() || second.is_empty() { "" } else { " " };
        let body = block.entries.join(&[",", between].concat());
        [first, space, second, before, &body, after, block.close.encode_utf8(&mut [0; 4])].concat()
    }
}
