//! Finding every order.
//!
//! A [`ScheduledDriver`] makes each uncertainty a numbered choice, and a [`Schedule`] lists those
//! that differ from the default. A run leaves a [`Trail`], from which the [`Search`] derives the
//! schedules still to try. Two things keep their number small:
//!
//! - `causes` finds the delays that could change some comparison. No other delay is tried.
//! - `shadow` fingerprints the program and its loop at each poll. A run that reaches a state seen
//!   before, with no more delay left to spend, offers no further choices.

mod causes;
mod driver;
mod readings;
mod schedule;
mod search;
mod shadow;
mod trail;

pub use driver::ScheduledDriver;
pub use schedule::{Choice, Deviation, Point, Schedule, ScheduleError};
pub use search::Search;
pub use trail::{Taken, Trail, Unvaried};
