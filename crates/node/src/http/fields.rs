//! Lists of headers, each a flat array of names and values: checking, searching, writing, folding.

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::string::JsStrVariant;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use jsrun_host::bind::{self, Members, Name, errors, hot};

use super::framing::{is_field_value, is_token, lists};
use super::latin1;

/// The headers that bear on framing, each with an item that its value must list, if any.
/// `serialize` sets a bit for each that it meets, and `head.js` names the bits in this order.
const NOTED: [(&str, Option<&str>); 9] = [
    ("connection", None),
    ("connection", Some("close")),
    ("transfer-encoding", None),
    ("transfer-encoding", Some("chunked")),
    ("content-length", None),
    ("date", None),
    ("expect", None),
    ("trailer", None),
    ("keep-alive", None),
];

/// Of each of these a message has one, so that a repeat is dropped.
#[rustfmt::skip]
const SINGLE: [&str; 18] = [
    "age", "authorization", "content-length", "content-type", "etag", "expires", "from", "host",
    "if-modified-since", "if-unmodified-since", "last-modified", "location", "max-forwards",
    "proxy-authorization", "referer", "retry-after", "server", "user-agent",
];

pub(super) fn add(members: Members<'_>) -> Members<'_> {
    members
        .method("checkName", 2, |_, arguments, context| {
            let label = arguments.get_or_undefined(1).as_string().map(|label| bind::utf8(&label));
            let label = label.as_deref().unwrap_or("Header name");
            name_bytes(arguments.get_or_undefined(0), label, context).map(|_| JsValue::undefined())
        })
        .method("checkValue", 2, |_, arguments, context| {
            let [name, value] = [0, 1].map(|at| arguments.get_or_undefined(at));
            value_bytes(name, value, "header", context).map(|_| JsValue::undefined())
        })
        .method("find", 2, find)
        .method("serialize", 3, serialize)
        .method("fold", 2, fold)
}

/// None if a character does not fit a byte.
fn bytes_of(text: &JsString) -> Option<Vec<u8>> {
    match text.variant() {
        JsStrVariant::Latin1(bytes) => Some(bytes.to_vec()),
        JsStrVariant::Utf16(units) => units.iter().map(|&unit| unit.try_into().ok()).collect(),
    }
}

fn shown(value: &JsValue, context: &mut Context) -> JsResult<String> {
    Ok(bind::utf8(&value.to_string(context)?))
}

fn name_bytes(name: &JsValue, label: &str, context: &mut Context) -> JsResult<Vec<u8>> {
    if let Some(bytes) = name.as_string().as_ref().and_then(bytes_of).filter(|it| is_token(it)) {
        return Ok(bytes);
    }
    let message = format!("{label} must be a valid HTTP token [\"{}\"]", shown(name, context)?);
    Err(errors::type_error("ERR_INVALID_HTTP_TOKEN", message, context))
}

fn value_bytes(
    name: &JsValue,
    value: &JsValue,
    kind: &str,
    context: &mut Context,
) -> JsResult<Vec<u8>> {
    if value.is_undefined() {
        let message =
            format!("Invalid value \"undefined\" for header \"{}\"", shown(name, context)?);
        return Err(errors::type_error("ERR_HTTP_INVALID_HEADER_VALUE", message, context));
    }
    if let Some(bytes) = bytes_of(&value.to_string(context)?).filter(|it| is_field_value(it)) {
        return Ok(bytes);
    }
    let message = format!("Invalid character in {kind} content [\"{}\"]", shown(name, context)?);
    Err(errors::type_error("ERR_INVALID_CHAR", message, context))
}

fn length(list: &JsObject, context: &mut Context) -> JsResult<u32> {
    hot!("length").get(list, context)?.to_u32(context)
}

fn for_each_pair(
    list: &JsValue,
    context: &mut Context,
    mut visit: impl FnMut(JsValue, JsValue, &mut Context) -> JsResult<()>,
) -> JsResult<()> {
    let list = list.to_object(context)?;
    for at in (0..length(&list, context)?).step_by(2) {
        context.check_interrupt()?;
        visit(list.get(at, context)?, list.get(at + 1, context)?, context)?;
    }
    Ok(())
}

fn lower(unit: u16) -> u16 {
    u8::try_from(unit).map_or(unit, |byte| byte.to_ascii_lowercase().into())
}

fn find(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let list = arguments.get_or_undefined(0).to_object(context)?;
    let wanted = errors::expect_string("name", arguments.get_or_undefined(1), context)?;
    let length = length(&list, context)?;
    for at in (0..length).step_by(2) {
        let name = list.get(at, context)?.as_string().unwrap_or_default();
        if name.len() == wanted.len() && name.iter().map(lower).eq(wanted.iter().map(lower)) {
            return Ok(at.into());
        }
    }
    Ok(length.into())
}

/// Checks the very bytes that it writes, since an array or a `toString` may have changed since
/// `setHeader` saw it. So no value can become another header.
fn serialize(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (label, kind) = match arguments.get_or_undefined(2).to_boolean() {
        true => ("Trailer name", "trailer"),
        false => ("Header name", "header"),
    };
    let unique = arguments.get_or_undefined(1).as_object().map(JsArray::from_object).transpose()?;
    let (mut text, mut noted) = (Vec::with_capacity(256), 0);
    for_each_pair(arguments.get_or_undefined(0), context, |given_name, value, context| {
        let name = name_bytes(&given_name, label, context)?;
        let mut values = Vec::new();
        if value.as_object().is_some_and(|object| object.is_array()) {
            bind::for_each(&value, context, |each, context| {
                value_bytes(&given_name, &each, kind, context).map(|bytes| values.push(bytes))
            })?;
            let key = name.to_ascii_lowercase();
            let is_unique = match &unique {
                Some(unique) => unique.index_of(latin1(&key), None, context)?.is_some(),
                None => false,
            };
            if values.len() > 1 && (is_unique || key == b"cookie") {
                values = vec![values.join(&b"; "[..])];
            }
        } else {
            values.push(value_bytes(&given_name, &value, kind, context)?);
        }
        for value in values {
            for (bit, (known, item)) in NOTED.into_iter().enumerate() {
                let is_it = name.eq_ignore_ascii_case(known.as_bytes());
                noted |= u32::from(is_it && item.is_none_or(|item| lists(&value, item))) << bit;
            }
            for part in [&name[..], b": ", &value, b"\r\n"] {
                text.extend_from_slice(part);
            }
        }
        Ok(())
    })?;
    Ok(bind::array([JsValue::from(latin1(&text)), noted.into()], context))
}

/// Makes the `headers` of a message from its `rawHeaders`.
fn fold(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let joins_all = arguments.get_or_undefined(1).to_boolean();
    let headers = bind::object(context);
    for_each_pair(arguments.get_or_undefined(0), context, |name, value, context| {
        let name = bytes_of(&name.to_string(context)?).unwrap_or_default().to_ascii_lowercase();
        let key = PropertyKey::from(latin1(&name));
        let earlier = headers.borrow().properties().get(&key).and_then(|it| it.value().cloned());
        let value = match (&name[..], earlier) {
            (b"set-cookie", None) => bind::array([value], context),
            (b"set-cookie", Some(cookies)) => {
                JsArray::from_object(cookies.to_object(context)?)?.push(value, context)?;
                cookies
            }
            (_, None) => value,
            (name, Some(first)) if !joins_all && SINGLE.iter().any(|it| it.as_bytes() == name) => {
                first
            }
            (name, Some(earlier)) => {
                let separator = if name == b"cookie" { js_string!("; ") } else { js_string!(", ") };
                js_string!(&earlier.to_string(context)?, &separator, &value.to_string(context)?)
                    .into()
            }
        };
        headers.create_data_property_or_throw(key, value, context).map(drop)
    })?;
    Ok(headers.into())
}
