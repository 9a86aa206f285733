//! Splits a regular expression into tokens for colouring.
//!
//! A token's shade is how many groups enclose it plus an offset for its role, so that neighbours
//! differ and each level of nesting shifts the whole scheme.

const BRACKET: usize = 1;
const LITERAL: usize = 2;
const CONTENT: usize = 3;
const OPERATOR: usize = 4;

/// The tokens of `/source/flags`, each with its shade.
pub(super) fn tokens(literal: &str) -> Vec<(&str, usize)> {
    let mut scanner = Scanner { rest: literal, groups: 0, tokens: Vec::new() };
    let Some((before, flags)) = literal.rsplit_once('/') else { return vec![(literal, LITERAL)] };
    scanner.rest = before;
    scanner.take(before.find('/').map_or(0, |slash| slash + 1), 0);
    while !scanner.rest.is_empty() {
        scanner.term();
    }
    scanner.tokens.extend([("/", 0), (flags, BRACKET)]);
    scanner.tokens.retain(|(token, _)| !token.is_empty());
    scanner.tokens
}

struct Scanner<'a> {
    rest: &'a str,
    groups: usize,
    tokens: Vec<(&'a str, usize)>,
}

impl Scanner<'_> {
    fn take(&mut self, bytes: usize, role: usize) {
        let (token, rest) = self.rest.split_at(bytes);
        self.tokens.push((token, self.groups + role));
        self.rest = rest;
    }

    fn take_chars(&mut self, count: usize, role: usize) {
        self.take(self.rest.chars().take(count).map(char::len_utf8).sum(), role);
    }

    fn take_any(&mut self, prefixes: &[&str], role: usize) -> bool {
        let found = prefixes.iter().find(|prefix| self.rest.starts_with(**prefix));
        found.map(|prefix| self.take(prefix.len(), role)).is_some()
    }

    /// Takes an opener, a name and `close`, as in `\p{L}`.
    fn take_named(&mut self, openers: &[&str], close: char, role: usize) -> bool {
        if !self.rest.contains(close) || !self.take_any(openers, role) {
            return false;
        }
        self.take(self.rest.find(close).unwrap_or(0), role + 1);
        self.take_chars(1, role);
        true
    }

    fn term(&mut self) {
        if self.take_any(&["("], BRACKET) {
            _ = self.take_any(&["?:", "?=", "?!", "?<=", "?<!"], BRACKET)
                || self.take_named(&["?<"], '>', BRACKET)
                || self.take_any(&["?"], LITERAL);
            self.groups += 1;
        } else if self.groups > 0 && self.rest.starts_with(')') {
            self.groups -= 1;
            self.take(1, BRACKET);
        } else if self.take_any(&["["], BRACKET) {
            self.class();
        } else if !(self.take_any(&["*", "+", "?", "|", "^", "$", ","], OPERATOR)
            || self.take_any(&["."], CONTENT)
            || self.repetition())
        {
            self.literal(BRACKET);
        }
    }

    fn class(&mut self) {
        self.take_any(&["^"], LITERAL);
        while !self.rest.is_empty() && !self.take_any(&["]"], BRACKET) {
            self.literal(LITERAL);
            if !self.rest.starts_with("-]") {
                self.take_any(&["-"], CONTENT);
            }
        }
    }

    /// Takes `{2}`, `{2,}` or `{2,5}`.
    fn repetition(&mut self) -> bool {
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        if self.rest.strip_prefix('{').is_none_or(|inside| digits(inside) == 0) {
            return false;
        }
        self.take(1, BRACKET);
        self.take(digits(self.rest), CONTENT);
        self.take_any(&[","], LITERAL);
        self.take(digits(self.rest), CONTENT);
        self.take_any(&["}"], BRACKET);
        true
    }

    /// Takes a character or an escape. `braces` is the role of those in `\p{L}`.
    fn literal(&mut self, braces: usize) {
        if self.take_named(&["\\p{", "\\P{", "\\u{"], '}', braces)
            || self.take_named(&["\\k<"], '>', 0)
        {
            return;
        }
        let length = match self.rest.as_bytes() {
            [b'\\', b'x', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                4
            }
            [b'\\', ..] => 2,
            _ => 1,
        };
        self.take_chars(length, LITERAL);
    }
}
