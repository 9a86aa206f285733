//! The entries of a `Map`: a hash table that keeps insertion order.
//!
//! Removing an entry leaves a gap, and the gaps are closed once they outnumber the entries, so
//! every operation takes constant amortised time. Entries carry rising serial numbers, by which a
//! [`Cursor`] finds its place again. The map therefore need not know who is iterating over it.

use std::hash::BuildHasher;
use std::{fmt, mem};

use boa_gc::{Finalize, Trace, custom_trace, empty_trace};
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::heap::{self, Weight};
use crate::{JsData, JsValue};

/// A map from JavaScript values that iterates in insertion order.
#[derive(Clone, Default, Finalize, JsData)]
pub struct OrderedMap<V> {
    entries: Vec<Entry<V>>,
    /// The position in `entries` of each one that is present.
    positions: HashTable<u32>,
    hasher: DefaultHashBuilder,
    /// Every entry before this position has been removed.
    first: usize,
    next_serial: u64,
}

#[derive(Clone)]
struct Entry<V> {
    key: JsValue,
    value: V,
    serial: u64,
    hash: u32,
    present: bool,
}

/// A place in the order of a map or a set, which stays valid whatever is added or removed.
#[derive(Clone, Copy, Debug, Default, Finalize)]
pub struct Cursor {
    /// The entry to visit next is the first whose serial number is at least this.
    serial: u64,
    /// Where that entry would be if no gaps had been closed since.
    position: usize,
}

// SAFETY: there are no handles to mark.
unsafe impl Trace for Cursor {
    empty_trace!();
}

// SAFETY: marks every key and value.
unsafe impl<V: Trace> Trace for OrderedMap<V> {
    custom_trace!(this, mark, {
        mark(&Weight::of(this.entries.len() * heap::ENTRY));
        for entry in &this.entries {
            mark(&entry.key);
            mark(&entry.value);
        }
    });
}

impl<V: fmt::Debug> fmt::Debug for OrderedMap<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// The table takes bits from both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<V> OrderedMap<V> {
    /// The number of entries.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// The value for `key`.
    pub fn get(&self, key: &JsValue) -> Option<&V> {
        self.position(self.hash(key), key).map(|position| &self.entries[position].value)
    }

    /// Whether `key` has an entry.
    pub fn contains_key(&self, key: &JsValue) -> bool {
        self.get(key).is_some()
    }

    /// The entries in order.
    pub fn iter(&self) -> impl Iterator<Item = (&JsValue, &V)> {
        self.iter_from(Cursor::default())
    }

    /// The entries that `cursor` has yet to visit.
    pub fn iter_from(&self, mut cursor: Cursor) -> impl Iterator<Item = (&JsValue, &V)> {
        std::iter::from_fn(move || self.next(&mut cursor))
    }

    /// The entry at `cursor`, which moves past it.
    pub fn next(&self, cursor: &mut Cursor) -> Option<(&JsValue, &V)> {
        let visited = |entry: &Entry<V>| entry.serial < cursor.serial;
        // Entries only ever move to the front, so if this one was visited, none has moved.
        let start = match cursor.position.checked_sub(1) {
            Some(last) if !self.entries.get(last).is_some_and(visited) => {
                self.entries.partition_point(visited)
            }
            _ => cursor.position,
        };
        let mut positions = start.max(self.first)..self.entries.len();
        let position = positions.find(|&position| self.entries[position].present)?;
        let entry = &self.entries[position];
        *cursor = Cursor { serial: entry.serial + 1, position: position + 1 };
        Some((&entry.key, &entry.value))
    }

    /// Sets the value for `key` and returns the old one. A new key goes last.
    pub fn insert(&mut self, key: JsValue, value: V) -> Option<V> {
        let hash = self.hash(&key);
        if let Some(position) = self.position(hash, &key) {
            return Some(mem::replace(&mut self.entries[position].value, value));
        }
        if self.entries.len() == self.entries.capacity() {
            heap::charge(self.entries.len() * heap::ENTRY);
        }
        self.entries.push(Entry { key, value, serial: self.next_serial, hash, present: true });
        self.next_serial += 1;
        self.index(self.entries.len() - 1);
        None
    }

    /// Removes every entry.
    pub fn clear(&mut self) {
        self.entries = Vec::new();
        self.positions = HashTable::new();
        self.first = 0;
    }

    fn hash(&self, key: &JsValue) -> u32 {
        self.hasher.hash_one(key) as u32
    }

    fn position(&self, hash: u32, key: &JsValue) -> Option<usize> {
        let is_key = |&position: &u32| self.entries[position as usize].key == *key;
        self.positions.find(spread(hash), is_key).map(|&position| position as usize)
    }

    fn index(&mut self, position: usize) {
        let hash_at = |&position: &u32| spread(self.entries[position as usize].hash);
        let position = u32::try_from(position).expect("a map has fewer than 2^32 entries");
        self.positions.insert_unique(hash_at(&position), position, hash_at);
    }

    fn close_gaps(&mut self) {
        self.entries.retain(|entry| entry.present);
        let room = self.entries.len() * 2 + MIN_GAPS;
        self.entries.shrink_to(room * 2);
        self.positions = HashTable::with_capacity(room);
        self.first = 0;
        (0..self.entries.len()).for_each(|position| self.index(position));
    }
}

/// Fewer gaps than this are not worth closing.
const MIN_GAPS: usize = 16;

impl<V: Default> OrderedMap<V> {
    /// An empty map.
    pub fn new() -> Self {
        Self::default()
    }

    /// Removes the entry for `key` and returns its value.
    pub fn remove(&mut self, key: &JsValue) -> Option<V> {
        let hash = spread(self.hash(key));
        let is_key = |&position: &u32| self.entries[position as usize].key == *key;
        let (position, _) = self.positions.find_entry(hash, is_key).ok()?.remove();
        let entry = &mut self.entries[position as usize];
        entry.present = false;
        entry.key = JsValue::undefined();
        let value = mem::take(&mut entry.value);
        while self.entries.get(self.first).is_some_and(|entry| !entry.present) {
            self.first += 1;
        }
        if self.entries.len() > self.len() * 2 + MIN_GAPS {
            self.close_gaps();
        }
        Some(value)
    }
}
