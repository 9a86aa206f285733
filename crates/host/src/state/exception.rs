//! A thrown value, described so that it outlives its runtime.

use std::fmt;
use std::path::{Path, PathBuf};

use boa_engine::StackFrame;
use unicode_width::UnicodeWidthChar;

use super::{State, is_builtin};

/// So many characters of a long line are shown on each side of the caret.
const CONTEXT_WIDTH: usize = 120;

/// A JavaScript exception. It displays as Node shows an uncaught one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exception {
    /// The error's `name`, such as `TypeError`, if it has one.
    pub name: Option<String>,
    /// The error's `message`, or the thrown value as text.
    pub message: String,
    /// The error's `code`, such as `ENOENT`, if it has one.
    pub code: Option<String>,
    /// The error's `stack`, if it has one. It tells where the error was made, and which async
    /// functions were waiting.
    pub stack: Option<String>,
    /// Where it was thrown, innermost first.
    pub frames: Vec<Frame>,
    pub(crate) report: String,
}

/// A place in a running script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The function's name, which may be empty.
    pub function: String,
    /// The script's path, or a name such as `[eval]` or `node:events`.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}

impl Frame {
    /// The frames that have a place in some source.
    #[doc(hidden)]
    pub fn all(frames: &[StackFrame]) -> Vec<Self> {
        let frame = |frame: &StackFrame| {
            let function = frame.function_name().to_std_string_lossy();
            Some(Self {
                function,
                path: frame.path()?.into(),
                line: frame.line()?,
                column: frame.column()?,
            })
        };
        frames.iter().filter_map(frame).collect()
    }

    /// Whether this is in one of jsrun's own modules, not in the user's code.
    pub fn is_builtin(&self) -> bool {
        is_builtin(&self.path)
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = format!("{}:{}:{}", self.path.display(), self.line, self.column);
        if self.function.is_empty() {
            f.write_str(&place)
        } else {
            write!(f, "{} ({place})", self.function)
        }
    }
}

impl std::error::Error for Exception {}

impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.report)
    }
}

/// `path:line`, that line of source, and a caret under the column.
pub fn quote(path: &Path, line: u32, column: u32, state: &State) -> Option<String> {
    let source = state.source(path)?;
    let text = source.lines().nth(line.checked_sub(1)? as usize).unwrap_or_default();
    Some(quote_line(path, line, column, text))
}

pub(crate) fn quote_line(path: &Path, line: u32, column: u32, text: &str) -> String {
    let caret = column.saturating_sub(1) as usize;
    let skipped = caret.saturating_sub(CONTEXT_WIDTH);
    let printable =
        |c: char| if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
    let shown: String = text.chars().skip(skipped).take(2 * CONTEXT_WIDTH).map(printable).collect();
    let blank = |c: char| if c == '\t' { c.into() } else { " ".repeat(c.width().unwrap_or(0)) };
    let indent: String = shown.chars().take(caret - skipped).map(blank).collect();
    format!("{}:{line}\n{shown}\n{indent}^", path.display())
}
