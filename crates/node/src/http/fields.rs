//! Lists of headers: checking, searching, writing and folding.

use std::borrow::Cow;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::string::JsStrVariant;
use boa_engine::{Context, Finalize, JsArgs, JsObject, JsResult, JsString, JsValue};
use boa_engine::{Trace, js_string};
use jsrun_host::bind::{self, Members, Name, errors, hot, key};

use super::framing::{is_field_value, is_token, lists};
use super::latin1;

// What is noted of the headers that bear on framing.
pub(super) const CONNECTION: u32 = 1;
pub(super) const CLOSE: u32 = 1 << 1;
pub(super) const CODING: u32 = 1 << 2;
pub(super) const CHUNKED: u32 = 1 << 3;
pub(super) const LENGTH: u32 = 1 << 4;
pub(super) const DATE: u32 = 1 << 5;
pub(super) const EXPECT: u32 = 1 << 6;
pub(super) const TRAILER: u32 = 1 << 7;
pub(super) const KEEP_ALIVE: u32 = 1 << 8;

/// Of each of these a message has one, so that a repeat is dropped.
#[rustfmt::skip]
const SINGLE: [&str; 18] = [
    "age", "authorization", "content-length", "content-type", "etag", "expires", "from", "host",
    "if-modified-since", "if-unmodified-since", "last-modified", "location", "max-forwards",
    "proxy-authorization", "referer", "retry-after", "server", "user-agent",
];

/// Names and values as a script gave them. A value may be an array, for as many lines.
#[derive(Clone, Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Fields(pub Vec<(JsValue, JsValue)>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Head,
    Trailers,
}

pub(super) fn add(members: Members<'_>) -> Members<'_> {
    members
        .method("checkName", 2, |_, arguments, context| {
            let label = arguments.get_or_undefined(1).as_string().map(|label| bind::utf8(&label));
            let label = label.as_deref().unwrap_or("Header name");
            check_name(arguments.get_or_undefined(0), label, context).map(|_| JsValue::undefined())
        })
        .method("checkValue", 2, |_, arguments, context| {
            let [name, value] = [0, 1].map(|at| arguments.get_or_undefined(at));
            check_value(name, value, Section::Head, context).map(|_| JsValue::undefined())
        })
        .method("serialize", 1, |_, arguments, context| {
            let (fields, mut text) =
                (Fields::of(arguments.get_or_undefined(0), context)?, Vec::new());
            fields.write(Section::Head, None, &mut text, context).map(|_| latin1(&text).into())
        })
        .method("fold", 2, fold)
        .method("valueIn", 2, value_in)
}

/// None if a character does not fit a byte.
fn bytes_of(text: &JsString) -> Option<Cow<'_, [u8]>> {
    match text.variant() {
        JsStrVariant::Latin1(bytes) => Some(bytes.into()),
        JsStrVariant::Utf16(units) => units.iter().map(|&unit| u8::try_from(unit).ok()).collect(),
    }
}

/// None if the text could be taken for more than a value.
pub(super) fn value_bytes(text: &JsString) -> Option<Cow<'_, [u8]>> {
    bytes_of(text).filter(|it| is_field_value(it))
}

pub(super) fn lower_case(name: &JsString) -> Vec<u8> {
    bytes_of(name).unwrap_or_default().to_ascii_lowercase()
}

fn shown(value: &JsValue, context: &mut Context) -> JsResult<String> {
    Ok(bind::utf8(&value.to_string(context)?))
}

pub(super) fn check_name(name: &JsValue, label: &str, context: &mut Context) -> JsResult<JsString> {
    if let Some(name) = name.as_string().filter(|it| bytes_of(it).is_some_and(|it| is_token(&it))) {
        return Ok(name);
    }
    let message = format!("{label} must be a valid HTTP token [\"{}\"]", shown(name, context)?);
    Err(errors::type_error("ERR_INVALID_HTTP_TOKEN", message, context))
}

pub(super) fn check_value(
    name: &JsValue,
    value: &JsValue,
    section: Section,
    context: &mut Context,
) -> JsResult<JsString> {
    if value.is_undefined() {
        let message =
            format!("Invalid value \"undefined\" for header \"{}\"", shown(name, context)?);
        return Err(errors::type_error("ERR_HTTP_INVALID_HEADER_VALUE", message, context));
    }
    let text = value.to_string(context)?;
    if value_bytes(&text).is_some() {
        return Ok(text);
    }
    let kind = if section == Section::Head { "header" } else { "trailer" };
    let message = format!("Invalid character in {kind} content [\"{}\"]", shown(name, context)?);
    Err(errors::type_error("ERR_INVALID_CHAR", message, context))
}

/// The bits that a header sets.
pub(super) fn note(name: &[u8], value: &[u8]) -> u32 {
    let is = |known: &str| name.eq_ignore_ascii_case(known.as_bytes());
    let listed = |item, bit| if lists(value, item) { bit } else { 0 };
    match () {
        () if is("connection") => CONNECTION | listed("close", CLOSE),
        () if is("transfer-encoding") => CODING | listed("chunked", CHUNKED),
        () if is("content-length") => LENGTH,
        () if is("date") => DATE,
        () if is("expect") => EXPECT,
        () if is("trailer") => TRAILER,
        () if is("keep-alive") => KEEP_ALIVE,
        () => 0,
    }
}

fn length(list: &JsObject, context: &mut Context) -> JsResult<u32> {
    hot!("length").get(list, context)?.to_u32(context)
}

fn is_array(value: &JsValue) -> bool {
    value.as_object().is_some_and(|object| object.is_array())
}

