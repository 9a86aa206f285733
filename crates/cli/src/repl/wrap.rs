//! Breaks the line being edited where the terminal would.
//!
//! The editor redraws by erasing as many rows as it last drew. A terminal that is resized joins the
//! rows that it broke itself, and the editor would then erase the output above them. It never joins
//! these.

use unicode_width::UnicodeWidthChar;

const TAB_STOP: usize = 8;

/// `styled` starts at `column`, which is left where it ends.
pub(super) fn wrap(styled: &str, column: &mut usize, columns: usize) -> String {
    let (mut wrapped, mut in_style) = (String::with_capacity(styled.len()), false);
    for character in styled.chars() {
        in_style |= character == '\x1b';
        let width = match character {
            _ if in_style => 0,
            '\t' => TAB_STOP - *column % TAB_STOP,
            _ => character.width().unwrap_or(0),
        };
        in_style &= character != 'm';
        if *column + width > columns {
            wrapped.push('\n');
            *column = 0;
        }
        *column = if character == '\n' { 0 } else { *column + width };
        wrapped.push(character);
    }
    wrapped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_ends_before_the_character_that_does_not_fit() {
        for (styled, wrapped, end) in [
            ("abc", "abc", 5),
            ("\x1b[32mabcd\x1b[0m", "\x1b[32mabc\nd\x1b[0m", 1),
            ("定时器到", "定\n时器\n到", 2),
            ("abc\nabcdef", "abc\nabcde\nf", 1),
        ] {
            let mut column = 2;
            assert_eq!((&*wrap(styled, &mut column, 5), column), (wrapped, end));
        }
    }
}
