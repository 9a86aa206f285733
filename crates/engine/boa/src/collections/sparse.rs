//! The elements of an array that has holes: a hash table whose indices can all move at once.

use std::collections::hash_map;
use std::ops::Range;

use boa_gc::{Finalize, Trace};
use rustc_hash::FxHashMap;

use crate::JsValue;

/// Values by their index.
#[derive(Debug, Trace, Finalize)]
pub struct SparseElements {
    values: FxHashMap<u32, JsValue>,
    /// The key in `values` of index 0. Keys wrap around.
    origin: u32,
}

impl SparseElements {
    fn key(&self, index: u32) -> u32 {
        index.wrapping_add(self.origin)
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    pub(crate) fn get(&self, index: &u32) -> Option<&JsValue> {
        self.values.get(&self.key(*index))
    }

    pub(crate) fn contains_key(&self, index: &u32) -> bool {
        self.get(index).is_some()
    }

    pub(crate) fn insert(&mut self, index: u32, value: JsValue) -> Option<JsValue> {
        self.values.insert(self.key(index), value)
    }

    pub(crate) fn remove(&mut self, index: &u32) -> Option<JsValue> {
        self.values.remove(&self.key(*index))
    }

    pub(crate) fn iter(&self) -> Iter<'_> {
        Iter { entries: self.values.iter(), origin: self.origin }
    }

    pub(crate) fn values(&self) -> hash_map::Values<'_, u32, JsValue> {
        self.values.values()
    }

    /// Replaces `range` with `items`, in time proportional to its end.
    pub(super) fn splice(&mut self, range: Range<u32>, items: &[JsValue]) {
        let front: Vec<_> = (0..range.end).filter_map(|at| Some((at, self.remove(&at)?))).collect();
        self.origin = self.key(range.len() as u32).wrapping_sub(items.len() as u32);
        let kept = front.into_iter().filter(|(index, _)| *index < range.start);
        for (index, value) in kept.chain((range.start..).zip(items.iter().cloned())) {
            self.insert(index, value);
        }
    }
}

impl FromIterator<(u32, JsValue)> for SparseElements {
    fn from_iter<I: IntoIterator<Item = (u32, JsValue)>>(elements: I) -> Self {
        Self { values: elements.into_iter().collect(), origin: 0 }
    }
}

/// Indices and their values, in no order.
#[derive(Debug, Clone)]
pub struct Iter<'a> {
    entries: hash_map::Iter<'a, u32, JsValue>,
    origin: u32,
}

impl<'a> Iterator for Iter<'a> {
    type Item = (u32, &'a JsValue);

    fn next(&mut self) -> Option<Self::Item> {
        self.entries.next().map(|(key, value)| (key.wrapping_sub(self.origin), value))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.entries.size_hint()
    }
}

impl ExactSizeIterator for Iter<'_> {}
