//! The virtual-time driver of jsrun's event loop. It knows nothing of JavaScript or real time.

mod clock;
mod driver;

pub use driver::VirtualDriver;
