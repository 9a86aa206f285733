//! Process warnings: emitted from a tick, and printed by a listener that scripts can remove.

use boa_engine::builtins::error::Error;
use boa_engine::{Context, JsArgs, JsError, JsNativeError, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{Members, errors, text_property};
use jsrun_host::{Callback, State};
use jsrun_world::Stream;

/// `process.emitWarning(message, name, code)`.
pub(crate) fn warn(
    name: &str,
    message: &str,
    code: Option<&str>,
    context: &mut Context,
) -> JsResult<()> {
    let code = code.map(|code| js_string!(code).into()).unwrap_or_default();
    let arguments = [js_string!(message).into(), js_string!(name).into(), code];
    emit_warning(&JsValue::undefined(), &arguments, context).map(drop)
}

pub(super) fn emit_warning(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    let [name, code, detail] = options(arguments, context)?;
    let warning = match (given.as_string(), given.as_object()) {
        (Some(message), _) => {
            let name = name.unwrap_or_else(|| "Warning".into());
            let warning = JsNativeError::error().with_message(message.to_std_string_lossy());
            let warning = warning.into_opaque(context);
            errors::retitle(&warning, "Error", &name, context)?;
            let fields = [("name", Some(name)), ("code", code), ("detail", detail)];
            let present =
                fields.into_iter().filter_map(|(key, text)| Some((key, js_string!(text?))));
            present
                .fold(Members::of(&warning, context), |all, (key, text)| all.value(key, text))
                .finish()
        }
        (_, Some(error)) if error.is::<Error>() => error,
        _ => {
            let expected = "of type string or an instance of Error";
            return Err(errors::invalid_arg_type("warning", expected, given, context));
        }
    };
    let is_deprecation =
        text_property(&warning, "name", context)?.as_deref() == Some("DeprecationWarning");
    let process = super::process(context)?.object.clone();
    if is_deprecation && process.get(js_string!("noDeprecation"), context)?.to_boolean() {
        return Ok(JsValue::undefined());
    }
    let throws =
        is_deprecation && process.get(js_string!("throwDeprecation"), context)?.to_boolean();
    let tick = Callback::native(None, context, move |_, context| match throws {
        true => Err(JsError::from_opaque(warning.clone().into())),
        false => super::emit("warning", &[warning.clone().into()], context).map(drop),
    });
    super::queue_tick(tick, context);
    Ok(JsValue::undefined())
}

/// The name, code and detail, given as an object or in turn. A function in either place is the
/// frame to cut the stack at.
fn options(arguments: &[JsValue], context: &mut Context) -> JsResult<[Option<String>; 3]> {
    let (mut name, mut code, mut detail) =
        (arguments.get_or_undefined(1).clone(), arguments.get_or_undefined(2).clone(), None);
    if let Some(options) =
        name.as_object().filter(|object| !object.is_callable() && !object.is_array())
    {
        name = Some(options.get(js_string!("type"), context)?)
            .filter(JsValue::to_boolean)
            .unwrap_or_default();
        code = options.get(js_string!("code"), context)?;
        detail = text_property(&options, "detail", context)?;
    }
    let mut optional = |label, value: JsValue| -> JsResult<_> {
        if value.is_undefined() || value.is_callable() {
            return Ok(None);
        }
        Ok(Some(errors::expect_string(label, &value, context)?.to_std_string_lossy()))
    };
    Ok([optional("type", name)?.filter(|name| !name.is_empty()), optional("code", code)?, detail])
}

pub(super) fn print(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(warning) = arguments.get_or_undefined(0).as_object().filter(JsObject::is::<Error>)
    else {
        return Ok(JsValue::undefined());
    };
    let state = State::of(context);
    let [name, code] = ["name", "code"].map(|key| text_property(&warning, key, context));
    let (name, code) = (name?, code?);
    if state.flags.no_warnings
        || name.iter().chain(&code).any(|it| state.flags.disable_warning.contains(it))
        || super::variable("NODE_NO_WARNINGS", context)?.as_deref() == Some("1")
    {
        return Ok(JsValue::undefined());
    }
    let is_traced = state.flags.trace_warnings
        || name.as_deref() == Some("DeprecationWarning")
            && super::settled(js_string!("traceDeprecation"), context)?
                .is_some_and(|it| it.to_boolean());
    let code = code.map_or(String::new(), |code| format!("[{code}] "));
    let detail =
        text_property(&warning, "detail", context)?.map_or(String::new(), |detail| detail + "\n");
    let title = if is_traced { warning.get(js_string!("stack"), context)? } else { warning.into() };
    let title = title.to_string(context)?.to_std_string_lossy();
    let pid = super::facts::pid(&state);
    let text = format!("(node:{pid}) {code}{title}\n{detail}");
    match super::InWorker::of(context) {
        Some(worker) => worker.0(Stream::Err, text.as_bytes(), context),
        None => state.write(Stream::Err, text.as_bytes())?,
    }
    Ok(JsValue::undefined())
}
