//! The [Boa](https://boajs.dev) JavaScript engine with jsrun's patches.
//!
//! `build.rs` applies `patches/` to the registry's source, and this file includes the result.
//! The modules declared here are new code that the patches wire in.

// Boa's own code answers to Boa's lints. Each module below turns ours back on.
#![allow(clippy::all, rustdoc::all)]

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));

#[warn(clippy::all)]
mod byte_text;
#[warn(clippy::all)]
mod collections;
#[warn(clippy::all)]
mod completion;
#[warn(clippy::all)]
mod date;
#[warn(clippy::all)]
mod disposal;
#[warn(clippy::all)]
mod finalization;
#[warn(clippy::all)]
pub mod heap;
#[warn(clippy::all)]
mod interrupt;
#[warn(clippy::all)]
mod intl;
#[warn(clippy::all)]
mod introspect;
#[warn(clippy::all)]
mod json;
#[warn(clippy::all)]
mod layout;
#[warn(clippy::all)]
mod lazy;
#[warn(clippy::all)]
mod lent;
#[warn(clippy::all)]
mod messages;
#[warn(clippy::all)]
mod numbers;
#[warn(clippy::all)]
mod operands;
#[warn(clippy::all)]
mod regexp;
#[warn(clippy::all)]
mod sort;
#[warn(clippy::all)]
mod source;
#[warn(clippy::all)]
mod stack;
#[warn(clippy::all)]
mod text;
#[warn(clippy::all)]
pub mod watch;
#[warn(clippy::all)]
mod weak_symbols;

pub use interrupt::InterruptHandle;
pub use introspect::{FunctionSyntax, RemainingEntries};
pub use layout::Layout;
pub use promises::Passage;
pub use property_cache::HotProperty;
pub use source::blueprint::{FunctionBlueprint, ModuleBlueprint};
pub use source::{Origin, Origins};
pub use stack::{Level, StackFrame, Tracker};

#[warn(clippy::all)]
mod array_cursor;
#[warn(clippy::all)]
mod bindings;
#[warn(clippy::all)]
mod branches;
#[warn(clippy::all)]
mod calls;
#[warn(clippy::all)]
mod dense_arrays;
#[warn(clippy::all)]
mod discarded_results;
#[warn(clippy::all)]
mod frames;
#[warn(clippy::all)]
mod interpreter;
#[warn(clippy::all)]
mod key_index;
#[warn(clippy::all)]
mod known_names;
#[warn(clippy::all)]
mod native_iterators;
#[warn(clippy::all)]
mod object_literals;
#[warn(clippy::all)]
mod own_properties;
#[warn(clippy::all)]
mod plain_elements;
#[warn(clippy::all)]
mod prologue;
#[warn(clippy::all)]
mod promises;
#[warn(clippy::all)]
mod property_cache;
#[warn(clippy::all)]
mod small_list;
#[warn(clippy::all)]
mod spare_blocks;
#[warn(clippy::all)]
mod value_stack;
