//! JavaScript values as serde's input. Only the parts that the Rust type asks for are read.

use std::fmt::Display;

use boa_engine::{Context, JsError, JsObject, JsResult, JsValue, JsVariant, js_error, js_string};
use jsrun_host::bind::reflect::{self, Entries, Kind};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

/// Rust code recurses over what is read, if only to drop it, and has no guard on its stack.
const MAX_DEPTH: usize = 128;

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("a script threw")]
    Thrown(JsError),
    #[error("{0}")]
    Unfit(String),
}

impl From<JsError> for Failure {
    fn from(error: JsError) -> Self {
        Self::Thrown(error)
    }
}

impl de::Error for Failure {
    fn custom<T: Display>(message: T) -> Self {
        Self::Unfit(message.to_string())
    }
}

/// Reads a value. The outer error is an exception, and the inner says why the type does not fit.
pub(super) fn read<T: DeserializeOwned>(
    value: JsValue,
    context: &mut Context,
) -> JsResult<Result<T, String>> {
    split(T::deserialize(Reader { value, depth: 0, arguments: None, context }))
}

/// The same for the arguments of a call. A tuple takes as many as it has room for, and any other
/// type the first.
pub(super) fn read_arguments<T: DeserializeOwned>(
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<Result<T, String>> {
    let value = arguments.first().cloned().unwrap_or_default();
    split(T::deserialize(Reader { value, depth: 0, arguments: Some(arguments), context }))
}

fn split<T>(result: Result<T, Failure>) -> JsResult<Result<T, String>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Failure::Unfit(reason)) => Ok(Err(reason)),
        Err(Failure::Thrown(error)) => Err(error),
    }
}

struct Reader<'a> {
    value: JsValue,
    depth: usize,
    /// All the arguments, if `value` is the first of a call.
    arguments: Option<&'a [JsValue]>,
    context: &'a mut Context,
}

/// Whether JSON would leave the value out of an object.
fn is_absent(value: &JsValue) -> bool {
    value.is_undefined() || value.is_symbol() || value.is_callable()
}

impl Reader<'_> {
    /// A reader of something inside this value.
    fn inner(&mut self, value: JsValue) -> Result<Reader<'_>, Failure> {
        self.context.check_interrupt()?;
        if self.depth == MAX_DEPTH {
            let error = js_error!(TypeError: "The value is circular, or nested too deeply");
            return Err(error.into());
        }
        Ok(Reader { value, depth: self.depth + 1, arguments: None, context: self.context })
    }

    /// Puts in the value's place what it stands for: a boxed primitive, or the result of `toJSON`.
    fn simplify(&mut self) -> JsResult<()> {
        // A `Buffer` has `toJSON` only because JSON has no bytes.
        let is_bytes = |object: &JsObject| matches!(Kind::of(object), Kind::TypedArray(_));
        let Some(object) = self.value.as_object().filter(|it| !is_bytes(it)) else { return Ok(()) };
        if let Some(to_json) = object.get(js_string!("toJSON"), self.context)?.as_callable() {
            self.value = to_json.call(&self.value, &[], self.context)?;
        } else if let Some(primitive) = reflect::unboxed(&object) {
            self.value = primitive;
        }
        Ok(())
    }

    fn visit<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self.value.variant() {
            JsVariant::Boolean(truth) => visitor.visit_bool(truth),
            JsVariant::Integer32(whole) => visitor.visit_i32(whole),
            JsVariant::Float64(number) if number.fract() == 0.0 => {
                visit_whole(number as i128, visitor, |visitor| visitor.visit_f64(number))
            }
            JsVariant::Float64(number) => visitor.visit_f64(number),
            JsVariant::BigInt(big) => match big.to_string().parse() {
                Ok(whole) => visit_whole(whole, visitor, |visitor| visitor.visit_i128(whole)),
                Err(_) => Err(de::Error::custom(format!("{big} is too large"))),
            },
            JsVariant::String(text) => visitor.visit_string(text.to_std_string_lossy()),
            JsVariant::Object(object) if !object.is_callable() => {
                self.visit_object(&object, visitor)
            }
            _ => visitor.visit_unit(),
        }
    }

    fn visit_object<'de, V: Visitor<'de>>(
        self,
        object: &JsObject,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        match Kind::of(&reflect::behind_proxies(object)) {
            Kind::Array | Kind::TypedArray(_) => {
                let length = object.get(js_string!("length"), self.context)?;
                let length = length.to_length(self.context)? as usize;
                self.visit_list(length, |at, context| object.get(at, context), visitor)
            }
            Kind::Map | Kind::Set => match reflect::entries(object, usize::MAX) {
                Entries::Pairs(pairs) => visitor.visit_map(Fields::new(self, pairs)),
                Entries::Values(all) => {
                    self.visit_list(all.len(), |at, _| Ok(all[at].clone()), visitor)
                }
            },
            Kind::Promise if self.depth == 0 => Err(de::Error::custom(
                "it is a promise: take it as a Value, and pass that to run_until_settled",
            )),
            _ => visitor.visit_map(self.properties(object)?),
        }
    }

    fn visit_list<'de, V: Visitor<'de>>(
        self,
        length: usize,
        get: impl Fn(usize, &mut Context) -> JsResult<JsValue>,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        let mut elements = Elements { owner: self, get, left: 0..length };
        let value = visitor.visit_seq(&mut elements)?;
        if elements.left.is_empty() {
            return Ok(value);
        }
        Err(de::Error::invalid_length(length, &"fewer elements"))
    }
}

