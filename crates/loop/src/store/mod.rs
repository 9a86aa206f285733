//! Node's timer store: a doubly linked list per duration, and a heap of those lists.
//!
//! Timers of one duration fall due in the order they start, so appending keeps a list sorted and
//! only the lists need a heap. Insert, restart and remove are O(1) on average, and firing a
//! list is O(log lists). Links are slot numbers, and a removed timer's slot is free at once.
//!
//! A list's expiry is a lower bound, never later than its head's deadline: removing the head
//! leaves it alone (rule 10), and the next pass corrects it.

mod durations;
mod heap;
mod links;
mod lists;
mod pass;

use std::num::{NonZeroU32, NonZeroU64};

use slab::Slab;

use crate::event::{Event, Events};
use crate::{Id, Time};
use heap::Entry;
use links::{Links, Place};
use lists::{List, Lists};
pub use pass::{Pass, Turn};

/// A slab index whose `Option` takes four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Slot(NonZeroU32);

impl Slot {
    #[inline]
    fn new(index: usize) -> Self {
        let slot = u32::try_from(index + 1).ok().and_then(NonZeroU32::new);
        Self(slot.expect("a store holds fewer than 2^32 timers"))
    }

    #[inline]
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Finds one timer in its store. Once the timer is gone, the key finds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimerKey {
    slot: Slot,
    id: Id,
}

impl TimerKey {
    /// The timer's id.
    pub fn id(self) -> Id {
        self.id
    }
}

struct Timer<T> {
    id: StoredId,
    start: Time,
    value: T,
}

/// An id that is never zero, so that the slab needs no extra word to mark a vacant slot.
#[derive(Clone, Copy)]
struct StoredId(NonZeroU64);

impl StoredId {
    #[inline]
    fn new(id: Id) -> Self {
        Self(NonZeroU64::new(!id.0).expect("ids stay below 2^64 - 1"))
    }

    #[inline]
    fn get(self) -> Id {
        Id(!self.0.get())
    }
}

/// One timer, as views show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimerInfo {
    /// Its key.
    pub key: TimerKey,
    /// When it last started.
    pub start: Time,
    /// Its delay in milliseconds.
    pub duration: u32,
    /// Whether it is in a list, as it is until its callback runs or joins a task queue.
    pub waiting: bool,
}

impl TimerInfo {
    /// When its delay has truly passed.
    pub fn deadline(&self) -> Time {
        self.start.after_millis(self.duration)
    }
}

/// One duration list, as views show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListInfo {
    /// The delay of all its timers.
    pub duration: u32,
    /// The millisecond at which a pass will next look at it.
    pub expiry: u64,
    /// Breaks ties between equal expiries, lowest first.
    pub order: u64,
    /// Its oldest timer.
    pub head: Option<TimerInfo>,
    /// Its newest timer.
    pub tail: Option<TimerInfo>,
}

/// Timers that each hold a `T`. Starts must never go back in time.
pub struct TimerStore<T> {
    timers: Slab<Timer<T>>,
    links: Links,
    lists: Lists,
}

impl<T> Default for TimerStore<T> {
    fn default() -> Self {
        Self { timers: Slab::new(), links: Links::default(), lists: Lists::default() }
    }
}

impl<T> TimerStore<T> {
    pub(crate) fn reporting_to(events: Events) -> Self {
        let mut store = Self::default();
        store.lists.events = events;
        store
    }

    /// Adds a timer at the tail of its duration's list. No two timers may share an `id`.
    #[inline]
    pub fn insert(&mut self, id: Id, start: Time, duration: u32, value: T) -> TimerKey {
        let slot = Slot::new(self.timers.insert(Timer { id: StoredId::new(id), start, value }));
        let list = self.list_for(start, duration);
        self.link(slot, list);
        self.lists.events.emit(Event::Armed { id, start, duration });
        TimerKey { slot, id }
    }

    /// Starts a timer again, at the tail of the list for `duration` (rule 15).
    #[inline]
    pub fn restart(&mut self, key: TimerKey, start: Time, duration: u32) {
        let Some(timer) = self.find_mut(key) else { return };
        timer.start = start;
        let same = self.unlink(key.slot).filter(|&list| self.lists.get(list).duration == duration);
        let list = same.unwrap_or_else(|| self.list_for(start, duration));
        self.link(key.slot, list);
        self.lists.events.emit(Event::Armed { id: key.id, start, duration });
    }

