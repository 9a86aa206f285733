//! What Rust programs do with a runtime: evaluate, call, offer functions, and drive the loop.

mod calls;
mod driving;
mod functions;
mod posts;
mod reader;
mod value;

pub use posts::Mailbox;
pub use value::{FromValue, Value};