impl<'a> Reader<'a> {
    fn properties(self, object: &JsObject) -> JsResult<Fields<'a>> {
        let mut pairs = Vec::new();
        for key in reflect::enumerable_keys(object, self.context)? {
            let value = object.get(key.clone(), self.context)?;
            pairs.extend((!is_absent(&value)).then(|| (key.into(), value)));
        }
        Ok(Fields::new(self, pairs))
    }
}

/// Gives an integer as 64 bits, which every visitor of numbers takes, if it fits them.
fn visit_whole<'de, V: Visitor<'de>>(
    whole: i128,
    visitor: V,
    otherwise: impl FnOnce(V) -> Result<V::Value, Failure>,
) -> Result<V::Value, Failure> {
    match (u64::try_from(whole), i64::try_from(whole)) {
        (Ok(whole), _) => visitor.visit_u64(whole),
        (_, Ok(whole)) => visitor.visit_i64(whole),
        _ => otherwise(visitor),
    }
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Failure> {
        self.simplify()?;
        self.visit(visitor)
    }

    /// A caller that wants no value takes any.
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_unit()
    }

    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Failure> {
        self.simplify()?;
        if self.value.is_null() || is_absent(&self.value) {
            return visitor.visit_none();
        }
        visitor.visit_some(Self { arguments: None, ..self })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        visitor.visit_newtype_struct(Self { arguments: None, ..self })
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        let Some(arguments) = self.arguments else { return self.deserialize_any(visitor) };
        self.visit_list(length, |at, _| Ok(arguments.get(at).cloned().unwrap_or_default()), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        mut self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        self.simplify()?;
        match (self.value.as_string(), self.value.as_object()) {
            (Some(name), _) => visitor.visit_enum(name.to_std_string_lossy().into_deserializer()),
            (_, Some(it)) => visitor.visit_enum(MapAccessDeserializer::new(self.properties(&it)?)),
            _ => self.visit(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit_struct seq tuple_struct map struct identifier
    }
}

struct Elements<'a, F> {
    owner: Reader<'a>,
    get: F,
    left: std::ops::Range<usize>,
}

impl<'de, F: Fn(usize, &mut Context) -> JsResult<JsValue>> de::SeqAccess<'de> for Elements<'_, F> {
    type Error = Failure;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failure> {
        let Some(at) = self.left.next() else { return Ok(None) };
        let element = (self.get)(at, self.owner.context)?;
        seed.deserialize(self.owner.inner(element)?).map(Some)
    }
}

/// The properties of an object, or the entries of a `Map`.
struct Fields<'a> {
    owner: Reader<'a>,
    left: std::vec::IntoIter<(JsValue, JsValue)>,
    /// The value of the key that was read last.
    value: JsValue,
}

impl<'a> Fields<'a> {
    fn new(owner: Reader<'a>, pairs: Vec<(JsValue, JsValue)>) -> Self {
        Self { owner, left: pairs.into_iter(), value: JsValue::undefined() }
    }
}

impl<'de> de::MapAccess<'de> for Fields<'_> {
    type Error = Failure;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failure> {
        let Some((key, value)) = self.left.next() else { return Ok(None) };
        self.value = value;
        if key.is_object() {
            return seed.deserialize(self.owner.inner(key)?).map(Some);
        }
        let key = key.to_string(self.owner.context)?.to_std_string_lossy();
        // A key is text that may stand for a number or a variant, just as in JSON.
        let entry = serde_json::Map::from_iter([(key, serde_json::Value::Null)]);
        entry.deserialize_map(FirstKey(seed)).map_err(de::Error::custom)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Failure> {
        seed.deserialize(self.owner.inner(std::mem::take(&mut self.value))?)
    }
}

struct FirstKey<S>(S);

impl<'de, S: DeserializeSeed<'de>> Visitor<'de> for FirstKey<S> {
    type Value = Option<S::Value>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<M: de::MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        map.next_key_seed(self.0)
    }
}
