//! Node's event loop and timer store, with no engine or operating system in it.
//!
//! An [`EventLoop`] sees the world through two traits. Its [`Driver`] reads the clock, takes jobs
//! and waits, so every uncertainty passes through it. Its [`Host`] runs callbacks, which the loop
//! holds as an opaque type. Comments cite the numbered rules of `docs/loop-rules.md`.

#![forbid(unsafe_code)]

mod delay;
mod driver;
mod event;
mod event_loop;
mod host;
mod model;
mod store;
mod time;

pub use delay::Delay;
pub use driver::{Driver, Job, Message, Notice, Reading, Ready, Remote, Wait, Wake};
pub use event::{Event, Id, Kind, Phase};
pub use event_loop::{DOOR, End, EventLoop, Limit, Pending};
pub use host::{Cause, Completion, Host};
pub use model::Model;
pub use store::{ListInfo, Pass, TimerInfo, TimerKey, TimerStore, Turn};
pub use time::Time;
