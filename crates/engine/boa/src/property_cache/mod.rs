//! Remembers where named properties were found, so that the next access skips the search.
//!
//! An [`Entry`] holds for objects of one shape. Shapes are known by a [`ShapeId`] that is never
//! reused, and a unique shape takes a new one whenever it changes. What an entry learnt from the
//! prototype chain also holds only within one [`Epoch`]: each prototype that was searched is
//! watched, and a change to a watched object's layout ends the epoch.
//!
//! Each property instruction keeps its last entry in a [`Site`]. Behind the sites, and behind
//! `JsObject::get` and `set`, stands one [`Table`] keyed by shape and name, which serves sites that
//! see many shapes. Entries own nothing, so the collector never visits them.

mod access;
mod route;
mod search;
mod site;
mod table;

use std::cell::Cell;
use std::mem::ManuallyDrop;

pub use access::HotProperty;
pub(crate) use route::{Found, Route, Stored};
pub(crate) use site::Site;
pub(crate) use table::Table;

use crate::JsValue;
use crate::object::ErasedObject;
use crate::object::shape::slot::SlotAttributes;
use route::Action;

thread_local! {
    // Like the heap that the shapes live in, these belong to the thread.
    static LAST_SHAPE_ID: Cell<u64> = const { Cell::new(0) };
    static EPOCH: Cell<Epoch> = const { Cell::new(Epoch(0)) };
}

/// Names one layout of properties together with a prototype.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ShapeId(u64);

impl Default for ShapeId {
    /// An id that nothing else has.
    fn default() -> Self {
        LAST_SHAPE_ID.set(LAST_SHAPE_ID.get() + 1);
        Self(LAST_SHAPE_ID.get())
    }
}

/// A stretch of time in which no watched prototype changed its layout.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Epoch(u64);

impl Epoch {
    #[inline(always)]
    fn current() -> Self {
        EPOCH.get()
    }

    /// Voids every entry that depends on a prototype.
    pub(crate) fn end() {
        EPOCH.set(Self(Self::current().0 + 1));
    }
}

/// The internal method that an access stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// `[[Get]]`.
    Get,
    /// `[[Set]]`, with the object itself as the receiver.
    Set,
    /// `CreateDataProperty`.
    Define,
}

pub(crate) const PLAIN_DATA: SlotAttributes =
    SlotAttributes::WRITABLE.union(SlotAttributes::ENUMERABLE).union(SlotAttributes::CONFIGURABLE);

#[derive(Debug, Clone, Copy)]
struct Entry {
    shape: ShapeId,
    epoch: Epoch,
    action: Action,
}

impl Entry {
    const VACANT: Self = Self { shape: ShapeId(0), epoch: Epoch(0), action: Action::Missing };

    #[inline(always)]
    fn holds_for(&self, shape: ShapeId) -> bool {
        self.shape == shape
            && (matches!(self.action, Action::Own(_)) || self.epoch == Epoch::current())
    }

    /// Where a read finds its value until any object changes, if this entry holds and leads to data.
    #[inline(always)]
    fn address(&self, object: &ErasedObject) -> Option<*const JsValue> {
        const ABSENT: &ManuallyDrop<JsValue> = &ManuallyDrop::new(JsValue::undefined());
        if self.shape != object.shape().id() {
            return None;
        }
        match self.action {
            Action::Own(index) => {
                debug_assert!((index as usize) < object.properties.storage.len());
                Some(object.properties.storage.as_ptr().wrapping_add(index as usize))
            }
            _ if self.epoch != Epoch::current() => None,
            // SAFETY: the entry holds for this object.
            Action::Inherited(index, holder) => Some(unsafe { holder.value(index) }),
            Action::Missing => Some(&**ABSENT),
            _ => None,
        }
    }
}
