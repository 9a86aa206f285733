//! Reads and writes of array elements that need no property descriptor.
//!
//! An element in dense storage is always a writable data property. Each function here gives up,
//! having changed nothing, when the full algorithm might do anything else.

use std::ops::{Deref, Range};

use boa_gc::GcRef;

use crate::object::{ErasedObject, IndexedProperties};
use crate::property::PropertyKey;
use crate::property_cache::Access;
use crate::string::StaticJsStrings;
use crate::{Context, JsObject, JsValue, heap, watch};

/// About so many take as long as a call.
const COMPARISONS_PER_CALL: u64 = 16;
const COPIES_PER_CALL: u64 = 2;

#[inline(always)]
fn dense_len(object: &ErasedObject) -> Option<usize> {
    object.properties.indexed_properties.dense_len()
}

/// The length of an array that is as a literal makes it: `length` is writable and its only name.
#[inline(always)]
pub(crate) fn plain_length(array: &ErasedObject, context: &Context) -> Option<usize> {
    let plain = array.shape().id() == context.intrinsics().templates().array().shape().id();
    usize::try_from(plain.then(|| array.properties.storage.first()?.as_integer32())??).ok()
}

/// Whether no setter or read-only element can be inherited from `Array.prototype`.
#[inline(always)]
pub(crate) fn inherits_no_elements(context: &Context) -> bool {
    let constructors = context.intrinsics().constructors();
    let (array, object) =
        (constructors.array().objects.1.borrow(), &constructors.object().objects.1);
    array.properties.indexed_properties.is_untouched()
        && array.shape().has_prototype(object)
        && object.borrow().properties.indexed_properties.is_untouched()
}

impl JsObject {
    /// An array's own element.
    #[inline(always)]
    pub(crate) fn dense_element(&self, index: u32) -> Option<JsValue> {
        if self.is_array() { self.borrow().properties.get_dense_property(index) } else { None }
    }

    /// The length of an array that has every element.
    #[inline]
    pub(crate) fn full_length(&self) -> Option<u32> {
        let array = self.is_array().then(|| self.borrow())?;
        let length = u32::try_from(array.properties.storage.first()?.as_integer32()?).ok()?;
        (dense_len(&array)? == length as usize).then_some(length)
    }

    /// An array's elements, if it has no holes and keeps them as values side by side. No script
    /// may run while they are borrowed.
    #[inline]
    #[must_use]
    pub fn borrow_elements(&self) -> Option<impl Deref<Target = [JsValue]>> {
        self.full_length()?;
        GcRef::try_map(self.borrow(), |array| match &array.properties.indexed_properties {
            IndexedProperties::DenseElement(elements) => Some(&elements[..]),
            _ => None,
        })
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
        if dense_len(&self.borrow())? != index as usize {
            return self.borrow_mut().properties.set_dense_property(index, value).then_some(());
        }
        if access == Access::Set && !inherits_no_elements(context) {
            return None;
        }
        let mut array = self.borrow_mut();
        let length = plain_length(&array, context).filter(|_| array.extensible)?;
        array.properties.indexed_properties.append(value);
        array.properties.storage[0] = length.max(index as usize + 1).into();
        Some(())
    }

    /// Assigns to `length`, if that is the key and this is an array with dense elements.
    #[inline]
    pub(crate) fn set_plain_length(
        &self,
        key: &PropertyKey,
        length: &JsValue,
        context: &Context,
    ) -> Option<()> {
        let length = u32::try_from(self.is_array().then(|| length.as_integer32())??).ok()?;
        let mut array = self.borrow_mut();
        if *key != PropertyKey::String(StaticJsStrings::LENGTH) {
            return None;
        }
        plain_length(&array, context)?;
        array.properties.indexed_properties.truncate_dense(length as usize)?;
        array.properties.storage[0] = length.into();
        Some(())
    }

