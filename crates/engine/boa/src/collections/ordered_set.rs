//! The members of a `Set`.

use boa_gc::{Finalize, Trace};

use super::ordered_map::{Cursor, OrderedMap};
use crate::{JsData, JsValue};

/// A set of JavaScript values that iterates in insertion order.
#[derive(Clone, Debug, Default, Trace, Finalize, JsData)]
pub struct OrderedSet(OrderedMap<()>);

impl OrderedSet {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `value` is a member.
    pub fn contains(&self, value: &JsValue) -> bool {
        self.0.contains_key(value)
    }

    /// The members in order.
    pub fn iter(&self) -> impl Iterator<Item = &JsValue> {
        self.iter_from(Cursor::default())
    }

    /// The members that `cursor` has yet to visit.
    pub fn iter_from(&self, cursor: Cursor) -> impl Iterator<Item = &JsValue> {
        self.0.iter_from(cursor).map(|(member, ())| member)
    }

    /// The member at `cursor`, which moves past it.
    pub fn next(&self, cursor: &mut Cursor) -> Option<JsValue> {
        self.0.next(cursor).map(|(member, ())| member.clone())
    }

    /// Adds `value`, and tells whether it is new.
    pub fn add(&mut self, value: JsValue) -> bool {
        self.0.insert(value, ()).is_none()
    }

    /// Removes `value`, and tells whether it was a member.
    pub fn delete(&mut self, value: &JsValue) -> bool {
        self.0.remove(value).is_some()
    }

    /// Removes every member.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}
