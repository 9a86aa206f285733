//! What an object really is and holds, whatever its prototype claims.

use boa_engine::builtins::array_buffer::{ArrayBuffer, SharedArrayBuffer};
use boa_engine::builtins::async_generator::AsyncGenerator;
use boa_engine::builtins::dataview::DataView;
use boa_engine::builtins::date::Date;
use boa_engine::builtins::error::Error;
use boa_engine::builtins::generator::Generator;
use boa_engine::builtins::map::ordered_map::OrderedMap;
use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::builtins::promise::Promise;
use boa_engine::builtins::proxy::Proxy;
use boa_engine::builtins::regexp::RegExp;
use boa_engine::builtins::set::ordered_set::OrderedSet;
use boa_engine::builtins::typed_array::{TypedArray, TypedArrayKind};
use boa_engine::module::ModuleNamespace;
use boa_engine::object::builtins::{
    JsDataView, JsDate, JsMapIterator, JsSetIterator, JsSharedArrayBuffer, JsTypedArray, JsWeakMap,
    JsWeakSet,
};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{
    Context, Finalize, JsBigInt, JsData, JsObject, JsResult, JsString, JsSymbol, JsValue, Trace,
    js_string,
};

pub use boa_engine::RemainingEntries as Entries;

/// The data of a proxy's target where the proxy is ours, and is to pass for a plain object.
#[derive(Trace, Finalize, JsData)]
pub struct Disguised;

/// The built-in class whose internal slots an object has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Array,
    Arguments,
    Function,
    Error,
    Date,
    RegExp,
    /// `new Number(1)` and the like.
    Boxed,
    Map,
    Set,
    MapIterator,
    SetIterator,
    WeakMap,
    WeakSet,
    Promise,
    Proxy,
    Generator,
    ArrayBuffer,
    SharedArrayBuffer,
    TypedArray(TypedArrayKind),
    DataView,
    Namespace,
    /// Any other object with internal state, ours included.
    Other,
}

impl Kind {
    pub fn of(object: &JsObject) -> Self {
        if let Some(array) = object.downcast_ref::<TypedArray>() {
            return Self::TypedArray(array.kind());
        }
        match object {
            o if o.is_ordinary() && !o.is_array() => Self::Plain,
            o if o.is_array() => Self::Array,
            o if o
                .proxy_parts()
                .map_or_else(|| o.clone(), |(target, _)| target)
                .is::<Disguised>() =>
            {
                Self::Plain
            }
            o if o.is::<Proxy>() => Self::Proxy,
            o if o.is_callable() => Self::Function,
            o if o.is::<Error>() => Self::Error,
            o if o.is::<Date>() => Self::Date,
            o if o.is::<RegExp>() => Self::RegExp,
            o if o.is::<OrderedMap<JsValue>>() => Self::Map,
            o if o.is::<OrderedSet>() => Self::Set,
            o if o.is::<Promise>() => Self::Promise,
            o if o.is::<ArrayBuffer>() => Self::ArrayBuffer,
            o if o.is::<SharedArrayBuffer>() => Self::SharedArrayBuffer,
            o if o.is::<DataView>() => Self::DataView,
            o if o.is::<ModuleNamespace>() => Self::Namespace,
            o if o.is::<Generator>() || o.is::<AsyncGenerator>() => Self::Generator,
            o if o.is_arguments() => Self::Arguments,
            o if unboxed(o).is_some() => Self::Boxed,
            o if JsMapIterator::from_object(o.clone()).is_ok() => Self::MapIterator,
            o if JsSetIterator::from_object(o.clone()).is_ok() => Self::SetIterator,
            o if JsWeakMap::from_object(o.clone()).is_ok() => Self::WeakMap,
            o if JsWeakSet::from_object(o.clone()).is_ok() => Self::WeakSet,
            _ => Self::Other,
        }
    }

    pub fn class_name(self) -> &'static str {
        match self {
            Self::Array => "Array",
            Self::Function => "Function",
            Self::Error => "Error",
            Self::Date => "Date",
            Self::RegExp => "RegExp",
            Self::Map => "Map",
            Self::Set => "Set",
            Self::MapIterator => "Map Iterator",
            Self::SetIterator => "Set Iterator",
            Self::WeakMap => "WeakMap",
            Self::WeakSet => "WeakSet",
            Self::Promise => "Promise",
            Self::ArrayBuffer => "ArrayBuffer",
            Self::SharedArrayBuffer => "SharedArrayBuffer",
            Self::DataView => "DataView",
            Self::Namespace => "Module",
            Self::TypedArray(element) => match element {
                TypedArrayKind::Int8 => "Int8Array",
                TypedArrayKind::Uint8 => "Uint8Array",
                TypedArrayKind::Uint8Clamped => "Uint8ClampedArray",
                TypedArrayKind::Int16 => "Int16Array",
                TypedArrayKind::Uint16 => "Uint16Array",
                TypedArrayKind::Int32 => "Int32Array",
                TypedArrayKind::Uint32 => "Uint32Array",
                TypedArrayKind::BigInt64 => "BigInt64Array",
                TypedArrayKind::BigUint64 => "BigUint64Array",
                TypedArrayKind::Float16 => "Float16Array",
                TypedArrayKind::Float32 => "Float32Array",
                TypedArrayKind::Float64 => "Float64Array",
            },
            Self::Plain
            | Self::Arguments
            | Self::Boxed
            | Self::Proxy
            | Self::Generator
            | Self::Other => "Object",
        }
    }
}

