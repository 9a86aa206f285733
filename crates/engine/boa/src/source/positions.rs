//! The places that V8 reports for each kind of expression.
//!
//! A tree's own `span` walks down a whole chain such as `a + b + c`, so it is avoided here.

use boa_ast::expression::Call;
use boa_ast::expression::access::{PropertyAccess, PropertyAccessField};
use boa_ast::{Expression, Position, Span, Spanned};

/// A span that starts at `position`, for `ByteCompiler::position_guard`.
fn at(position: Position) -> Span {
    Span::new(position, position)
}

/// `columns` before `position`, which is where a keyword or a bracket before it usually is.
pub(crate) fn before(position: Position, columns: u32) -> Span {
    let column = position.column_number().saturating_sub(columns).max(1);
    at(Position::new(position.line_number(), column))
}

pub(crate) fn start(mut expression: &Expression) -> Position {
    loop {
        expression = match expression {
            Expression::Call(call) => call.function(),
            Expression::Binary(binary) => binary.lhs(),
            Expression::PropertyAccess(PropertyAccess::Simple(access)) => access.target(),
            _ => return expression.span().start(),
        };
    }
}

/// The name, or the opening bracket.
pub(crate) fn field(field: &PropertyAccessField) -> Span {
    match field {
        PropertyAccessField::Const(name) => name.span(),
        PropertyAccessField::Expr(key) => before(start(key), 1),
    }
}

/// The name before the parenthesis, or else the parenthesis.
pub(crate) fn call(call: &Call) -> Span {
    match call.function() {
        Expression::Identifier(name) => name.span(),
        Expression::PropertyAccess(PropertyAccess::Simple(access))
            if matches!(access.field(), PropertyAccessField::Const(_)) =>
        {
            field(access.field())
        }
        _ => call.span(),
    }
}

/// The operator of `length` characters before `operand`, taking one space to lie between them.
pub(crate) fn operator(length: usize, operand: &Expression) -> Span {
    before(start(operand), length as u32 + 1)
}
