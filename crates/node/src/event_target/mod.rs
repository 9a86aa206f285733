//! The web's events: `EventTarget`, `Event`, `AbortController` and their kin, typed in
//! `event_target/native.d.ts`.

mod abort;
pub(crate) mod awaiting;
mod emitter;
pub(crate) mod event;
mod followers;
pub(crate) mod interface;
pub(crate) mod message_event;
pub(crate) mod page;
mod subscriptions;
mod table;
pub(crate) mod target;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};
use jsrun_host::bind::{self, Members, errors};
use jsrun_host::export;

pub(crate) use abort::{AbortListener, Signal};
pub(crate) use emitter::{
    Receiver, Receiving, add_handlers, deliver, emitter_class, first_listener,
};
use target::Target;
pub(crate) use target::{once_options, singleton};

pub(super) fn module(context: &mut Context) -> JsResult<JsValue> {
    Members::new(context)
        .lazy("EventTarget", |context| Ok(target::class(context)?.constructor()))
        .lazy("Event", |context| Ok(event::classes(context)?.event.constructor()))
        .lazy("CustomEvent", |context| Ok(event::classes(context)?.custom.constructor()))
        .lazy("AbortSignal", |context| Ok(abort::classes(context)?.signal.constructor()))
        .lazy("AbortController", |context| Ok(abort::classes(context)?.controller.constructor()))
        .method("onAbort", 2, on_abort)
        .method("listenersOf", 3, |_, arguments, context| {
            let target = source(arguments, context)?;
            let name = arguments.get_or_undefined(2).to_string(context)?;
            let callbacks = target.borrow().data().table.callbacks(&name);
            Ok(bind::array(callbacks, context))
        })
        .method("limitOf", 2, |_, arguments, context| {
            Ok(source(arguments, context)?.borrow().data().limit.into())
        })
        .method("setLimit", 3, |_, arguments, context| {
            let limit = arguments.get_or_undefined(2).to_number(context)?;
            source(arguments, context)?.borrow_mut().data_mut().set_limit(limit);
            Ok(JsValue::undefined())
        })
        .into_result()
}

/// `new DOMException(message, name)`.
pub(crate) fn dom_exception(words: [JsValue; 2], context: &mut Context) -> JsResult<JsObject> {
    let class = export("internal/event_target/dom_exception", "DOMException", context)?;
    class.to_object(context)?.construct(&words, None, context)
}

/// The target that a static of `node:events` was given. Its argument's name comes second.
fn source(arguments: &[JsValue], context: &mut Context) -> JsResult<JsObject<Target>> {
    let given = arguments.get_or_undefined(0);
    interface::cast(given).ok_or_else(|| {
        let name = arguments.get_or_undefined(1).as_string().unwrap_or_default();
        let expected = "an instance of EventEmitter or EventTarget";
        errors::invalid_arg_type(&name.to_std_string_lossy(), expected, given, context)
    })
}

fn on_abort(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let signal = Signal::expect("signal", arguments.get_or_undefined(0), context)?;
    let callback = errors::expect_function("listener", arguments.get_or_undefined(1), context)?;
    Ok(signal.listen(callback, context)?.into_remover(context).into())
}
