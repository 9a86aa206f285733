//! Rough tokens in a form that is short to match on.

use Token::{Mark, Text, Word};
use boa_engine::parser::rough::{Kind, Tokens};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    /// The inside of a string literal.
    Text(&'a str),
    /// Punctuation, or `0` for any literal but a string.
    Mark(u8),
}

pub(super) fn tokenize(source: &str) -> Vec<Token<'_>> {
    let tokens = Tokens::new(source).filter_map(|token| {
        let (text, first) = (token.text, token.text.as_bytes()[0]);
        Some(match token.kind {
            Kind::Space | Kind::Comment => return None,
            Kind::Text => Text(text.get(1..text.len() - 1).unwrap_or_default()),
            Kind::Name | Kind::Keyword | Kind::Constant if !first.is_ascii_digit() => Word(text),
            Kind::Open | Kind::Close | Kind::Operator => Mark(first),
            _ => Mark(b'0'),
        })
    });
    tokens.collect()
}
