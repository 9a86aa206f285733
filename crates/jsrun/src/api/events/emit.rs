//! `emitter.emit`.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsValue, js_string};

use super::listeners::{Listeners, Registry};
use crate::api::inspect;
use crate::bind::{self, Members, errors};

pub(super) fn emit(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let (emitter, name) = (this.to_object(context)?, arguments.get_or_undefined(0));
    let registry = Registry::of(&emitter, context)?;
    let is_error = name.as_string().is_some_and(|name| name == js_string!("error"));
    let listeners = match registry {
        Some(registry) => {
            if is_error {
                tell_monitors(&emitter, &registry, arguments, context)?;
            }
            registry.get(name.to_property_key(context)?, context)?
        }
        None => Listeners::None,
    };
    match listeners {
        Listeners::None if is_error => Err(unhandled(arguments.get_or_undefined(1), context)?),
        Listeners::None => Ok(false.into()),
        Listeners::One(listener) => call(&listener, this, arguments, context).map(|()| true.into()),
        Listeners::Many(_) => {
            for listener in listeners.to_vec(context)? {
                let listener = errors::expect_function("listener", &listener, context)?;
                call(&listener, this, arguments, context)?;
            }
            Ok(true.into())
        }
    }
}

/// `event` is the name and then the arguments.
#[inline]
fn call(
    listener: &JsObject,
    this: &JsValue,
    event: &[JsValue],
    context: &mut Context,
) -> JsResult<()> {
    let result = listener.call(this, event.get(1..).unwrap_or_default(), context)?;
    if result.is_object() {
        let capture = super::emitters(context)?.capture.clone();
        if this.to_object(context)?.get(capture, context)?.to_boolean() {
            let event = JsArray::from_iter(event.iter().cloned(), context);
            super::fault("captureRejection", &[this.clone(), result, event.into()], context)?;
        }
    }
    Ok(())
}

#[cold]
fn tell_monitors(
    emitter: &JsObject,
    registry: &Registry,
    event: &[JsValue],
    context: &mut Context,
) -> JsResult<()> {
    let monitor = super::emitters(context)?.error_monitor.clone();
    if !matches!(registry.get(monitor.clone(), context)?, Listeners::None) {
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
    let wrapper = wrapper.into_opaque(context)?;
    Members::of(&wrapper.to_object(context)?, context).value("context", error.clone());
    Ok(JsError::from_opaque(wrapper))
}
