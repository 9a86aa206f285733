//! Reads an expression again as what is assigned to, once the `=` after it has been seen.

use std::ops::ControlFlow;

use crate::declaration::Binding;
use crate::expression::access::SimplePropertyAccess;
use crate::expression::literal::{
    ArrayLiteral, Literal, LiteralKind, ObjectLiteral, PropertyDefinition,
};
use crate::expression::operator::assign::{AssignOp, AssignTarget};
use crate::pattern::{ArrayPattern, ArrayPatternElement, ObjectPattern, ObjectPatternElement};
use crate::property::PropertyName;
use crate::visitor::{VisitWith, Visitor};
use crate::{Expression, Spanned};

/// Reads `target` or `target = default`.
#[must_use]
pub fn element(
    expression: &Expression,
    strict: bool,
) -> Option<(AssignTarget, Option<Expression>)> {
    match expression {
        Expression::Assign(assign) if assign.op() == AssignOp::Assign => {
            Some((assign.lhs().clone(), Some(assign.rhs().clone())))
        }
        _ => Some((AssignTarget::from_expression(expression, strict)?, None)),
    }
}

/// Makes a call in sloppy code a target that throws when it is reached. Leaves all else alone.
#[must_use]
pub fn call_as_target(expression: Expression, strict: bool) -> Expression {
    if strict || !matches!(expression.flatten(), Expression::Call(_)) {
        return expression;
    }
    let key = Expression::from(Literal::new(LiteralKind::Unassignable, expression.span()));
    Expression::PropertyAccess(SimplePropertyAccess::new(expression, key).into())
}

/// Whether a default or a computed key lies anywhere in `binding`.
pub(crate) fn has_expression(binding: &Binding) -> bool {
    struct Finder;
    impl<'ast> Visitor<'ast> for Finder {
        type BreakTy = ();

        fn visit_expression(&mut self, _: &'ast Expression) -> ControlFlow<()> {
            ControlFlow::Break(())
        }
    }
    binding.visit_with(&mut Finder).is_break()
}

impl ArrayLiteral {
    /// The pattern that is written like this literal, if there is one.
    #[must_use]
    pub fn to_pattern(&self, strict: bool) -> Option<ArrayPattern> {
        let items = self.as_ref();
        let elements = items.iter().enumerate().map(|(index, item)| {
            let may_be_rest = index + 1 == items.len() && !self.has_trailing_comma_spread();
            match item {
                None => Some(ArrayPatternElement::Elision),
                Some(Expression::Spread(rest)) if may_be_rest => array_rest(rest.target(), strict),
                Some(item) => array_element(item, strict),
            }
        });
        Some(ArrayPattern::new(elements.collect::<Option<_>>()?, self.span()))
    }
}

fn array_element(item: &Expression, strict: bool) -> Option<ArrayPatternElement> {
    use ArrayPatternElement::{Pattern, PropertyAccess, SingleName};
    let (target, default_init) = element(item, strict)?;
    Some(match target {
        AssignTarget::Identifier(ident) => SingleName { ident, default_init },
        AssignTarget::Access(access) => PropertyAccess { access, default_init },
        AssignTarget::Pattern(pattern) => Pattern { pattern, default_init },
    })
}

fn array_rest(target: &Expression, strict: bool) -> Option<ArrayPatternElement> {
    Some(match AssignTarget::from_expression(target, strict)? {
        AssignTarget::Identifier(ident) => ArrayPatternElement::SingleNameRest { ident },
        AssignTarget::Access(access) => ArrayPatternElement::PropertyAccessRest { access },
        AssignTarget::Pattern(pattern) => ArrayPatternElement::PatternRest { pattern },
    })
}

impl ObjectLiteral {
    /// The pattern that is written like this literal, if there is one.
    #[must_use]
    pub fn to_pattern(&self, strict: bool) -> Option<ObjectPattern> {
        let items = self.properties();
        let elements = items.iter().enumerate().map(|(index, item)| match item {
            PropertyDefinition::SpreadObject(rest)
                if index + 1 == items.len() && !self.has_trailing_comma_spread =>
            {
                object_rest(rest, strict)
            }
            _ => object_element(item, strict),
        });
        Some(ObjectPattern::new(elements.collect::<Option<_>>()?, self.span()))
    }
}

fn object_element(item: &PropertyDefinition, strict: bool) -> Option<ObjectPatternElement> {
    use ObjectPatternElement::{AssignmentPropertyAccess, Pattern, SingleName};
    let (name, (target, default_init)) = match *item {
        PropertyDefinition::Property(ref name, ref value) => {
            (name.clone(), element(value, strict)?)
        }
        PropertyDefinition::IdentifierReference(name) => {
            (PropertyName::Literal(name), element(&name.into(), strict)?)
        }
        PropertyDefinition::CoverInitializedName(name, ref default) => {
            let mut default = default.clone();
            default.set_anonymous_function_definition_name(&name);
            (PropertyName::Literal(name), (element(&name.into(), strict)?.0, Some(default)))
        }
        PropertyDefinition::MethodDefinition(_) | PropertyDefinition::SpreadObject(_) => {
            return None;
        }
    };
    Some(match target {
        AssignTarget::Identifier(ident) => SingleName { name, ident, default_init },
        AssignTarget::Access(access) => AssignmentPropertyAccess { name, access, default_init },
        AssignTarget::Pattern(pattern) => Pattern { name, pattern, default_init },
    })
}

fn object_rest(target: &Expression, strict: bool) -> Option<ObjectPatternElement> {
    use ObjectPatternElement::{AssignmentRestPropertyAccess, RestProperty};
    match AssignTarget::from_expression_simple(target, strict)? {
        AssignTarget::Identifier(ident) => Some(RestProperty { ident }),
        AssignTarget::Access(access) => Some(AssignmentRestPropertyAccess { access }),
        AssignTarget::Pattern(_) => None,
    }
}
