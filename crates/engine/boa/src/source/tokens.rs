//! A rough lexer, for questions that the parser does not answer.
//!
//! It cannot tell a regular expression from a division, so it serves estimates, diagnostics, and
//! stretches of text whose form the parser has vouched for.

/// A word, a string or one other character.
#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) start: usize,
    pub(super) units: &'a [u16],
}

impl Token<'_> {
    pub(super) fn end(&self) -> usize {
        self.start + self.units.len()
    }

    pub(super) fn is(&self, text: &str) -> bool {
        self.units.iter().copied().eq(text.bytes().map(u16::from))
    }

    pub(super) fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub(super) fn is_word(&self) -> bool {
        is_word_part(self.units[0])
    }

    /// The first character, if it is ASCII.
    pub(super) fn first(&self) -> Option<u8> {
        ascii(self.units[0])
    }

    pub(super) fn text(&self) -> String {
        String::from_utf16_lossy(self.units)
    }
}

/// The tokens of some text. Space and comments are left out.
#[derive(Debug, Clone)]
pub(super) struct Tokens<'a> {
    units: &'a [u16],
    offset: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(units: &'a [u16], offset: usize) -> Self {
        Self { units, offset }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let start = self.offset;
            let rest = &self.units[start..];
            let first = *rest.first()?;
            let until = |end: fn(u16) -> bool| rest.iter().position(|&unit| end(unit));
            let (length, skipped) = match (ascii(first), rest.get(1).copied().and_then(ascii)) {
                (Some(b'/'), Some(b'/')) => (until(is_line_end), true),
                (Some(b'/'), Some(b'*')) => {
                    let close = rest[2..].windows(2).position(|pair| pair == [0x2A, 0x2F]);
                    (close.map(|close| close + 4), true)
                }
                (Some(b'\'' | b'"' | b'`'), _) => (string_length(rest), false),
                _ if is_word_part(first) => (until(|unit| !is_word_part(unit)), false),
                _ => (Some(1), is_space(first)),
            };
            let units = &rest[..length.unwrap_or(rest.len())];
            self.offset += units.len();
            if !skipped {
                return Some(Token { start, units });
            }
        }
    }
}

/// A quote that is not closed ends with its line, which limits the harm of one in a regexp.
fn string_length(rest: &[u16]) -> Option<usize> {
    let template = ascii(rest[0]) == Some(b'`');
    let mut units = rest.iter().copied().enumerate().skip(1);
    while let Some((index, unit)) = units.next() {
        if unit == rest[0] || (is_line_end(unit) && !template) {
            return Some(index + 1);
        }
        if ascii(unit) == Some(b'\\') {
            units.next();
        }
    }
    None
}

pub(super) fn ascii(unit: u16) -> Option<u8> {
    u8::try_from(unit).ok().filter(u8::is_ascii)
}

pub(super) fn is_line_end(unit: u16) -> bool {
    matches!(unit, 0x0A | 0x0D | 0x2028 | 0x2029)
}

fn is_space(unit: u16) -> bool {
    unit == 0xFEFF || char::from_u32(unit.into()).is_some_and(char::is_whitespace)
}

fn is_word_part(unit: u16) -> bool {
    match ascii(unit) {
        Some(byte) => byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$',
        None => !is_space(unit),
    }
}
