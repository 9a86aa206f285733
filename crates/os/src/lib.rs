//! The real-time driver of jsrun's event loop, and everything else that touches the operating
//! system. It knows nothing of JavaScript.

mod alarm;
mod allocator;
mod disk;
mod driver;
mod errno;
mod inbox;
pub mod machine;
pub mod memory;
mod pool;
pub mod posix;
pub mod process;
mod sentry;
pub mod shield;
pub mod signals;
pub mod socket;
pub mod stdin;
mod stdio;
pub mod terminal;
mod watches;

pub use allocator::MapLargeBlocks;
pub use disk::Disk;
pub use driver::OsDriver;
pub use errno::Errno;
pub use stdio::{Stdio, Stream};
pub use watches::Wants;
