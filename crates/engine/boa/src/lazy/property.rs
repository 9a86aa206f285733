//! Data properties whose value is built when it is first read.
//!
//! The slot holds a placeholder object, which `[[GetOwnProperty]]` replaces in place. Only objects
//! with a unique shape hold placeholders, so a cache that has found none in a slot never will.

use std::cell::Cell;

use boa_gc::{Finalize, Trace};

use super::prototype::{self, Marker};
use crate::object::internal_methods::InternalMethodPropertyContext;
use crate::object::shape::slot::{Slot, SlotAttributes};
use crate::property::{Attribute, PropertyDescriptor, PropertyKey};
use crate::realm::Realm;
use crate::{Context, JsData, JsObject, JsResult, JsValue};

type Build = dyn Fn(&mut Context) -> JsResult<JsValue>;

#[derive(Trace, Finalize, JsData)]
struct Placeholder {
    realm: Realm,
    /// Taken while it runs. It is `Copy`, so it holds no handle to trace.
    #[unsafe_ignore_trace]
    build: Cell<Option<Box<Build>>>,
}

impl JsObject {
    /// Defines a data property whose value `build` makes when a script or the host first asks for
    /// it or for its descriptor. Scripts see an ordinary data property, in its place in key order.
    ///
    /// If `build` throws, the next read tries again. While it runs, the property is `undefined`.
    /// Like [`JsObject::insert_property`], this replaces any property of that name unchecked.
    ///
    /// # Panics
    ///
    /// If `key` is an array index.
    pub fn define_lazy(
        &self,
        key: impl Into<PropertyKey>,
        attributes: Attribute,
        build: impl Fn(&mut Context) -> JsResult<JsValue> + Copy + 'static,
        context: &Context,
    ) {
        self.define_placeholder(&key.into(), attributes, Box::new(build), context);
    }

    /// Whether the own property `key` is still unbuilt: one from [`JsObject::define_lazy`], or a
    /// function's `prototype`.
    #[must_use]
    pub fn is_unbuilt(&self, key: &PropertyKey) -> bool {
        let own = self.borrow().properties().get(key);
        own.is_some_and(|own| own.value().is_some_and(stands_in))
    }

    fn define_placeholder(
        &self,
        key: &PropertyKey,
        attributes: Attribute,
        build: Box<Build>,
        context: &Context,
    ) {
        assert!(!matches!(key, PropertyKey::Index(_)), "an element cannot be lazy");
        let placeholder = Placeholder { realm: context.realm().clone(), build: Some(build).into() };
        let template = context.intrinsics().templates().ordinary_object();
        let descriptor = PropertyDescriptor::builder()
            .value(template.create(placeholder, Vec::new()))
            .writable(attributes.writable())
            .enumerable(attributes.enumerable())
            .configurable(attributes.configurable());
        let mut object = self.borrow_mut();
        let properties = object.properties_mut();
        // A new shape also makes caches forget a property that is being replaced.
        if properties.shape.is_shared() || properties.contains_key(key) {
            properties.shape = properties.shape.to_new_unique();
        }
        properties.insert(key, descriptor.build());
    }
}

/// Whether `slot` of `object` holds a placeholder, and so must not be read directly.
pub(crate) fn is_unbuilt(object: &JsObject, slot: Slot) -> bool {
    stands_in(&object.borrow().properties().storage[slot.index as usize])
}

#[inline]
pub(crate) fn stands_in(value: &JsValue) -> bool {
    value.borrow_object().is_some_and(|value| value.is::<Placeholder>() || value.is::<Marker>())
}

/// `OrdinaryGetOwnProperty`, which builds the value if it is still a placeholder.
#[inline]
pub(crate) fn get_own_property(
    object: &JsObject,
    key: &PropertyKey,
    context: &mut InternalMethodPropertyContext<'_>,
) -> JsResult<Option<PropertyDescriptor>> {
    let borrowed = object.borrow();
    let descriptor = borrowed.properties().get_with_slot(key, context.slot());
    drop(borrowed);
    let Some(value) = descriptor.as_ref().and_then(|found| found.value()?.as_object()) else {
        return Ok(descriptor);
    };
    if value.is::<Marker>() && prototype::build(object).is_some() {
        return Ok(object.borrow().properties().get(key));
    }
    match value.downcast::<Placeholder>() {
        Ok(placeholder) => settle(object, key, &placeholder, context),
        Err(_) => Ok(descriptor),
    }
}

#[cold]
fn settle(
    object: &JsObject,
    key: &PropertyKey,
    placeholder: &JsObject<Placeholder>,
    context: &mut InternalMethodPropertyContext<'_>,
) -> JsResult<Option<PropertyDescriptor>> {
    let Some(build) = placeholder.borrow().data().build.take() else {
        context.slot().attributes |= SlotAttributes::NOT_CACHEABLE;
        let mut descriptor = object.borrow().properties().get(key);
        if let Some(descriptor) = &mut descriptor {
            descriptor.fill_with(PropertyDescriptor::builder().value(JsValue::undefined()).build());
        }
        return Ok(descriptor);
    };
    let realm = placeholder.borrow().data().realm.clone();
    let outer = context.enter_realm(realm);
    let value = build(context);
    context.enter_realm(outer);
    let value = value.inspect_err(|_| placeholder.borrow().data().build.set(Some(build)))?;
    {
        let mut object = object.borrow_mut();
        let properties = object.properties_mut();
        // `build` may itself have assigned or deleted the property.
        if let Some(slot) = properties.shape.lookup(key)
            && let stored = &mut properties.storage[slot.index as usize]
            && stored.as_object() == Some(placeholder.clone().upcast())
        {
            *stored = value;
        }
    }
    get_own_property(object, key, context)
}
