//! Finding every order.
//!
//! A [`ScheduledDriver`] makes each uncertainty a numbered choice, and a [`Schedule`] lists those
//! that differ from the default. A run leaves a [`Trail`], from which the [`Search`] derives the
//! schedules still to try. Three things keep their number small:
//!
//! - `turns` finds the callbacks whose order could change a result, from what they read and write.
//! - `causes` finds the delays that could change the order of those. No other delay is tried.
//! - `shadow` fingerprints the program and its loop at each poll. A run that reaches a state seen
//!   before, with no more delay left to spend, offers no further choices.
//!
//! Any part of the world can have an uncertainty varied, shrunk and replayed: it gives that a
//! [`Choice`], and asks [`ScheduledDriver::choose`].

mod causes;
mod driver;
mod flights;
mod names;
mod readings;
mod recorder;
mod schedule;
mod search;
mod shadow;
mod threads;
mod traffic;
mod trail;
mod turns;
mod walks;

use crate::unvaried::Unvaried;
pub use driver::ScheduledDriver;
pub use names::ordinal;
pub use schedule::{Choice, Deviation, Point, Schedule, ScheduleError};
pub use search::Search;
pub use trail::{Fact, Step, Trail};
pub use turns::{Access, Conflict, Turn};
