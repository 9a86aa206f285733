//! The names that the engine itself reads all the time, each with a cache of its own.

use crate::object::{CONSTRUCTOR, PROTOTYPE};
use crate::property_cache::{Access, Found, Site};
use crate::{Context, JsObject, JsResult, JsSymbol, JsValue, js_string};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Known {
    Constructor,
    Done,
    HasInstance,
    Iterator,
    Next,
    Prototype,
    Return,
    Species,
    Then,
    Value,
}

/// A site for each [`Known`] name, in that order.
#[derive(Debug)]
pub(crate) struct KnownSites([Site; 10]);

impl Default for KnownSites {
    fn default() -> Self {
        let keys = [
            CONSTRUCTOR.into(),
            js_string!("done").into(),
            JsSymbol::has_instance().into(),
            JsSymbol::iterator().into(),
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
        self.site(context).data(object, &context.vm.property_cache)
    }

    /// The getter of this property, if it has one.
    #[inline]
    pub(crate) fn getter(self, object: &JsObject, context: &Context) -> Option<JsValue> {
        match self.site(context).route(object, Access::Get, &context.vm.property_cache)?.read() {
            Found::Getter(getter) => Some(getter),
            Found::Value(_) | Found::Nothing => None,
        }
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
