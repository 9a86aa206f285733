//! The one way into the parser.

use std::cell::Cell;

use boa_ast::visitor::VisitWith;
use boa_interner::Interner;
use boa_parser::error::ParseResult;
use boa_parser::source::UTF8Input;
use boa_parser::{Error, Source};

use super::async_calls::AsyncCalls;
use super::depth::Reader;
use super::tokens::Tokens;
use super::{Text, quoted_constructors, syntax_error};
use crate::{Context, JsError, JsResult};

pub(crate) type Parser<'a> = boa_parser::Parser<'static, UTF8Input<Reader<'a>>>;

/// Why a text was refused.
pub(super) enum Refusal {
    TooDeep,
    Syntax(Error),
}

impl Refusal {
    pub(super) fn into_error(self, text: &Text) -> JsError {
        match self {
            Self::TooDeep => JsError::stack_overflow(),
            Self::Syntax(error) => syntax_error::explain(&error, text),
        }
    }
}

impl Text {
    /// Parses the text by `rule`, which may be called more than once. The caller provides the
    /// [`room`](Self::room).
    pub(crate) fn parse<T: VisitWith + 'static>(
        &self,
        context: &mut Context,
        rule: impl Fn(&mut Parser<'_>, &mut Interner) -> ParseResult<T>,
    ) -> JsResult<T> {
        self.parse_from(0, self.units().len(), context, rule).map_err(|why| why.into_error(self))
    }

    /// Parses part of the text, with the positions that it has in the whole.
    pub(super) fn parse_from<T: VisitWith + 'static>(
        &self,
        start: usize,
        end: usize,
        context: &mut Context,
        rule: impl Fn(&mut Parser<'_>, &mut Interner) -> ParseResult<T>,
    ) -> Result<T, Refusal> {
        if !self.room().holds_chains_of(self.units()) {
            return Err(Refusal::TooDeep);
        }
        let mut units = self.units()[..end].to_vec();
        let before = units[..start].iter_mut().filter(|unit| !super::tokens::is_line_end(**unit));
        before.for_each(|unit| *unit = b' '.into());
        let mut async_calls = AsyncCalls::default();
        loop {
            self.using().disguise(&mut units);
            let (bytes, overflowed) = (encode(&units), Cell::new(false));
            let mut parser =
                Parser::new(Source::from_reader(Reader::new(&bytes, &overflowed), None));
            parser.set_identifier(context.next_parser_identifier());
            match rule(&mut parser, context.interner_mut()) {
                _ if overflowed.get() => return Err(Refusal::TooDeep),
                Ok(tree)
                    if !self.using().find_in_tree(&tree, self)
                        && !async_calls.restore_others(&mut units, &tree, self)
                        && !quoted_constructors::unquote_in(&mut units, &tree, self) =>
                {
                    return super::using::check(&tree, self)
                        .map(|()| tree)
                        .map_err(Refusal::Syntax);
                }
                Err(error)
                    if !self.using().find_in_loop_head(&error, self)
                        && !mend(&mut units, &error, self, context.interner_mut())
                        && !async_calls.disguise(&mut units, self, context.interner_mut()) =>
                {
                    return Err(Refusal::Syntax(error));
                }
                _ => {}
            }
        }
    }
}

/// Gets valid source past a fault of the parser that may have caused `error`. Positions stay as
/// they are. Returns whether there is anything new to try.
fn mend(units: &mut Vec<u16>, error: &Error, text: &Text, interner: &mut Interner) -> bool {
    // It wants a semicolon after an `export { name }` that ends the text.
    if matches!(error, Error::AbruptEnd)
        && Tokens::new(units, 0).last().is_some_and(|last| last.is("}"))
    {
        units.extend("\n;".encode_utf16());
        return true;
    }
    quoted_constructors::unquote_at(units, error, text)
        || super::using::disguise_name(units, error, text, interner)
}

/// UTF-8 that has lone surrogates too, which the parser decodes as such.
fn encode(units: &[u16]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(units.len());
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded.map_err(|error| error.unpaired_surrogate()) {
            Ok(ascii @ ..='\x7F') => bytes.push(ascii as u8),
            Ok(other) => bytes.extend(other.encode_utf8(&mut [0; 4]).bytes()),
            Err(unit) => {
                let tail = |bits: u16| 0x80 | (bits & 0x3F) as u8;
                bytes.extend([0xED, tail(unit >> 6), tail(unit)]);
            }
        }
    }
    bytes
}
