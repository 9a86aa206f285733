//! `Buffer` and `node:buffer`. It is all native, since the first `readFile` pays for loading it.

mod arguments;
mod create;
pub(super) mod decoder;
mod encoding;
mod methods;
mod numbers;
mod view;
mod web;

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::{
    Context, JsArgs, JsNativeError, JsObject, JsResult, JsSymbol, JsValue, js_string,
};
use jsrun_host::bind::{self, Members, errors, utf8};
use jsrun_host::export;

use arguments::MAX_LENGTH;
pub(crate) use arguments::{decoded, join_text};
pub(crate) use create::{from_bytes, from_text, from_view, join, over};
pub(crate) use encoding::Encoding;
use encoding::MAX_STRING_LENGTH;
pub(crate) use view::ByteView;
pub(crate) use web::text_module;

struct Buffers {
    /// `Buffer`.
    class: JsObject,
    prototype: JsObject,
    inspect_max_bytes: Cell<f64>,
    has_warned: Cell<bool>,
}

impl Buffers {
    fn of(context: &mut Context) -> JsResult<Rc<Self>> {
        bind::local(context, |context| {
            let (class, prototype) = bind::class("Buffer", 3, create::call_with_warning, context);
            let base = context.intrinsics().constructors().typed_uint8_array();
            class.set_prototype(Some(base.constructor()));
            prototype.set_prototype(Some(base.prototype()));
            numbers::add(Members::of(&prototype, context));
            methods::add(&prototype, context)?;
            create::add(Members::of(&class, context).value("poolSize", 64 * 1024))
                .method("isBuffer", 1, is_buffer)
                .method("compare", 2, compare)
                .method("isEncoding", 1, |_, arguments, _| {
                    Ok(Encoding::named(arguments.get_or_undefined(0)).is_some().into())
                })
                .method("byteLength", 2, byte_length)
                .hidden()
                // What `map` and `filter` construct, which must not warn.
                .lazy_keyed(JsSymbol::species(), |context| {
                    Ok(bind::class("FastBuffer", 3, create::call, context).0.into())
                });
            Ok(Self {
                class,
                prototype,
                inspect_max_bytes: Cell::new(50.0),
                has_warned: Cell::new(false),
            })
        })
    }
}

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let class = Buffers::of(context)?.class.clone();
    let constants = Members::new(context)
        .value("MAX_LENGTH", MAX_LENGTH)
        .value("MAX_STRING_LENGTH", MAX_STRING_LENGTH);
    let exports = Members::new(context)
        .value("Buffer", class)
        .method("transcode", 3, transcode)
        .method("isUtf8", 1, |_, arguments, context| {
            check(arguments, |bytes| str::from_utf8(bytes).is_ok(), context)
        })
        .method("isAscii", 1, |_, arguments, context| check(arguments, <[u8]>::is_ascii, context))
        .value("kMaxLength", MAX_LENGTH)
        .value("kStringMaxLength", MAX_STRING_LENGTH)
        .method("btoa", 1, web::btoa)
        .method("atob", 1, web::atob)
        .value("constants", constants.finish())
        .accessor(
            "INSPECT_MAX_BYTES",
            |_, _, context| Ok(Buffers::of(context)?.inspect_max_bytes.get().into()),
            Some(|_, arguments, context| {
                let given = arguments.get_or_undefined(0);
                let count = errors::expect_non_negative("INSPECT_MAX_BYTES", given, context)?;
                Buffers::of(context)?.inspect_max_bytes.set(count);
                Ok(JsValue::undefined())
            }),
        );
    let exports =
        ["Blob", "resolveObjectURL", "File"].into_iter().fold(exports, |exports, name| {
            exports.lazy(name, move |context| export("internal/buffer/blob", name, context))
        });
    exports.into_result()
}

/// The bytes of a view or of a whole array buffer.
fn source(
    name: &str,
    expected: &str,
    given: &JsValue,
    context: &mut Context,
) -> JsResult<ByteView> {
    let view = ByteView::of_any(given, context);
    view.ok_or_else(|| errors::invalid_arg_type(name, expected, given, context))
}

fn is_buffer(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let class = Buffers::of(context)?.class.clone();
    Ok(arguments.get_or_undefined(0).instance_of(&class.into(), context)?.into())
}

fn compare(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let first = ByteView::expect_uint8("buf1", arguments.get_or_undefined(0), context)?;
    let second = ByteView::expect_uint8("buf2", arguments.get_or_undefined(1), context)?;
    Ok(methods::order(&first, &second).into())
}

fn byte_length(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    if let Some(text) = given.as_string() {
        let encoding = Encoding::named(arguments.get_or_undefined(1)).unwrap_or(Encoding::Utf8);
        return Ok(encoding.byte_length(&text).into());
    }
    let expected = "of type string or an instance of Buffer or ArrayBuffer";
    Ok(source("string", expected, given, context)?.len().into())
}

fn check(
    arguments: &[JsValue],
    test: fn(&[u8]) -> bool,
    context: &mut Context,
) -> JsResult<JsValue> {
    let expected = "an instance of ArrayBuffer, Buffer, or TypedArray";
    Ok(source("input", expected, arguments.get_or_undefined(0), context)?.read(test).into())
}

fn transcode(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let source = ByteView::expect_uint8("source", arguments.get_or_undefined(0), context)?;
    let is_charset =
        |it: &Encoding| !matches!(it, Encoding::Base64 | Encoding::Base64Url | Encoding::Hex);
    let [Some(from), Some(to)] =
        [1, 2].map(|at| Encoding::named(arguments.get_or_undefined(at)).filter(is_charset))
    else {
        let code = "U_ILLEGAL_ARGUMENT_ERROR";
        let error =
            JsNativeError::error().with_message(format!("Unable to transcode Buffer [{code}]"));
        let error = errors::with_property(error.into(), "code", js_string!(code), context);
        return Err(errors::with_property(error, "errno", 1, context));
    };
    let text = decoded(source.read(|bytes| from.decode(bytes)), context)?.to_string(context)?;
    let narrowed = |last: u8| {
        let narrow = |c| u8::try_from(c).ok().filter(|&byte| byte <= last).unwrap_or(b'?');
        utf8(&text).chars().map(narrow).collect()
    };
    let bytes = match to {
        Encoding::Ascii => narrowed(0x7F),
        Encoding::Latin1 => narrowed(0xFF),
        _ => to.encode(&text),
    };
    from_bytes(&bytes, context)
}
