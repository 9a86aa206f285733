//! The names that the engine itself reads all the time, each with a cache of its own.

use crate::native_function::NativeFunctionPointer;
use crate::object::{CONSTRUCTOR, PROTOTYPE};
use crate::property_cache::Site;
use crate::{Context, JsObject, JsResult, JsSymbol, JsValue, js_string};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Known {
    /// The same two names again, so that arrays and promises do not evict each other.
    ArrayConstructor,
    ArraySpecies,
    Constructor,
    Done,
    HasInstance,
    Iterator,
    Length,
    Next,
    Prototype,
    Return,
    Species,
    Then,
    Value,
}

/// A site for each [`Known`] name, in that order.
#[derive(Debug)]
pub(crate) struct KnownSites([Site; 13]);

impl Default for KnownSites {
    fn default() -> Self {
        let keys = [
            CONSTRUCTOR.into(),
            JsSymbol::species().into(),
            CONSTRUCTOR.into(),
            js_string!("done").into(),
            JsSymbol::has_instance().into(),
            JsSymbol::iterator().into(),
            js_string!("length").into(),
            js_string!("next").into(),
            PROTOTYPE.into(),
            js_string!("return").into(),
            JsSymbol::species().into(),
            js_string!("then").into(),
            js_string!("value").into(),
        ];
        Self(keys.map(Site::new))
    }
}

impl Known {
    #[inline(always)]
    fn site(self, context: &Context) -> &Site {
        &context.vm.known_sites.0[self as usize]
    }

    /// The value of this property, if getting it runs no script.
    #[inline]
    pub(crate) fn peek(self, object: &JsObject, context: &Context) -> Option<JsValue> {
        // SAFETY: cloning changes no object.
        unsafe { self.site(context).with_data(object, &context.vm.property_cache, JsValue::clone) }
    }

    /// Whether this is a data property whose value is `expected`.
    #[inline(always)]
    pub(crate) fn is(self, object: &JsObject, expected: &JsObject, context: &Context) -> bool {
        let is_expected =
            |value: &JsValue| value.borrow_object().is_some_and(|own| *own == *expected);
        let (site, table) = (self.site(context), &context.vm.property_cache);
        // SAFETY: comparing changes no object.
        unsafe { site.with_data(object, table, is_expected) == Some(true) }
    }

    /// `Get(object, name)`.
    #[inline]
    pub(crate) fn get(self, object: &JsObject, context: &mut Context) -> JsResult<JsValue> {
        match self.peek(object, context) {
            Some(value) => Ok(value),
            None => object.get(self.site(context).key.clone(), context),
        }
    }
}

impl JsObject {
    /// Whether `SpeciesConstructor` would find `class` for this object, and run no script, given the
    /// getter that `class` was made with.
    #[inline(always)]
    pub(crate) fn has_species(
        &self,
        class: &Self,
        (constructor, species): (Known, Known),
        getter: NativeFunctionPointer,
        context: &Context,
    ) -> bool {
        let is_original =
            |own: &JsValue| own.borrow_object().is_some_and(|own| own.is_native(getter));
        constructor.is(self, class, context)
            && species.site(context).has_own_getter(class, &context.vm.property_cache, is_original)
    }
}
