//! Virtual time for jsrun's event loop, and the search over every order that a program can take.
//! It knows nothing of JavaScript or real time.

mod clock;
mod driver;
mod explore;
mod overlay;

pub use driver::VirtualDriver;
pub use explore::{
    Choice, Deviation, Footprint, Point, Schedule, ScheduleError, ScheduledDriver, Search, Taken,
    Trail,
};
pub use overlay::Overlay;
