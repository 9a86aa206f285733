//! Compiles a scope with `using` declarations as a `try` whose `finally` disposes.

use boa_ast::declaration::Disposal;
use boa_ast::{Declaration, StatementListItem};

use crate::bytecompiler::{ByteCompiler, Register};

impl ByteCompiler<'_> {
    /// How the scope that has these statements disposes, if it does.
    pub(crate) fn disposal_in<'a>(
        &self,
        items: impl Iterator<Item = &'a StatementListItem>,
    ) -> Option<Disposal> {
        let disposals = items.filter_map(|item| match item {
            StatementListItem::Declaration(declaration) => match &**declaration {
                Declaration::Lexical(declaration) => declaration.disposal(),
                _ => None,
            },
            StatementListItem::Statement(_) => None,
        });
        disposals.max()
    }

    /// Compiles `body`, and then the disposal of the resources that it adds.
    pub(crate) fn disposing(
        &mut self,
        disposal: Option<Disposal>,
        use_expr: bool,
        body: impl FnOnce(&mut Self),
    ) {
        let Some(disposal) = disposal else { return body(self) };
        let resources = self.register_allocator.alloc();
        self.bytecode.emit_store_undefined(resources.variable());
        let outer = self.resources.replace(resources.index());
        self.with_finally(use_expr, body, |compiler, unwinding| {
            compiler.dispose(disposal, &resources, unwinding)
        });
        self.resources = outer;
        self.register_allocator.dealloc(resources);
    }

    /// Adds `value` to the resources of the innermost [`disposing`](Self::disposing).
    pub(crate) fn add_resource(&mut self, value: &Register, disposal: Option<Disposal>) {
        if let Some((resources, disposal)) = self.resources.zip(disposal) {
            let is_async = disposal == Disposal::Async;
            self.bytecode.emit_add_resource(resources.into(), value.variable(), is_async.into());
        }
    }

    fn dispose(&mut self, disposal: Disposal, resources: &Register, unwinding: &Register) {
        let (value, completion) =
            (self.register_allocator.alloc(), self.register_allocator.alloc());
        self.bytecode.emit_set_register_from_accumulator(completion.variable());
        let next = self.bytecode.next_opcode_location();
        self.bytecode.emit_dispose_resources(
            resources.variable(),
            unwinding.variable(),
            value.variable(),
        );
        if disposal == Disposal::Async {
            let done = self.jump_if_false(resources);
            let rejected = self.push_handler();
            self.r#await(&value);
            self.patch_handler(rejected);
            self.bytecode.emit_jump(next);
            self.patch_jump(done);
        }
        self.bytecode.emit_set_accumulator(completion.variable());
        self.register_allocator.dealloc(value);
        self.register_allocator.dealloc(completion);
    }
}
