//! What Rust programs do with a runtime: evaluate, call, offer functions, and drive the loop.

mod calls;
mod convert;
mod driving;
mod functions;
mod mailbox;

pub use convert::{FromValue, Value};
pub use mailbox::Mailbox;
