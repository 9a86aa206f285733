//! Node's coded errors, for built-ins in Rust and, as `internal/errors`, in JavaScript.

use boa_engine::js_string;
use boa_engine::{Context, JsArgs, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue};

use super::{Members, inspect};

/// Gives `error` a `code`, which also shows in its stack and string as in Node.
pub fn coded(error: JsNativeError, code: &str, context: &mut Context) -> JsError {
    let error = error.into_opaque(context);
    with_code(&error, code, context).err().unwrap_or_else(|| JsError::from_opaque(error.into()))
}

pub fn error(code: &str, message: String, context: &mut Context) -> JsError {
    coded(JsNativeError::error().with_message(message), code, context)
}

pub fn type_error(code: &str, message: String, context: &mut Context) -> JsError {
    coded(JsNativeError::typ().with_message(message), code, context)
}

pub fn range_error(code: &str, message: String, context: &mut Context) -> JsError {
    coded(JsNativeError::range().with_message(message), code, context)
}

/// `expected` continues "must be", as in "of type string" or "an instance of Buffer".
pub fn invalid_arg_type(
    name: &str,
    expected: &str,
    value: &JsValue,
    context: &mut Context,
) -> JsError {
    let subject = if name.ends_with(" argument") {
        name.to_owned()
    } else {
        format!("\"{name}\" {}", noun(name))
    };
    let received = match describe(value, context) {
        Ok(received) => received,
        Err(error) => return error,
    };
    let message = format!("The {subject} must be {expected}. Received {received}");
    type_error("ERR_INVALID_ARG_TYPE", message, context)
}

/// `reason` continues the argument's name, as in "is invalid".
pub fn invalid_arg_value(
    name: &str,
    value: &JsValue,
    reason: &str,
    context: &mut Context,
) -> JsError {
    let received = match inspect(value, context) {
        Ok(received) => shortened(received, 128, 128),
        Err(error) => return error,
    };
    let message = format!("The {} '{name}' {reason}. Received {received}", noun(name));
    type_error("ERR_INVALID_ARG_VALUE", message, context)
}

/// `range` continues "It must be", as in "an integer" or ">= 0".
pub fn out_of_range(name: &str, range: &str, value: &JsValue, context: &mut Context) -> JsError {
    let received = match inspect(value, context) {
        Ok(received) => received,
        Err(error) => return error,
    };
    let received = with_separators(&received);
    let message =
        format!("The value of \"{name}\" is out of range. It must be {range}. Received {received}");
    range_error("ERR_OUT_OF_RANGE", message, context)
}

pub fn invalid_this(class: &str, context: &mut Context) -> JsError {
    type_error("ERR_INVALID_THIS", format!("Value of \"this\" must be of type {class}"), context)
}

pub fn illegal_constructor(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Err(type_error("ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor".into(), context))
}

/// For a part of Node that jsrun lacks.
pub fn unsupported(name: &str, context: &mut Context) -> JsError {
    error("ERR_JSRUN_UNSUPPORTED", lack_of(name), context)
}

pub fn lack_of(name: &str) -> String {
    format!("jsrun does not support {name}. See docs/compatibility.md")
}

struct AbortClass {
    prototype: JsObject,
}

impl AbortClass {
    fn new(context: &mut Context) -> JsResult<Self> {
        let construct: super::Native = |class, arguments, context| {
            let parent = context.intrinsics().constructors().error().constructor();
            Ok(parent.construct(arguments, class.as_constructor().as_ref(), context)?.into())
        };
        let (_, prototype) = super::class("AbortError", 0, construct, context);
        prototype.set_prototype(Some(context.intrinsics().constructors().error().prototype()));
        Ok(Self { prototype })
    }
}

