//! The call stack as scripts and hosts see it: its limit, its frames and `error.stack`.

mod call_site;
pub(crate) mod caller;
mod capture;
pub(crate) mod error_stack;
mod frame;
pub(crate) mod guard;
mod native_call;
mod tracker;

pub(crate) use capture::Backtrace;
pub use frame::StackFrame;
pub(crate) use native_call::{Innermost, NativeCall};
pub use tracker::{Level, Tracker};
