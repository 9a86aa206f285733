//! Handles that do not keep their key alive.
//!
//! An entry's handle to its key is counted like any other, so a key dies only in a collection, and
//! freeing a cell never has to look for entries.

use std::cell::{Ref, RefCell};
use std::fmt;

use rustc_hash::FxHashMap;

use crate::cell::Slot;
use crate::collector::{Purge, is_condemned};
use crate::{Finalize, Gc, GcBox, Trace, Tracer};

/// A collection of keys and values.
trait Entries: 'static {
    type Key: ?Sized;
    type Value: Trace;

    fn iter(&self) -> impl Iterator<Item = &(Gc<Self::Key>, Self::Value)>;
    fn take_condemned(&mut self) -> impl Sized + use<Self>;
}

impl<K: ?Sized, V: Trace + 'static> Entries for Option<(Gc<K>, V)> {
    type Key = K;
    type Value = V;

    fn iter(&self) -> impl Iterator<Item = &(Gc<K>, V)> {
        self.iter()
    }

    fn take_condemned(&mut self) -> impl Sized + use<K, V> {
        self.take_if(|(key, _)| is_condemned(key.slot()))
    }
}

impl<K: ?Sized, V: Trace + 'static> Entries for FxHashMap<Slot, (Gc<K>, V)> {
    type Key = K;
    type Value = V;

    fn iter(&self) -> impl Iterator<Item = &(Gc<K>, V)> {
        self.values()
    }

    fn take_condemned(&mut self) -> impl Sized + use<K, V> {
        self.extract_if(|key, _| is_condemned(*key)).collect::<Vec<_>>()
    }
}

/// Entries that are held weakly. It is only ever the whole value of a cell.
struct Weakly<E>(RefCell<E>);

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
            let offset = std::mem::offset_of!(GcBox<Self>, value);
            // SAFETY: `self` is the value of a live cell, and the copy of a handle is forgotten.
            let owner = unsafe {
                let cell = std::ptr::NonNull::from(self).byte_sub(offset).cast::<GcBox<Self>>();
                std::mem::ManuallyDrop::new(Gc::<dyn Purge>::from_raw(cell))
            };
            tracer.purge_later(Gc::clone(&owner));
        }
    }
}

impl<E: Entries> Purge for Weakly<E> {
    fn purge(&self) {
        let condemned = self.0.borrow_mut().take_condemned();
        drop(condemned);
    }
}

/// A value that lives only as long as both this handle and the key do.
pub struct Ephemeron<K: ?Sized + 'static, V: 'static>(Gc<Weakly<Entry<K, V>>>);

type Entry<K, V> = Option<(Gc<K>, V)>;

impl<K: ?Sized, V: Trace> Ephemeron<K, V> {
    /// Ties `value` to `key`.
    #[must_use]
    pub fn new(key: &Gc<K>, value: V) -> Self {
        Self(Gc::new(Weakly(RefCell::new(Some((key.clone(), value))))))
    }

    /// The key, unless it has died.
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

impl<K: ?Sized, V> Clone for Ephemeron<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// A handle that lets its cell be collected.
pub struct WeakGc<T: ?Sized + 'static>(Ephemeron<T, ()>);

impl<T: ?Sized> WeakGc<T> {
    /// A weak handle to the same cell.
    #[must_use]
    pub fn new(target: &Gc<T>) -> Self {
        Self(Ephemeron::new(target, ()))
    }

    /// A strong handle, unless the cell has been collected.
    #[must_use]
    pub fn upgrade(&self) -> Option<Gc<T>> {
        self.0.key()
    }

    /// Whether [`WeakGc::upgrade`] would succeed.
    #[must_use]
    pub fn is_upgradable(&self) -> bool {
        self.0.has_value()
    }
}

impl<T: ?Sized> Clone for WeakGc<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// A map by identity, whose entries go when their keys die.
pub struct WeakMap<K: ?Sized + 'static, V: 'static>(Gc<Weakly<Table<K, V>>>);

type Table<K, V> = FxHashMap<Slot, (Gc<K>, V)>;

impl<K: ?Sized, V: Trace> WeakMap<K, V> {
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

impl<K: ?Sized, V: Trace> Default for WeakMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

macro_rules! wrappers {
    ($($name:ident<K $(, $value:ident)?>),*) => {$(
        impl<K: ?Sized $(, $value)?> Finalize for $name<K $(, $value)?> {}

        // SAFETY: it shows its one handle.
        unsafe impl<K: ?Sized $(, $value)?> Trace for $name<K $(, $value)?> {
            crate::custom_trace!(this, mark, mark(&this.0));
        }

        impl<K: ?Sized $(, $value)?> fmt::Debug for $name<K $(, $value)?> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}
wrappers!(Ephemeron<K, V>, WeakGc<K>, WeakMap<K, V>);
