//! `[[Get]]` and `[[Set]]` from Rust, through the cache.

use super::{Access, Site};
use crate::object::internal_methods::InternalMethodPropertyContext;
use crate::property::PropertyKey;
use crate::{Context, JsObject, JsResult, JsValue, messages};

impl JsObject {
    /// [`JsObject::get`], for a key that the caller keeps.
    ///
    /// # Errors
    ///
    /// Whatever a getter or a proxy throws.
    #[inline(never)]
    pub fn get_by_key(&self, key: &PropertyKey, context: &mut Context) -> JsResult<JsValue> {
        match context.vm.property_cache.known_address(self, key) {
            // SAFETY: nothing has changed since it was found.
            Some(value) => Ok(unsafe { &*value }.clone()),
            None => self.cached_get(key, &self.clone().into(), context),
        }
    }

    /// `[[Get]]` through the cache.
    #[inline(never)]
    pub(crate) fn cached_get(
        &self,
        key: &PropertyKey,
        receiver: &JsValue,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        if let PropertyKey::Index(index) = key {
            if let Some(value) = self.plain_element(index.get()) {
                return Ok(value);
            }
        } else if let Some(route) = context.vm.property_cache.route(self, key, Access::Get) {
            // SAFETY: the route has just been found.
            return unsafe { route.read() }.value(receiver, context);
        }
        self.__get__(key, receiver.clone(), &mut InternalMethodPropertyContext::new(context))
    }

    /// `[[Set]]` through the cache, with this object as the receiver.
    pub(crate) fn cached_set(
        &self,
        key: &PropertyKey,
        value: JsValue,
        context: &mut Context,
    ) -> JsResult<bool> {
        if let PropertyKey::Index(index) = key {
            let stored = self.store_dense_element(index.get(), &value, Access::Set, context);
            if stored.or_else(|| self.store_plain_element(index.get(), &value)).is_some() {
                return Ok(true);
            }
        } else if self.set_plain_length(key, &value, context).is_some() {
            return Ok(true);
        } else if let Some(route) = context.vm.property_cache.route(self, key, Access::Set) {
            // SAFETY: the route has just been found.
            return unsafe { route.write(key, value) }.finish(self, context);
        }
        let context = &mut InternalMethodPropertyContext::new(context);
        self.__set__(key.clone(), value, self.clone().into(), context)
    }
}

/// A property that a host reads or writes all the time, with caches of its own.
///
/// It is several times quicker than [`JsObject::get`], and serves any context on its thread.
#[derive(Debug)]
pub struct HotProperty {
    reading: Site,
    writing: Site,
}

impl HotProperty {
    /// The property with this key.
    pub fn new(key: impl Into<PropertyKey>) -> Self {
        let key = key.into();
        Self { reading: Site::new(key.clone()), writing: Site::new(key) }
    }

    /// As [`JsObject::get`].
    ///
    /// # Errors
    ///
    /// Whatever a getter or a proxy throws.
    #[inline]
    pub fn get(&self, object: &JsObject, context: &mut Context) -> JsResult<JsValue> {
        self.reading.get(object, context)
    }

    /// As [`JsObject::set`], throwing if the object refuses.
    ///
    /// # Errors
    ///
    /// That, or whatever a setter or a proxy throws.
    #[inline]
    pub fn set(
        &self,
        object: &JsObject,
        value: impl Into<JsValue>,
        context: &mut Context,
    ) -> JsResult<()> {
        let value = value.into();
        // SAFETY: cloning uses no cache.
        match unsafe { self.writing.store_as_before(object, || value.clone()) } {
            Some(_) => Ok(()),
            None => self.set_slowly(object, value, context),
        }
    }

    #[inline(never)]
    fn set_slowly(&self, object: &JsObject, value: JsValue, context: &mut Context) -> JsResult<()> {
        let (site, table) = (&self.writing, &context.vm.property_cache);
        if site.store(object, &value, Access::Set, table).is_some()
            || object.cached_set(&site.key, value, context)?
        {
            return Ok(());
        }
        Err(messages::refused_set(&object.clone().into(), &site.key))
    }
}
