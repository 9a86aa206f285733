//! Makes a `SyntaxError` with a place of what the parser reports.

use boa_ast::{Keyword, Span};
use boa_parser::Error;
use boa_parser::lexer::Error as LexError;

use super::Text;
use crate::vm::source_info::{Entry, SourceInfo, SourceMap};
use crate::{JsError, JsNativeError, JsString, SpannedSourceText, StackFrame};

const END_OF_INPUT: &str = "Unexpected end of input";

impl JsError {
    /// Whether a script failed to compile for what only an ES module may contain.
    #[must_use]
    pub fn is_module_syntax(&self) -> bool {
        self.as_native().is_some_and(|error| error.is_module_syntax)
    }
}

pub(super) fn explain(error: &Error, text: &Text) -> JsError {
    let end = text.position(text.user_end());
    let (message, position) = match error {
        Error::TooDeep => return JsError::stack_overflow(),
        Error::AbruptEnd => (END_OF_INPUT.into(), end),
        Error::Expected { span, .. } | Error::Unexpected { span, .. } => {
            (unexpected(text, *span), span.start())
        }
        Error::General { message, position }
        | Error::Lex { err: LexError::Syntax(message, position) } => {
            (message.to_string(), *position)
        }
        Error::ModuleSyntax { message, position }
        | Error::Lex { err: LexError::Unfinished(message, position) } => {
            (message.to_string(), *position)
        }
        Error::Lex { err: LexError::IO(error) } => (error.to_string(), end),
        Error::ScopeAnalysis { err } => (err.to_string(), end),
    };
    let entry = Entry { pc: 0, position: Some(position) };
    let map = SourceMap::new(Box::new([entry]), text.path().clone());
    let code =
        SourceInfo::new(map, JsString::default(), SpannedSourceText::new(text.clone(), None));
    let mut native = JsNativeError::syntax().with_message(message);
    native.syntax_site.0 = Some(Box::new(StackFrame::at(code, 0)));
    native.is_module_syntax = matches!(error, Error::ModuleSyntax { .. });
    native.into()
}

/// What V8 says of the token at `span`.
fn unexpected(text: &Text, span: Span) -> String {
    let units = &text.units()[text.offset(span.start())..text.offset(span.end())];
    let token = String::from_utf16_lossy(units);
    let is_reserved =
        token.parse().is_ok_and(|word: Keyword| word.to_sym().is_reserved_identifier());
    match token.as_bytes() {
        b"await" | b"enum" => "Unexpected reserved word".into(),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => "Unexpected number".into(),
        [b'"' | b'\'', ..] => "Unexpected string".into(),
        [b'`', ..] => "Unexpected template string".into(),
        [b'\n' | b'\r', ..] => "Illegal newline".into(),
        b"true" | b"false" | b"null" => format!("Unexpected token '{token}'"),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | b'#' | b'\\' | 0x80.., ..] if !is_reserved => {
            format!("Unexpected identifier '{token}'")
        }
        _ => format!("Unexpected token '{token}'"),
    }
}
