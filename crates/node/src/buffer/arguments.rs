//! The arguments and errors that `Buffer`'s functions share.

use boa_engine::{Context, JsError, JsResult, JsString, JsValue};
use jsrun_host::bind::{self, errors};

use super::encoding::MAX_STRING_LENGTH;
use super::{ByteView, Encoding};

pub(super) const MAX_LENGTH: usize = bind::MAX_SAFE_INTEGER as usize;

pub(super) fn receiver(this: &JsValue, context: &mut Context) -> JsResult<ByteView> {
    ByteView::of(this, context).ok_or_else(|| {
        errors::type_error("ERR_INVALID_ARG_TYPE", "argument must be a buffer".into(), context)
    })
}

/// An integer from 0 to `most`, or `None` if it is undefined.
pub(super) fn index(
    name: &str,
    value: &JsValue,
    most: usize,
    context: &mut Context,
) -> JsResult<Option<usize>> {
    if value.is_undefined() {
        return Ok(None);
    }
    Ok(Some(errors::expect_integer(name, value, 0..=most as i64, context)? as usize))
}

/// Any value as a whole number, with 0 for what is no number.
pub(super) fn whole(value: &JsValue, context: &mut Context) -> JsResult<Option<i64>> {
    if value.is_undefined() { Ok(None) } else { Ok(Some(value.to_number(context)? as i64)) }
}

/// The encoding that `name` names, or UTF-8 if it is undefined.
pub(super) fn encoding(name: &JsValue, context: &mut Context) -> JsResult<Encoding> {
    if name.is_undefined() {
        return Ok(Encoding::Utf8);
    }
    let name = name.to_string(context)?;
    Encoding::from_name(&name).ok_or_else(|| {
        let message = format!("Unknown encoding: {}", name.display_lossy());
        errors::type_error("ERR_UNKNOWN_ENCODING", message, context)
    })
}

/// Turns the `None` of [`Encoding::decode`] into its error.
pub(crate) fn decoded(text: Option<JsString>, context: &mut Context) -> JsResult<JsValue> {
    text.map(JsValue::from).ok_or_else(|| {
        let message =
            format!("Cannot create a string longer than {MAX_STRING_LENGTH:#x} characters");
        errors::error("ERR_STRING_TOO_LONG", message, context)
    })
}

/// The texts as one, unless that would be too long.
pub(crate) fn join_text(texts: &[JsString], context: &mut Context) -> JsResult<JsString> {
    let fits = texts.iter().map(JsString::len).sum::<usize>() <= MAX_STRING_LENGTH;
    let parts: Vec<_> = texts.iter().map(JsString::as_str).collect();
    decoded(fits.then(|| JsString::concat_array(&parts)), context)?.to_string(context)
}

pub(super) fn out_of_bounds(name: &str, context: &mut Context) -> JsError {
    let message = format!("\"{name}\" is outside of buffer bounds");
    errors::range_error("ERR_BUFFER_OUT_OF_BOUNDS", message, context)
}
