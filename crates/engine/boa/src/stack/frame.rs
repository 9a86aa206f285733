//! One frame of a stack trace.

use std::fmt;
use std::path::Path;

use boa_ast::Position;

use crate::builtins::function::OrdinaryFunction;
use crate::vm::SourcePath;
use crate::vm::source_info::SourceInfo;
use crate::{JsObject, JsString, Origin};

/// A place in a function. It is cheap to make and to clone: the line and column are looked up on
/// demand. It displays as in V8, without the `at`: `Queue.push (/app/queue.js:3:9)`.
#[derive(Debug, Clone)]
pub struct StackFrame {
    pub(super) place: Place,
    pub(super) role: Role,
    /// Whether the function is not on the stack, but waits at an `await` for one that is.
    pub(super) awaiting: bool,
}

#[derive(Debug, Clone)]
pub(super) enum Place {
    /// In the native function of this name.
    Native(JsString),
    /// At this instruction.
    Instruction(SourceInfo, u32),
    /// At the start of this function.
    Definition(SourceInfo),
}

/// How a function was called.
#[derive(Debug, Clone)]
pub(super) enum Role {
    Function,
    Constructor,
    /// On a receiver of the named type.
    Method(JsString),
}

impl StackFrame {
    pub(crate) fn at(code: SourceInfo, pc: u32) -> Self {
        Self { place: Place::Instruction(code, pc), role: Role::Function, awaiting: false }
    }

    fn code(&self) -> Option<&SourceInfo> {
        match &self.place {
            Place::Native(_) => None,
            Place::Instruction(code, _) | Place::Definition(code) => Some(code),
        }
    }

    /// The function's name, which is empty for an anonymous function and for top-level code.
    #[must_use]
    pub fn function_name(&self) -> JsString {
        match &self.place {
            Place::Native(name) => name.clone(),
            Place::Instruction(code, _) | Place::Definition(code) => match code.debug_name() {
                name if name == "<main>" || name == "<eval>" => JsString::default(),
                name => name.clone(),
            },
        }
    }

    /// The type of the receiver, if the function was called as a method.
    #[must_use]
    pub fn type_name(&self) -> Option<&JsString> {
        if let Role::Method(name) = &self.role { Some(name) } else { None }
    }

    /// Whether the function was called with `new`.
    #[must_use]
    pub fn is_constructor(&self) -> bool {
        matches!(self.role, Role::Constructor)
    }

    /// Whether the function is written in Rust. Such a frame has no path and no position.
    #[must_use]
    pub fn is_native(&self) -> bool {
        self.code().is_none()
    }

    /// Whether the code came from `eval` or the `Function` constructor.
    #[must_use]
    pub fn is_eval(&self) -> bool {
        self.code().is_some_and(|code| *code.map().path() == SourcePath::Eval)
    }

    /// The path of the source, if it was given one. For a source that has
    /// [`Origins`](crate::Origins), this and the line and column are those of the original.
    #[must_use]
    pub fn path(&self) -> Option<&Path> {
        self.origin().map(|origin| origin.path).or_else(|| self.loaded_path())
    }

    /// The line, counted from 1.
    #[must_use]
    pub fn line(&self) -> Option<u32> {
        Some(self.line_and_column(self.origin())?.0)
    }

    /// Whether it stands at code that no line accounts for, such as that which settles an async
    /// function's promise. Its line is then the function's first.
    #[must_use]
    pub fn is_between_lines(&self) -> bool {
        matches!(&self.place, Place::Instruction(code, pc) if code.map().find(*pc).is_none())
    }

    /// The column, counted from 1 in code points.
    #[must_use]
    pub fn column(&self) -> Option<u32> {
        Some(self.line_and_column(self.origin())?.1)
    }

    /// The text of the line, to show above a caret.
    #[must_use]
    pub fn source_line(&self) -> Option<String> {
        let text = self.code()?.text();
        let Some(Origin { path, line, .. }) = self.origin() else {
            return Some(String::from_utf16_lossy(text.line(self.position()?)));
        };
        text.origins()?.text(path)?.lines().nth(line.checked_sub(1)? as usize).map(Into::into)
    }

    /// The path of the source that was loaded, whatever that was made of.
    #[must_use]
    pub fn loaded_path(&self) -> Option<&Path> {
        let SourcePath::Path(path) = self.code()?.map().path() else { return None };
        Some(path)
    }

    /// The line and column in the file at [`loaded_path`](Self::loaded_path).
    pub(super) fn loaded_place(&self) -> Option<(u32, u32)> {
        self.line_and_column(self.origin().filter(|it| Some(it.path) == self.loaded_path()))
    }

    fn origin(&self) -> Option<Origin<'_>> {
        let text = self.code()?.text();
        text.origins().and_then(|_| text.origin(self.position()?))
    }

    fn line_and_column(&self, origin: Option<Origin<'_>>) -> Option<(u32, u32)> {
        origin.map(|origin| (origin.line, origin.column)).or_else(|| {
            let position = self.position()?;
            Some((self.code()?.text().shown_line(position), position.column_number()))
        })
    }

    fn position(&self) -> Option<Position> {
        let code = self.code()?;
        let instruction = match self.place {
            Place::Instruction(_, pc) => code.map().find(pc),
            _ => None,
        };
        Some(instruction.unwrap_or_else(|| code.text().position(code.text_spanned().start())))
    }

    /// What comes before the parenthesis, which is empty if the location stands alone.
    fn label(&self) -> String {
        let name = self.function_name().to_std_string_lossy();
        let shown = if name.is_empty() { "<anonymous>" } else { &name };
        match &self.role {
            Role::Constructor => format!("new {shown}"),
            // A name such as `get size` or `exports.run` says enough.
            Role::Method(owner)
                if name.starts_with('.') || !name.contains(['.', ' ', '<', '[', '#']) =>
            {
                format!("{}.{shown}", owner.display_lossy())
            }
            _ if name.is_empty() && self.is_eval() => "eval".into(),
            _ => name,
        }
    }

    fn location(&self) -> String {
        let file = self.path().map_or("<anonymous>".into(), Path::to_string_lossy);
        match self.line_and_column(self.origin()) {
            Some((line, column)) => format!("{file}:{line}:{column}"),
            None => file.into(),
        }
    }
}

impl fmt::Display for StackFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.awaiting { "async " } else { "" })?;
        match self.label().as_str() {
            "" => f.write_str(&self.location()),
            label => write!(f, "{label} ({})", self.location()),
        }
    }
}

impl JsObject {
    /// The name and the place of this function's definition, if it is written in JavaScript.
    #[must_use]
    pub fn definition_site(&self) -> Option<StackFrame> {
        let code = self.downcast_ref::<OrdinaryFunction>()?.code.source_info.clone();
        Some(StackFrame { place: Place::Definition(code), role: Role::Function, awaiting: false })
    }
}
