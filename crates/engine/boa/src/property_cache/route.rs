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

    /// # Safety
    ///
    /// The entry that has this holder and this index must hold, for an object that is alive, for as
    /// long as the result is in use.
    #[inline(always)]
    pub(super) unsafe fn value<'a>(self, index: u32) -> &'a JsValue {
        // SAFETY: the holder is on that object's chain, with the layout that the index is for.
        unsafe {
            let holder = ManuallyDrop::new(JsObject::from_raw(self.0));
            holder.as_ref().pointer().as_ref().properties.storage.get_unchecked(index as usize)
        }
    }
}

/// Borrows an object without marking it as borrowed, which leaves less for the hot paths to do.
///
/// # Safety
///
/// Nothing may change the object while the reference is in use.
#[inline(always)]
pub(super) unsafe fn glance(object: &JsObject) -> Option<&ErasedObject> {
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
    /// Appends the property and moves on to this shape, which lives as long as the one before.
    Add(RawSharedShape),
    /// Adds the property to an object with a shape of its own.
    Insert,
}

/// The way to one property of one object.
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
    ///
    /// # Safety
    ///
    /// No object may have changed, and the table may have learnt nothing, since it was found.
    #[inline(always)]
    pub(crate) unsafe fn read(self) -> Found {
        let object = self.object.borrow();
        let storage = &object.properties.storage;
        // SAFETY: the entry still holds.
        let inherited = |holder: Holder, index| unsafe { holder.value(index) }.clone();
        match self.action {
            Action::Own(index) => Found::Value(storage[index as usize].clone()),
            Action::Inherited(index, holder) => Found::Value(inherited(holder, index)),
            Action::OwnAccessor(index) => Found::Getter(storage[index as usize].clone()),
            Action::InheritedAccessor(index, holder) => Found::Getter(inherited(holder, index)),
            Action::Missing | Action::Add(_) | Action::Insert => Found::Nothing,
        }
    }

    /// Follows a route found for [`super::Access::Set`], if it leads to an own data property.
    #[inline]
    pub(crate) fn overwrite(self, value: &JsValue) -> Option<()> {
        let Action::Own(index) = self.action else { return None };
        self.object.borrow_mut().properties.storage[index as usize] = value.clone();
        Some(())
    }

    /// Follows a route found for [`super::Access::Set`] or [`super::Access::Define`].
    ///
    /// # Safety
    ///
    /// As for [`Route::read`].
    #[inline(always)]
    pub(crate) unsafe fn write(self, key: &PropertyKey, value: JsValue) -> Stored {
        let mut object = self.object.borrow_mut();
        match self.action {
            Action::Own(index) => object.properties.storage[index as usize] = value,
            Action::OwnAccessor(index) => {
                return Stored::Setter(object.properties.storage[index as usize].clone(), value);
            }
            Action::InheritedAccessor(index, holder) => {
                // SAFETY: the entry still holds.
                return Stored::Setter(unsafe { holder.value(index) }.clone(), value);
            }
            // SAFETY: the entry still holds.
            Action::Add(next) if object.extensible => unsafe { append(&mut object, next, value) },
            Action::Insert if object.extensible => insert(&mut object, key, value),
            _ => return Stored::Refused,
        }
        Stored::Done
    }
}

/// Does an [`Action::Add`].
///
/// # Safety
///
/// Its entry must hold for the object.
#[inline(always)]
pub(super) unsafe fn append(object: &mut ErasedObject, next: RawSharedShape, value: JsValue) {
    object.properties.storage.push(value);
    // SAFETY: the object's shape keeps it alive through the table, until the epoch ends.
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
