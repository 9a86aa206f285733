//! What an access comes down to, and carrying that out.

use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use boa_gc::GcBox;

use crate::object::shape::SharedShape;
use crate::object::shape::shared_shape::RawSharedShape;
use crate::object::{ErasedObject, ErasedVTableObject};
use crate::property::{PropertyDescriptor, PropertyKey};
use crate::{Context, JsObject, JsResult, JsValue};

/// A prototype that a valid entry points at. The chain that led to it keeps it alive.
#[derive(Debug, Clone, Copy)]
pub(super) struct Holder(NonNull<GcBox<ErasedVTableObject>>);

impl Holder {
    pub(super) fn new(object: &JsObject) -> Self {
        // SAFETY: the bitwise copy is forgotten by `into_raw`, so no count changes.
        Self(unsafe { std::ptr::read(object) }.into_raw())
    }

    #[inline(always)]
    pub(super) fn value<'a>(self, index: u32) -> &'a JsValue {
        // SAFETY: only a `Route` calls this, whose object still has the holder on its chain.
        let holder = ManuallyDrop::new(unsafe { JsObject::from_raw(self.0) });
        // SAFETY: the holder's layout has not changed since the index was found.
        unsafe {
            &*holder.as_ref().pointer().as_ref().properties.storage.as_ptr().add(index as usize)
        }
    }
}

/// Borrows an object without marking it as borrowed, which leaves less for the hot paths to do.
/// Nothing may change the object while the reference is in use.
#[inline(always)]
pub(super) fn glance(object: &JsObject) -> Option<&ErasedObject> {
    // SAFETY: the borrow shows that nobody is changing it now, and the caller vouches for later.
    object.try_borrow().ok().map(|object| unsafe { &*std::ptr::from_ref(&*object) })
}

/// What an access comes down to. Indices count into an object's storage; an accessor's is that of
/// the getter or of the setter, whichever the access needs.
#[derive(Debug, Clone, Copy)]
pub(super) enum Action {
    Own(u32),
    OwnAccessor(u32),
    Inherited(u32, Holder),
    InheritedAccessor(u32, Holder),
    Missing,
    /// Appends the property and moves on to this shape, which the table keeps alive.
    Add(RawSharedShape),
    /// Adds the property to an object with a shape of its own.
    Insert,
}

impl Action {
    #[inline(always)]
    fn read(self, object: &ErasedObject) -> Found {
        let storage = &object.properties.storage;
        match self {
            Self::Own(index) => Found::Value(storage[index as usize].clone()),
            Self::Inherited(index, holder) => Found::Value(holder.value(index).clone()),
            Self::OwnAccessor(index) => Found::Getter(storage[index as usize].clone()),
            Self::InheritedAccessor(index, holder) => Found::Getter(holder.value(index).clone()),
            Self::Missing | Self::Add(_) | Self::Insert => Found::Nothing,
        }
    }
}

/// The way to one property of one object. It must be taken before any script runs.
pub(crate) struct Route<'a> {
    pub(super) object: &'a JsObject,
    pub(super) action: Action,
}

/// What a read finds at the end of its route.
pub(crate) enum Found {
    Value(JsValue),
    Getter(JsValue),
    Nothing,
}

/// What is left of a write at the end of its route.
pub(crate) enum Stored {
    Done,
    /// This setter has yet to be called with this value.
    Setter(JsValue, JsValue),
    Refused,
}

impl Route<'_> {
    /// Follows a route found for [`super::Access::Get`].
    #[inline(always)]
    pub(crate) fn read(self) -> Found {
        self.action.read(&self.object.borrow())
    }

    /// Follows a route found for [`super::Access::Set`], if it leads to an own data property.
    #[inline]
    pub(crate) fn overwrite(self, value: &JsValue) -> Option<()> {
        let Action::Own(index) = self.action else { return None };
        self.object.borrow_mut().properties.storage[index as usize] = value.clone();
        Some(())
    }

    /// Follows a route found for [`super::Access::Set`] or [`super::Access::Define`].
    #[inline(always)]
    pub(crate) fn write(self, key: &PropertyKey, value: JsValue) -> Stored {
        let mut object = self.object.borrow_mut();
        match self.action {
            Action::Own(index) => object.properties.storage[index as usize] = value,
            Action::OwnAccessor(index) => {
                return Stored::Setter(object.properties.storage[index as usize].clone(), value);
            }
            Action::InheritedAccessor(index, holder) => {
                return Stored::Setter(holder.value(index).clone(), value);
            }
            Action::Add(next) if object.extensible => append(&mut object, next, value),
            Action::Insert if object.extensible => insert(&mut object, key, value),
            _ => return Stored::Refused,
        }
        Stored::Done
    }
}

/// Does an [`Action::Add`] of this epoch.
#[inline(always)]
pub(super) fn append(object: &mut ErasedObject, next: RawSharedShape, value: JsValue) {
    object.properties.storage.push(value);
    // SAFETY: the table ends the epoch before it lets go of the shape.
    let next = unsafe { SharedShape::clone_from_raw(next) };
    let previous = std::mem::replace(&mut object.properties.shape, next.into());
    // It is held by the shape that follows from it.
    previous.drop_shared();
}

fn insert(object: &mut ErasedObject, key: &PropertyKey, value: JsValue) {
    let plain = PropertyDescriptor::builder().writable(true).enumerable(true).configurable(true);
    object.properties.insert(key, plain.value(value).build());
}

impl Found {
    /// The property's value, unless that takes a getter.
    #[inline(always)]
    pub(crate) fn data(self) -> Option<JsValue> {
        match self {
            Self::Value(value) => Some(value),
            Self::Nothing => Some(JsValue::undefined()),
            Self::Getter(_) => None,
        }
    }

    /// The property's value, from its getter if it has one.
    #[inline]
    pub(crate) fn value(self, receiver: &JsValue, context: &mut Context) -> JsResult<JsValue> {
        match self {
            Self::Value(value) => Ok(value),
            Self::Getter(getter) if getter.is_object() => getter.call(receiver, &[], context),
            Self::Getter(_) | Self::Nothing => Ok(JsValue::undefined()),
        }
    }
}

impl Stored {
    /// Calls the setter if there is one, and tells whether the write succeeded.
    #[inline]
    pub(crate) fn finish(self, receiver: &JsObject, context: &mut Context) -> JsResult<bool> {
        match self {
            Self::Done => Ok(true),
            Self::Setter(setter, value) if setter.is_object() => {
                setter.call(&receiver.clone().into(), &[value], context).map(|_| true)
            }
            Self::Setter(..) | Self::Refused => Ok(false),
        }
    }
}
