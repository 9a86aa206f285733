//! Keeps `this` available to an arrow function inside another one.
//!
//! Scope analysis gives a function an environment for its `this` only if an arrow directly inside
//! it says `this`. It does look through any number of arrows for `new.target`, which needs the same
//! environment. So a deeper arrow gets a `new.target` that never runs.

use std::convert::Infallible;
use std::mem;
use std::ops::ControlFlow;

use boa_ast::expression::literal::Literal;
use boa_ast::expression::{NewTarget, This};
use boa_ast::function::{ArrowFunction, AsyncArrowFunction, FunctionBody};
use boa_ast::statement::If;
use boa_ast::visitor::{VisitWith, VisitorMut};
use boa_ast::{Spanned, Statement, StatementList, StatementListItem};

type Flow = ControlFlow<Infallible>;

/// Prepares `tree` for scope analysis. Returns whether that changed it.
pub(crate) fn prepare(tree: &mut impl VisitWith) -> bool {
    let mut marker = Marker::default();
    let ControlFlow::Continue(()) = tree.visit_with_mut(&mut marker);
    marker.changed
}

#[derive(Default)]
struct Marker {
    /// How many arrows lie between here and the function that `this` belongs to.
    arrows: u32,
    /// The address of the innermost arrow's body, to tell it from other functions' bodies.
    arrow_body: usize,
    needs_mark: bool,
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
