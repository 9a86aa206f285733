//! An embeddable JavaScript runtime: Boa on a Node-identical event loop.

mod api;
mod bind;
pub mod interactive;
mod modules;
mod runtime;

pub use jsrun_os::Stream;
pub use modules::Entry;
pub use runtime::{
    Builder, Clock, Error, Exception, Frame, Handle, Outcome, Output, Runtime, StandardOutput,
};
