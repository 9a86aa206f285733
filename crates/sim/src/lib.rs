//! The virtual-time driver of jsrun's event loop. It knows nothing of JavaScript or real time.

mod clock;
mod driver;
mod overlay;

pub use driver::VirtualDriver;
pub use overlay::Overlay;
