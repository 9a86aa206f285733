//! Shows the parser a class's `'constructor'() {}` without the quotes, since with them it makes an
//! ordinary method.

use std::convert::Infallible;
use std::ops::ControlFlow;

use boa_ast::Spanned;
use boa_ast::function::{ClassElement, ClassElementName};
use boa_ast::visitor::{VisitWith, Visitor};
use boa_interner::Sym;
use boa_parser::Error;

use super::Text;
use super::syntax_error::position_of;
use super::tokens::ascii;

const QUOTED: [&[u8; 13]; 2] = [b"'constructor'", b"\"constructor\""];

fn is_quoted(units: &[u16]) -> bool {
    QUOTED.iter().any(|quoted| units.starts_with(&quoted.map(u16::from)))
}

/// Returns whether there were quotes to remove.
fn unquote(units: &mut [u16], start: usize) -> bool {
    let found = units.get(start..).is_some_and(is_quoted);
    if found {
        for quote in [start, start + QUOTED[0].len() - 1] {
            units[quote] = b' '.into();
        }
    }
    found
}

/// Unquotes the one whose call of `super` caused `error`. Returns whether there was one.
pub(super) fn unquote_at(units: &mut [u16], error: &Error, text: &Text) -> bool {
    error.to_string().contains("invalid super call")
        && position_of(error).is_some_and(|position| unquote(units, text.offset(position)))
}

/// Unquotes those that the parser has accepted. Returns whether there were any.
pub(super) fn unquote_in(units: &mut [u16], tree: &impl VisitWith, text: &Text) -> bool {
    let is_quote = |unit: u16| matches!(ascii(unit), Some(b'\'' | b'"'));
    if !(0..units.len()).any(|start| is_quote(units[start]) && is_quoted(&units[start..])) {
        return false;
    }
    let mut finder = Finder { units, text, found: false };
    let ControlFlow::Continue(()) = tree.visit_with(&mut finder);
    finder.found
}

struct Finder<'a> {
    units: &'a mut [u16],
    text: &'a Text,
    found: bool,
}

impl<'ast> Visitor<'ast> for Finder<'_> {
    type BreakTy = Infallible;

    fn visit_class_element(&mut self, node: &'ast ClassElement) -> ControlFlow<Infallible> {
        if let ClassElement::MethodDefinition(method) = node
            && !method.is_static()
            && let ClassElementName::PropertyName(name) = method.name()
            && let Some(name) = name.literal().filter(|name| name.sym() == Sym::CONSTRUCTOR)
        {
            self.found |= unquote(self.units, self.text.offset(name.span().start()));
        }
        node.visit_with(self)
    }
}
