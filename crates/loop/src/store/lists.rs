//! The duration lists: found by duration, and ordered by a heap.
//!
//! Most timers are cancelled long before they are due, so the heap's work is put off. A new list
//! takes its place when someone asks for the earliest. A dropped list is only marked, and leaves
//! when it comes to the top, or in a sweep once the dropped outnumber the rest.

use slab::Slab;

use super::Slot;
use super::durations::Durations;
use super::heap::{Entry, Heap};
use super::links::Ends;
use crate::event::{Event, Events};

/// So few dropped lists are not worth a sweep.
const FEW: usize = 32;

/// One duration's timers, oldest first.
pub(super) struct List {
    pub duration: u32,
    pub ends: Ends,
    dropped: bool,
}

/// Each of `lists` has one entry in `heap`.
#[derive(Default)]
pub(super) struct Lists {
    lists: Slab<List>,
    by_duration: Durations,
    heap: Heap,
    dropped: usize,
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
        self.by_duration.get(duration).filter(|&list| !self.get(list).dropped)
    }

    #[inline]
    pub fn create(&mut self, duration: u32, expiry: u64) -> Slot {
        let list = List { duration, ends: Ends::default(), dropped: false };
        let list = Slot::new(self.lists.insert(list));
        self.by_duration.insert(duration, list, self.lists.len());
        let order = self.next_order();
        self.heap.push(Entry { expiry, order, list });
        self.events.emit(Event::ListCreated { duration, expiry, order });
        list
    }

    /// The top of the heap.
    #[inline]
    pub fn earliest(&mut self) -> Option<Entry> {
        if self.heap.newcomers() > 0 {
            self.admit();
        }
        loop {
            let top = self.heap.top()?;
            if !self.get(top.list).dropped {
                return Some(top);
            }
            self.heap.pop();
            let List { duration, .. } = self.lists.remove(top.list.index());
            self.by_duration.remove(duration, top.list);
            self.dropped -= 1;
        }
    }

    /// The heads of some lists that will soon be the earliest, or of none.
    #[inline]
    pub fn upcoming_heads(&self) -> impl Iterator<Item = Slot> {
        self.heap.upcoming().filter_map(|entry| self.get(entry.list).ends.head)
    }

    /// Gives the earliest list a later expiry and a new order, behind its equals (rule 13).
    pub fn rekey_earliest(&mut self, expiry: u64) {
        let order = self.next_order();
        self.postpone_earliest(expiry, order);
    }

    /// Gives the earliest list a key that is no earlier than the one it has.
    pub fn postpone_earliest(&mut self, expiry: u64, order: u64) {
        let Some(Entry { list, .. }) = self.earliest() else { return };
        self.heap.replace_top(Entry { expiry, order, list });
        let duration = self.get(list).duration;
        self.events.emit(Event::ListRekeyed { duration, expiry, order });
    }

    #[inline]
    pub fn drop_empty(&mut self, list: Slot) {
        let list = self.get_mut(list);
        debug_assert!(list.ends.head.is_none() && !list.dropped);
        list.dropped = true;
        let duration = list.duration;
        self.dropped += 1;
        if self.dropped > FEW.max(self.lists.len() / 2) {
            self.sweep();
        }
        self.events.emit(Event::ListDropped { duration });
    }

    /// The lists as a heap for people to look at, which does not depend on what was put off.
    pub fn layout(&self) -> impl Iterator<Item = Entry> + use<> {
        let live = self.heap.iter().filter(|entry| !self.get(entry.list).dropped);
        let mut entries: Vec<_> = live.copied().collect();
        entries.sort_unstable_by_key(|entry| entry.order);
        Heap::layout(entries).into_iter()
    }

    fn admit(&mut self) {
        // A sweep costs less than sorting what it removes.
        if self.dropped > 0 && self.heap.newcomers() > self.lists.len() / 2 {
            self.sweep();
        }
        self.heap.admit();
    }

    #[cold]
    fn sweep(&mut self) {
        self.heap.retain(|entry| {
            let List { duration, dropped, .. } = self.lists[entry.list.index()];
            if dropped {
                self.lists.remove(entry.list.index());
                self.by_duration.remove(duration, entry.list);
            }
            !dropped
        });
        self.dropped = 0;
    }

    #[inline]
    fn next_order(&mut self) -> u64 {
        self.last_order += 1;
        self.last_order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dropped_lists_do_not_pile_up() {
        for asks_for_earliest in [false, true] {
            let mut lists = Lists::default();
            (0..100).for_each(|duration| _ = lists.create(duration, 0));
            for duration in 100..100_000 {
                let list = lists.create(duration, duration.into());
                if asks_for_earliest {
                    lists.earliest();
                }
                lists.drop_empty(list);
            }
            assert!(lists.lists.capacity() <= 256, "{}", lists.lists.capacity());
            assert_eq!(lists.heap.iter().count(), lists.lists.len());
            let found = (0..100_000).filter_map(|duration| lists.by_duration.get(duration));
            assert_eq!(found.count(), lists.lists.len());
        }
    }
}