/// What an operation fails with when its signal aborts.
pub fn abort_error(cause: Option<JsValue>, context: &mut Context) -> JsError {
    let error =
        JsNativeError::error().with_message("The operation was aborted").into_opaque(context);
    match super::local(context, AbortClass::new) {
        Ok(class) => error.set_prototype(Some(class.prototype.clone())),
        Err(error) => return error,
    };
    let members = Members::of(&error, context)
        .value("code", js_string!("ABORT_ERR"))
        .value("name", js_string!("AbortError"));
    if let Some(cause) = cause {
        members.hidden().value("cause", cause);
    }
    JsError::from_opaque(error.into())
}

pub fn expect_function(name: &str, value: &JsValue, context: &mut Context) -> JsResult<JsObject> {
    value.as_callable().ok_or_else(|| invalid_arg_type(name, "of type function", value, context))
}

pub fn expect_string(name: &str, value: &JsValue, context: &mut Context) -> JsResult<JsString> {
    value.as_string().ok_or_else(|| invalid_arg_type(name, "of type string", value, context))
}

pub fn expect_number(name: &str, value: &JsValue, context: &mut Context) -> JsResult<f64> {
    value.as_number().ok_or_else(|| invalid_arg_type(name, "of type number", value, context))
}

pub fn expect_boolean(name: &str, value: &JsValue, context: &mut Context) -> JsResult<bool> {
    value.as_boolean().ok_or_else(|| invalid_arg_type(name, "of type boolean", value, context))
}

pub fn expect_non_negative(name: &str, value: &JsValue, context: &mut Context) -> JsResult<f64> {
    let number = expect_number(name, value, context)?;
    if number >= 0.0 { Ok(number) } else { Err(out_of_range(name, ">= 0", value, context)) }
}

/// Throws unless there is an argument for each name.
#[inline]
pub fn require(names: &[&str], arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
    if arguments.len() < names.len() { Err(missing(names, context)) } else { Ok(()) }
}

#[cold]
fn missing(names: &[&str], context: &mut Context) -> JsError {
    let noun = if names.len() > 1 { "arguments" } else { "argument" };
    let message = format!("The \"{}\" {noun} must be specified", names.join("\" and \""));
    type_error("ERR_MISSING_ARGS", message, context)
}

pub fn expect_integer(
    name: &str,
    value: &JsValue,
    range: std::ops::RangeInclusive<i64>,
    context: &mut Context,
) -> JsResult<i64> {
    let number = expect_number(name, value, context)?;
    let must_be = match number as i64 {
        _ if number.fract() != 0.0 => "an integer".to_owned(),
        integer if range.contains(&integer) => return Ok(integer),
        _ => format!(">= {} && <= {}", range.start(), range.end()),
    };
    Err(out_of_range(name, &must_be, value, context))
}

/// Adds an enumerable property to an error.
pub fn with_property(
    error: JsError,
    key: &str,
    value: impl Into<JsValue>,
    context: &mut Context,
) -> JsError {
    match error.into_opaque(context) {
        Ok(error) => {
            if let Some(object) = error.as_object() {
                Members::of(&object, context).value(key, value);
            }
            JsError::from_opaque(error)
        }
        Err(uncatchable) => uncatchable,
    }
}

/// Changes the name at the head of an error's stack.
pub fn retitle(error: &JsObject, from: &str, to: &str, context: &mut Context) -> JsResult<()> {
    let stack = error.get(js_string!("stack"), context)?.as_string();
    let stack = stack.map(|stack| stack.to_std_string_lossy());
    if let Some(rest) = stack.as_deref().and_then(|stack| stack.strip_prefix(from)) {
        Members::of(error, context).hidden().value("stack", js_string!(format!("{to}{rest}")));
    }
    Ok(())
}

