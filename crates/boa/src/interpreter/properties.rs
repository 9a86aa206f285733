//! Shortcuts to data properties, elements and private fields.

use super::Machine;
use super::machine::Next;
use crate::object::PrivateElement;
use crate::property::PropertyKey;
use crate::property_cache::{Access, Site};
use crate::vm::opcode::{IndexOperand, RegisterOperand};
use crate::{JsObject, JsValue};

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn site(&self, index: IndexOperand) -> &Site {
        // SAFETY: the compiler only emits the indices of caches that it has listed.
        unsafe { &self.code().ic.get_unchecked(usize::from(index)).site }
    }

    #[inline(always)]
    pub(super) fn property(&self, object: RegisterOperand, site: IndexOperand) -> Option<JsValue> {
        self.site(site).data(&*self.get(object).borrow_object()?, &self.vm().property_cache)
    }

    #[inline(always)]
    pub(super) fn length(&self, object: RegisterOperand, site: IndexOperand) -> Option<JsValue> {
        match self.get(object).borrow_object() {
            Some(array) if array.is_array() => Some(array.borrow().properties.storage[0].clone()),
            Some(_) => self.property(object, site),
            None => Some(self.get(object).borrow_string()?.len().into()),
        }
    }

    #[inline(always)]
    fn store(
        &self,
        (object, site, value): (RegisterOperand, IndexOperand, RegisterOperand),
        access: Access,
    ) -> Option<Next> {
        let object = self.get(object).borrow_object()?;
        self.site(site).store(&object, self.get(value), access, &self.vm().property_cache)?;
        Some(Next::Following)
    }

    #[inline(always)]
    pub(super) fn set_property(
        &self,
        object: RegisterOperand,
        site: IndexOperand,
        value: RegisterOperand,
    ) -> Option<Next> {
        self.store((object, site, value), Access::Set)
    }

    #[inline(always)]
    pub(super) fn define_property(
        &self,
        object: RegisterOperand,
        site: IndexOperand,
        value: RegisterOperand,
    ) -> Option<Next> {
        self.store((object, site, value), Access::Define)
    }

    #[inline(always)]
    pub(super) fn element(&self, object: RegisterOperand, key: RegisterOperand) -> Option<JsValue> {
        let object = self.get(object).borrow_object()?;
        match self.integer(key) {
            Some(index) => object.dense_element(index.try_into().ok()?),
            None => keyed(&object, self.get(key), self.context),
        }
    }

    #[inline(always)]
    pub(super) fn set_element(
        &self,
        object: RegisterOperand,
        receiver: RegisterOperand,
        key: RegisterOperand,
        value: RegisterOperand,
    ) -> Option<Next> {
        let index = self.integer(key)?.try_into().ok()?;
        let array = self.get(object).borrow_object()?;
        if u32::from(object) != u32::from(receiver) {
            return None;
        }
        array.store_dense_element(index, self.get(value), Access::Set, self.context)?;
        Some(Next::Following)
    }

    /// Where `object` keeps its private element `name`.
    #[inline(always)]
    fn private_index(&self, object: &JsObject, name: IndexOperand) -> Option<usize> {
        let name = self.string(name)?;
        object.borrow().private_index(self.frame().environments.private_scope_of(name)?, name)
    }

    #[inline(always)]
    pub(super) fn private(&self, object: RegisterOperand, name: IndexOperand) -> Option<JsValue> {
        let object = self.get(object).borrow_object()?;
        let index = self.private_index(&object, name)?;
        match &object.borrow().private_elements[index].1 {
            PrivateElement::Field(value) => Some(value.clone()),
            PrivateElement::Method(method) => Some(method.clone().into()),
            PrivateElement::Accessor { .. } => None,
        }
    }

    #[inline(always)]
    pub(super) fn set_private(
        &self,
        object: RegisterOperand,
        name: IndexOperand,
        value: RegisterOperand,
    ) -> Option<Next> {
        let object = self.get(object).borrow_object()?;
        let index = self.private_index(&object, name)?;
        let mut object = object.borrow_mut();
        let PrivateElement::Field(field) = &mut object.private_elements[index].1 else {
            return None;
        };
        *field = self.get(value).clone();
        Some(Next::Following)
    }
}

/// The data property that a string or a symbol names.
fn keyed(object: &JsObject, key: &JsValue, context: &crate::Context) -> Option<JsValue> {
    let key: PropertyKey = match key.as_string() {
        Some(name) => name.into(),
        None => key.as_symbol()?.into(),
    };
    context.vm.property_cache.route(object, &key, Access::Get)?.read().data()
}
