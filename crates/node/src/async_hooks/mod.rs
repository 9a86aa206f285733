//! `AsyncLocalStorage`, on the async context that the engine and the loop carry.

mod frame;

use boa_engine::js_string;
use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, Trace};
use jsrun_host::bind::{self, Members, errors};

#[derive(Trace, Finalize, JsData)]
struct Storage {
    name: JsString,
    default: JsValue,
}

/// 0 in a microtask and 1 in the entry script, as in Node. A callback has an odd number above that.
fn callback_id(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let state = jsrun_host::State::of(context);
    let outside = u64::from(!state.jobs.is_draining());
    Ok(state.running.get().map_or(outside, |id| 2 * id.0 + 3).into())
}

/// `internal/async_hooks/native`.
pub(super) fn module(context: &mut Context) -> JsResult<JsValue> {
    let (class, prototype) = bind::class("AsyncLocalStorage", 0, construct, context);
    Members::of(&class, context)
        .hidden()
        .method("bind", 1, bind_function)
        .method("snapshot", 0, snapshot);
    Members::of(&prototype, context)
        .hidden()
        .frameless()
        .getter("name", |this, context| {
            Ok(receiver(this, context)?.borrow().data().name.clone().into())
        })
        .method("disable", 0, |this, _, context| {
            frame::forget(&receiver(this, context)?, context);
            Ok(JsValue::undefined())
        })
        .method("enterWith", 1, |this, arguments, context| {
            let store = arguments.get_or_undefined(0).clone();
            frame::enter(&receiver(this, context)?, Some(store), context);
            Ok(JsValue::undefined())
        })
        .method("run", 2, |this, arguments, context| {
            let call = arguments.get(1..).unwrap_or_default();
            run(this, arguments.get_or_undefined(0).clone(), call, context)
        })
        .method("exit", 1, |this, call, context| run(this, JsValue::undefined(), call, context))
        .method("getStore", 0, get_store);
    Members::new(context)
        .value("AsyncLocalStorage", class)
        .method("callbackId", 0, callback_id)
        .into_result()
}

fn construct(class: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(class) = class.as_object() else {
        let message = "Class constructor AsyncLocalStorage cannot be invoked without 'new'";
        return Err(boa_engine::JsNativeError::typ().with_message(message).into());
    };
    let given = arguments.get_or_undefined(0);
    let options = match given.as_object() {
        Some(options) => options,
        None if given.is_undefined() => bind::object(context),
        None => return Err(errors::invalid_arg_type("options", "of type object", given, context)),
    };
    let default = options.get(js_string!("defaultValue"), context)?;
    let name = options.get(js_string!("name"), context)?;
    let name = if name.is_undefined() { js_string!() } else { name.to_string(context)? };
    let prototype = class.get(js_string!("prototype"), context)?.as_object();
    Ok(JsObject::new(context.root_shape(), prototype, Storage { name, default }).upcast().into())
}

#[inline]
fn receiver(this: &JsValue, context: &mut Context) -> JsResult<JsObject<Storage>> {
    let storage = this.as_object().and_then(|object| object.downcast().ok());
    storage.ok_or_else(|| errors::invalid_this("AsyncLocalStorage", context))
}

fn get_store(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let storage = receiver(this, context)?;
    Ok(frame::store(&storage, context).unwrap_or_else(|| storage.borrow().data().default.clone()))
}

/// `call` is a function and then its arguments.
fn run(
    this: &JsValue,
    store: JsValue,
    call: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let storage = receiver(this, context)?;
    let function = errors::expect_function("callback", call.get_or_undefined(0), context)?;
    let outer_store = frame::store(&storage, context);
    let outer = frame::enter(&storage, Some(store), context);
    let inner = context.async_context().cloned();
    let result = function.call(&JsValue::null(), &call[1..], context);
    if frame::is_untouched(inner.as_ref(), context) {
        context.replace_async_context(outer);
    } else {
        // What the function did to other storages outlasts it.
        frame::enter(&storage, outer_store, context);
    }
    result
}

/// A function that calls its first argument with the rest, in the async context of now.
fn snapshot(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let body = |this: &JsValue, call: &[JsValue], frame: &Option<_>, context: &mut Context| {
        let function = errors::expect_function("fn", call.get_or_undefined(0), context)?;
        call_in(frame.clone(), &function, this, &call[1..], context)
    };
    Ok(bind::closure("bound", context.async_context().cloned(), body, context).into())
}

fn bind_function(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let function = errors::expect_function("fn", arguments.get_or_undefined(0), context)?;
    let length = function.get(js_string!("length"), context)?;
    let bound = bind::closure(
        "bound",
        (context.async_context().cloned(), function),
        |this, arguments, (frame, function), context| {
            call_in(frame.clone(), function, this, arguments, context)
        },
        context,
    );
    Members::of(&bound, context).hidden().value("length", length).into_result()
}

fn call_in(
    frame: Option<JsObject>,
    function: &JsObject,
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let outer = context.replace_async_context(frame);
    let result = function.call(this, arguments, context);
    context.replace_async_context(outer);
    result
}
