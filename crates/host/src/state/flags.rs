//! What Node's command line can ask of a program.

use std::path::{Path, PathBuf};

/// Node's flags of the same names. The default is a plain `node FILE`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Flags {
    /// The modules to `require` before the entry script, from the working directory.
    pub require: Vec<String>,
    /// The modules to import after those, one at a time.
    pub import: Vec<String>,
    /// More conditions for the `exports` and `imports` of packages.
    pub conditions: Vec<String>,
    /// Files of variables for `process.env`. A later one overrules an earlier.
    pub env_files: Vec<PathBuf>,
    /// How to read an entry script that has no file.
    pub input_type: Option<InputType>,
    /// Whether the entry script is only compiled.
    pub check: bool,
    /// Whether no warning is printed.
    pub no_warnings: bool,
    /// The codes and names of warnings that are not printed.
    pub disable_warning: Vec<String>,
    /// Whether a warning is printed with its stack.
    pub trace_warnings: bool,
    /// `process.noDeprecation`.
    pub no_deprecation: bool,
    /// `process.throwDeprecation`.
    pub throw_deprecation: bool,
    /// `process.traceDeprecation`.
    pub trace_deprecation: bool,
    /// Whether an unhandled rejection is an exception even if `unhandledRejection` has a listener.
    pub strict_rejections: bool,
    /// Whether there is a global `gc`.
    pub expose_gc: bool,
    /// `Error.stackTraceLimit`.
    pub stack_trace_limit: Option<u32>,
    /// What `dns.setDefaultResultOrder` is given.
    pub dns_result_order: Option<String>,
    /// `process.execArgv`.
    pub exec_argv: Vec<String>,
    /// Hears of each module's file just before it is read, as `--watch` needs.
    pub on_load: Option<fn(&Path)>,
    /// Reads a worker's `execArgv`. Without it a worker has its parent's flags, or none.
    pub parse: Option<Parse>,
}

/// Gives the flags that some words stand for, or lists the words that are invalid.
type Parse = fn(&[String]) -> Result<Flags, String>;

/// How to read code that has no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputType {
    /// As a script that has `require`.
    CommonJs,
    /// As an ES module.
    Module,
    /// As a script in TypeScript.
    CommonJsTypeScript,
    /// As an ES module in TypeScript.
    ModuleTypeScript,
}
