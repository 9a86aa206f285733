//! Golden tests: scripts beside the output that they must give. `docs/testing.md` has the format.
//!
//! A [`Subject`] says which outputs a script gives, and a [`Check`] judges or records them.

mod case;
mod check;
mod child;
mod command;
mod diff;
mod expectation;
mod files;
mod subject;
mod update;
mod wildcards;

pub use case::{Case, Selection};
pub use check::{Check, Verdict};
pub(crate) use command::{TestArgs, run};
pub use expectation::{Exit, Expectation, Malformed, Outcome};
pub use subject::{Run, Subject};
