//! Reading an ordinary object's own properties straight from its shape, with no descriptors.

use crate::builtins::OrdinaryObject;
use crate::object::shape::slot::SlotAttributes;
use crate::property::{PropertyKey, PropertyNameKind};
use crate::{Context, JsObject, JsString, JsValue};

impl JsObject {
    /// Shows each enumerable property that has a string for its key, in order. Gives up on an
    /// object that is not ordinary or has elements, and when `visit` does.
    ///
    /// The value is `None` for an accessor.
    fn each_enumerable(
        &self,
        mut visit: impl FnMut(&JsString, Option<&JsValue>) -> Option<()>,
    ) -> Option<()> {
        let object = self.is::<OrdinaryObject>().then(|| self.borrow())?;
        if object.properties.indexed_properties.dense_len() != Some(0) {
            return None;
        }
        object.shape().as_shared()?.properties().iter().try_for_each(|(key, slot)| match key {
            PropertyKey::String(name) if slot.attributes.contains(SlotAttributes::ENUMERABLE) => {
                let is_data = !slot.attributes.is_accessor_descriptor();
                visit(name, is_data.then(|| &object.properties.storage[slot.index as usize]))
            }
            _ => Some(()),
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
