//! The one way into the parser.

use std::ops::Range;

use boa_interner::Interner;
use boa_parser::Source;
use boa_parser::error::ParseResult;
use boa_parser::source::UTF16Input;

use super::{Text, syntax_error};
use crate::{Context, JsResult};

pub(crate) type Parser<'a> = boa_parser::Parser<'static, UTF16Input<'a>>;

impl Text {
    /// Parses the text by `rule`. The caller provides the [`room`](Self::room).
    pub(crate) fn parse<T>(
        &self,
        context: &mut Context,
        rule: impl FnOnce(&mut Parser<'_>, &mut Interner) -> ParseResult<T>,
    ) -> JsResult<T> {
        self.parse_part(0..self.units().len(), context, rule)
    }

    /// Parses part of the text, with the positions that it has in the whole.
    pub(super) fn parse_part<T>(
        &self,
        part: Range<usize>,
        context: &mut Context,
        rule: impl FnOnce(&mut Parser<'_>, &mut Interner) -> ParseResult<T>,
    ) -> JsResult<T> {
        let mut parser = Parser::new(Source::from_utf16(&self.units()[..part.end]));
        parser.set_identifier(context.next_parser_identifier());
        let tree =
            parser.skip_to(part.start).and_then(|()| rule(&mut parser, context.interner_mut()));
        tree.map_err(|error| syntax_error::explain(&error, self))
    }
}
