//! The listeners of one `EventTarget`.
//!
//! One signal may be shared by a great many waits, so adding and removing take constant or
//! logarithmic time. Each listener has a serial number, by which a dispatch keeps its place
//! whatever its listeners add or remove.

use boa_engine::{Finalize, JsObject, JsString, JsValue, Trace};
use rustc_hash::FxHashMap;

use super::abort::AbortListener;

/// A list with no more slots than this is searched, and needs no index.
const SHORT: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Trace, Finalize)]
#[boa_gc(empty_trace)]
pub(super) struct Serial(u64);

#[derive(Clone, Copy, Default, Trace, Finalize)]
#[boa_gc(empty_trace)]
pub(super) struct Flags {
    pub capture: bool,
    pub once: bool,
    pub passive: bool,
    /// Whether it runs even after `stopImmediatePropagation`.
    pub unstoppable: bool,
    /// Whether it came through `on`, and so gets an event's value in place of the event.
    pub wants_value: bool,
}

#[derive(Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Listener {
    /// A function, or an object with `handleEvent`.
    pub callback: JsObject,
    pub flags: Flags,
    /// What removes it when the signal in its options aborts.
    pub remover: Option<Box<AbortListener>>,
}

#[derive(Default, Trace, Finalize)]
pub(super) struct Table {
    lists: FxHashMap<JsString, List>,
    latest: Serial,
}

#[derive(Default, Trace, Finalize)]
struct List {
    /// In order of serial. Empty slots are given back once they outnumber the rest.
    slots: Vec<(Serial, Option<Listener>)>,
    count: usize,
    /// By callback and `capture`. It is empty until the list has been long.
    index: FxHashMap<(JsObject, bool), Serial>,
}

impl Listener {
    fn key(&self) -> (JsObject, bool) {
        (self.callback.clone(), self.flags.capture)
    }
}

impl List {
    /// The listeners from `first` on.
    fn from(&self, first: Serial) -> impl Iterator<Item = (Serial, &Listener)> {
        let slots = &self.slots[self.slots.partition_point(|slot| slot.0 < first)..];
        slots.iter().filter_map(|(serial, listener)| Some((*serial, listener.as_ref()?)))
    }

    fn all(&self) -> impl Iterator<Item = (Serial, &Listener)> {
        self.from(Serial::default())
    }

    fn find(&self, callback: &JsObject, capture: bool) -> Option<Serial> {
        if !self.index.is_empty() {
            return self.index.get(&(callback.clone(), capture)).copied();
        }
        let found =
            self.all().find(|(_, it)| it.callback == *callback && it.flags.capture == capture);
        found.map(|(serial, _)| serial)
    }
}

/// A listener whose turn has come.
pub(super) struct Turn {
    pub serial: Serial,
    pub callback: JsObject,
    pub flags: Flags,
    /// Found before the call, so that what the last listener adds waits for the next event.
    pub next: Option<Serial>,
}

impl Table {
    pub fn count(&self, name: &JsString) -> usize {
        self.lists.get(name).map_or(0, |list| list.count)
    }

    /// The events that have listeners, in the order of their oldest.
    pub fn names(&self) -> Vec<JsString> {
        let mut lists: Vec<_> = self.lists.iter().collect();
        lists.sort_unstable_by_key(|(_, list)| list.all().next().map(|listener| listener.0));
        lists.into_iter().map(|(name, _)| name.clone()).collect()
    }

    pub fn callbacks(&self, name: &JsString) -> Vec<JsValue> {
        let listeners = self.lists.get(name).into_iter().flat_map(List::all);
        listeners.map(|(_, listener)| listener.callback.clone().into()).collect()
    }

    pub fn find(&self, name: &JsString, callback: &JsObject, capture: bool) -> Option<Serial> {
        self.lists.get(name)?.find(callback, capture)
    }

    /// The first listener from `first` on.
    #[inline]
    pub fn turn(&self, name: &JsString, first: Serial) -> Option<Turn> {
        let mut rest = self.lists.get(name)?.from(first);
        let (serial, Listener { callback, flags, .. }) = rest.next()?;
        let next = rest.next().map(|(serial, _)| serial);
        Some(Turn { serial, callback: callback.clone(), flags: *flags, next })
    }

    /// Gives its serial and how many the event now has, unless it was there already.
    pub fn add(&mut self, name: JsString, listener: Listener) -> Option<(Serial, usize)> {
        let list = self.lists.entry(name).or_default();
        if list.find(&listener.callback, listener.flags.capture).is_some() {
            return None;
        }
        self.latest.0 += 1;
        if list.index.is_empty() && list.slots.len() >= SHORT {
            list.index = list.all().map(|(serial, listener)| (listener.key(), serial)).collect();
        }
        if !list.index.is_empty() {
            list.index.insert(listener.key(), self.latest);
        }
        list.slots.push((self.latest, Some(listener)));
        list.count += 1;
        Some((self.latest, list.count))
    }

    fn slot(&mut self, name: &JsString, serial: Serial) -> Option<(&mut List, usize)> {
        let list = self.lists.get_mut(name)?;
        let at = list.slots.binary_search_by_key(&serial, |slot| slot.0).ok()?;
        Some((list, at))
    }

    pub fn get_mut(&mut self, name: &JsString, serial: Serial) -> Option<&mut Listener> {
        self.slot(name, serial).and_then(|(list, at)| list.slots[at].1.as_mut())
    }

    pub fn remove(&mut self, name: &JsString, serial: Serial) -> Option<Listener> {
        let (list, at) = self.slot(name, serial)?;
        let listener = list.slots[at].1.take()?;
        list.count -= 1;
        if !list.index.is_empty() {
            list.index.remove(&listener.key());
        }
        if list.count == 0 {
            self.lists.remove(name);
        } else if list.slots.len() > 2 * list.count {
            list.slots.retain(|slot| slot.1.is_some());
        }
        Some(listener)
    }
}