fn with_code(error: &JsObject, code: &str, context: &mut Context) -> JsResult<()> {
    let name = text(error, js_string!("name"), context)?;
    retitle(error, &name, &format!("{name} [{code}]"), context)?;
    let members = Members::of(error, context).value("code", js_string!(code));
    members.hidden().method("toString", 0, |this, _, context| {
        let error = this.to_object(context)?;
        let name = text(&error, js_string!("name"), context)?;
        let code = text(&error, js_string!("code"), context)?;
        let message = text(&error, js_string!("message"), context)?;
        Ok(js_string!(format!("{name} [{code}]: {message}")).into())
    });
    Ok(())
}

fn text(object: &JsObject, key: JsString, context: &mut Context) -> JsResult<String> {
    Ok(object.get(key, context)?.to_string(context)?.to_std_string_lossy())
}

fn noun(name: &str) -> &'static str {
    if name.contains('.') { "property" } else { "argument" }
}

/// What follows "Received" when a value has the wrong type.
pub fn describe(value: &JsValue, context: &mut Context) -> JsResult<String> {
    if value.is_null_or_undefined() {
        return inspect(value, context);
    }
    let Some(object) = value.as_object() else {
        let shown = match value.as_string() {
            Some(text) => js_string!(shortened(text.to_std_string_lossy(), 28, 25)).into(),
            None => value.clone(),
        };
        return Ok(format!("type {} ({})", value.type_of(), inspect(&shown, context)?));
    };
    if object.is_callable() {
        return Ok(format!("function {}", text(&object, js_string!("name"), context)?));
    }
    match object.get(js_string!("constructor"), context)?.as_object() {
        Some(class) => Ok(format!("an instance of {}", text(&class, js_string!("name"), context)?)),
        None => inspect(value, context),
    }
}

fn shortened(text: String, limit: usize, kept: usize) -> String {
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(kept).chain("...".chars()).collect(),
        None => text,
    }
}

/// Groups the digits of a long integer, as in `4_294_967_297`.
fn with_separators(number: &str) -> String {
    let digits = number.trim_start_matches('-').trim_end_matches('n');
    if digits.parse::<u128>().is_ok_and(|value| value > 1 << 32) {
        number.replace(digits, &super::with_separators(digits))
    } else {
        number.to_owned()
    }
}

pub fn module(context: &mut Context) -> JsResult<JsValue> {
    fn string(arguments: &[JsValue], index: usize, context: &mut Context) -> JsResult<String> {
        Ok(arguments.get_or_undefined(index).to_string(context)?.to_std_string_lossy())
    }
    let exports = Members::new(context)
        .frameless()
        .method("coded", 3, |_, arguments, context| {
            let class = expect_function("class", arguments.get_or_undefined(0), context)?;
            let error = class.construct(&[arguments.get_or_undefined(2).clone()], None, context)?;
            with_code(&error, &string(arguments, 1, context)?, context)?;
            Ok(error.into())
        })
        .method("invalidArgType", 3, |_, arguments, context| {
            let (name, expected) = (string(arguments, 0, context)?, string(arguments, 1, context)?);
            invalid_arg_type(&name, &expected, arguments.get_or_undefined(2), context)
                .into_opaque(context)
        })
        .method("invalidArgValue", 2, |_, arguments, context| {
            let name = string(arguments, 0, context)?;
            let reason = match arguments.get_or_undefined(2).is_undefined() {
                true => "is invalid".to_owned(),
                false => string(arguments, 2, context)?,
            };
            invalid_arg_value(&name, arguments.get_or_undefined(1), &reason, context)
                .into_opaque(context)
        })
        .method("outOfRange", 3, |_, arguments, context| {
            let (name, range) = (string(arguments, 0, context)?, string(arguments, 1, context)?);
            out_of_range(&name, &range, arguments.get_or_undefined(2), context).into_opaque(context)
        })
        .method("abortError", 1, |_, arguments, context| {
            abort_error(arguments.first().cloned(), context).into_opaque(context)
        })
        .method("unsupported", 1, |_, arguments, context| {
            unsupported(&string(arguments, 0, context)?, context).into_opaque(context)
        });
    Ok(exports.finish().into())
}
