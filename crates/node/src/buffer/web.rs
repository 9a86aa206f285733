//! `atob`, `btoa`, and the native halves of `TextEncoder` and `TextDecoder`.

use boa_engine::object::builtins::{AlignedVec, JsArrayBuffer, JsUint8Array};
use boa_engine::{Context, JsArgs, JsError, JsResult, JsString, JsValue, js_string};
use jsrun_host::bind::{Members, errors, utf8};

use super::arguments::decoded;
use super::{ByteView, Encoding};

pub(super) fn atob(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut digits = utf8(&input(arguments, context)?).into_bytes();
    digits.retain(|digit| !digit.is_ascii_whitespace());
    let padding = digits.iter().rev().take(2).take_while(|&&digit| digit == b'=').count();
    if digits.len().is_multiple_of(4) {
        digits.truncate(digits.len() - padding);
    }
    if !digits.iter().all(|digit| digit.is_ascii_alphanumeric() || b"+/".contains(digit)) {
        return Err(invalid_character("Invalid character", context));
    }
    match jsrun_host::bind::base64::decode_digits(&digits) {
        Some(bytes) => decoded(Encoding::Latin1.decode(&bytes), context),
        None => {
            Err(invalid_character("The string to be decoded is not correctly encoded.", context))
        }
    }
}

pub(super) fn btoa(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = input(arguments, context)?;
    if text.iter().any(|unit| unit > 0xFF) {
        return Err(invalid_character("Invalid character", context));
    }
    decoded(Encoding::Base64.decode(&Encoding::Latin1.encode(&text)), context)
}

fn input(arguments: &[JsValue], context: &mut Context) -> JsResult<JsString> {
    errors::require(&["input"], arguments, context)?;
    arguments[0].to_string(context)
}

fn invalid_character(message: &str, context: &mut Context) -> JsError {
    let arguments = [js_string!(message).into(), js_string!("InvalidCharacterError").into()];
    let class = context.global_object().get(js_string!("DOMException"), context);
    let error =
        class.and_then(|class| class.to_object(context)?.construct(&arguments, None, context));
    error.map_or_else(|error| error, |error| JsError::from_opaque(error.into()))
}

/// `internal/buffer/text`.
pub(crate) fn text_module(context: &mut Context) -> JsResult<JsValue> {
    let members =
        Members::new(context).method("encode", 1, encode).method("encodeInto", 2, encode_into);
    members.method("decodeUtf8", 2, decode_utf8).into_result()
}

fn encode(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = utf8(&arguments.get_or_undefined(0).to_string(context)?);
    let buffer =
        JsArrayBuffer::from_byte_block(AlignedVec::from_slice(0, text.as_bytes()), context)?;
    JsUint8Array::from_array_buffer(buffer, context).map(Into::into)
}

fn encode_into(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let source = errors::expect_string("src", arguments.get_or_undefined(0), context)?;
    let given = arguments.get_or_undefined(1);
    let target = ByteView::of_uint8(given, context).ok_or_else(|| {
        errors::invalid_arg_type("dest", "an instance of Uint8Array", given, context)
    })?;
    let text = utf8(&source.slice(0, target.len() + 1));
    let fitting = &text[..text.floor_char_boundary(target.len())];
    let written = target.write(fitting.as_bytes(), context)?;
    Members::new(context)
        .value("read", fitting.encode_utf16().count())
        .value("written", written)
        .into_result()
}

/// Gives the text, whether all of it was valid, and how many bytes at the end were kept back
/// because more may complete them.
fn decode_utf8(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let view = ByteView::expect_uint8("input", arguments.get_or_undefined(0), context)?;
    let expects_more = arguments.get_or_undefined(1).to_boolean();
    let (text, valid, kept) = view.read(|bytes| {
        let is_unfinished = |&count: &usize| {
            let error = str::from_utf8(&bytes[bytes.len() - count..]).err();
            error.is_some_and(|error| error.valid_up_to() == 0 && error.error_len().is_none())
        };
        let kept =
            (1..=bytes.len().min(3)).find(is_unfinished).filter(|_| expects_more).unwrap_or(0);
        let bytes = &bytes[..bytes.len() - kept];
        (Encoding::Utf8.decode(bytes), str::from_utf8(bytes).is_ok(), kept)
    });
    let text = decoded(text, context)?;
    Members::new(context)
        .value("text", text)
        .value("valid", valid)
        .value("kept", kept)
        .into_result()
}
