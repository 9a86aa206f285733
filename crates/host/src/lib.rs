//! Boa bound to the loop. It knows no built-in by name, for those come to it as a [`Library`], and
//! it reaches the outside only through a [`World`](jsrun_world::World).
//!
//! Each folder uses only those before it: `state`, `bind`, `running`, `typescript`, `modules`.

pub mod bind;
pub mod modules;
mod running;
mod start;
mod state;
mod typescript;

pub use modules::builtin::export;
pub use running::{BoaHost, Stop, uncaught};
pub use start::start;
pub use state::{
    Asked, Builtin, Call, Callback, Definition, Ending, Exception, Flags, Frame, Guest, Holder,
    InputType, Jobs, Library, Note, Observer, Probe, Progress, Site, State, Status, is_builtin,
    quote,
};
