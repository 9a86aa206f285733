//! Shows the stock scope analysis four things that it overlooks, by adding code that never runs.
//!
//! - `this` in an arrow inside another arrow. The analysis does look through any number of arrows
//!   for `new.target`, which needs the same environment, so such an arrow gets one.
//! - The computed key of a class method. That of a field is analysed, so a stand-in field before
//!   the method carries the key, and the compiler takes it from there.
//! - A direct `eval`, which may use any outer variable even from a method, and the name of a
//!   function expression. Every name in the source is mentioned beside it.
//! - A variable that one `case` declares and a later one uses, perhaps before it is set. A register
//!   cannot tell, so an arrow mentions the variable, which moves it to an environment.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::mem;
use std::ops::ControlFlow;

use boa_ast::expression::literal::{ArrayLiteral, Literal, LiteralKind};
use boa_ast::expression::operator::Conditional;
use boa_ast::expression::{Identifier, NewTarget, This};
use boa_ast::function::{
    ArrowFunction, AsyncArrowFunction, ClassDeclaration, ClassElement, ClassElementName,
    ClassExpression, ClassFieldDefinition, FunctionBody,
};
use boa_ast::operations::lexically_declared_names;
use boa_ast::property::PropertyName;
use boa_ast::statement::{Case, If, Switch};
use boa_ast::visitor::{VisitWith, Visitor, VisitorMut};
use boa_ast::{
    Expression, LinearPosition, LinearSpan, Span, Spanned, Statement, StatementList,
    StatementListItem,
};
use boa_interner::Sym;

type Flow = ControlFlow<Infallible>;

/// Prepares `tree` for scope analysis. Returns whether that changed it.
pub(crate) fn prepare(tree: &mut impl VisitWith) -> bool {
    let mut marker = Marker::default();
    let ControlFlow::Continue(()) = tree.visit_with_mut(&mut marker);
    if marker.has_eval {
        let mut names = Names(BTreeSet::new());
        let ControlFlow::Continue(()) = tree.visit_with(&mut names);
        let ControlFlow::Continue(()) = tree.visit_with_mut(&mut names);
    }
    marker.changed || marker.has_eval
}

/// The key that `element` carries for the method after it, if it is a stand-in.
pub(crate) fn carried_key(element: &ClassElement) -> Option<&Expression> {
    let ClassElement::StaticFieldDefinition(field) = element else { return None };
    match (field.name(), field.initializer()?) {
        // The parser makes no such literal: to it, `undefined` is a name.
        (PropertyName::Computed(key), Expression::Literal(mark)) if mark.is_undefined() => {
            Some(key)
        }
        _ => None,
    }
}

/// The stand-in for a method whose key needs analysis.
fn stand_in(element: &ClassElement) -> Option<ClassElement> {
    let ClassElement::MethodDefinition(method) = element else { return None };
    let ClassElementName::PropertyName(name @ PropertyName::Computed(key)) = method.name() else {
        return None;
    };
    let mark = Literal::new(LiteralKind::Undefined, key.span());
    Some(ClassElement::StaticFieldDefinition(ClassFieldDefinition::new(
        name.clone(),
        Some(mark.into()),
    )))
}

fn with_stand_ins(elements: &[ClassElement]) -> Option<Box<[ClassElement]>> {
    elements.iter().find_map(stand_in)?;
    Some(
        elements
            .iter()
            .flat_map(|element| stand_in(element).into_iter().chain([element.clone()]))
            .collect(),
    )
}

fn is_direct_eval(expression: &Expression) -> bool {
    matches!(expression, Expression::Call(call)
        if matches!(call.function().flatten(), Expression::Identifier(name) if name.sym() == Sym::EVAL))
}

fn mention(names: impl Iterator<Item = Sym>, span: Span) -> Expression {
    let names: Vec<_> = names.map(|name| Some(Identifier::new(name, span).into())).collect();
    ArrayLiteral::new(names, false, span).into()
}

/// Turns `node` into `false ? unused : node`.
fn attach(unused: Expression, node: &mut Expression) {
    let never = Expression::from(Literal::new(false, node.span()));
    let used = mem::replace(node, never.clone());
    *node = Conditional::new(never, unused, used).into();
}

/// The variables that one case declares and a later one mentions.
fn shared_by_cases(switch: &Switch) -> BTreeSet<Sym> {
    let (mut declared, mut shared) = (BTreeSet::new(), BTreeSet::new());
    for case in switch.cases() {
        if !declared.is_empty() {
            let mut names = Names(BTreeSet::new());
            let ControlFlow::Continue(()) = case.visit_with(&mut names);
            shared.extend(names.0.intersection(&declared));
        }
        declared.extend(lexically_declared_names(case));
    }
    shared
}

/// Attaches an arrow that mentions these names to the first test of a `case`.
struct Capture(BTreeSet<Sym>);

impl<'ast> VisitorMut<'ast> for Capture {
    type BreakTy = ();

    fn visit_case_mut(&mut self, node: &'ast mut Case) -> ControlFlow<()> {
        let Some(mut test) = node.condition().cloned() else { return ControlFlow::Continue(()) };
        let (span, nowhere) = (test.span(), LinearPosition::default());
        let statement = Statement::Expression(mention(self.0.iter().copied(), span));
        let body = FunctionBody::new(StatementList::new([statement.into()], nowhere, false), span);
        let extent = LinearSpan::new(nowhere, nowhere);
        attach(ArrowFunction::new(None, Default::default(), body, extent, span).into(), &mut test);
        *node = Case::new(test, node.body().clone());
        ControlFlow::Break(())
    }

