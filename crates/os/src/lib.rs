//! The real world, on mio: everything in jsrun that touches the operating system. It knows nothing
//! of JavaScript.

mod alarm;
mod allocator;
mod bell;
mod children;
mod disk;
mod driver;
mod inbox;
#[cfg(target_os = "linux")]
mod inotify;
mod machine;
pub mod memory;
mod pool;
mod sentry;
pub mod signals;
mod socket;
mod stdin;
mod stdio;
mod terminal;
mod watcher;
mod watches;

pub use allocator::MapLargeBlocks;
pub use children::OsChildren;
pub use disk::{Disk, raise_descriptor_limit};
pub use driver::{Epoch, OsDriver};
pub use machine::ThisMachine;
pub use signals::{LastChore, ThisProcess, exit_at_once};
pub use socket::OsNetwork;
pub use stdin::StandardInput;
pub use stdio::{Stdio, Stream, secure_standard_streams};
pub use terminal::TerminalSettings;
pub use watcher::watcher;
