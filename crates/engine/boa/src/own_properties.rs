//! Reading an ordinary object's own properties straight from its shape, with no descriptors.

use crate::builtins::OrdinaryObject;
use crate::object::ErasedObject;
use crate::object::shape::slot::{Slot, SlotAttributes};
use crate::property::{PropertyKey, PropertyNameKind};
use crate::{Context, JsObject, JsResult, JsString, JsValue, lazy};

/// The value in a slot, unless that takes a getter or has yet to be built.
#[inline(always)]
fn data(object: &ErasedObject, slot: Slot) -> Option<&JsValue> {
    let value = object.properties.storage.get(slot.index as usize)?;
    (!slot.attributes.is_accessor_descriptor() && !lazy::stands_in(value)).then_some(value)
}

impl JsObject {
    /// Shows each enumerable property that has a string for its key, in order. Gives up on an
    /// object that is not ordinary or has elements, and when `visit` does.
    ///
    /// The value is `None` if reading it would run code.
    fn each_enumerable(
        &self,
        mut visit: impl FnMut(&JsString, Option<&JsValue>) -> Option<()>,
    ) -> Option<()> {
        let object = self.is::<OrdinaryObject>().then(|| self.borrow())?;
        if object.properties.indexed_properties.dense_len() != Some(0) {
            return None;
        }
        object.shape().with_properties(|properties| {
            properties.iter().try_for_each(|(key, slot)| match key {
                PropertyKey::String(name)
                    if slot.attributes.contains(SlotAttributes::ENUMERABLE) =>
                {
                    visit(name, data(&object, *slot))
                }
                _ => Some(()),
            })
        })
    }

    /// An own data property, by a search that leaves nothing in the caches.
    pub(crate) fn plain_own(&self, key: &PropertyKey) -> Option<JsValue> {
        let object = self.is_as_stored().then(|| self.borrow())?;
        data(&object, object.shape().lookup(key)?).cloned()
    }

    /// Gives `visit` each enumerable own property that is not `excluded`, as a spread reads them.
    pub(crate) fn each_to_copy(
        &self,
        excluded: &[PropertyKey],
        context: &mut Context,
        mut visit: impl FnMut(PropertyKey, JsValue, &mut Context) -> JsResult<()>,
    ) -> JsResult<()> {
        let shape = self.borrow().shape().id();
        let keys = match self.keys_with_slots() {
            Some(keys) => keys,
            None => {
                let keys = self.__own_property_keys__(context)?;
                keys.into_iter().map(|key| (key, None)).collect()
            }
        };
        for (key, slot) in keys.into_iter().filter(|(key, _)| !excluded.contains(key)) {
            // A getter or `visit` may have changed the object.
            let slot = slot.filter(|slot| {
                slot.attributes.contains(SlotAttributes::ENUMERABLE)
                    && self.borrow().shape().id() == shape
            });
            let value = match slot.and_then(|slot| data(&self.borrow(), slot).cloned()) {
                Some(value) => value,
                None => match self.__get_own_property__(&key, &mut context.into())? {
                    Some(own) if own.enumerable() == Some(true) => {
                        self.get_by_key(&key, context)?
                    }
                    _ => continue,
                },
            };
            visit(key, value, context)?;
        }
        Ok(())
    }

    /// The keys of an ordinary object that has only strings for keys.
    fn keys_with_slots(&self) -> Option<Vec<(PropertyKey, Option<Slot>)>> {
        let object = self.is::<OrdinaryObject>().then(|| self.borrow())?;
        (object.properties.indexed_properties.dense_len() == Some(0)).then_some(())?;
        object.shape().with_properties(|properties| {
            let mut keys = Vec::with_capacity(properties.len());
            for (key, slot) in properties {
                match key {
                    PropertyKey::String(_) => keys.push((key.clone(), Some(*slot))),
                    PropertyKey::Symbol(_) => return None,
                    // It marks the gap that a deleted property has left.
                    PropertyKey::Index(_) => {}
                }
            }
            Some(keys)
        })
    }

    /// Appends the entries that `Object.entries` would give, if it has no elements and reading them
    /// runs no script. Otherwise it may have appended some, and gives `None`.
    pub fn plain_entries(&self, entries: &mut Vec<(JsString, JsValue)>) -> Option<()> {
        self.each_enumerable(|name, value| {
            entries.push((name.clone(), value?.clone()));
            Some(())
        })
    }

    /// `EnumerableOwnProperties`, if that runs no script.
    pub(crate) fn plain_enumerables(
        &self,
        kind: PropertyNameKind,
        context: &Context,
    ) -> Option<Vec<JsValue>> {
        let mut list = Vec::with_capacity(self.borrow().properties.storage.len());
        self.each_enumerable(|name, value| {
            list.push(match kind {
                PropertyNameKind::Key => name.clone().into(),
                PropertyNameKind::Value => value?.clone(),
                PropertyNameKind::KeyAndValue => {
                    let pair = [name.clone().into(), value?.clone()];
                    crate::builtins::Array::create_array_from_list(pair, context).into()
                }
            });
            Some(())
        })?;
        Some(list)
    }

    /// The keys that `for`-`in` visits, if they are all own ones and listing them runs no script.
    pub(crate) fn plain_for_in_keys(&self) -> Option<Vec<JsString>> {
        let mut keys = Vec::with_capacity(self.borrow().properties.storage.len());
        self.each_enumerable(|name, _| {
            keys.push(name.clone());
            Some(())
        })?;
        std::iter::successors(self.prototype(), Self::prototype)
            .all(|prototype| prototype.has_nothing_to_enumerate())
            .then_some(keys)
    }

    fn has_nothing_to_enumerate(&self) -> bool {
        let (object, ordinary) =
            (self.borrow(), &crate::object::internal_methods::ORDINARY_INTERNAL_METHODS);
        std::ptr::fn_addr_eq(self.vtable().__own_property_keys__, ordinary.__own_property_keys__)
            && object.properties.indexed_properties.dense_len() == Some(0)
            && !object.shape().has_enumerable()
    }
}
