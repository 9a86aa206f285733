//! Keeps an operand's value from being changed by the operands after it.

use std::ops::ControlFlow;

use boa_ast::Expression;
use boa_ast::expression::literal::TemplateElement;
use boa_ast::expression::operator::Update;
use boa_ast::expression::operator::assign::AssignTarget;
use boa_ast::expression::operator::update::UpdateTarget;
use boa_ast::function::FunctionBody;
use boa_ast::visitor::{VisitWith, Visitor};
use boa_interner::Sym;

use crate::bytecompiler::ByteCompiler;
use crate::vm::opcode::{Operation, RegisterOperand};
use crate::{Context, JsResult};

/// How many expressions are searched before an assignment is assumed. This keeps compiling linear.
const SEARCH_LIMIT: u32 = 64;

impl ByteCompiler<'_> {
    /// Like `compile_expr_operand`, for an operand that must keep its value while `later` runs.
    pub(crate) fn compile_operand_before(
        &mut self,
        operand: &Expression,
        later: &Expression,
        inner: impl FnOnce(&mut Self, RegisterOperand),
    ) {
        // No closure can see a variable that lives in a register, so only `later` can assign it.
        if let Expression::Identifier(name) = operand
            && (Assignments { name: name.sym(), budget: SEARCH_LIMIT })
                .visit_expression(later)
                .is_break()
        {
            let copy = self.register_allocator.alloc();
            self.compile_expr(operand, &copy);
            inner(self, copy.variable());
            self.register_allocator.dealloc(copy);
        } else {
            self.compile_expr_operand(operand, inner);
        }
    }
}

/// Breaks at anything that may assign to `name`.
struct Assignments {
    name: Sym,
    budget: u32,
}

impl<'ast> Visitor<'ast> for Assignments {
    type BreakTy = ();

    fn visit_expression(&mut self, node: &'ast Expression) -> ControlFlow<()> {
        self.budget =
            self.budget.checked_sub(1).map_or(ControlFlow::Break(()), ControlFlow::Continue)?;
        node.visit_with(self)
    }

    fn visit_assign_target(&mut self, node: &'ast AssignTarget) -> ControlFlow<()> {
        match node {
            AssignTarget::Identifier(name) if name.sym() != self.name => ControlFlow::Continue(()),
            AssignTarget::Access(access) => access.visit_with(self),
            _ => ControlFlow::Break(()),
        }
    }

    fn visit_update(&mut self, node: &'ast Update) -> ControlFlow<()> {
        match node.target() {
            UpdateTarget::Identifier(name) if name.sym() == self.name => ControlFlow::Break(()),
            _ => node.visit_with(self),
        }
    }

    fn visit_function_body(&mut self, _: &'ast FunctionBody) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// The index of the last part of a template that may run code. Objects before it have to become
/// strings at once, as in `${list} ${list.pop()}`.
pub(crate) fn last_effect(parts: &[TemplateElement]) -> usize {
    let has_effect = |part: &TemplateElement| match part {
        TemplateElement::Expr(part) => {
            !matches!(part, Expression::Identifier(_) | Expression::Literal(_))
        }
        TemplateElement::String(_) => false,
    };
    parts.iter().rposition(has_effect).unwrap_or(0)
}

/// Converts a register to a string, unless doing it later would come to the same.
#[derive(Debug, Clone, Copy)]
pub(crate) struct StringifyObject;

impl StringifyObject {
    #[inline]
    pub(crate) fn operation(register: RegisterOperand, context: &mut Context) -> JsResult<()> {
        let value = context.vm.get_register(register.into());
        if value.is_object() || value.is_symbol() {
            let string = value.clone().to_string(context)?;
            context.vm.set_register(register.into(), string.into());
        }
        Ok(())
    }
}

impl Operation for StringifyObject {
    const NAME: &'static str = "StringifyObject";
    const INSTRUCTION: &'static str = "INST - StringifyObject";
    const COST: u8 = 3;
}
