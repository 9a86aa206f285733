//! The cache of one place in the code.

use std::cell::Cell;

use super::route::{append, glance};
use super::{Access, Action, Entry, Epoch, Route, Stored, Table};
use crate::property::PropertyKey;
use crate::{Context, JsObject, JsResult, JsValue};

/// A place in the code that accesses one name, always in the same way.
#[derive(Debug, Clone)]
pub(crate) struct Site {
    pub(crate) key: PropertyKey,
    last: Cell<Entry>,
}

impl Site {
    pub(crate) fn new(key: PropertyKey) -> Self {
        Self { key, last: Cell::new(Entry::VACANT) }
    }

    /// Like [`Table::route`], but first tries what worked here last time.
    #[inline(always)]
    pub(crate) fn route<'a>(
        &self,
        object: &'a JsObject,
        access: Access,
        table: &Table,
    ) -> Option<Route<'a>> {
        let shape = object.borrow().shape().id();
        // SAFETY: it is only used for this test.
        if !unsafe { self.last() }.holds_for(shape) {
            self.refill(object, access, table)?;
        }
        Some(Route { object, action: self.last.get().action })
    }

    /// Where the value of the property lies until any object changes, if it is found as last time.
    #[inline(always)]
    pub(crate) fn address_as_before(&self, object: &JsObject) -> Option<*const JsValue> {
        // SAFETY: finding the address changes nothing.
        unsafe { self.last().address(glance(object)?) }
    }

    /// The same, however it is found, unless that takes a getter or the internal methods.
    #[inline(always)]
    pub(crate) fn address(&self, object: &JsObject, table: &Table) -> Option<*const JsValue> {
        self.address_as_before(object).or_else(|| self.search(object, table))
    }

    #[inline(never)]
    fn search(&self, object: &JsObject, table: &Table) -> Option<*const JsValue> {
        // SAFETY: nothing changes while they are in use.
        let (data, last) = unsafe { (glance(object)?, self.last()) };
        let shape = data.shape().id();
        if last.holds_for(shape) {
            return None;
        }
        // SAFETY: the table learns nothing before the entry is copied.
        if let Some(entry) = unsafe { table.known_entry(shape, &self.key) }
            && let Some(address) = entry.address(data)
        {
            self.last.set(*entry);
            return Some(address);
        }
        self.refill(object, Access::Get, table)?;
        self.address_as_before(object)
    }

    /// `Get(object, key)`.
    #[inline(always)]
    pub(crate) fn get(&self, object: &JsObject, context: &mut Context) -> JsResult<JsValue> {
        // SAFETY: cloning changes no object.
        match unsafe { self.with_data(object, &context.vm.property_cache, JsValue::clone) } {
            Some(value) => Ok(value),
            None => object.get_by_key(&self.key, context),
        }
    }

    /// Whether the property is an own accessor, whose getter `is_wanted`.
    #[inline(always)]
    pub(crate) fn has_own_getter(
        &self,
        object: &JsObject,
        table: &Table,
        is_wanted: impl FnOnce(&JsValue) -> bool,
    ) -> bool {
        let Some(Action::OwnAccessor(index)) =
            self.route(object, Access::Get, table).map(|route| route.action)
        else {
            return false;
        };
        object.borrow().properties.storage.get(index as usize).is_some_and(is_wanted)
    }

    /// Shows `read` the value at [`Site::address`].
    ///
    /// # Safety
    ///
    /// `read` must not change any object.
    #[inline(always)]
    pub(crate) unsafe fn with_data<T>(
        &self,
        object: &JsObject,
        table: &Table,
        read: impl FnOnce(&JsValue) -> T,
    ) -> Option<T> {
        // SAFETY: see above.
        Some(read(unsafe { &*self.address(object, table)? }))
    }

    /// The entry, read field by field where it lies.
    ///
    /// # Safety
    ///
    /// The site must learn nothing while the result is in use.
    #[inline(always)]
    unsafe fn last(&self) -> &Entry {
        // SAFETY: see above.
        unsafe { &*self.last.as_ptr() }
    }

    /// Whether the last read found a property.
    pub(crate) fn was_present(&self) -> bool {
        !matches!(self.last.get().action, Action::Missing)
    }

    /// Overwrites or appends a data property, if that worked here last time and takes no
    /// allocation. Only then does it call `value`. What it gives is for the caller to drop.
    ///
    /// # Safety
    ///
    /// `value` must not access any property.
    #[inline(always)]
    pub(crate) unsafe fn store_as_before(
        &self,
        object: &JsObject,
        value: impl FnOnce() -> JsValue,
    ) -> Option<JsValue> {
        let mut data = object.try_borrow_mut().ok()?;
        // SAFETY: the caller vouches for `value`, and nothing else here learns.
        let last = unsafe { self.last() };
        if last.shape != data.shape().id() {
            return None;
        }
        match last.action {
            Action::Own(index) => {
                // SAFETY: objects of one shape have the same number of values.
                let slot = unsafe { data.properties.storage.get_unchecked_mut(index as usize) };
                Some(std::mem::replace(slot, value()))
            }
            Action::Add(next)
                if data.extensible
                    && last.epoch == Epoch::current()
                    && data.properties.storage.has_room() =>
            {
                // SAFETY: the shape and the epoch are the entry's.
                unsafe { append(&mut data, next, value()) };
                Some(JsValue::undefined())
            }
            _ => None,
        }
    }

    /// Writes a data property, unless that fails or takes a setter or the internal methods.
    #[inline(never)]
    pub(crate) fn store(
        &self,
        object: &JsObject,
        value: &JsValue,
        access: Access,
        table: &Table,
    ) -> Option<()> {
        // SAFETY: the route has just been found.
        let stored = unsafe { self.route(object, access, table)?.write(&self.key, value.clone()) };
        matches!(stored, Stored::Done).then_some(())
    }

    #[inline(never)]
    fn refill(&self, object: &JsObject, access: Access, table: &Table) -> Option<()> {
        self.last.set(table.entry(object, &self.key, access)?);
        Some(())
    }
}
