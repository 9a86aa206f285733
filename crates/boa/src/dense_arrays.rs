//! Reads and writes of array elements that need no property descriptor.
//!
//! An element in dense storage is always a writable data property. Each function here gives up,
//! having changed nothing, when the full algorithm might do anything else.

use crate::object::ErasedObject;
use crate::property_cache::Access;
use crate::{Context, JsObject, JsValue};

#[inline(always)]
fn dense_len(object: &ErasedObject) -> Option<usize> {
    object.properties.indexed_properties.dense_len()
}

/// The length of an array that is as a literal makes it: `length` is writable and its only name.
#[inline(always)]
pub(crate) fn plain_length(array: &ErasedObject, context: &Context) -> Option<usize> {
    let plain = array.shape().id() == context.intrinsics().templates().array().shape().id();
    usize::try_from(plain.then(|| array.properties.storage[0].as_i32())??).ok()
}

/// Whether no setter or read-only element can be inherited from `Array.prototype`.
#[inline]
pub(crate) fn inherits_no_elements(context: &Context) -> bool {
    let constructors = context.intrinsics().constructors();
    let (array, object) = (constructors.array().prototype(), constructors.object().prototype());
    let array = array.borrow();
    dense_len(&array) == Some(0)
        && array.shape().has_prototype(&object)
        && dense_len(&object.borrow()) == Some(0)
}

impl JsObject {
    /// An array's own element.
    #[inline(always)]
    pub(crate) fn dense_element(&self, index: u32) -> Option<JsValue> {
        self.is_array().then(|| self.borrow().properties.get_dense_property(index))?
    }

    /// Replaces an array's element, or adds one just after the last.
    pub(crate) fn store_dense_element(
        &self,
        index: u32,
        value: &JsValue,
        access: Access,
        context: &Context,
    ) -> Option<()> {
        if !self.is_array() {
            return None;
        }
        if self.borrow_mut().properties.set_dense_property(index, value) {
            return Some(());
        }
        if access == Access::Set && !inherits_no_elements(context) {
            return None;
        }
        let mut array = self.borrow_mut();
        let length = plain_length(&array, context)?;
        if !array.extensible || dense_len(&array)? != index as usize {
            return None;
        }
        array.properties.indexed_properties.push_dense(value);
        array.properties.storage[0] = length.max(index as usize + 1).into();
        Some(())
    }

    /// `Array.prototype.push` with one value. Returns the new length.
    #[inline]
    pub(crate) fn push_dense_element(&self, value: &JsValue, context: &Context) -> Option<u32> {
        let length = plain_length(&self.borrow(), context)? as u32;
        self.store_dense_element(length, value, Access::Set, context).map(|()| length + 1)
    }

    /// `Array.prototype.pop` on an array that is not empty.
    pub(crate) fn pop_dense_element(&self, context: &Context) -> Option<JsValue> {
        let last = plain_length(&self.borrow(), context)?.checked_sub(1)? as u32;
        let value = self.dense_element(last)?;
        let mut array = self.borrow_mut();
        array.properties.remove(&last.into());
        array.properties.storage[0] = last.into();
        Some(value)
    }
}
