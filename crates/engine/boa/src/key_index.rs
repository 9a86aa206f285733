//! Finds a key in a shape's list of properties.
//!
//! Most lists are short, and are searched with no table at all. A long one gets a table of positions
//! and their hashes, which holds no key, and reads none as it grows.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::object::shape::slot::Slot;
use crate::property::PropertyKey;

const SHORT: usize = 8;

/// An index as a key marks the gap that a removed property left.
type Listed = (PropertyKey, Slot);

#[derive(Default, Debug, Clone)]
pub(crate) struct KeyIndex(HashTable<Place>);

#[derive(Debug, Clone, Copy)]
struct Place {
    hash: u32,
    position: u32,
}

fn hash(key: &PropertyKey) -> u32 {
    FxBuildHasher.hash_one(key) as u32
}

/// It tells most keys apart without a call.
#[inline(always)]
fn length(key: &PropertyKey) -> usize {
    if let PropertyKey::String(name) = key { name.len() } else { 0 }
}

/// The table reads bits at both ends.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl KeyIndex {
    pub(crate) fn find(&self, list: &[Listed], key: &PropertyKey) -> Option<usize> {
        if matches!(key, PropertyKey::Index(_)) {
            return None;
        }
        if list.len() <= SHORT {
            let length = length(key);
            return list.iter().position(|(own, _)| self::length(own) == length && own == key);
        }
        let hash = hash(key);
        let is_it = |it: &Place| it.hash == hash && list[it.position as usize].0 == *key;
        self.0.find(widen(hash), is_it).map(|it| it.position as usize)
    }

    /// Turns an entry into a gap.
    pub(crate) fn remove(&mut self, list: &mut [Listed], position: usize) {
        let key = std::mem::replace(&mut list[position].0, 0.into());
        if let Ok(place) =
            self.0.find_entry(widen(hash(&key)), |it| it.position as usize == position)
        {
            place.remove();
        }
    }

    /// Appends a new key, or a gap.
    pub(crate) fn push(&mut self, list: &mut Vec<Listed>, entry: Listed) {
        list.push(entry);
        let rehash = |it: &Place| widen(it.hash);
        let first = match list.len() {
            ..=SHORT => return,
            length if length == SHORT + 1 => {
                self.0.reserve(list.capacity(), rehash);
                0
            }
            length => length - 1,
        };
        for (position, (key, _)) in list.iter().enumerate().skip(first) {
            if !matches!(key, PropertyKey::Index(_)) {
                let place = Place { hash: hash(key), position: position as u32 };
                self.0.insert_unique(rehash(&place), place, rehash);
            }
        }
    }
}