/// The object and its prototypes, nearest first.
pub fn lineage(object: &JsObject) -> impl Iterator<Item = JsObject> + use<> {
    std::iter::successors(Some(object.clone()), JsObject::prototype)
}

/// The object behind any number of proxies. It is a proxy only if that one is revoked.
pub fn behind_proxies(object: &JsObject) -> JsObject {
    let mut object = object.clone();
    while let Some((target, _)) = object.proxy_parts() {
        object = target;
    }
    object
}

/// Whether the object is an error or inherits from one.
pub fn is_error(object: &JsObject, context: &Context) -> bool {
    let prototype = context.intrinsics().constructors().error().prototype();
    object.is::<Error>() || lineage(object).skip(1).any(|ancestor| ancestor == prototype)
}

/// Whether this is the prototype of one of the language's classes.
pub fn is_built_in_prototype(prototype: &JsObject, context: &mut Context) -> JsResult<bool> {
    let class = own_value(prototype, &js_string!("constructor").into(), context)?;
    let Some(class) = class.and_then(|class| class.as_callable()) else { return Ok(false) };
    let name =
        own_value(&class, &js_string!("name").into(), context)?.and_then(|name| name.as_string());
    Ok(name.is_some_and(|name| {
        let name = name.to_std_string_lossy();
        let family =
            name.ends_with("Error") || name.ends_with("Array") || name.ends_with("ArrayBuffer");
        class.function_syntax().is_none() && (family || LANGUAGE_CLASSES.contains(&name.as_str()))
    }))
}

/// The language's classes outside the families of errors, arrays and buffers.
const LANGUAGE_CLASSES: [&str; 18] = [
    "BigInt",
    "Boolean",
    "DataView",
    "Date",
    "FinalizationRegistry",
    "Function",
    "Iterator",
    "Map",
    "Number",
    "Object",
    "Promise",
    "RegExp",
    "Set",
    "String",
    "Symbol",
    "WeakMap",
    "WeakRef",
    "WeakSet",
];

/// An own property, without calling its getter.
pub fn own_property(
    object: &JsObject,
    key: &PropertyKey,
    context: &mut Context,
) -> JsResult<Option<PropertyDescriptor>> {
    let computed = !object.is_ordinary()
        && match key {
            PropertyKey::Index(_) => !object.is_array(),
            _ => object.is::<Proxy>() || object.is::<ModuleNamespace>(),
        };
    if !computed && !object.is_unbuilt(key) {
        return Ok(object.borrow().properties().get(key));
    }
    let args = [object.clone().into(), key.clone().into()];
    let found = OrdinaryObject::get_own_property_descriptor(&JsValue::undefined(), &args, context)?;
    let Some(found) = found.as_object() else { return Ok(None) };
    // Fields that a script has put on `Object.prototype` are not the descriptor's.
    found.set_prototype(None);
    found.to_property_descriptor(context).map(Some)
}

/// The value of an own data property.
pub fn own_value(
    object: &JsObject,
    key: &PropertyKey,
    context: &mut Context,
) -> JsResult<Option<JsValue>> {
    Ok(own_property(object, key, context)?.and_then(|own| own.value().cloned()))
}

/// Whether the object has this property, and it is enumerable.
pub fn is_enumerable(
    object: &JsObject,
    key: &PropertyKey,
    context: &mut Context,
) -> JsResult<bool> {
    Ok(own_property(object, key, context)?.is_some_and(|own| own.enumerable() == Some(true)))
}

/// Those of `keys` that are enumerable own properties.
pub fn enumerable(
    object: &JsObject,
    mut keys: Vec<PropertyKey>,
    context: &mut Context,
) -> JsResult<Vec<PropertyKey>> {
    let mut kept = 0;
    for at in 0..keys.len() {
        if is_enumerable(object, &keys[at], context)? {
            keys.swap(kept, at);
            kept += 1;
        }
    }
    keys.truncate(kept);
    Ok(keys)
}

/// `Object.keys(object)`.
pub fn enumerable_keys(object: &JsObject, context: &mut Context) -> JsResult<Vec<PropertyKey>> {
    let mut keys = object.own_property_keys(context)?;
    keys.retain(|key| !matches!(key, PropertyKey::Symbol(_)));
    enumerable(object, keys, context)
}

