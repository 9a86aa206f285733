//! A binary min-heap of lists: the children of the entry at `n` are at `2n + 1` and `2n + 2`.
//!
//! New entries wait beside it until [`Heap::admit`] takes them all in. If they outnumber the rest,
//! it sorts the lot. A sorted array is a heap, and still one without its first entry, so for as
//! long as nothing disturbs that order, entries leave with no sifting.

use std::collections::VecDeque;
use std::mem;

use super::Slot;

/// Enough entries to keep memory busy, and few enough to stay in the nearest cache.
const LOOK_AHEAD: usize = 32;

/// A list's place in the order. Keys sit in the heap itself, so sifting compares adjacent memory.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub expiry: u64,
    pub order: u64,
    pub list: Slot,
}

impl Entry {
    /// Expiry and then order, as one number, which takes no branch to compare.
    #[inline]
    fn key(&self) -> u128 {
        u128::from(self.expiry) << 64 | u128::from(self.order)
    }
}

#[derive(Default)]
pub(super) struct Heap {
    entries: VecDeque<Entry>,
    sorted: bool,
    newcomers: Vec<Entry>,
}

impl Heap {
    /// The layout that adding these one by one gives.
    pub fn layout(entries: impl IntoIterator<Item = Entry>) -> VecDeque<Entry> {
        let mut heap = Self::default();
        entries.into_iter().for_each(|entry| heap.sift_up(entry));
        heap.entries
    }

    #[inline]
    pub fn push(&mut self, entry: Entry) {
        self.newcomers.push(entry);
    }

    #[inline]
    pub fn newcomers(&self) -> usize {
        self.newcomers.len()
    }

    pub fn admit(&mut self) {
        let mut newcomers = mem::take(&mut self.newcomers);
        if newcomers.len() > self.entries.len() {
            newcomers.extend(self.entries.drain(..));
            newcomers.sort_unstable_by_key(Entry::key);
            self.newcomers = mem::replace(&mut self.entries, newcomers.into()).into();
            self.sorted = true;
        } else {
            newcomers.drain(..).for_each(|entry| self.sift_up(entry));
            self.newcomers = newcomers;
        }
    }

    /// The earliest of those admitted.
    #[inline]
    pub fn top(&self) -> Option<Entry> {
        self.entries.front().copied()
    }

    /// Once in every few pops of a sorted heap, the entries that will leave next.
    #[inline]
    pub fn upcoming(&self) -> impl Iterator<Item = &Entry> {
        let turn = self.sorted && self.entries.len().is_multiple_of(LOOK_AHEAD);
        self.entries.iter().take(if turn { LOOK_AHEAD } else { 0 })
    }

    #[inline]
    pub fn pop(&mut self) {
        if self.sorted || self.entries.len() == 1 {
            self.entries.pop_front();
        } else if let Some(last) = self.entries.pop_back() {
            self.replace_top(last);
        }
    }

    pub fn replace_top(&mut self, entry: Entry) {
        let mut hole = 0;
        while let Some(left) = self.entries.get(2 * hole + 1) {
            let right = self.entries.get(2 * hole + 2);
            let child = 2 * hole + 1 + usize::from(right.is_some_and(|it| it.key() < left.key()));
            if entry.key() <= self.entries[child].key() {
                break;
            }
            self.entries[hole] = self.entries[child];
            hole = child;
        }
        self.entries[hole] = entry;
        self.sorted = false;
    }

    /// Every entry, in no order.
    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().chain(&self.newcomers)
    }

    /// What is kept must be admitted again.
    pub fn retain(&mut self, mut keep: impl FnMut(&Entry) -> bool) {
        self.newcomers.retain(&mut keep);
        self.newcomers.extend(self.entries.drain(..).filter(keep));
    }

    fn sift_up(&mut self, entry: Entry) {
        let mut hole = self.entries.len();
        self.entries.push_back(entry);
        while hole > 0 && entry.key() < self.entries[(hole - 1) / 2].key() {
            self.entries[hole] = self.entries[(hole - 1) / 2];
            hole = (hole - 1) / 2;
        }
        self.entries[hole] = entry;
        self.sorted = false;
    }
}
