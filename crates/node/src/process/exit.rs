//! How a script ends its program, or keeps an exception from ending it.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, Members, errors};
use jsrun_host::uncaught::emit_exit;
use jsrun_host::{Ending, State};

use super::Process;

pub(super) fn add(members: Members<'_>) -> Members<'_> {
    members
        .method("exit", 1, exit)
        .method("reallyExit", 1, really_exit)
        .accessor(
            "exitCode",
            |_, _, context| {
                Ok(State::of(context).exit_code.get().map(JsValue::from).unwrap_or_default())
            },
            Some(set_exit_code),
        )
        .accessor("_exiting", |_, _, context| Ok(State::of(context).exiting.get().into()), None)
        .method("setUncaughtExceptionCaptureCallback", 1, set_capture_callback)
        .method("hasUncaughtExceptionCaptureCallback", 0, |_, _, context| {
            Ok(capture_callback(context).is_some().into())
        })
}

/// Offers an uncaught exception and its origin to the script, and says whether it was taken.
pub(crate) fn offer_uncaught(arguments: &[JsValue; 2], context: &mut Context) -> JsResult<bool> {
    super::emit("uncaughtExceptionMonitor", arguments, context)?;
    match capture_callback(context) {
        Some(capture) => {
            capture.call(&JsValue::undefined(), &arguments[..1], context).map(|_| true)
        }
        None => super::emit("uncaughtException", arguments, context),
    }
}

fn capture_callback(context: &Context) -> Option<JsObject> {
    bind::existing::<Process>(context)?.capture.borrow().clone()
}

fn exit(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if !arguments.is_empty() {
        set_exit_code(this, arguments, context)?;
    }
    State::of(context).probe.exits(context);
    emit_exit(context)?;
    // Packages that run hooks at exit replace this last step.
    let code = State::of(context).exit_code.get().unwrap_or(0);
    let process = super::process(context)?.object.clone();
    bind::invoke(&process, js_string!("reallyExit"), &[code.into()], context)
}

fn really_exit(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let code = arguments.get_or_undefined(0).to_i32(context)?;
    Err(State::of(context).end(Ending::Exited(code)))
}

fn set_exit_code(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    let code = match given.as_string() {
        _ if given.is_null_or_undefined() => None,
        Some(text) if !text.is_empty() && !text.to_number().is_nan() => Some(text.to_number()),
        _ => Some(errors::expect_number("code", given, context)?),
    };
    if let Some(code) = code.filter(|code| code.fract() != 0.0) {
        return Err(errors::out_of_range("code", "an integer", &code.into(), context));
    }
    State::of(context).exit_code.set(code.map(|code| code as i64 as i32));
    Ok(JsValue::undefined())
}

fn set_capture_callback(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    let callback = given.as_callable();
    if callback.is_none() && !given.is_null() {
        return Err(errors::invalid_arg_type("fn", "of type function or null", given, context));
    }
    if callback.is_some() && capture_callback(context).is_some() {
        let message = "`process.setupUncaughtExceptionCapture()` was called while a capture \
                       callback was already active";
        return Err(errors::error(
            "ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET",
            message.into(),
            context,
        ));
    }
    super::process(context)?.capture.replace(callback);
    Ok(JsValue::undefined())
}
