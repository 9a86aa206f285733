//! The call stack as scripts and hosts see it: its limit, its frames and `error.stack`.

mod call_site;
mod capture;
pub(crate) mod error_stack;
mod frame;
pub(crate) mod guard;

pub(crate) use capture::{Backtrace, NativeCall};
pub use frame::StackFrame;
