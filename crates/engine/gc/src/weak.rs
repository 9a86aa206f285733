//! Handles that do not keep their key alive.
//!
//! An entry's handle to its key is counted like any other, so a key dies only in a collection, and
//! freeing a cell never has to look for entries.

use std::any::Any;
use std::cell::{Ref, RefCell};
use std::fmt;

use rustc_hash::FxHashMap;

use crate::header::Slot;
use crate::{Finalize, Gc, GcBox, Trace, Tracer, WeakGc};

/// A collection of keys and values.
pub(crate) trait Entries: 'static {
    type Key: Trace + ?Sized + 'static;
    type Value: Trace + 'static;

    fn iter(&self) -> impl Iterator<Item = &(Gc<Self::Key>, Self::Value)>;
    fn take_unmarked(&mut self) -> Option<Box<dyn Any>>;
}

impl<K: Trace + ?Sized, V: Trace + 'static> Entries for Option<(Gc<K>, V)> {
    type Key = K;
    type Value = V;

    fn iter(&self) -> impl Iterator<Item = &(Gc<K>, V)> {
        self.iter()
    }

    fn take_unmarked(&mut self) -> Option<Box<dyn Any>> {
        Some(Box::new(self.take_if(|(key, _)| !key.header().is_marked())?))
    }
}

impl<K: Trace + ?Sized, V: Trace + 'static> Entries for FxHashMap<Slot, (Gc<K>, V)> {
    type Key = K;
    type Value = V;

    fn iter(&self) -> impl Iterator<Item = &(Gc<K>, V)> {
        self.values()
    }

    fn take_unmarked(&mut self) -> Option<Box<dyn Any>> {
        let dead = self.extract_if(|_, (key, _)| !key.header().is_marked());
        Some(Box::new(dead.map(|(_, entry)| entry).collect::<Vec<_>>()))
    }
}

/// Entries that are held weakly. It is only ever the whole value of a cell.
pub(crate) struct Weakly<E>(RefCell<E>);

impl<E> Finalize for Weakly<E> {}

// SAFETY: each key and value is shown once.
unsafe impl<E: Entries> Trace for Weakly<E> {
    unsafe fn trace(&self, tracer: &mut Tracer) {
        // Entries that are borrowed cannot be purged. Left untraced, they all survive.
        let Ok(entries) = self.0.try_borrow_mut() else { return };
        let mut waits = false;
        for (key, value) in entries.iter() {
            tracer.weigh(2 * size_of::<(Slot, Gc<E::Key>, E::Value)>());
            // SAFETY: nothing runs that could move it.
            waits |= unsafe { tracer.visit_entry(key, value) };
        }
        if waits {
            // SAFETY: this is the whole value of a cell.
            unsafe { tracer.purge_later(Self::purge) };
        }
    }
}

impl<E: Entries> Weakly<E> {
    /// # Safety
    ///
    /// The slot must hold a value of this type.
    unsafe fn purge(slot: Slot) -> Option<Box<dyn Any>> {
        // SAFETY: the caller vouches for it.
        unsafe { slot.cast::<GcBox<Self>>().as_ref() }.value.0.borrow_mut().take_unmarked()
    }
}

/// A value that lives only as long as both this handle and the key do.
pub struct Ephemeron<K: Trace + ?Sized + 'static, V: Trace + 'static>(Gc<Weakly<Entry<K, V>>>);

type Entry<K, V> = Option<(Gc<K>, V)>;
#[cfg(test)]
pub(crate) type EphemeronBox<K, V> = GcBox<Weakly<Entry<K, V>>>;

impl<K: Trace + ?Sized, V: Trace> Ephemeron<K, V> {
    /// Ties `value` to `key`.
    #[must_use]
    pub fn new(key: &Gc<K>, value: V) -> Self {
        Self(Gc::new(Weakly(RefCell::new(Some((key.clone(), value))))))
    }

    /// One whose key is yet to be made.
    pub(crate) fn empty() -> Self {
        Self(Gc::new(Weakly(RefCell::new(None))))
    }

    pub(crate) fn set(&self, key: &Gc<K>, value: V) {
        self.0.0.replace(Some((key.clone(), value)));
    }

    /// Whether one is a clone of the other.
    #[must_use]
    pub fn ptr_eq(this: &Self, other: &Self) -> bool {
        Gc::ptr_eq(&this.0, &other.0)
    }

    /// The key, unless it has died.
    #[inline]
    #[must_use]
    pub fn key(&self) -> Option<Gc<K>> {
        self.0.0.borrow().as_ref().map(|(key, _)| key.clone())
    }

    /// The value, unless the key has died.
    #[must_use]
    pub fn value(&self) -> Option<Ref<'_, V>> {
        Ref::filter_map(self.0.0.borrow(), |entry| entry.as_ref().map(|(_, value)| value)).ok()
    }

    /// Whether the key is still there.
    #[must_use]
    pub fn has_value(&self) -> bool {
        self.value().is_some()
    }
}

impl<K: Trace + ?Sized, V: Trace> Clone for Ephemeron<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Trace + ?Sized> WeakGc<T> {
    /// Lets the cell survive the collection that is marking, as if this handle were strong.
    pub fn keep(&self, tracer: &mut Tracer) {
        if let Some((key, ())) = &*self.inner().0.0.borrow()
            && tracer.is_marking()
        {
            tracer.visit(key);
        }
    }
}

/// A map by identity, whose entries go when their keys die.
pub struct WeakMap<K: Trace + ?Sized + 'static, V: Trace + 'static>(Gc<Weakly<Table<K, V>>>);

pub(crate) type Table<K, V> = FxHashMap<Slot, (Gc<K>, V)>;

impl<K: Trace + ?Sized, V: Trace> WeakMap<K, V> {
    /// An empty map.
    #[must_use]
    pub fn new() -> Self {
        Self(Gc::new(Weakly(RefCell::default())))
    }

    /// Adds or replaces an entry.
    pub fn insert(&mut self, key: &Gc<K>, value: V) {
        let replaced = self.0.0.borrow_mut().insert(key.slot(), (key.clone(), value));
        crate::charge(if replaced.is_some() { 0 } else { 2 * size_of::<(Slot, Gc<K>, V)>() });
    }

    /// Removes an entry, and tells whether there was one.
    pub fn remove(&mut self, key: &Gc<K>) -> bool {
        let removed = self.0.0.borrow_mut().remove(&key.slot());
        removed.is_some()
    }

    /// The value of an entry.
    #[must_use]
    pub fn get(&self, key: &Gc<K>) -> Option<Ref<'_, V>> {
        Ref::filter_map(self.0.0.borrow(), |table| Some(&table.get(&key.slot())?.1)).ok()
    }

    /// Whether there is an entry.
    #[must_use]
    pub fn contains_key(&self, key: &Gc<K>) -> bool {
        self.get(key).is_some()
    }
}

impl<K: Trace + ?Sized, V: Trace> Default for WeakMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

macro_rules! wrappers {
    ($($name:ident),*) => {$(
        impl<K: Trace + ?Sized, V: Trace> Finalize for $name<K, V> {}

        // SAFETY: it shows its one handle.
        unsafe impl<K: Trace + ?Sized, V: Trace> Trace for $name<K, V> {
            custom_trace!(this, mark, mark(&this.0));
        }

        impl<K: Trace + ?Sized, V: Trace> fmt::Debug for $name<K, V> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}
wrappers!(Ephemeron, WeakMap);
