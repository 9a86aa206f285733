//! Steps on elements, and on properties whose keys are computed.

use super::machine::Machine;
use super::step::{Operand, Register};
use crate::builtins::typed_array::{TypedArray, typed_array_get_element, typed_array_set_element};
use crate::property::PropertyKey;
use crate::property_cache::Access;
use crate::text::short;
use crate::{Context, JsObject, JsValue};

impl<const T: u8, const O: u8> Machine<'_, T, O> {
    #[inline(always)]
    pub(super) unsafe fn element(&self, object: Register, key: Operand) -> Option<JsValue> {
        let (base, key) = (self.get(object), self.read(key));
        if let (Some(array), Some(index)) = (base.borrow_object(), key.as_integer32())
            && let Some(element) = array.dense_element(index as u32)
        {
            return Some(element);
        }
        get(base, key, self.context)
    }

    #[inline(always)]
    pub(super) unsafe fn set_element(
        &mut self,
        object: Register,
        key: Operand,
        source: Operand,
    ) -> Option<()> {
        let (object, key, value) =
            (self.get(object).borrow_object()?, self.read(key), self.read(source));
        match index(key) {
            Some(index) if object.is::<TypedArray>() => {
                let number = value.is_number().then(|| value.clone())?;
                set_typed_element(&object, index, number, self.context)
            }
            Some(index) => object
                .store_dense_element(index, value, Access::Set, self.context)
                .or_else(|| object.store_plain_element(index, value)),
            None => set_keyed(&object, key, value, self.context),
        }
    }

    /// Adds an element to the array of a literal.
    #[inline(always)]
    pub(super) unsafe fn append(&self, array: Register, source: Operand) -> Option<()> {
        let array = self.get(array).borrow_object()?;
        let properties = &mut array.try_borrow_mut().ok()?.properties;
        let length = properties.storage.first()?.as_integer32()?;
        (properties.indexed_properties.dense_len()? == length as usize).then_some(())?;
        properties.storage[0] = length.checked_add(1)?.into();
        properties.indexed_properties.append(self.read(source));
        Some(())
    }
}

/// The element that a number names.
#[inline(always)]
fn index(key: &JsValue) -> Option<u32> {
    let whole =
        || key.as_number_cheap().filter(|&it| f64::from(it as i32) == it).map(|it| it as i32);
    key.as_integer32().or_else(whole)?.try_into().ok()
}

/// The key that a string or a symbol is.
fn name(key: &JsValue) -> Option<PropertyKey> {
    key.as_string().map(PropertyKey::from).or_else(|| key.as_symbol().map(PropertyKey::from))
}

/// `base[key]`, unless that runs a script or throws.
#[inline(never)]
fn get(base: &JsValue, key: &JsValue, context: &Context) -> Option<JsValue> {
    let Some(object) = base.borrow_object() else {
        let (text, index) = (base.borrow_string()?, index(key)? as usize);
        return Some(short::from_latin1(text.as_str().as_latin1()?.get(index..=index)?).into());
    };
    let table = &context.vm.property_cache;
    let route = match (index(key), table.known_route(&object, key, Access::Get)) {
        (Some(index), _) => return element(&object, index),
        (_, Some(route)) => route,
        _ => match name(key)? {
            PropertyKey::Index(index) => return element(&object, index.get()),
            // The cache has no room for names that look like numbers.
            name if starts_with_digit(&name) => return object.plain_own(&name),
            name => table.route(&object, &name, Access::Get)?,
        },
    };
    // SAFETY: the route has just been found.
    unsafe { route.read() }.data()
}

fn starts_with_digit(name: &PropertyKey) -> bool {
    matches!(name, PropertyKey::String(name) if matches!(name.code_unit_at(0), Some(0x30..=0x39)))
}

fn element(object: &JsObject, index: u32) -> Option<JsValue> {
    if object.is::<TypedArray>() {
        return typed_array_get_element(object, index.into()).ok()?;
    }
    let absent = || (!object.has_plainly(&index.into())?).then(JsValue::undefined);
    object.plain_element(index).or_else(absent)
}

/// A number converts without running a script. An array of `BigInt`s refuses it, unchanged.
#[inline(never)]
fn set_typed_element(
    array: &JsObject,
    index: u32,
    number: JsValue,
    context: &mut Context,
) -> Option<()> {
    typed_array_set_element(array, index.into(), &number, &mut context.into()).ok()
}

/// Overwrites the own data property that a string or a symbol names.
#[inline(never)]
fn set_keyed(object: &JsObject, key: &JsValue, value: &JsValue, context: &Context) -> Option<()> {
    context.vm.property_cache.known_route(object, key, Access::Set)?.overwrite(value)
}

/// `key in object`, unless that runs a script or throws.
#[inline(never)]
pub(super) fn has(key: &JsValue, object: &JsValue) -> Option<bool> {
    let key = index(key).map(PropertyKey::from).or_else(|| name(key))?;
    object.borrow_object()?.has_plainly(&key)
}
