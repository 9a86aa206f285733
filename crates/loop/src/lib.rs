//! Node's event loop and timer store, with no engine or operating system in it.
//!
//! An [`EventLoop`] sees the world through two traits. Its [`Driver`] reads the clock, takes jobs
//! and waits, so every uncertainty passes through it. Its [`Host`] runs callbacks, which the loop
//! holds as an opaque type. Comments cite the numbered rules of `docs/loop-rules.md`.
//!
//! The crates `jsrun-os` and `jsrun-sim` have a driver for real time and one for virtual time.
//!
//! ```
//! use std::convert::Infallible;
//! use std::rc::Rc;
//!
//! use jsrun_loop::{Cause, Completion, EventLoop, Host, Limit, Model};
//!
//! /// A host whose callbacks are only names.
//! struct Log(Vec<&'static str>);
//!
//! impl Host for Log {
//!     type Callback = &'static str;
//!     type Stop = Infallible;
//!
//!     fn call(&mut self, name: &mut &'static str, _: Cause) -> Result<Completion, Infallible> {
//!         self.0.push(name);
//!         Ok(Completion::Returned)
//!     }
//! }
//!
//! let event_loop = EventLoop::new(Rc::new(jsrun_sim::VirtualDriver::new(0)), Model::Node);
//! event_loop.set_timeout(60_000, "timeout");
//! event_loop.set_immediate("immediate");
//! event_loop.next_tick("tick");
//! event_loop.owe_checkpoint();
//!
//! let mut log = Log(Vec::new());
//! let Ok(_) = event_loop.run(&mut log, Limit::None);
//! assert_eq!(log.0, ["tick", "immediate", "timeout"]);
//! assert_eq!(event_loop.uptime().as_secs(), 60);
//! ```

#![forbid(unsafe_code)]

mod delay;
mod driver;
mod event;
mod event_loop;
mod host;
mod model;
mod priority;
mod store;
mod time;

pub use delay::Delay;
pub use driver::{
    Driver, Job, LONGEST_TIME_TO_FRAME, Message, Notice, Reading, Ready, Remote, Unfinished, Wait,
    Wake, finish,
};
pub use event::{Event, Id, Kind, Phase};
pub use event_loop::{DOOR, End, EventLoop, Limit, Pending};
pub use host::{Cause, Completion, Host};
pub use model::Model;
pub use priority::Priority;
pub use store::{ListInfo, Pass, TimerInfo, TimerKey, TimerStore, Turn};
pub use time::Time;
