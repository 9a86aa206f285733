//! An argument that holds options.

use boa_engine::{Context, JsObject, JsResult, JsValue};

use super::{Name, errors};

pub struct Options(Option<JsObject>);

impl Options {
    /// Anything but an object has no options.
    pub fn new(given: &JsValue) -> Self {
        Self(given.as_object())
    }

    /// They must be a plain object, or left out.
    pub fn expect(given: &JsValue, context: &mut Context) -> JsResult<Self> {
        match given.as_object() {
            Some(object) if !object.is_array() && !object.is_callable() => Ok(Self(Some(object))),
            _ if given.is_undefined() => Ok(Self(None)),
            _ => Err(errors::invalid_arg_type("options", "of type object", given, context)),
        }
    }

    #[inline]
    pub fn get(&self, name: impl Name, context: &mut Context) -> JsResult<JsValue> {
        self.0.as_ref().map_or(Ok(JsValue::undefined()), |options| name.get(options, context))
    }

    #[inline]
    pub fn is_true(&self, name: impl Name, context: &mut Context) -> JsResult<bool> {
        Ok(self.get(name, context)?.to_boolean())
    }

    pub fn is_not_false(&self, name: impl Name, context: &mut Context) -> JsResult<bool> {
        Ok(self.get(name, context)?.as_boolean() != Some(false))
    }
}
