//! The heap that jsrun's Boa lives in, with the interface of Boa's own `boa_gc`.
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

mod account;
mod borrow;
mod cell;
mod collector;
mod handle;
mod slots;
mod trace;
mod weak;

pub use account::{charge, credit, in_use, weigh_with};
pub use boa_macros::{Finalize, Trace};
pub use borrow::{BorrowError, GcRef, GcRefCell, GcRefMut};
pub use cell::GcBox;
pub use collector::{Tracer, finalizer_safe, force_collect};
pub use handle::Gc;
pub use trace::{Finalize, Trace};
pub use weak::{Ephemeron, WeakGc, WeakMap};
