//! Finds the functions in blocks that sloppy code also declares as a `var`.

use std::convert::Infallible;
use std::ops::ControlFlow;

use boa_interner::Sym;
use rustc_hash::FxHashSet;

use crate::declaration::Binding;
use crate::expression::Identifier;
use crate::operations::{bound_names, lexically_declared_names_legacy};
use crate::statement::iteration::{ForLoopInitializer, IterableLoopInitializer};
use crate::statement::{Block, Catch, LabelledItem};
use crate::visitor::{VisitWith, Visitor};
use crate::{Declaration, Expression, Statement};

type Flow = ControlFlow<Infallible>;

/// The names of the declarations whose `var` would clash with no scope between them and `body`.
/// Their spans tell namesakes apart.
pub fn hoisted_block_functions(body: &impl VisitWith) -> Vec<Identifier> {
    let mut finder = Finder { found: Vec::new(), in_block: false };
    let ControlFlow::Continue(()) = body.visit_with(&mut finder);
    finder.found
}

struct Finder {
    found: Vec<Identifier>,
    in_block: bool,
}

impl Finder {
    /// Searches `scope`, and leaves out the functions that have one of its `names`.
    fn search(&mut self, scope: &impl VisitWith, names: impl FnOnce() -> Vec<Sym>) -> Flow {
        let start = self.found.len();
        let outer = std::mem::replace(&mut self.in_block, true);
        scope.visit_with(self)?;
        self.in_block = outer;
        if self.found.len() > start {
            let names = FxHashSet::from_iter(names());
            self.found.extract_if(start.., |name| names.contains(&name.sym())).for_each(drop);
        }
        ControlFlow::Continue(())
    }
}

fn other_than_functions(names: Vec<(Sym, bool)>) -> Vec<Sym> {
    names.into_iter().filter_map(|(name, is_function)| (!is_function).then_some(name)).collect()
}

fn loop_names(head: &IterableLoopInitializer) -> Vec<Sym> {
    use IterableLoopInitializer::{Const, Let};
    if let Let(binding) | Const(binding) = head { bound_names(binding) } else { Vec::new() }
}

impl<'ast> Visitor<'ast> for Finder {
    type BreakTy = Infallible;

    fn visit_expression(&mut self, _: &'ast Expression) -> Flow {
        ControlFlow::Continue(())
    }

    fn visit_declaration(&mut self, node: &'ast Declaration) -> Flow {
        if let Declaration::FunctionDeclaration(function) = node
            && self.in_block
        {
            self.found.push(function.name());
        }
        ControlFlow::Continue(())
    }

    fn visit_labelled_item(&mut self, node: &'ast LabelledItem) -> Flow {
        match node {
            LabelledItem::Statement(statement) => self.visit_statement(statement),
            LabelledItem::FunctionDeclaration(_) => ControlFlow::Continue(()),
        }
    }

    fn visit_block(&mut self, node: &'ast Block) -> Flow {
        self.search(node, || other_than_functions(lexically_declared_names_legacy(node)))
    }

    fn visit_catch(&mut self, node: &'ast Catch) -> Flow {
        self.search(node, || match node.parameter() {
            Some(Binding::Pattern(pattern)) => bound_names(pattern),
            _ => Vec::new(),
        })
    }

    fn visit_statement(&mut self, node: &'ast Statement) -> Flow {
        match node {
            Statement::Switch(switch) => {
                self.search(node, || other_than_functions(lexically_declared_names_legacy(switch)))
            }
            Statement::ForLoop(head) => self.search(node, || match head.init() {
                Some(ForLoopInitializer::Lexical(init)) => bound_names(init.declaration()),
                _ => Vec::new(),
            }),
            Statement::ForInLoop(head) => self.search(node, || loop_names(head.initializer())),
            Statement::ForOfLoop(head) => self.search(node, || loop_names(head.initializer())),
            _ => node.visit_with(self),
        }
    }
}
