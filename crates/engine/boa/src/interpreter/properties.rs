//! Steps on named data properties and private fields.

use std::cell::Cell;

use super::machine::Machine;
use super::routine::Outcome;
use super::step::{Operand, Part, Register};
use crate::object::{ErasedObject, PrivateElement};
use crate::property_cache::{Access, Site};
use crate::{Context, JsObject, JsString, JsValue};

impl<const T: u8, const O: u8> Machine<'_, T, O> {
    #[inline(always)]
    pub(super) unsafe fn look_up(
        &self,
        object: &JsObject,
        site: Part<Site>,
    ) -> Option<*const JsValue> {
        if self.slowly().is_some() {
            site.get().address(object, &self.vm().property_cache)
        } else {
            site.get().address_as_before(object)
        }
    }

    #[inline(always)]
    pub(super) unsafe fn property(
        &self,
        base: &JsValue,
        site: Part<Site>,
    ) -> Option<*const JsValue> {
        match base.borrow_object() {
            Some(object) => self.look_up(&object, site),
            None => self.slowly().and_then(|()| primitive_property(base, site.get(), self.context)),
        }
    }

    #[inline(always)]
    pub(super) unsafe fn push_method(&mut self, object: Operand, site: Part<Site>) -> Option<()> {
        self.can_push(2)?;
        // SAFETY: nothing changes the property before it is cloned.
        let method = unsafe { &*self.property(self.read(object), site)? };
        if !method.is_object() {
            self.slowly()?;
        }
        let (method, this) = (self.copy(method), self.take(object));
        self.push([this, method]);
        Some(())
    }

    #[inline(always)]
    pub(super) unsafe fn length(&self, object: Register, site: Part<Site>) -> Option<Outcome> {
        Some(match self.get(object).borrow_object() {
            Some(array) if array.is_array() => {
                Outcome::Copy(array.try_borrow().ok()?.properties.storage.first()?)
            }
            Some(object) => Outcome::Copy(self.look_up(&object, site)?),
            None => Outcome::Value((self.get(object).borrow_string()?.len() as u32).into()),
        })
    }

    #[inline(always)]
    pub(super) unsafe fn store(
        &mut self,
        access: Access,
        object: Register,
        source: Operand,
        site: Part<Site>,
    ) -> Option<JsValue> {
        self.can_take(source)?;
        let (object, site) = (self.get(object).borrow_object()?, site.get());
        site.store_as_before(&object, || self.take(source)).or_else(|| {
            self.slowly()?;
            let value = self.read(source);
            (access == Access::Set && object.is_array())
                .then(|| object.set_plain_length(&site.key, value, self.context))
                .flatten()
                .or_else(|| site.store(&object, value, access, &self.vm().property_cache))?;
            Some(JsValue::undefined())
        })
    }

    /// Where `object` keeps the private element.
    #[inline(always)]
    unsafe fn private_index(&self, object: &ErasedObject, site: &PrivateSite) -> Option<usize> {
        let class = self.frame().environments.only_private_scope();
        let last = object.private_elements.get(site.last_index.get());
        // SAFETY: nothing sets the cell during the comparison.
        let name = unsafe { &*site.name.as_ptr() };
        if !class.zip(last).is_some_and(|(class, (own, _))| own.is_exactly(class, name)) {
            self.slowly()?;
            site.search(object, self.context)?;
        }
        Some(site.last_index.get())
    }

    #[inline(always)]
    pub(super) unsafe fn private(
        &self,
        object: Register,
        site: Part<PrivateSite>,
    ) -> Option<Outcome> {
        let object = self.get(object).borrow_object()?;
        let object = object.try_borrow().ok()?;
        match &object.private_elements.get(self.private_index(&object, site.get())?)?.1 {
            PrivateElement::Field(value) => Some(Outcome::Copy(value)),
            PrivateElement::Method(method) => Some(Outcome::Value(method.clone().into())),
            PrivateElement::Accessor { .. } => None,
        }
    }

    #[inline(always)]
    pub(super) unsafe fn set_private(
        &mut self,
        object: Register,
        source: Operand,
        site: Part<PrivateSite>,
    ) -> Option<JsValue> {
        self.can_take(source)?;
        let object = self.get(object).borrow_object()?;
        let mut object = object.try_borrow_mut().ok()?;
        let index = self.private_index(&object, site.get())?;
        let PrivateElement::Field(field) = &mut object.private_elements.get_mut(index)?.1 else {
            return None;
        };
        Some(std::mem::replace(field, self.take(source)))
    }
}

/// A place in the code that accesses a private name.
pub(super) struct PrivateSite {
    /// The very string that objects have for it, once one was seen, so that addresses compare.
    name: Cell<JsString>,
    last_index: Cell<usize>,
}

impl PrivateSite {
    pub(super) fn new(name: JsString) -> Self {
        Self { name: name.into(), last_index: Cell::new(0) }
    }

    #[inline(never)]
    fn search(&self, object: &ErasedObject, context: &Context) -> Option<()> {
        // SAFETY: the cell is set only after the last use of this.
        let name = unsafe { &*self.name.as_ptr() };
        let class = context.vm.frame().environments.private_scope_of(name)?;
        let index = object.private_index(class, name)?;
        self.name.set(object.private_elements[index].0.description().clone());
        self.last_index.set(index);
        Some(())
    }
}

/// A data property of a primitive's prototype. The instruction is not one for `length`.
#[inline(never)]
fn primitive_property(base: &JsValue, site: &Site, context: &Context) -> Option<*const JsValue> {
    if base.is_null_or_undefined() {
        return None;
    }
    site.address(&base.base_class(context).ok()?, &context.vm.property_cache)
}
