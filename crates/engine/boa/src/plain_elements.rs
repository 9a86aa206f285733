//! Elements of objects that are not arrays, and of arrays with holes, without descriptors.
//!
//! As in `dense_arrays`, each function gives up, having changed nothing, on anything unusual.

use std::ptr::fn_addr_eq;

use crate::builtins::function::arguments::MappedArguments;
use crate::object::IndexedProperties;
use crate::object::internal_methods::ORDINARY_INTERNAL_METHODS as ORDINARY;
use crate::property::{PropertyDescriptor, PropertyKey};
use crate::{JsObject, JsValue, heap};

impl JsObject {
    /// Whether it has just the properties that it stores, and reads and assigns them as usual.
    #[inline(always)]
    pub(crate) fn is_as_stored(&self) -> bool {
        let methods = self.vtable();
        fn_addr_eq(methods.__get_own_property__, ORDINARY.__get_own_property__)
            && fn_addr_eq(methods.__get__, ORDINARY.__get__)
            && fn_addr_eq(methods.__set__, ORDINARY.__set__)
    }

    /// An own element that is plain data.
    #[inline(always)]
    pub(crate) fn plain_element(&self, index: u32) -> Option<JsValue> {
        self.dense_element(index).or_else(|| self.other_element(index))
    }

    #[inline(never)]
    fn other_element(&self, index: u32) -> Option<JsValue> {
        if !self.is_as_stored()
            && let Some(parameter) = self.downcast_ref::<MappedArguments>()?.get(index)
        {
            return Some(parameter);
        }
        let properties = &self.borrow().properties;
        match &properties.indexed_properties {
            IndexedProperties::SparseElement(elements) => elements.get(&index).cloned(),
            _ => properties.get_dense_property(index),
        }
    }

    /// `HasProperty`, if no object on the way is exotic.
    pub(crate) fn has_plainly(&self, key: &PropertyKey) -> Option<bool> {
        let mut object = self.clone();
        loop {
            if !object.is_as_stored() {
                return None;
            } else if object.borrow().properties.contains_key(key) {
                return Some(true);
            }
            let Some(prototype) = object.prototype() else { return Some(false) };
            object = prototype;
        }
    }

    /// Assigns to an element that is plain data or absent, short of making an array longer.
    #[inline(never)]
    pub(crate) fn store_plain_element(&self, index: u32, value: &JsValue) -> Option<()> {
        let defines_as_usual =
            fn_addr_eq(self.vtable().__define_own_property__, ORDINARY.__define_own_property__);
        if !self.is_as_stored() || !(defines_as_usual || self.is_array()) {
            return None;
        }
        let mut object = self.borrow_mut();
        if let IndexedProperties::SparseElement(elements) =
            &mut object.properties.indexed_properties
            && elements.contains_key(&index)
        {
            return elements.insert(index, value.clone()).map(drop);
        } else if object.properties.set_dense_property(index, value) {
            return Some(());
        }
        let fits =
            !self.is_array() || f64::from(index) < object.properties.storage[0].as_number()?;
        let may_add = fits && object.extensible;
        drop(object);
        if !may_add || self.has_plainly(&index.into())? {
            return None;
        }
        let properties = &mut self.borrow_mut().properties;
        match &mut properties.indexed_properties {
            IndexedProperties::SparseElement(elements) => {
                heap::charge(heap::VALUE);
                elements.insert(index, value.clone());
            }
            elements if elements.dense_len() == Some(index as usize) => elements.append(value),
            _ => {
                let plain = PropertyDescriptor::builder().writable(true).enumerable(true);
                properties
                    .insert(&index.into(), plain.configurable(true).value(value.clone()).build());
            }
        }
        Some(())
    }
}
