//! `util.types`: checks of what an object really is.

use boa_engine::builtins::typed_array::TypedArrayKind as Element;
use boa_engine::{Context, FunctionSyntax, JsArgs, JsObject, JsResult, JsValue, NativeFunction};
use jsrun_host::bind::reflect::{self, Kind};
use jsrun_host::bind::{self, Members};

use crate::crypto::Secret;

/// The checks that one kind passes.
const KINDS: [(&str, Kind); 30] = [
    ("isArgumentsObject", Kind::Arguments),
    ("isArrayBuffer", Kind::ArrayBuffer),
    ("isBigInt64Array", Kind::TypedArray(Element::BigInt64)),
    ("isBigUint64Array", Kind::TypedArray(Element::BigUint64)),
    ("isBoxedPrimitive", Kind::Boxed),
    ("isDataView", Kind::DataView),
    ("isDate", Kind::Date),
    ("isFloat16Array", Kind::TypedArray(Element::Float16)),
    ("isFloat32Array", Kind::TypedArray(Element::Float32)),
    ("isFloat64Array", Kind::TypedArray(Element::Float64)),
    ("isGeneratorObject", Kind::Generator),
    ("isInt16Array", Kind::TypedArray(Element::Int16)),
    ("isInt32Array", Kind::TypedArray(Element::Int32)),
    ("isInt8Array", Kind::TypedArray(Element::Int8)),
    ("isMap", Kind::Map),
    ("isMapIterator", Kind::MapIterator),
    ("isModuleNamespaceObject", Kind::Namespace),
    ("isNativeError", Kind::Error),
    ("isPromise", Kind::Promise),
    ("isProxy", Kind::Proxy),
    ("isRegExp", Kind::RegExp),
    ("isSet", Kind::Set),
    ("isSetIterator", Kind::SetIterator),
    ("isSharedArrayBuffer", Kind::SharedArrayBuffer),
    ("isUint16Array", Kind::TypedArray(Element::Uint16)),
    ("isUint32Array", Kind::TypedArray(Element::Uint32)),
    ("isUint8Array", Kind::TypedArray(Element::Uint8)),
    ("isUint8ClampedArray", Kind::TypedArray(Element::Uint8Clamped)),
    ("isWeakMap", Kind::WeakMap),
    ("isWeakSet", Kind::WeakSet),
];

type Check = fn(&JsObject) -> bool;

const OTHERS: [(&str, Check); 13] = [
    ("isAnyArrayBuffer", |object| {
        matches!(Kind::of(object), Kind::ArrayBuffer | Kind::SharedArrayBuffer)
    }),
    ("isArrayBufferView", |object| {
        matches!(Kind::of(object), Kind::TypedArray(_) | Kind::DataView)
    }),
    ("isTypedArray", |object| matches!(Kind::of(object), Kind::TypedArray(_))),
    ("isAsyncFunction", |object| {
        matches!(
            object.function_syntax(),
            Some(FunctionSyntax::Async | FunctionSyntax::AsyncGenerator)
        )
    }),
    ("isGeneratorFunction", |object| {
        matches!(
            object.function_syntax(),
            Some(FunctionSyntax::Generator | FunctionSyntax::AsyncGenerator)
        )
    }),
    ("isBigIntObject", |object| boxes(object, JsValue::is_bigint)),
    ("isBooleanObject", |object| boxes(object, JsValue::is_boolean)),
    ("isNumberObject", |object| boxes(object, JsValue::is_number)),
    ("isStringObject", |object| boxes(object, JsValue::is_string)),
    ("isSymbolObject", |object| boxes(object, JsValue::is_symbol)),
    ("isCryptoKey", Secret::is_crypto_key),
    ("isKeyObject", Secret::is_key_object),
    // jsrun has no addons, so no value is external.
    ("isExternal", |_| false),
];

fn boxes(object: &JsObject, is_type: fn(&JsValue) -> bool) -> bool {
    reflect::unboxed(object).as_ref().is_some_and(is_type)
}

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    fn predicate(check: impl Fn(&JsObject) -> bool + Copy + 'static) -> NativeFunction {
        NativeFunction::from_copy_closure(move |_, arguments, _| {
            Ok(arguments.get_or_undefined(0).as_object().as_ref().is_some_and(check).into())
        })
    }
    let kinds = KINDS.map(|(name, kind)| (name, predicate(move |object| Kind::of(object) == kind)));
    let others = OTHERS.map(|(name, check)| (name, predicate(check)));
    let exports =
        kinds.into_iter().chain(others).fold(Members::new(context), |exports, (name, body)| {
            exports.value(name, bind::named(name, 1, body, context))
        });
    exports.into_result()
}
