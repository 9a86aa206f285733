//! What Jest and vitest do to a project's files so that modules can be mocked: mocks are declared
//! before the imports run, and every import goes through the runner.

use oxc::allocator::{Allocator, ArenaVec};
use oxc::ast::ast::{CallExpression, Expression, Program, Statement};
use oxc::ast_visit::{VisitMut, walk_mut};
use oxc::span::GetSpan;

use super::Runner;
use super::lower::expression;

/// What a file that vitest would run gives. Its module runner calls this function.
pub(super) const AWAITING: [&str; 2] = ["return async (__exports, __import, __meta) => {", "\n};"];

/// Takes the place of `import` in a call, under Jest.
const REQUIRE_LATER: &str = "(async (name) => { const it = require(await name); \
    return it?.__esModule ? it : { ...it, default: it }; })()";
const HOISTED: [&str; 3] = ["mock", "unmock", "hoisted"];

struct Pass<'a> {
    runner: Runner,
    allocator: &'a Allocator,
    /// vitest moves a mock to the top of its file, and Jest only to the top of its block.
    lifted: Vec<Statement<'a>>,
}

pub(super) fn prepare<'a>(program: &mut Program<'a>, runner: Runner, allocator: &'a Allocator) {
    let mut pass = Pass { runner, allocator, lifted: Vec::new() };
    program.hashbang = None;
    pass.visit_program(program);
    program.body.extend(pass.lifted);
    program.body.sort_by_key(|statement| match statement {
        Statement::ImportDeclaration(it)
            if matches!(&*it.source.value, "vitest" | "@jest/globals") =>
        {
            0
        }
        _ if is_hoisted(statement) => 1,
        Statement::ImportDeclaration(_)
        | Statement::ExportFromDeclaration(_)
        | Statement::ExportAllDeclaration(_)
            if runner == Runner::Vitest =>
        {
            2
        }
        _ => 3,
    });
}

/// The method of `jest` or `vi` that is called, also at the end of a chain of such calls.
fn method<'a>(call: &CallExpression<'a>) -> Option<&'a str> {
    let Expression::StaticMemberExpression(member) = &call.callee else { return None };
    let is_runners = match &member.object {
        Expression::Identifier(owner) => matches!(&*owner.name, "jest" | "vi" | "vitest"),
        Expression::CallExpression(earlier) => method(earlier).is_some(),
        _ => false,
    };
    is_runners.then(|| member.property.name.as_str())
}

fn is_hoisted(statement: &Statement) -> bool {
    fn is_call(expression: &Expression) -> bool {
        match expression {
            Expression::AwaitExpression(it) => is_call(&it.argument),
            Expression::CallExpression(it) => method(it).is_some_and(|it| HOISTED.contains(&it)),
            _ => false,
        }
    }
    match statement {
        Statement::ExpressionStatement(it) => is_call(&it.expression),
        Statement::VariableDeclaration(it) => {
            it.declarations.iter().any(|it| it.init.as_ref().is_some_and(is_call))
        }
        _ => false,
    }
}

impl<'a> VisitMut<'a> for Pass<'a> {
    fn visit_statements(&mut self, block: &mut ArenaVec<'a, Statement<'a>>) {
        walk_mut::walk_statements(self, block);
        if block.iter().any(is_hoisted) {
            let (first, rest): (Vec<_>, Vec<_>) = block.drain(..).partition(is_hoisted);
            match self.runner {
                Runner::Jest => block.extend(first),
                Runner::Vitest => self.lifted.extend(first),
            }
            block.extend(rest);
        }
    }

    /// In `vi.mock(import('./a'))`, the import is only there for its types.
    fn visit_call_expression(&mut self, call: &mut CallExpression<'a>) {
        if matches!(method(call), Some("mock" | "unmock" | "doMock" | "doUnmock"))
            && let Some(first) = call.arguments.first_mut().and_then(|it| it.as_expression_mut())
        {
            let mut name = expression("0", first.span(), self.allocator);
            if let Expression::ImportExpression(import) = first {
                std::mem::swap(&mut import.source, &mut name);
                *first = name;
            }
        }
        walk_mut::walk_call_expression(self, call);
    }

    fn visit_expression(&mut self, it: &mut Expression<'a>) {
        walk_mut::walk_expression(self, it);
        let code = match (&it, self.runner) {
            (Expression::ImportMeta(_), Runner::Vitest) => "__meta",
            (Expression::ImportExpression(_), Runner::Vitest) => "__import()",
            (Expression::ImportExpression(_), Runner::Jest) => REQUIRE_LATER,
            _ => return,
        };
        let old = std::mem::replace(it, expression(code, it.span(), self.allocator));
        if let (Expression::ImportExpression(import), Expression::CallExpression(call)) = (old, it)
        {
            call.arguments.push(import.unbox().source.into());
        }
    }
}
