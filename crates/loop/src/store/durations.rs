//! Finds a duration's list: by index in an array where that is affordable, and otherwise by hash.

use rustc_hash::FxHashMap;

use super::Slot;

/// Whether so many lists justify an array this long: 16 KB for one, soon 1 MB, and beyond that eight
/// bytes for each.
fn is_affordable(length: usize, lists: usize) -> bool {
    length < 2 * lists || length < 1 << 18 && (length / 4096 + 1).pow(2) <= lists
}

#[derive(Default)]
pub(super) struct Durations {
    short: Vec<Option<Slot>>,
    /// The durations past the end of `short`.
    long: FxHashMap<u32, Slot>,
}

impl Durations {
    #[inline]
    pub fn get(&self, duration: u32) -> Option<Slot> {
        match self.short.get(duration as usize) {
            Some(&list) => list,
            None => self.long.get(&duration).copied(),
        }
    }

    /// Gives a duration its list, which is one of so many `lists`.
    #[inline]
    pub fn insert(&mut self, duration: u32, list: Slot, lists: usize) {
        match self.short.get_mut(duration as usize) {
            Some(cell) => *cell = Some(list),
            None => self.insert_long(duration, list, lists),
        }
    }

    /// Forgets a list, unless a newer one has taken its duration.
    #[inline]
    pub fn remove(&mut self, duration: u32, list: Slot) {
        if self.get(duration) != Some(list) {
            return;
        }
        match self.short.get_mut(duration as usize) {
            Some(cell) => *cell = None,
            None => _ = self.long.remove(&duration),
        }
    }

    fn insert_long(&mut self, duration: u32, list: Slot, lists: usize) {
        self.long.insert(duration, list);
        // Growing by a share of the length pays for the search of the map.
        let length = (duration as usize).max(self.short.len() + self.short.len() / 4);
        if is_affordable(length, lists) {
            self.short.resize(length + 1, None);
            for (duration, list) in self.long.extract_if(|&long, _| long as usize <= length) {
                self.short[duration as usize] = Some(list);
            }
        }
    }
}
