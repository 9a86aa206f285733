//! Reads expressions again as parameters, once the `=>` after them has been seen.

use std::ops::ControlFlow;

use boa_ast::declaration::Variable;
use boa_ast::expression::Identifier;
use boa_ast::expression::access::PropertyAccess;
use boa_ast::expression::operator::assign::AssignTarget;
use boa_ast::expression::operator::binary::BinaryOp;
use boa_ast::function::{FormalParameter, FormalParameterList, FunctionBody, FunctionExpression};
use boa_ast::visitor::{VisitWith, Visitor};
use boa_ast::{Expression, Position, Spanned, cover};
use boa_interner::Sym;
use rustc_hash::FxHashSet;

use crate::Error;
use crate::error::ParseResult;

const INVALID_TARGET: &str = "Invalid destructuring assignment target";

#[derive(Clone, Copy)]
pub(crate) struct ArrowHead<'a> {
    pub(crate) is_async: bool,
    pub(crate) strict: bool,
    pub(crate) start: Position,
    pub(crate) parenthesized_names: &'a FxHashSet<Position>,
}

impl ArrowHead<'_> {
    /// Adds the parameters of `list`, which commas may join.
    pub(crate) fn extend(
        self,
        parameters: &mut Vec<FormalParameter>,
        list: &Expression,
    ) -> ParseResult<()> {
        match list {
            Expression::Binary(pair) if pair.op() == BinaryOp::Comma => {
                self.extend(parameters, pair.lhs())?;
                self.extend(parameters, pair.rhs())
            }
            _ => self.variable(list).map(|it| parameters.push(FormalParameter::new(it, false))),
        }
    }

    /// The parameters of what looked like a call of `async`.
    pub(crate) fn of_arguments(
        self,
        arguments: &[Expression],
        trailing_comma: bool,
    ) -> ParseResult<FormalParameterList> {
        let parameters = arguments.iter().enumerate().map(|(index, argument)| {
            let Expression::Spread(rest) = argument else {
                return Ok(FormalParameter::new(self.variable(argument)?, false));
            };
            let variable = self.variable(rest.target())?;
            let message = if variable.init().is_some() {
                "Rest parameter may not have a default initializer"
            } else if trailing_comma || index + 1 < arguments.len() {
                "Rest parameter must be last formal parameter"
            } else {
                return Ok(FormalParameter::new(variable, true));
            };
            Err(Error::general(message, rest.span().start()))
        });
        parameters.collect::<ParseResult<Vec<_>>>().map(Into::into)
    }

    fn variable(mut self, expression: &Expression) -> ParseResult<Variable> {
        let variable = match cover::element(expression, self.strict) {
            Some((AssignTarget::Identifier(name), init)) => Variable::from_identifier(name, init),
            Some((AssignTarget::Pattern(pattern), init)) => Variable::from_pattern(pattern, init),
            _ => return Err(Error::general(INVALID_TARGET, self.start)),
        };
        let fault = variable.visit_with(&mut self).break_value().or_else(|| {
            self.is_async.then(|| variable.visit_with(&mut AwaitAsName).break_value())?
        });
        fault.map_or(Ok(variable), Err)
    }
}

/// Breaks at what may be assigned to, but not declared.
impl<'ast> Visitor<'ast> for ArrowHead<'_> {
    type BreakTy = Error;

    fn visit_expression(&mut self, _: &'ast Expression) -> ControlFlow<Error> {
        ControlFlow::Continue(())
    }

    fn visit_property_access(&mut self, node: &'ast PropertyAccess) -> ControlFlow<Error> {
        let message = "Illegal property in declaration context";
        ControlFlow::Break(Error::general(message, node.span().start()))
    }

    fn visit_identifier(&mut self, node: &'ast Identifier) -> ControlFlow<Error> {
        match self.parenthesized_names.get(&node.span().start()) {
            Some(&position) => ControlFlow::Break(Error::general(INVALID_TARGET, position)),
            None => ControlFlow::Continue(()),
        }
    }
}

/// Breaks at an `await` that was read as a name, before the arrow was known to be async.
struct AwaitAsName;

impl<'ast> Visitor<'ast> for AwaitAsName {
    type BreakTy = Error;

    fn visit_identifier(&mut self, node: &'ast Identifier) -> ControlFlow<Error> {
        if *node != Sym::AWAIT {
            return ControlFlow::Continue(());
        }
        let message = "'await' is not a valid identifier name in an async function";
        ControlFlow::Break(Error::general(message, node.span().start()))
    }

    fn visit_function_expression(&mut self, _: &'ast FunctionExpression) -> ControlFlow<Error> {
        ControlFlow::Continue(())
    }

    fn visit_function_body(&mut self, _: &'ast FunctionBody) -> ControlFlow<Error> {
        ControlFlow::Continue(())
    }
}
