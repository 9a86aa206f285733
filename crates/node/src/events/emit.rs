//! `emitter.emit`.

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, js_string};
use jsrun_host::bind::{self, Name, errors, hot};

use super::listeners::{Listeners, Registry};
use crate::inspect;

pub(super) fn emit(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let emitter = this.to_object(context)?;
    let name = arguments.get_or_undefined(0).to_property_key(context)?;
    let is_error = matches!(&name, PropertyKey::String(name) if is_error(name));
    if is_error {
        tell_monitors(&emitter, arguments, context)?;
    }
    match notify(&emitter, name, arguments.get(1..).unwrap_or_default(), context)? {
        false if is_error => Err(unhandled(arguments.get_or_undefined(1), context)?),
        was_heard => Ok(was_heard.into()),
    }
}

/// `emitter.emit(name, ...arguments)`, for any event but 'error'.
#[inline]
pub(crate) fn emit_on(
    emitter: &JsObject,
    name: impl Name,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<()> {
    if hot!("emit").get(emitter, context)?.into_object() == Some(super::original_emit(context)?) {
        return notify(emitter, name, arguments, context).map(drop);
    }
    let event = [&[name.key().into()], arguments].concat();
    bind::call_method(emitter, hot!("emit"), &event, context).map(drop)
}

/// Calls an event's listeners, and says whether it has any.
#[inline]
pub(crate) fn notify(
    emitter: &JsObject,
    name: impl Name,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<bool> {
    let Some(registry) = Registry::of(emitter, context)? else { return Ok(false) };
    let this = JsValue::from(emitter.clone());
    let call = |listener: &JsObject, context: &mut Context| {
        let result = listener.call(&this, arguments, context)?;
        if result.is_object() {
            capture(emitter, result, name.key(), arguments, context)
        } else {
            Ok(())
        }
    };
    match registry.get(&name, context)? {
        Listeners::None => return Ok(false),
        Listeners::One(listener) => call(&listener, context)?,
        many => {
            for listener in &many.to_vec(context)? {
                call(listener, context)?;
            }
        }
    }
    Ok(true)
}

/// Most names differ in length, which is much quicker to compare.
#[inline]
fn is_error(name: &JsString) -> bool {
    name.len() == "error".len() && *name == js_string!("error")
}

/// Watches what a listener gave for a rejection, if the emitter asks for that.
fn capture(
    emitter: &JsObject,
    result: JsValue,
    name: PropertyKey,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<()> {
    if super::emitters(context)?.capture_setting.get(emitter, context)?.to_boolean() {
        let event = JsArray::from_iter([&[name.into()], arguments].concat(), context);
        super::fault("captureRejection", &[emitter.clone().into(), result, event.into()], context)?;
    }
    Ok(())
}

#[cold]
fn tell_monitors(emitter: &JsObject, event: &[JsValue], context: &mut Context) -> JsResult<()> {
    let monitor = super::emitters(context)?.error_monitor.clone();
    if let Some(registry) = Registry::of(emitter, context)?
        && registry.has(&PropertyKey::from(monitor.clone()), context)?
    {
        let event = [&[monitor.into()], &event[1..]].concat();
        bind::invoke(emitter, js_string!("emit"), &event, context)?;
    }
    Ok(())
}

/// What an `error` event with no listener throws.
#[cold]
fn unhandled(error: &JsValue, context: &mut Context) -> JsResult<JsError> {
    let class = context.intrinsics().constructors().error().constructor();
    if error.instance_of(&class.into(), context)? {
        return Ok(JsError::from_opaque(error.clone()));
    }
    let shown = match inspect::to_string(error, context) {
        Ok(shown) => shown,
        Err(_) => error.to_string(context)?.to_std_string_lossy(),
    };
    let wrapper =
        errors::error("ERR_UNHANDLED_ERROR", format!("Unhandled error. ({shown})"), context);
    Ok(errors::with_property(wrapper, "context", error.clone(), context))
}
