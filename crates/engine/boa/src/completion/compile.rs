//! Compiles jumps out of statements, and the clean-up that they pass through.

use boa_interner::Sym;

use crate::bytecompiler::jump_control::{
    JumpControlInfo, JumpControlInfoFlags, JumpRecord, JumpRecordAction, JumpRecordKind,
};
use crate::bytecompiler::{ByteCompiler, Register};

impl ByteCompiler<'_> {
    pub(crate) fn compile_break(&mut self, label: Option<Sym>) {
        let target = self.jump_info.iter().rposition(|info| match label {
            Some(_) => info.label() == label,
            None => info.is_loop() || info.is_switch(),
        });
        self.leave(JumpRecordKind::Break, target);
    }

    pub(crate) fn compile_continue(&mut self, label: Option<Sym>) {
        let target = if label.is_some() {
            // A loop may have several labels, of which it knows only the last.
            let labelled = self.jump_info.iter().rposition(|info| info.label() == label);
            labelled.and_then(|from| {
                (from..self.jump_info.len()).find(|&index| self.jump_info[index].is_loop())
            })
        } else {
            self.jump_info.iter().rposition(JumpControlInfo::is_loop)
        };
        self.leave(JumpRecordKind::Continue, target);
    }

    /// Whether no code runs between a `return` here and the end of the function.
    pub(crate) fn returns_directly(&self) -> bool {
        !self.jump_info.iter().any(|info| info.iterator_loop() || info.runs_finally())
    }

    /// Returns the value on top of the stack.
    pub(crate) fn compile_return(&mut self) {
        let kind = if !self.returns_directly() {
            // Clean-up code may catch an exception, which empties the stack, or return in its turn.
            let value = self.register_allocator.alloc_persistent();
            self.bytecode.emit_pop_into_register(value.variable());
            JumpRecordKind::ReturnRegister(value.index())
        } else {
            JumpRecordKind::Return { return_value_on_stack: true }
        };
        self.leave(kind, None);
    }

    /// Jumps to the statement at `target` in `jump_info`, or out of the function.
    pub(crate) fn leave(&mut self, kind: JumpRecordKind, target: Option<usize>) {
        let mut actions = Vec::new();
        for (index, info) in self.jump_info.iter().enumerate().skip(target.unwrap_or(0)).rev() {
            let count = self.jump_info_open_environment_count(index);
            actions.push(JumpRecordAction::PopEnvironments { count });
            let transfer = JumpRecordAction::Transfer { index: index as u32 };
            if Some(index) == target {
                actions.push(transfer);
            } else if info.runs_finally() {
                actions.extend([JumpRecordAction::HandleFinally { index: index as u32 }, transfer]);
            } else if info.iterator_loop() {
                // The iterator is closed after the loop, where no handler inside it can catch.
                let r#async = info.for_await_of_loop();
                actions.extend([transfer, JumpRecordAction::CloseIterator { r#async }]);
            }
        }
        actions.reverse();
        JumpRecord::new(kind, actions).perform_actions(Self::DUMMY_ADDRESS, self);
    }

    /// Compiles `body`, and `finally` to run however that ends. `finally` is given a register with
    /// the unwinding that it has held up, which is falsy if there is none.
    pub(crate) fn with_finally(
        &mut self,
        use_expr: bool,
        body: impl FnOnce(&mut Self),
        finally: impl FnOnce(&mut Self, &Register),
    ) {
        let (unwinding, jump) = (self.register_allocator.alloc(), self.register_allocator.alloc());
        self.bytecode.emit_store_false(unwinding.variable());
        self.bytecode.emit_store_zero(jump.variable());
        self.push_try_with_finally_control_info(&unwinding, &jump, use_expr);

        let handler = self.push_handler();
        body(self);
        let completed = self.jump();
        self.patch_handler(handler);
        self.bytecode.emit_save_unwinding(unwinding.variable());
        self.patch_jump(completed);

        let start = self.bytecode.next_opcode_location();
        if let Some(info) = self.current_jump_control_mut() {
            info.flags |= JumpControlInfoFlags::IN_FINALLY;
        }
        finally(self, &unwinding);
        let not_unwinding = self.jump_if_false(&unwinding);
        self.resume_unwinding(&unwinding);
        self.patch_jump(not_unwinding);

        self.pop_try_with_finally_control_info(start);
        self.register_allocator.dealloc(unwinding);
        self.register_allocator.dealloc(jump);
    }

    /// Ends `handler`, which closes the top iterator and lets the unwinding go on.
    pub(crate) fn close_iterator_on_unwind(&mut self, handler: u32, r#async: bool) {
        let completed = self.jump();
        self.patch_handler(handler);
        let unwinding = self.register_allocator.alloc();
        self.bytecode.emit_save_unwinding(unwinding.variable());
        let closing = self.push_handler();
        self.iterator_close(r#async);
        self.patch_handler(closing);
        self.resume_unwinding(&unwinding);
        self.register_allocator.dealloc(unwinding);
        self.patch_jump(completed);
    }

    fn resume_unwinding(&mut self, unwinding: &Register) {
        self.bytecode.emit_restore_unwinding(unwinding.variable());
        self.bytecode.emit_re_throw();
    }
}

impl JumpControlInfo {
    fn runs_finally(&self) -> bool {
        self.is_try_with_finally_block() && !self.in_finally()
    }
}
