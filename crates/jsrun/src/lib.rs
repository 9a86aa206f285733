//! An embeddable JavaScript runtime: Boa on a Node-identical event loop.
//!
//! ```
//! use jsrun::{Clock, Runtime};
//!
//! let mut runtime = Runtime::builder().clock(Clock::VIRTUAL).build()?;
//! runtime.register("double", |n: u32| n.checked_mul(2).ok_or("too large"))?;
//! let promise = runtime.eval("new Promise((done) => setTimeout(() => done(double(21)), 60_000))")?;
//! assert_eq!(runtime.run_until_settled::<u32>(&promise)?, 42);
//! assert_eq!(runtime.now().as_secs(), 60);
//! # Ok::<(), jsrun::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Choose the clock, model, output, grants and limits | [`Builder`] |
//! | Run code and read values | [`Runtime::eval`], [`Runtime::eval_module`], [`Runtime::call`] |
//! | Offer Rust functions | [`Runtime::register`], [`Runtime::register_async`] |
//! | Drive the loop | [`Runtime::run`], [`Runtime::run_until`], [`Runtime::run_until_settled`], [`Runtime::tick`], [`Runtime::run_async`] |
//! | Run a whole program as `node` does | [`Runtime::run_main`] |
//! | Reach it from other threads | [`Handle`], [`Mailbox`] |
//! | Handle signals and the terminal | [`system`] |
//! | Find every order | [`Explorer`] |
//! | Use Boa itself | [`Runtime::enter`] |

mod builder;
mod embed;
mod explore;
pub mod interactive;
mod runtime;
pub mod system;
pub mod trace;
mod workers;
mod world;

pub use boa_engine;
pub use builder::{Builder, Clock};
pub use embed::{FromValue, Mailbox, Value};
pub use explore::{Explorer, Found, Report, Workers};
pub use jsrun_host::{Exception, Flags, Frame, InputType};
pub use jsrun_loop::Model;
#[doc(hidden)]
pub use jsrun_node::is_flag_of_node;
pub use jsrun_os::{Disk, Stream};
pub use jsrun_sim::{Overlay, Schedule, ScheduleError};
pub use jsrun_world::files as fs;
pub use jsrun_world::network::Address;
pub use runtime::{Entry, Error, Handle, MemoryLimit, Outcome, Runtime, Thread};
pub use runtime::{TestGlobals, TestSettings};
pub use world::{CapturedOutput, NetworkUse, Output, StandardOutput};

/// So that an embedder's own types can hold these and derive `Debug`.
macro_rules! opaque_debug {
    ($($type:ident)*) => {$(
        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($type)).finish_non_exhaustive()
            }
        }
    )*};
}
opaque_debug!(Builder Explorer Handle Mailbox MemoryLimit Runtime);

/// A thread's stack size at which scripts can recurse as deep as in Node even when every frame
/// passes through a built-in. Any size is safe, and only the pages that a script touches cost memory.
pub const STACK_SIZE: usize = 256 << 20;