/// The keys other than indices, at no cost for the elements. Not for a proxy.
pub fn named_keys(object: &JsObject) -> Vec<PropertyKey> {
    object.borrow().shape().keys()
}

/// The indices at which an array has elements, in order.
pub fn indices(array: &JsObject) -> Vec<u32> {
    let mut indices: Vec<u32> = array.borrow().properties().index_property_keys().collect();
    indices.sort_unstable();
    indices
}

/// The primitive inside a wrapper object.
pub fn unboxed(object: &JsObject) -> Option<JsValue> {
    (object.downcast_ref::<f64>().map(|number| JsValue::from(*number)))
        .or_else(|| object.downcast_ref::<bool>().map(|truth| JsValue::from(*truth)))
        .or_else(|| object.downcast_ref::<JsString>().map(|string| string.clone().into()))
        .or_else(|| object.downcast_ref::<JsBigInt>().map(|big| big.clone().into()))
        .or_else(|| object.downcast_ref::<JsSymbol>().map(|symbol| symbol.clone().into()))
}

/// A date's milliseconds.
pub fn time(date: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    JsDate::from_object(date.clone())?.get_time(context)
}

/// A fresh `RegExp` with the same source and flags.
pub fn regexp_copy(regexp: &JsObject, context: &mut Context) -> JsResult<JsObject> {
    let class = context.intrinsics().constructors().regexp().constructor();
    class.construct(&[regexp.clone().into()], None, context)
}

/// `/source/flags`.
pub fn regexp_literal(regexp: &JsObject, context: &mut Context) -> JsResult<JsString> {
    JsValue::from(regexp_copy(regexp, context)?).to_string(context)
}

/// The number of entries of a `Map` or a `Set`.
pub fn size(collection: &JsObject) -> usize {
    let of_set = || collection.downcast_ref::<OrderedSet>().map_or(0, |set| set.len());
    collection.downcast_ref::<OrderedMap<JsValue>>().map_or_else(of_set, |map| map.len())
}

/// The first `limit` entries of a `Map` or a `Set`.
pub fn entries(collection: &JsObject, limit: usize) -> Entries {
    if let Some(map) = collection.downcast_ref::<OrderedMap<JsValue>>() {
        return Entries::Pairs(
            map.iter().take(limit).map(|(key, value)| (key.clone(), value.clone())).collect(),
        );
    }
    let set = collection.downcast_ref::<OrderedSet>();
    Entries::Values(set.iter().flat_map(|set| set.iter()).take(limit).cloned().collect())
}

/// What a `Map` holds under `key`. For a `Set` that has `key`, it is `undefined`.
pub fn look_up(collection: &JsObject, key: &JsValue) -> Option<JsValue> {
    match collection.downcast_ref::<OrderedMap<JsValue>>() {
        Some(map) => map.get(key).cloned(),
        None => collection.downcast_ref::<OrderedSet>()?.contains(key).then(JsValue::undefined),
    }
}

/// Shows `read` the bytes of an `ArrayBuffer` or a `SharedArrayBuffer`, unless it is detached.
pub fn with_bytes<T>(buffer: &JsObject, read: impl FnOnce(&[u8]) -> T) -> Option<T> {
    match buffer.downcast_ref::<ArrayBuffer>() {
        Some(buffer) => buffer.data().map(read),
        None => Some(read(&JsSharedArrayBuffer::from_object(buffer.clone()).ok()?.to_vec())),
    }
}

/// The buffer behind a typed array or a `DataView`, and the part of it in view.
pub fn viewed(
    view: &JsObject,
    context: &mut Context,
) -> JsResult<(JsObject, std::ops::Range<usize>)> {
    let (buffer, start, length) = if view.is::<DataView>() {
        let view = JsDataView::from_object(view.clone())?;
        (
            view.buffer(context)?,
            view.byte_offset(context)? as usize,
            view.byte_length(context)? as usize,
        )
    } else {
        let view = JsTypedArray::from_object(view.clone())?;
        let buffer = view.buffer(context)?.to_object(context)?;
        if let Some(range) = range_within(&view, &buffer) {
            return Ok((buffer, range));
        }
        (buffer.into(), view.byte_offset(context)?, view.byte_length(context)?)
    };
    Ok((buffer.to_object(context)?, start..start + length))
}

/// A short cut for a typed array that has some bytes of a buffer which is not shared.
#[inline]
fn range_within(view: &JsObject, buffer: &JsObject) -> Option<std::ops::Range<usize>> {
    let size = buffer.downcast_ref::<ArrayBuffer>()?.data()?.len();
    let view = view.downcast_ref::<TypedArray>()?;
    let start = view.byte_offset() as usize;
    Some(start..start + view.byte_length(size) as usize).filter(|range| !range.is_empty())
}
