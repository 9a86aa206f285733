//! The real-time driver of jsrun's event loop, and everything else that touches the operating
//! system. It knows nothing of JavaScript.

mod alarm;
mod driver;
mod inbox;
mod pool;
mod stdio;

pub use driver::OsDriver;
pub use stdio::{Stdio, Stream};
