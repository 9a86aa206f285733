//! An embeddable JavaScript runtime: Boa on a Node-identical event loop.

mod api;
mod bind;
mod explore;
pub mod interactive;
mod modules;
mod runtime;
pub mod trace;

pub use explore::{Explorer, Found, Report};
pub use jsrun_fs as fs;
pub use jsrun_loop::Model;
pub use jsrun_os::{Disk, Stream};
pub use jsrun_sim::{Overlay, Schedule, ScheduleError};
pub use modules::Entry;
pub use runtime::{
    Builder, Clock, Error, Exception, Frame, Handle, Outcome, Output, Runtime, StandardOutput,
};

/// A thread's stack size at which scripts can recurse as deep as in Node even when every frame
/// passes through a built-in. Any size is safe, and only the pages that a script touches cost memory.
pub const STACK_SIZE: usize = 256 << 20;
