//! Looking for a property along the prototype chain.

use std::ptr::fn_addr_eq;

use super::route::Holder;
use super::{Access, Action, PLAIN_DATA};
use crate::builtins::function::arguments::MappedArguments;
use crate::builtins::typed_array::TypedArray;
use crate::object::internal_methods::ORDINARY_INTERNAL_METHODS;
use crate::object::shape::Shape;
use crate::object::shape::slot::{Slot, SlotAttributes};
use crate::property::PropertyKey;
use crate::stack::caller;
use crate::string::StaticJsStrings;
use crate::{JsObject, JsString, lazy};

/// What the access comes down to, unless it needs the object's internal methods. A write that
/// would add the property finds it missing.
pub(super) fn search(object: &JsObject, key: &PropertyKey, access: Access) -> Option<Action> {
    if !is_ordinary_for(object, key) {
        return None;
    }
    let shape = object.borrow().shape().clone();
    if let Some(slot) = shape.lookup(key) {
        if lazy::is_unbuilt(object, slot) {
            return None;
        }
        return own_action(slot, key, access);
    }
    let mut next = if access == Access::Define { None } else { shape.prototype() };
    while let Some(prototype) = next {
        if !is_ordinary_for(&prototype, key) {
            return None;
        }
        let layout = watch(&prototype)?;
        let Some(slot) = layout.lookup(key) else {
            next = layout.prototype();
            continue;
        };
        if lazy::is_unbuilt(&prototype, slot) {
            return None;
        } else if slot.attributes.is_accessor_descriptor() {
            let index = accessor_index(slot, access).filter(|_| !caller::is_key(key))?;
            return Some(Action::InheritedAccessor(index, Holder::new(&prototype)));
        } else if access == Access::Get {
            return Some(Action::Inherited(slot.index, Holder::new(&prototype)));
        } else if !slot.attributes.contains(SlotAttributes::WRITABLE) {
            return None;
        }
        break;
    }
    Some(Action::Missing)
}

fn own_action(slot: Slot, key: &PropertyKey, access: Access) -> Option<Action> {
    if slot.attributes.is_accessor_descriptor() {
        return accessor_index(slot, access).map(Action::OwnAccessor);
    }
    let direct = match access {
        Access::Get => true,
        Access::Define => slot.attributes == PLAIN_DATA,
        Access::Set => {
            let may_be_array_length = !slot.attributes.contains(SlotAttributes::CONFIGURABLE)
                && matches!(key, PropertyKey::String(name) if *name == StaticJsStrings::LENGTH);
            slot.attributes.contains(SlotAttributes::WRITABLE) && !may_be_array_length
        }
    };
    direct.then_some(Action::Own(slot.index))
}

fn accessor_index(slot: Slot, access: Access) -> Option<u32> {
    match access {
        Access::Get => slot.attributes.has_get().then_some(slot.index),
        Access::Set => slot.attributes.has_set().then_some(slot.index + 1),
        Access::Define => None,
    }
}

/// Whether every object with this object's shape treats `key` as an ordinary object does.
///
/// Objects that are exotic for any name at all, such as proxies, must never share a shape.
fn is_ordinary_for(object: &JsObject, key: &PropertyKey) -> bool {
    let shared = object.borrow().shape().is_shared();
    if object.is::<TypedArray>() || shared {
        let numeric = |name: &JsString| {
            matches!(name.code_unit_at(0).map(u8::try_from), Some(Ok(b'-' | b'0'..=b'9')))
                || *name == "NaN"
                || *name == "Infinity"
        };
        if matches!(key, PropertyKey::String(name) if numeric(name)) {
            return false;
        }
    }
    let (methods, ordinary) = (object.vtable(), &ORDINARY_INTERNAL_METHODS);
    (fn_addr_eq(methods.__get_own_property__, ordinary.__get_own_property__)
        && fn_addr_eq(methods.__get__, ordinary.__get__))
        || object.is::<JsString>()
        || object.is::<TypedArray>()
        || object.is::<MappedArguments>()
}

/// Makes the next change to a prototype's layout end the epoch, and returns its shape.
fn watch(prototype: &JsObject) -> Option<Shape> {
    let mut shape = prototype.try_borrow().ok()?.shape().clone();
    if let Some(shared) = shape.as_shared() {
        shape = shared.to_unique().into();
        prototype.try_borrow_mut().ok()?.properties.shape = shape.clone();
    }
    shape.as_unique()?.watch();
    Some(shape)
}
