//! Questions about an input's syntax tree.

use std::ops::ControlFlow;

use boa_engine::ast::expression::Identifier;
use boa_engine::ast::expression::access::PropertyAccess;
use boa_engine::ast::expression::operator::assign::AssignTarget;
use boa_engine::ast::expression::operator::binary::BinaryOp;
use boa_engine::ast::expression::operator::update::{Update, UpdateTarget};
use boa_engine::ast::function::FunctionBody;
use boa_engine::ast::statement::iteration::IterableLoopInitializer;
use boa_engine::ast::visitor::{VisitWith, Visitor};
use boa_engine::ast::{Expression, Position, Spanned, Statement, StatementListItem};
use boa_engine::interner::Sym;

/// The names that may be assigned to anywhere, whichever variable each stands for.
pub(super) fn assigned_names(body: &FunctionBody) -> Vec<Sym> {
    #[derive(Default)]
    struct Finder {
        names: Vec<Sym>,
        /// How many targets of assignments enclose the node.
        targets: usize,
    }
    impl Finder {
        fn within(&mut self, node: &impl VisitWith, has_names: bool) -> ControlFlow<()> {
            self.targets += usize::from(has_names);
            let flow = node.visit_with(self);
            self.targets -= usize::from(has_names);
            flow
        }
    }
    impl<'ast> Visitor<'ast> for Finder {
        type BreakTy = ();

        fn visit_assign_target(&mut self, node: &'ast AssignTarget) -> ControlFlow<()> {
            self.within(node, !matches!(node, AssignTarget::Access(_)))
        }

        fn visit_update(&mut self, node: &'ast Update) -> ControlFlow<()> {
            self.within(node, matches!(node.target(), UpdateTarget::Identifier(_)))
        }

        fn visit_iterable_loop_initializer(
            &mut self,
            node: &'ast IterableLoopInitializer,
        ) -> ControlFlow<()> {
            use IterableLoopInitializer::{Identifier, Pattern};
            self.within(node, matches!(node, Identifier(_) | Pattern(_)))
        }

        fn visit_identifier(&mut self, node: &'ast Identifier) -> ControlFlow<()> {
            self.names.extend((self.targets > 0).then_some(node.sym()));
            ControlFlow::Continue(())
        }
    }
    let mut finder = Finder::default();
    _ = body.visit_with(&mut finder);
    finder.names
}

/// Where the expression starts that gives the input its value, if it ends in one.
pub(super) fn last_value(body: &FunctionBody) -> Option<Position> {
    let mut expression = body.statements().iter().rev().find_map(|item| match item {
        StatementListItem::Statement(statement) => match &**statement {
            Statement::Empty => None,
            Statement::Expression(expression) => Some(Some(expression)),
            _ => Some(None),
        },
        StatementListItem::Declaration(_) => Some(None),
    })??;
    while let Expression::Binary(binary) = expression
        && binary.op() == BinaryOp::Comma
    {
        expression = binary.rhs();
    }
    // A call's own span is only its arguments.
    loop {
        expression = match expression {
            Expression::Call(call) => call.function(),
            Expression::Binary(binary) => binary.lhs(),
            Expression::Conditional(conditional) => conditional.condition(),
            Expression::Optional(optional) => optional.target(),
            Expression::TaggedTemplate(template) => template.tag(),
            Expression::PropertyAccess(PropertyAccess::Simple(access)) => access.target(),
            _ => return Some(expression.span().start()),
        };
    }
}