fn is_named(name: &JsValue, wanted: &[u8]) -> bool {
    let is_it = |name| bytes_of(&name).is_some_and(|it| it.eq_ignore_ascii_case(wanted));
    name.as_string().is_some_and(is_it)
}

/// The values of one header as one.
fn join(
    name: &[u8],
    earlier: &JsValue,
    value: &JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let separator = if name == b"cookie" { js_string!("; ") } else { js_string!(", ") };
    Ok(js_string!(&earlier.to_string(context)?, &separator, &value.to_string(context)?).into())
}

impl Fields {
    /// Reads headers given as an object, as pairs, or as names and values in turn.
    pub fn of(given: &JsValue, context: &mut Context) -> JsResult<Self> {
        let (object, mut pairs) = (given.to_object(context)?, Vec::new());
        let pair = |list: &JsObject, at: u32, context: &mut Context| -> JsResult<_> {
            context.check_interrupt()?;
            Ok((list.get(at, context)?, list.get(at + 1, context)?))
        };
        if !object.is_array() {
            let class = context.intrinsics().constructors().object().constructor();
            let names =
                bind::call_method(&class, key!("keys"), std::slice::from_ref(given), context)?;
            bind::for_each(&names, context, |name, context| {
                let value = object.get(name.to_property_key(context)?, context)?;
                pairs.push((name, value));
                Ok(())
            })?;
        } else if is_array(&object.get(0, context)?) {
            bind::for_each(given, context, |each, context| {
                pair(&each.to_object(context)?, 0, context).map(|it| pairs.push(it))
            })?;
        } else {
            let length = length(&object, context)?;
            if length % 2 == 1 {
                return Err(errors::invalid_arg_value("headers", given, "is invalid", context));
            }
            for at in (0..length).step_by(2) {
                pairs.push(pair(&object, at, context)?);
            }
        }
        Ok(Self(pairs))
    }

    /// The place of a name in any case.
    fn find(&self, wanted: &JsString) -> Option<usize> {
        let wanted = bytes_of(wanted)?;
        self.0.iter().position(|(name, _)| is_named(name, &wanted))
    }

    pub fn get(&self, name: &JsString) -> Option<&JsValue> {
        Some(&self.0[self.find(name)?].1)
    }

    /// A name that is there keeps its place, and takes this spelling.
    pub fn set(&mut self, name: JsString, value: JsValue) {
        match self.find(&name) {
            Some(at) => self.0[at] = (name.into(), value),
            None => self.0.push((name.into(), value)),
        }
    }

    /// Changes the value of a name that is there.
    pub fn replace(&mut self, name: &JsString, value: JsValue) {
        if let Some(at) = self.find(name) {
            self.0[at].1 = value;
        }
    }

    pub fn remove(&mut self, name: &JsString) {
        if let Some(at) = self.find(name) {
            self.0.remove(at);
        }
    }

    /// Writes the lines, and gives the bits that they set. An array under a `unique` name makes one.
    ///
    /// It checks the very bytes that it writes, since an array or a `toString` may have changed
    /// since `setHeader` saw it. So no value can become another header.
    pub fn write(
        &self,
        section: Section,
        unique: Option<JsObject>,
        out: &mut Vec<u8>,
        context: &mut Context,
    ) -> JsResult<u32> {
        let label = if section == Section::Head { "Header name" } else { "Trailer name" };
        let (unique, mut noted) = (unique.map(JsArray::from_object).transpose()?, 0);
        for (given, value) in &self.0 {
            let name = check_name(given, label, context)?;
            let name = bytes_of(&name).unwrap_or_default();
            let mut add_line = |value: &[u8]| {
                noted |= note(&name, value);
                for part in [&name[..], b": ", value, b"\r\n"] {
                    out.extend_from_slice(part);
                }
            };
            if !is_array(value) {
                add_line(
                    &bytes_of(&check_value(given, value, section, context)?).unwrap_or_default(),
                );
                continue;
            }
            let mut values = Vec::new();
            bind::for_each(value, context, |each, context| {
                let text = check_value(given, &each, section, context)?;
                values.push(bytes_of(&text).unwrap_or_default().into_owned());
                Ok(())
            })?;
            let key = name.to_ascii_lowercase();
            let is_unique = match &unique {
                Some(unique) => unique.index_of(latin1(&key), None, context)?.is_some(),
                None => false,
            };
            if values.len() > 1 && (is_unique || key == b"cookie") {
                values = vec![values.join(&b"; "[..])];
            }
            values.iter().for_each(|value| add_line(value));
        }
        Ok(noted)
    }
}

/// Makes the `headers` of a message from its `rawHeaders`.
fn fold(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let raw = arguments.get_or_undefined(0).to_object(context)?;
    let (joins_all, headers) = (arguments.get_or_undefined(1).to_boolean(), bind::object(context));
    for at in (0..length(&raw, context)?).step_by(2) {
        context.check_interrupt()?;
        let name = lower_case(&raw.get(at, context)?.to_string(context)?);
        let (key, value) = (PropertyKey::from(latin1(&name)), raw.get(at + 1, context)?);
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
            (name, Some(earlier)) => join(name, &earlier, &value, context)?,
        };
        headers.create_data_property_or_throw(key, value, context)?;
    }
    Ok(headers.into())
}

/// All that `rawHeaders` has under one name, or null.
fn value_in(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let raw = arguments.get_or_undefined(0).to_object(context)?;
    let name = lower_case(&arguments.get_or_undefined(1).to_string(context)?);
    let mut all = JsValue::null();
    for at in (0..length(&raw, context)?).step_by(2) {
        if is_named(&raw.get(at, context)?, &name) {
            let value = raw.get(at + 1, context)?;
            all = if all.is_null() { value } else { join(&name, &all, &value, context)? };
        }
    }
    Ok(all)
}