    /// Defines `count` elements of this new array from `at` on, if it and `source` are dense there.
    pub(crate) fn copy_dense_elements(
        &self,
        at: u64,
        (source, from): (&Self, u64),
        count: u64,
        context: &Context,
    ) -> Option<()> {
        if !self.is_array() || !source.is_array() || self == source || at + count > i32::MAX as u64
        {
            return None;
        }
        let (mut array, source) = (self.borrow_mut(), source.borrow());
        let length = plain_length(&array, context).filter(|_| array.extensible)?;
        if dense_len(&array)? as u64 != at || (dense_len(&source)? as u64) < from + count {
            return None;
        }
        let range = from as usize..(from + count) as usize;
        array
            .properties
            .indexed_properties
            .extend_dense(&source.properties.indexed_properties, range)?;
        array.properties.storage[0] = length.max((at + count) as usize).into();
        watch::count_work(count / COPIES_PER_CALL);
        Some(())
    }

    /// `Array.prototype.push` with one value. Returns the new length.
    #[inline]
    pub(crate) fn push_dense_element(&self, value: &JsValue, context: &Context) -> Option<u32> {
        if !self.is_array() || !inherits_no_elements(context) {
            return None;
        }
        let array = &mut *self.borrow_mut();
        let length = plain_length(array, context).filter(|_| array.extensible)?;
        (dense_len(array)? == length && length < i32::MAX as usize).then(|| {
            array.properties.indexed_properties.append(value);
            array.properties.storage[0] = JsValue::new(length as i32 + 1);
            length as u32 + 1
        })
    }

    /// `Array.prototype.pop` on an array that is not empty.
    #[inline]
    pub(crate) fn pop_dense_element(&self, context: &Context) -> Option<JsValue> {
        self.remove_dense_element(context, |elements| match elements {
            IndexedProperties::DenseI32(elements) => elements.pop().map(JsValue::from),
            IndexedProperties::DenseF64(elements) => elements.pop().map(JsValue::from),
            IndexedProperties::DenseElement(elements) => elements.pop(),
            IndexedProperties::Ring(ring) => ring.pop_back(),
            _ => None,
        })
    }

    /// Has `remove` take one element out of an array that has no holes.
    #[inline(always)]
    pub(crate) fn remove_dense_element(
        &self,
        context: &Context,
        remove: impl FnOnce(&mut IndexedProperties) -> Option<JsValue>,
    ) -> Option<JsValue> {
        let array = &mut *self.is_array().then(|| self.borrow_mut())?;
        let length = plain_length(array, context).filter(|&all| dense_len(array) == Some(all))?;
        let removed = remove(&mut array.properties.indexed_properties)?;
        array.properties.storage[0] = JsValue::new(length as i32 - 1);
        heap::credit(heap::VALUE);
        Some(removed)
    }

    /// The first index in `range` whose element `is_same` as `wanted`, if all of those are dense.
    pub(crate) fn find_dense_element(
        &self,
        range: Range<usize>,
        wanted: &JsValue,
        is_same: impl Fn(&JsValue, &JsValue) -> bool,
    ) -> Option<Option<usize>> {
        let array = self.is_array().then(|| self.borrow())?;
        if range.start > range.end || range.end > dense_len(&array)? {
            return None;
        }
        let Range { start, end } = range;
        let is_wanted = |element: &JsValue| is_same(element, wanted);
        let found = match &array.properties.indexed_properties {
            IndexedProperties::DenseElement(all) if wanted.is_object() => {
                all[range].iter().position(|it| it.has_bits_of(wanted))
            }
            IndexedProperties::DenseElement(all) => all[range].iter().position(is_wanted),
            IndexedProperties::Ring(all) => all.range(range).position(is_wanted),
            IndexedProperties::DenseI32(all) => {
                all[range].iter().position(|&it| is_wanted(&it.into()))
            }
            IndexedProperties::DenseF64(all) => {
                all[range].iter().position(|&it| is_wanted(&it.into()))
            }
            _ => return None,
        };
        watch::count_work(found.unwrap_or(end - start) as u64 / COMPARISONS_PER_CALL);
        Some(found.map(|offset| start + offset))
    }
}
