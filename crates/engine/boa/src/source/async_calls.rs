//! Gets a call of a function named `async` past the parser, which takes it for an arrow.
//!
//! After a syntax error, whatever looks like such a call is respelled in a way that the interner
//! turns back. The syntax tree then shows which really were calls, and the rest are restored.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::ops::ControlFlow;

use boa_ast::visitor::{VisitWith, Visitor};
use boa_ast::{Expression, Spanned};
use boa_interner::Interner;

use super::Text;

const ASYNC: &[u16] = &[0x61, 0x73, 0x79, 0x6E, 0x63];
const DISGUISE: &str = "asyn\u{441}";
/// No arrow has parameters of more tokens than this.
const LONGEST_PARAMETERS: usize = 2000;

/// The offsets of the respelled words, or nothing before the first error.
#[derive(Default)]
pub(super) struct AsyncCalls(Option<BTreeSet<usize>>);

impl AsyncCalls {
    /// Returns whether there is anything new to try.
    pub(super) fn disguise(
        &mut self,
        units: &mut [u16],
        text: &Text,
        interner: &mut Interner,
    ) -> bool {
        if self.0.is_some() {
            return false;
        }
        let is_call = |&start: &usize| units[start..].starts_with(ASYNC) && is_call_at(start, text);
        let starts = self.0.insert((0..units.len()).filter(is_call).collect());
        for &start in &*starts {
            interner.get_or_intern_static(DISGUISE, ASYNC);
            units[start..]
                .iter_mut()
                .zip(DISGUISE.encode_utf16())
                .for_each(|(unit, new)| *unit = new);
        }
        !starts.is_empty()
    }

    /// Restores the words that are not variables in `tree`. Returns whether there were any.
    pub(super) fn restore_others(
        &mut self,
        units: &mut [u16],
        tree: &impl VisitWith,
        text: &Text,
    ) -> bool {
        let Some(starts) = self.0.take_if(|starts| !starts.is_empty()) else { return false };
        self.0 = Some(BTreeSet::new());
        let mut others = Others { starts, text };
        let ControlFlow::Continue(()) = tree.visit_with(&mut others);
        for &start in &others.starts {
            units[start..start + ASYNC.len()].copy_from_slice(ASYNC);
        }
        !others.starts.is_empty()
    }
}

/// Whether `async(…)` starts here, and is neither an arrow nor a definition.
fn is_call_at(start: usize, text: &Text) -> bool {
    let before = text.tokens_from(start.saturating_sub(1)).next();
    if before.is_some_and(|before| before.start < start && (before.is_word() || before.is("#"))) {
        return false;
    }
    let mut tokens = text.tokens_from(start + ASYNC.len()).take(LONGEST_PARAMETERS).peekable();
    if !tokens.peek().is_some_and(|open| open.is("(")) {
        return false;
    }
    let mut depth = 0;
    let close = tokens.find(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0
    });
    let Some((close, next)) = close.zip(tokens.next()) else { return true };
    let on_same_line =
        text.position(close.start).line_number() == text.position(next.start).line_number();
    let is_arrow = text.units()[next.start..].starts_with(&b"=>".map(u16::from));
    !(is_arrow || (next.is("{") && on_same_line))
}

/// Strikes out the offsets at which a variable is read.
struct Others<'a> {
    starts: BTreeSet<usize>,
    text: &'a Text,
}

impl<'ast> Visitor<'ast> for Others<'_> {
    type BreakTy = Infallible;

    fn visit_expression(&mut self, node: &'ast Expression) -> ControlFlow<Infallible> {
        if let Expression::Identifier(name) = node {
            self.starts.remove(&self.text.offset(name.span().start()));
        }
        node.visit_with(self)
    }
}
