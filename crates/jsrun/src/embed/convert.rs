//! Values between JavaScript and Rust. They cross as they would in JSON.

use boa_engine::{Context, JsResult, JsValue, js_string};
use serde::de::{DeserializeOwned, Deserializer, Visitor};
use serde_json::Value as Json;

use crate::{Error, Runtime, bind};

/// A JavaScript value kept as it is, such as a promise or a module's exports.
#[derive(Clone, Debug)]
pub struct Value(pub JsValue);

/// What a JavaScript value can be read as: any type that serde deserializes, or [`Value`].
pub trait FromValue: Sized {
    /// Converts a value of `runtime`.
    fn from_value(value: Value, runtime: &mut Runtime) -> Result<Self, Error>;
}

impl FromValue for Value {
    fn from_value(value: Value, _: &mut Runtime) -> Result<Self, Error> {
        Ok(value)
    }
}

impl<T: DeserializeOwned> FromValue for T {
    fn from_value(value: Value, runtime: &mut Runtime) -> Result<Self, Error> {
        let json = runtime.enter(|context| to_json(&value.0, context))?;
        Ok(serde_json::from_value(json)?)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Conversion(error.to_string())
    }
}

/// Goes by `JSON.stringify`, so that dates and `toJSON` work. What that leaves out is null.
pub(super) fn to_json(value: &JsValue, context: &mut Context) -> JsResult<Json> {
    if let Some(integer) = value.as_i32() {
        return Ok(integer.into());
    }
    let json = context.intrinsics().objects().json();
    let text = bind::invoke(&json, js_string!("stringify"), std::slice::from_ref(value), context)?;
    let Some(text) = text.as_string() else { return Ok(Json::Null) };
    serde_json::from_str(&text.to_std_string_lossy())
        .map_err(|error| boa_engine::js_error!(TypeError: "{}", error))
}

/// A tuple is a list of arguments, `()` is none, and anything else is one.
pub(super) fn to_arguments(arguments: Json, context: &mut Context) -> JsResult<Vec<JsValue>> {
    let list = match arguments {
        Json::Array(list) => list,
        Json::Null => Vec::new(),
        only => vec![only],
    };
    list.iter().map(|argument| JsValue::from_json(argument, context)).collect()
}

/// The arguments of a call from JavaScript. A tuple takes as many as it has room for, with null
/// for any that are missing. Any other type takes the first.
pub(super) struct Arguments(pub Vec<Json>);

impl Arguments {
    fn first(self) -> Json {
        self.0.into_iter().next().unwrap_or_default()
    }
}

impl<'de> Deserializer<'de> for Arguments {
    type Error = serde_json::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        self.first().deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        mut self,
        length: usize,
        visitor: V,
    ) -> serde_json::Result<V::Value> {
        self.0.resize(length, Json::Null);
        Json::Array(self.0).deserialize_tuple(length, visitor)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        self.first().deserialize_option(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> serde_json::Result<V::Value> {
        self.first().deserialize_newtype_struct(name, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> serde_json::Result<V::Value> {
        self.first().deserialize_enum(name, variants, visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit_struct seq tuple_struct map struct identifier ignored_any
    }
}
