//! Finds out whether a module awaits at its top level.

use std::ops::ControlFlow;

use boa_ast::declaration::Binding;
use boa_ast::function::FunctionBody;
use boa_ast::operations::{ContainsSymbol, contains};
use boa_ast::statement::ForOfLoop;
use boa_ast::visitor::{VisitWith, Visitor};
use boa_ast::{Expression, Module};

use super::Text;
use super::using::Disposal;

pub(crate) fn occurs_in(module: &Module, text: &Text) -> bool {
    contains(module, ContainsSymbol::AwaitExpression)
        || module.visit_with(&mut Statements(text)).is_break()
}

/// Looks for `for await` and `await using`, which `contains` does not count.
struct Statements<'a>(&'a Text);

impl<'ast> Visitor<'ast> for Statements<'_> {
    type BreakTy = ();

    fn visit_for_of_loop(&mut self, node: &'ast ForOfLoop) -> ControlFlow<()> {
        if node.r#await() { ControlFlow::Break(()) } else { node.visit_with(self) }
    }

    fn visit_binding(&mut self, node: &'ast Binding) -> ControlFlow<()> {
        match self.0.disposal(node) {
            Some(Disposal::Async) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }

    fn visit_expression(&mut self, _: &'ast Expression) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn visit_function_body(&mut self, _: &'ast FunctionBody) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
