//! Node's timer store: a doubly linked list per duration, and a heap of those lists.
//!
//! Timers of one duration fall due in the order they start, so appending keeps a list sorted and
//! only the lists need a heap. Insert, restart and remove are O(1) on an existing list and
//! O(log lists) otherwise. Links are slab indices, and a removed timer's slot is free at once.
//!
//! A list's expiry is a lower bound, never later than its head's deadline: removing the head
//! leaves it alone (rule 10), and the next pass corrects it.

mod lists;
mod pass;

use std::num::NonZeroU32;

use slab::Slab;

use crate::event::{Event, Events};
use crate::{Id, Time};
use lists::Lists;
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
    id: Id,
    start: Time,
    duration: u32,
    list: Option<Slot>,
    previous: Option<Slot>,
    next: Option<Slot>,
    value: T,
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
    /// Whether it is in a list, as it is except while its callback runs.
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
    lists: Lists,
}

impl<T> Default for TimerStore<T> {
    fn default() -> Self {
        Self { timers: Slab::new(), lists: Lists::default() }
    }
}

impl<T> TimerStore<T> {
    pub(crate) fn reporting_to(events: Events) -> Self {
        let mut store = Self::default();
        store.lists.events = events;
        store
    }

    /// Adds a timer at the tail of its duration's list. No two timers may share an `id`.
    pub fn insert(&mut self, id: Id, start: Time, duration: u32, value: T) -> TimerKey {
        let timer = Timer { id, start, duration, list: None, previous: None, next: None, value };
        let slot = Slot::new(self.timers.insert(timer));
        self.link(slot);
        TimerKey { slot, id }
    }

    /// Starts a timer again, at the tail of the list for `duration` (rule 15).
    pub fn restart(&mut self, key: TimerKey, start: Time, duration: u32) {
        if self.find(key).is_some() {
            self.unlink(key.slot);
            let timer = self.timer_mut(key.slot);
            (timer.start, timer.duration) = (start, duration);
            self.link(key.slot);
        }
    }

    /// Takes a timer out of its list to run it. It stays in the store until removed or restarted.
    pub fn detach(&mut self, key: TimerKey) -> Option<&mut T> {
        self.find(key)?;
        self.unlink(key.slot);
        Some(&mut self.timer_mut(key.slot).value)
    }

    /// Removes a timer. Its list stays, even if empty.
    pub fn remove(&mut self, key: TimerKey) -> Option<T> {
        self.find(key)?;
        self.unlink(key.slot);
        Some(self.timers.remove(key.slot.index()).value)
    }

    /// Removes a timer, and its list if that is then empty.
    pub fn cancel(&mut self, key: TimerKey) -> Option<T> {
        let timer = self.find(key)?;
        let list = timer.list.or_else(|| self.lists.find(timer.duration));
        let value = self.remove(key);
        if let Some(list) = list.filter(|&list| self.lists.get(list).head.is_none()) {
            self.lists.drop_empty(list);
        }
        value
    }

    /// A timer's value.
    pub fn get(&self, key: TimerKey) -> Option<&T> {
        self.find(key).map(|timer| &timer.value)
    }

    /// A timer's value, to change.
    pub fn get_mut(&mut self, key: TimerKey) -> Option<&mut T> {
        let timer = self.timers.get_mut(key.slot.index())?;
        (timer.id == key.id).then_some(&mut timer.value)
    }

    /// A timer's start and duration.
    pub fn info(&self, key: TimerKey) -> Option<TimerInfo> {
        self.find(key).map(|_| self.describe(key.slot))
    }

    /// The lists in the heap's own layout: the earliest first, and the children of the list at
    /// `n` at `2n + 1` and `2n + 2`.
    pub fn lists(&self) -> impl Iterator<Item = ListInfo> {
        self.lists.heap().iter().map(|entry| {
            let list = self.lists.get(entry.list);
            let [head, tail] = [list.head, list.tail].map(|end| Some(self.describe(end?)));
            let (expiry, order) = (entry.expiry, entry.order);
            ListInfo { duration: list.duration, expiry, order, head, tail }
        })
    }

    /// The timers of one duration's list, oldest first.
    pub fn timers(&self, duration: u32) -> impl Iterator<Item = (TimerInfo, &T)> {
        let head = self.lists.find(duration).and_then(|list| self.lists.get(list).head);
        std::iter::successors(head, |&slot| self.timer(slot).next)
            .map(|slot| (self.describe(slot), &self.timer(slot).value))
    }

    /// The newest timer of one duration's list.
    pub fn newest(&self, duration: u32) -> Option<TimerInfo> {
        Some(self.describe(self.lists.get(self.lists.find(duration)?).tail?))
    }

    fn describe(&self, slot: Slot) -> TimerInfo {
        let &Timer { id, start, duration, list, .. } = self.timer(slot);
        TimerInfo { key: TimerKey { slot, id }, start, duration, waiting: list.is_some() }
    }

    fn find(&self, key: TimerKey) -> Option<&Timer<T>> {
        self.timers.get(key.slot.index()).filter(|timer| timer.id == key.id)
    }

    fn timer(&self, slot: Slot) -> &Timer<T> {
        &self.timers[slot.index()]
    }

    fn timer_mut(&mut self, slot: Slot) -> &mut Timer<T> {
        &mut self.timers[slot.index()]
    }

    fn link(&mut self, slot: Slot) {
        let &Timer { id, start, duration, .. } = self.timer(slot);
        let list = match self.lists.find(duration) {
            Some(list) => list,
            None => self.lists.create(duration, start.after_millis(duration).millis()),
        };
        let previous = self.lists.get_mut(list).tail.replace(slot);
        match previous {
            Some(previous) => self.timer_mut(previous).next = Some(slot),
            None => self.lists.get_mut(list).head = Some(slot),
        }
        let timer = self.timer_mut(slot);
        (timer.list, timer.previous, timer.next) = (Some(list), previous, None);
        self.lists.events.emit(Event::Armed { id, start, duration });
    }

    fn unlink(&mut self, slot: Slot) {
        let timer = self.timer_mut(slot);
        let Some(list) = timer.list.take() else { return };
        let (previous, next) = (timer.previous, timer.next);
        match previous {
            Some(previous) => self.timer_mut(previous).next = next,
            None => self.lists.get_mut(list).head = next,
        }
        match next {
            Some(next) => self.timer_mut(next).previous = previous,
            None => self.lists.get_mut(list).tail = previous,
        }
    }
}
