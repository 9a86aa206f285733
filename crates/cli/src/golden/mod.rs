//! Golden tests: scripts beside the output that they must give. `docs/testing.md` has the format.
//!
//! A [`Subject`] says which outputs a script gives, and a [`Check`] judges or records them.

mod case;
mod check;
mod child;
mod diff;
mod expectation;
mod files;
mod subject;
mod update;
mod wildcards;

pub(crate) use case::is_foreign;
pub use case::{Case, Selection};
pub use check::{Check, Verdict};
pub use expectation::{Exit, Expectation, Malformed, Outcome};
pub(crate) use files::about;
pub use subject::{Run, Subject};