    /// Passes over the value that is switched on, which is outside the cases' scope.
    fn visit_expression_mut(&mut self, _: &'ast mut Expression) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// Gathers every name in a tree, and then mentions them all at each direct `eval`.
struct Names(BTreeSet<Sym>);

impl<'ast> Visitor<'ast> for Names {
    type BreakTy = Infallible;

    fn visit_identifier(&mut self, node: &'ast Identifier) -> Flow {
        self.0.insert(node.sym());
        ControlFlow::Continue(())
    }
}

impl<'ast> VisitorMut<'ast> for Names {
    type BreakTy = Infallible;

    fn visit_expression_mut(&mut self, node: &'ast mut Expression) -> Flow {
        node.visit_with_mut(self)?;
        if is_direct_eval(node) {
            let names = self.0.iter().copied().filter(|&name| name != Sym::ARGUMENTS);
            attach(mention(names, node.span()), node);
        }
        ControlFlow::Continue(())
    }
}

#[derive(Default)]
struct Marker {
    /// How many arrows lie between here and the function that `this` belongs to.
    arrows: u32,
    /// The address of the innermost arrow's body, to tell it from other functions' bodies.
    arrow_body: usize,
    needs_mark: bool,
    has_eval: bool,
    changed: bool,
}

impl Marker {
    fn visit_arrow(&mut self, body: usize, arrow: &mut impl VisitWith) -> Flow {
        let outer = (self.arrows, self.arrow_body, mem::take(&mut self.needs_mark));
        (self.arrows, self.arrow_body) = (self.arrows + 1, body);
        arrow.visit_with_mut(self)?;
        (self.arrows, self.arrow_body, self.needs_mark) = outer;
        ControlFlow::Continue(())
    }
}

fn address(body: &FunctionBody) -> usize {
    std::ptr::from_ref(body).addr()
}

impl<'ast> VisitorMut<'ast> for Marker {
    type BreakTy = Infallible;

    fn visit_expression_mut(&mut self, node: &'ast mut Expression) -> Flow {
        self.has_eval |= is_direct_eval(node);
        node.visit_with_mut(self)
    }

    fn visit_class_declaration_mut(&mut self, node: &'ast mut ClassDeclaration) -> Flow {
        node.visit_with_mut(self)?;
        if let Some(elements) = with_stand_ins(node.elements()) {
            let (heritage, constructor) = (node.super_ref().cloned(), node.constructor().cloned());
            *node = ClassDeclaration::new(node.name(), heritage, constructor, elements);
            self.changed = true;
        }
        ControlFlow::Continue(())
    }

    fn visit_class_expression_mut(&mut self, node: &'ast mut ClassExpression) -> Flow {
        node.visit_with_mut(self)?;
        if let Some(elements) = with_stand_ins(node.elements()) {
            let (heritage, constructor) = (node.super_ref().cloned(), node.constructor().cloned());
            let binds_name = node.name_scope().is_some();
            *node = ClassExpression::new(
                node.name(),
                heritage,
                constructor,
                elements,
                binds_name,
                node.span(),
            );
            self.changed = true;
        }
        ControlFlow::Continue(())
    }

    fn visit_switch_mut(&mut self, node: &'ast mut Switch) -> Flow {
        node.visit_with_mut(self)?;
        let shared = shared_by_cases(node);
        if !shared.is_empty() {
            self.changed |= node.visit_with_mut(&mut Capture(shared)).is_break();
        }
        ControlFlow::Continue(())
    }

    fn visit_this_mut(&mut self, _: &'ast mut This) -> Flow {
        self.needs_mark |= self.arrows > 1;
        ControlFlow::Continue(())
    }

    fn visit_arrow_function_mut(&mut self, node: &'ast mut ArrowFunction) -> Flow {
        self.visit_arrow(address(node.body()), node)
    }

    fn visit_async_arrow_function_mut(&mut self, node: &'ast mut AsyncArrowFunction) -> Flow {
        self.visit_arrow(address(node.body()), node)
    }

    fn visit_function_body_mut(&mut self, node: &'ast mut FunctionBody) -> Flow {
        if address(node) != self.arrow_body {
            let outer = mem::take(&mut self.arrows);
            node.visit_with_mut(self)?;
            self.arrows = outer;
            return ControlFlow::Continue(());
        }
        node.visit_with_mut(self)?;
        if self.needs_mark {
            mark(node);
            self.changed = true;
        }
        ControlFlow::Continue(())
    }
}

/// Appends `if (false) new.target;`.
fn mark(body: &mut FunctionBody) {
    let (span, end, strict) = (body.span(), body.linear_pos_end(), body.strict());
    let mut items = Drain(Vec::new());
    let ControlFlow::Continue(()) = body.visit_with_mut(&mut items);
    let mention = Statement::Expression(NewTarget::new(span).into());
    items.0.push(Statement::from(If::new(Literal::new(false, span).into(), mention, None)).into());
    *body = FunctionBody::new(StatementList::new(items.0, end, strict), span);
}

/// Moves the statements out of a body, which offers no other way to get at them.
struct Drain(Vec<StatementListItem>);

impl<'ast> VisitorMut<'ast> for Drain {
    type BreakTy = Infallible;

    fn visit_statement_list_item_mut(&mut self, node: &'ast mut StatementListItem) -> Flow {
        self.0.push(mem::replace(node, Statement::Empty.into()));
        ControlFlow::Continue(())
    }
}
