//! The simulated world: virtual time, files in memory, a network, a made-up process, and the search
//! over every order that a program can take. It knows nothing of JavaScript, real time or the system.

mod clock;
mod dated;
mod driver;
mod entropy;
mod explore;
mod gossip;
mod inbox;
mod issuer;
mod network;
mod overlay;
mod process;
mod threads;
mod unvaried;

pub use clock::Calendar;
pub use dated::Dated;
pub use driver::{Berth, VirtualDriver};
pub use entropy::Seeded;
pub use explore::{
    Access, Choice, Conflict, Deviation, Fact, Point, Schedule, ScheduleError, ScheduledDriver,
    Search, Step, Trail, Turn, ordinal,
};
pub use gossip::Gossip;
pub use network::{SimNetwork, SocketFiles};
pub use overlay::Overlay;
pub use process::MadeUpProcess;
pub use threads::SLICE;
pub use unvaried::Unvaried;