    /// Takes a timer out of its list to run it. It stays in the store until removed or restarted.
    #[inline]
    pub fn detach(&mut self, key: TimerKey) -> Option<&mut T> {
        self.find(key)?;
        self.unlink(key.slot);
        self.get_mut(key)
    }

    /// Removes a timer. Its list stays, even if empty.
    #[inline]
    pub fn remove(&mut self, key: TimerKey) -> Option<T> {
        self.detach(key)?;
        Some(self.timers.remove(key.slot.index()).value)
    }

    /// Removes a timer, and its list if that is then empty.
    #[inline]
    pub fn cancel(&mut self, key: TimerKey) -> Option<T> {
        self.find(key)?;
        let list = self.unlink(key.slot).or_else(|| self.lists.find(self.duration(key.slot)));
        if let Some(list) = list.filter(|&list| self.lists.get(list).ends.head.is_none()) {
            self.lists.drop_empty(list);
        }
        Some(self.timers.remove(key.slot.index()).value)
    }

    /// A timer's value.
    pub fn get(&self, key: TimerKey) -> Option<&T> {
        self.find(key).map(|timer| &timer.value)
    }

    /// A timer's value, to change.
    pub fn get_mut(&mut self, key: TimerKey) -> Option<&mut T> {
        self.find_mut(key).map(|timer| &mut timer.value)
    }

    /// A timer's start and duration.
    pub fn info(&self, key: TimerKey) -> Option<TimerInfo> {
        self.find(key).map(|_| self.describe(key.slot))
    }

    /// The list that expires first.
    pub fn earliest(&mut self) -> Option<ListInfo> {
        self.lists.earliest().map(|entry| self.describe_list(entry))
    }

    /// The lists laid out as a heap: the earliest first, and the children of the list at `n` at
    /// `2n + 1` and `2n + 2`.
    pub fn lists(&self) -> impl Iterator<Item = ListInfo> {
        self.lists.layout().map(|entry| self.describe_list(entry))
    }

    /// The timers of one duration's list, oldest first.
    pub fn timers(&self, duration: u32) -> impl Iterator<Item = (TimerInfo, &T)> {
        let head = self.lists.find(duration).and_then(|list| self.lists.get(list).ends.head);
        std::iter::successors(head, |&slot| self.links.next(slot))
            .map(|slot| (self.describe(slot), &self.timers[slot.index()].value))
    }

    /// The newest timer of one duration's list.
    pub fn newest(&self, duration: u32) -> Option<TimerInfo> {
        Some(self.describe(self.lists.get(self.lists.find(duration)?).ends.tail?))
    }

    #[inline]
    fn describe(&self, slot: Slot) -> TimerInfo {
        let &Timer { id, start, .. } = &self.timers[slot.index()];
        let key = TimerKey { slot, id: id.get() };
        let waiting = matches!(self.links.place(slot), Place::Listed(_));
        TimerInfo { key, start, duration: self.duration(slot), waiting }
    }

    fn describe_list(&self, Entry { expiry, order, list }: Entry) -> ListInfo {
        let list = self.lists.get(list);
        let [head, tail] = [list.ends.head, list.ends.tail].map(|end| Some(self.describe(end?)));
        ListInfo { duration: list.duration, expiry, order, head, tail }
    }

    #[inline]
    fn duration(&self, slot: Slot) -> u32 {
        match self.links.place(slot) {
            Place::Listed(list) => self.lists.get(list).duration,
            Place::Detached { duration } => duration,
        }
    }

    fn find(&self, key: TimerKey) -> Option<&Timer<T>> {
        self.timers.get(key.slot.index()).filter(|timer| timer.id.get() == key.id)
    }

    fn find_mut(&mut self, key: TimerKey) -> Option<&mut Timer<T>> {
        self.timers.get_mut(key.slot.index()).filter(|timer| timer.id.get() == key.id)
    }

    #[inline]
    fn list_for(&mut self, start: Time, duration: u32) -> Slot {
        match self.lists.find(duration) {
            Some(list) => list,
            None => self.lists.create(duration, start.after_millis(duration).millis()),
        }
    }

    #[inline]
    fn link(&mut self, slot: Slot, list: Slot) {
        self.links.append(slot, list, &mut self.lists.get_mut(list).ends);
    }

    /// Gives the list that the timer was in.
    #[inline]
    fn unlink(&mut self, slot: Slot) -> Option<Slot> {
        let Place::Listed(list) = self.links.place(slot) else { return None };
        let List { ends, duration, .. } = self.lists.get_mut(list);
        self.links.unlink(slot, ends, *duration);
        Some(list)
    }
}
