//! The duration lists: found by duration through a hash map, ordered by a binary min-heap.
//!
//! Every list is in the map and the heap, and knows its place in the heap so that it can leave
//! from the middle. Finding is O(1); creating, re-keying and dropping are O(log lists).

use rustc_hash::FxHashMap;
use slab::Slab;

use super::Slot;
use crate::event::{Event, Events};

/// The ends of one duration's doubly linked list, oldest timer first.
pub(super) struct List {
    pub duration: u32,
    pub head: Option<Slot>,
    pub tail: Option<Slot>,
    position: u32,
}

/// A list's place in the order. Keys sit in the heap itself, so sifting compares adjacent memory.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub expiry: u64,
    pub order: u64,
    pub list: Slot,
}

impl Entry {
    #[inline]
    fn precedes(&self, other: &Self) -> bool {
        (self.expiry, self.order) < (other.expiry, other.order)
    }
}

#[derive(Default)]
pub(super) struct Lists {
    lists: Slab<List>,
    by_duration: FxHashMap<u32, Slot>,
    heap: Vec<Entry>,
    last_order: u64,
    pub events: Events,
}

impl Lists {
    #[inline]
    pub fn get(&self, list: Slot) -> &List {
        &self.lists[list.index()]
    }

    #[inline]
    pub fn get_mut(&mut self, list: Slot) -> &mut List {
        &mut self.lists[list.index()]
    }

    #[inline]
    pub fn find(&self, duration: u32) -> Option<Slot> {
        self.by_duration.get(&duration).copied()
    }

    /// The heap as an array: the earliest list first, the children of `n` at `2n + 1` and `2n + 2`.
    #[inline]
    pub fn heap(&self) -> &[Entry] {
        &self.heap
    }

    pub fn create(&mut self, duration: u32, expiry: u64) -> Slot {
        let list = List { duration, head: None, tail: None, position: 0 };
        let list = Slot::new(self.lists.insert(list));
        self.by_duration.insert(duration, list);
        let entry = Entry { expiry, order: self.next_order(), list };
        self.heap.push(entry);
        self.sift_up(self.heap.len() - 1, entry);
        self.events.emit(Event::ListCreated { duration, expiry, order: entry.order });
        list
    }

    /// Gives a list a later expiry and a new order, which puts it behind its equals (rule 13).
    pub fn rekey(&mut self, list: Slot, expiry: u64) {
        let order = self.next_order();
        self.postpone(Entry { expiry, order, list });
    }

    /// Gives a list a key that is no earlier than the one it has.
    pub fn postpone(&mut self, entry: Entry) {
        let &List { duration, position, .. } = self.get(entry.list);
        self.sift_down(position as usize, entry);
        self.events.emit(Event::ListRekeyed { duration, expiry: entry.expiry, order: entry.order });
    }

    pub fn drop_empty(&mut self, list: Slot) {
        let List { duration, position, head, .. } = self.lists.remove(list.index());
        debug_assert!(head.is_none());
        self.by_duration.remove(&duration);
        let hole = position as usize;
        let dropped = self.heap.swap_remove(hole);
        match self.heap.get(hole).copied() {
            Some(moved) if moved.precedes(&dropped) => self.sift_up(hole, moved),
            Some(moved) => self.sift_down(hole, moved),
            None => {}
        }
        self.events.emit(Event::ListDropped { duration });
    }

    fn next_order(&mut self) -> u64 {
        self.last_order += 1;
        self.last_order
    }

    fn sift_up(&mut self, mut hole: usize, entry: Entry) {
        while hole > 0 {
            let parent = (hole - 1) / 2;
            if !entry.precedes(&self.heap[parent]) {
                break;
            }
            self.place(hole, self.heap[parent]);
            hole = parent;
        }
        self.place(hole, entry);
    }

    fn sift_down(&mut self, mut hole: usize, entry: Entry) {
        while let Some(left) = self.heap.get(2 * hole + 1) {
            let right_first = self.heap.get(2 * hole + 2).is_some_and(|right| right.precedes(left));
            let child = 2 * hole + 1 + usize::from(right_first);
            if !self.heap[child].precedes(&entry) {
                break;
            }
            self.place(hole, self.heap[child]);
            hole = child;
        }
        self.place(hole, entry);
    }

    #[inline]
    fn place(&mut self, position: usize, entry: Entry) {
        self.heap[position] = entry;
        self.get_mut(entry.list).position = position as u32;
    }
}
