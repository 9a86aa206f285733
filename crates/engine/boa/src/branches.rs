//! Compiling a condition to jumps, without making the booleans of `!`, `&&` and `||`.

use boa_ast::Expression;
use boa_ast::expression::operator::binary::{BinaryOp, LogicalOp};
use boa_ast::expression::operator::unary::UnaryOp;

use crate::bytecompiler::{ByteCompiler, Label};

impl ByteCompiler<'_> {
    /// Emits jumps that are taken if the truthiness of `condition` is `when`, for the caller to aim.
    pub(crate) fn branch(&mut self, condition: &Expression, when: bool) -> Vec<Label> {
        match condition.flatten() {
            Expression::Unary(unary) if unary.op() == UnaryOp::Not => {
                self.branch(unary.target(), !when)
            }
            Expression::Binary(binary)
                if let BinaryOp::Logical(op @ (LogicalOp::And | LogicalOp::Or)) = binary.op() =>
            {
                let deciding = op == LogicalOp::Or;
                let mut decided = self.branch(binary.lhs(), deciding);
                let mut taken = self.branch(binary.rhs(), when);
                if deciding == when {
                    decided.append(&mut taken);
                    return decided;
                }
                self.land(decided);
                taken
            }
            condition if when => {
                let value = self.compile_to_register(condition);
                let jump = self.jump_if_true(&value);
                self.release(value);
                vec![jump]
            }
            condition => vec![self.compile_condition_and_branch(condition, None)],
        }
    }

    /// Aims `jumps` at the next instruction.
    pub(crate) fn land(&mut self, jumps: Vec<Label>) {
        jumps.into_iter().for_each(|jump| self.patch_jump(jump));
    }
}
