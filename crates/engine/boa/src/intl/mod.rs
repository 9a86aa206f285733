//! What `Intl.NumberFormat` and `Intl.DateTimeFormat` need, beyond ICU4X, to give Node's output,
//! and `Intl.RelativeTimeFormat`.

pub(crate) mod conventions;
mod date_format;
mod date_options;
mod date_parts;
mod number;
mod parts;
mod relative_time;

pub(crate) use date_format::{DateFormat, long_zone_name};
pub(crate) use date_options::DateOptions;
pub(crate) use number::Number;
pub(crate) use relative_time::RelativeTimeFormat;

use icu_locale::Locale;

use crate::builtins::options::OptionType;
use crate::{Context, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue};

fn unsupported(what: &str, locale: &Locale) -> JsError {
    let message = format!("{what} is not supported for the locale {}", locale.id);
    JsNativeError::range().with_message(message).into()
}

/// Reads an option that must be one of `allowed`.
fn choice(
    options: &JsObject,
    name: &str,
    allowed: &[&'static str],
    service: &str,
    context: &mut Context,
) -> JsResult<Option<&'static str>> {
    let value = options.get(JsString::from(name), context)?;
    if value.is_undefined() {
        return Ok(None);
    }
    let text = JsString::from_value(value, context)?.to_std_string_escaped();
    let message =
        || format!("Value {text} out of range for Intl.{service} options property {name}");
    let known = allowed.iter().find(|&&known| known == text);
    Ok(Some(known.ok_or_else(|| JsNativeError::range().with_message(message()))?))
}

/// A plain object with those of `entries` that have a value.
fn record(
    entries: impl IntoIterator<Item = (&'static str, Option<JsValue>)>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let object = JsObject::with_object_proto(context.intrinsics());
    for (name, value) in entries {
        if let Some(value) = value {
            object.create_data_property(JsString::from(name), value, context)?;
        }
    }
    Ok(object.into())
}

fn text(text: &str) -> JsValue {
    JsString::from(text).into()
}
