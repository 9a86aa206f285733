//! Boa's `boa_gc`, with jsrun's collector in place of its own.
//!
//! `build.rs` applies `patches/` to the registry's source, and this file includes the result:
//! [`Trace`](trait@Trace) with its implementations, the cell, the handles and the unit tests. The
//! modules declared here are the heap that the patches wire in.
//!
//! A [`Gc`] is a counted handle, and a cell is freed as its last handle goes. Most objects die
//! young, so their memory is used again while it is still in the processor's cache. A collector
//! finds what counting cannot: cycles, and the keys of weak handles. It runs only when the heap
//! has grown.
//!
//! Each thread has a heap of its own.
//!
//! ```
//! use boa_gc::{Finalize, Gc, GcRefCell, Trace, WeakGc};
//!
//! #[derive(Trace, Finalize)]
//! struct Node(GcRefCell<Option<Gc<Node>>>);
//!
//! let node = Gc::new(Node(GcRefCell::new(None)));
//! *node.0.borrow_mut() = Some(node.clone());
//! let weak = WeakGc::new(&node);
//! drop(node);
//! boa_gc::force_collect();
//! assert!(weak.upgrade().is_none());
//! ```

// The original code answers to its own lints. Each module below turns ours back on.
#![allow(clippy::all, rustdoc::all)]

extern crate self as boa_gc;

include!(concat!(env!("OUT_DIR"), "/src/lib.rs"));

#[warn(clippy::all, missing_docs)]
mod account;
#[warn(clippy::all)]
mod checked;
#[warn(clippy::all, missing_docs)]
mod collector;
#[warn(clippy::all, missing_docs)]
mod header;
#[warn(clippy::all)]
mod slots;
#[warn(clippy::all, missing_docs)]
mod tracer;
#[warn(clippy::all, missing_docs)]
mod weak;

pub use account::{charge, collections, credit, in_use, weigh_with};
pub use checked::IS_CHECKED;
pub use collector::{finalizer_safe, force_collect};
pub use header::GcBox;
pub use tracer::Tracer;
pub use weak::{Ephemeron, WeakMap};
