//! Errors that show only in a finished part of the tree.

use std::convert::Infallible;
use std::ops::ControlFlow;

use boa_ast::declaration::{Binding, VariableList};
use boa_ast::expression::Identifier;
use boa_ast::expression::literal::{ObjectLiteral, PropertyDefinition};
use boa_ast::function::{ClassElement, FormalParameterList, FunctionBody};
use boa_ast::operations::{CheckLabelsError, var_declared_names};
use boa_ast::property::PropertyName;
use boa_ast::visitor::{VisitWith, Visitor};
use boa_ast::{Expression, Position, Spanned, Statement};
use boa_interner::{Interner, Sym};

use crate::Error;
use crate::error::ParseResult;

/// Refuses what only a pattern may have, in the literals that did not turn out to be one.
pub(crate) fn check_object_literals(tree: &impl VisitWith) -> ParseResult<()> {
    tree.visit_with(&mut ObjectLiterals).break_value().map_or(Ok(()), Err)
}

struct ObjectLiterals;

impl<'ast> Visitor<'ast> for ObjectLiterals {
    type BreakTy = Error;

    fn visit_object_literal(&mut self, node: &'ast ObjectLiteral) -> ControlFlow<Error> {
        let mut has_prototype = false;
        for property in node.properties() {
            let (message, name) = match property {
                PropertyDefinition::CoverInitializedName(name, _) => {
                    ("Invalid shorthand property initializer", name)
                }
                PropertyDefinition::Property(PropertyName::Literal(name), _)
                    if *name == Sym::__PROTO__ && std::mem::replace(&mut has_prototype, true) =>
                {
                    ("Duplicate __proto__ fields are not allowed in object literals", name)
                }
                _ => continue,
            };
            return ControlFlow::Break(Error::general(message, name.span().start()));
        }
        node.visit_with(self)
    }
}

/// Refuses a pattern that is given nothing to take apart.
pub(crate) fn check_initializers(list: &VariableList) -> ParseResult<()> {
    list.as_ref().iter().try_for_each(|variable| match (variable.binding(), variable.init()) {
        (Binding::Pattern(pattern), None) => Err(Error::general(
            "Missing initializer in destructuring declaration",
            pattern.span().start(),
        )),
        _ => Ok(()),
    })
}

pub(crate) fn label_message(error: CheckLabelsError, interner: &Interner) -> String {
    match error {
        CheckLabelsError::DuplicateLabel(label) => {
            format!("Label '{}' has already been declared", interner.resolve_expect(label))
        }
        CheckLabelsError::UndefinedBreakTarget(label)
        | CheckLabelsError::UndefinedContinueTarget(label) => {
            format!("Undefined label '{}'", interner.resolve_expect(label))
        }
        CheckLabelsError::IllegalBreakStatement => "Illegal break statement".into(),
        CheckLabelsError::IllegalContinueStatement => {
            "Illegal continue statement: no surrounding iteration statement".into()
        }
    }
}

/// The error for a `name` that `scope` declares twice, or that it shares with a parameter.
pub(crate) fn redeclared(name: Sym, scope: &impl VisitWith, interner: &Interner) -> Error {
    let mut declarations = Declarations { name, found: Vec::new() };
    let ControlFlow::Continue(()) = scope.visit_with(&mut declarations);
    let position = declarations.found.into_iter().take(2).next_back();
    Error::general(
        format!("Identifier '{}' has already been declared", interner.resolve_expect(name)),
        position.unwrap_or(Position::new(1, 1)),
    )
}

/// Finds where one scope declares a name.
struct Declarations {
    name: Sym,
    found: Vec<Position>,
}

type Flow = ControlFlow<Infallible>;

impl<'ast> Visitor<'ast> for Declarations {
    type BreakTy = Infallible;

    fn visit_identifier(&mut self, node: &'ast Identifier) -> Flow {
        self.found.extend((*node == self.name).then(|| node.span().start()));
        ControlFlow::Continue(())
    }

    fn visit_statement(&mut self, node: &'ast Statement) -> Flow {
        if var_declared_names(node).contains(&self.name) {
            node.visit_with(self)?;
        }
        ControlFlow::Continue(())
    }

    fn visit_expression(&mut self, _: &'ast Expression) -> Flow {
        ControlFlow::Continue(())
    }

    fn visit_formal_parameter_list(&mut self, _: &'ast FormalParameterList) -> Flow {
        ControlFlow::Continue(())
    }

    fn visit_function_body(&mut self, _: &'ast FunctionBody) -> Flow {
        ControlFlow::Continue(())
    }

    fn visit_class_element(&mut self, _: &'ast ClassElement) -> Flow {
        ControlFlow::Continue(())
    }
}
