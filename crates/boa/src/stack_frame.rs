//! The frames of a stack trace.

use std::path::Path;

use crate::vm::SourcePath;
use crate::vm::shadow_stack::ShadowEntry;
use crate::{JsError, JsString};

/// A place in a JavaScript function. Cloning it is cheap.
#[derive(Debug, Clone)]
pub struct StackFrame(ShadowEntry);

impl StackFrame {
    /// The function's name, which is empty if it has none.
    #[must_use]
    pub fn function_name(&self) -> JsString {
        match &self.0 {
            ShadowEntry::Native { function_name, .. } => function_name.clone().unwrap_or_default(),
            ShadowEntry::Bytecode { source_info, .. } => source_info.function_name().clone(),
        }
    }

    /// The path of the source, if it was given one.
    #[must_use]
    pub fn path(&self) -> Option<&Path> {
        let ShadowEntry::Bytecode { source_info, .. } = &self.0 else { return None };
        let SourcePath::Path(path) = source_info.map().path() else { return None };
        Some(path)
    }

    /// The line, counted from 1.
    #[must_use]
    pub fn line(&self) -> Option<u32> {
        self.position().map(|position| position.line_number())
    }

    /// The column, counted from 1.
    #[must_use]
    pub fn column(&self) -> Option<u32> {
        self.position().map(|position| position.column_number())
    }

    fn position(&self) -> Option<boa_ast::Position> {
        let ShadowEntry::Bytecode { pc, source_info } = &self.0 else { return None };
        source_info.map().find(*pc)
    }
}

impl JsError {
    /// The JavaScript frames that were running when this was thrown, innermost first.
    #[must_use]
    pub fn frames(&self) -> Vec<StackFrame> {
        let entries = self.backtrace.iter().flat_map(|backtrace| backtrace.iter().rev());
        let scripts = entries.filter(|entry| matches!(entry, ShadowEntry::Bytecode { .. }));
        scripts.cloned().map(StackFrame).collect()
    }
}
