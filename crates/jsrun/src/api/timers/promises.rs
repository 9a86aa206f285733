//! `node:timers/promises`. A wait with no options is native, and the rest is in
//! `js/internal/timers/waits.js`.

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsResult, JsValue};

use crate::api::export;
use crate::bind::{self, Members};
use crate::modules::builtin;
use crate::runtime::{Callback, State};

const WAITS: &str = "internal/timers/waits";

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let exports = Members::new(context)
        .method("setTimeout", 2, set_timeout)
        .method("setImmediate", 1, set_immediate)
        .method("setInterval", 2, |_, arguments, context| {
            scripted("setInterval", arguments, context)
        })
        .lazy("scheduler", |context| export(WAITS, "scheduler", context));
    Ok(exports.finish().into())
}

fn set_timeout(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let delay = arguments.get_or_undefined(0);
    if !(delay.is_number() || delay.is_undefined()) || !arguments.get_or_undefined(2).is_undefined()
    {
        return scripted("setTimeout", arguments, context);
    }
    let delay = super::delay::coerce(delay, context)?;
    let (promise, resolve) = promise_of(arguments.get(1..2), context);
    let state = State::of(context);
    state.probe.queuing("setTimeout", &resolve, context);
    state.event_loop.set_timeout(delay.whole(), resolve);
    Ok(promise)
}

fn set_immediate(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if !arguments.get_or_undefined(1).is_undefined() {
        return scripted("setImmediate", arguments, context);
    }
    let (promise, resolve) = promise_of(arguments.get(..1), context);
    let state = State::of(context);
    state.probe.queuing("setImmediate", &resolve, context);
    state.event_loop.set_immediate(resolve);
    Ok(promise)
}

/// A promise, and the callback that resolves it with `value`.
#[inline]
fn promise_of(value: Option<&[JsValue]>, context: &mut Context) -> (JsValue, Callback) {
    let (promise, functions) = JsPromise::new_pending(context);
    (promise.into(), Callback::call(functions.resolve.into(), value.unwrap_or_default(), context))
}

fn scripted(name: &str, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let waits = builtin::require(WAITS, context)?.to_object(context)?;
    bind::invoke(&waits, name.into(), arguments, context)
}
