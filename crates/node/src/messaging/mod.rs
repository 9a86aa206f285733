//! Values on their way elsewhere, typed in `messaging/native.d.ts`.
//!
//! `write` turns a value into the `form` that any thread can hold, and `read` makes a copy from
//! that. A `queue` carries it to a `line`, most often that of a `port`, which is a handle of some
//! runtime's loop. `structuredClone` is the two steps with nothing between them.

mod broadcast;
mod channel;
mod form;
mod line;
mod port;
mod queue;
mod read;
mod tasks;
mod transfer;
mod write;

use boa_engine::{Context, JsArgs, JsResult, JsValue};
use jsrun_host::bind::{Members, errors};

use crate::event_target::message_event;
pub(crate) use broadcast::Stations;
pub(crate) use channel::{open, read_post};
pub(crate) use form::Serialised;
pub(crate) use line::Line;
pub(crate) use port::close_all;
pub(crate) use queue::{End, Envelope, Queue};
pub(crate) use read::deserialise;
use transfer::Mark;
pub(crate) use transfer::{List, list_of_post};
pub(crate) use write::serialise;

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    Members::new(context)
        .method("structuredClone", 1, structured_clone)
        .lazy("MessageEvent", |context| Ok(message_event::class(context)?.0.constructor()))
        .lazy("MessagePort", |context| Ok(channel::classes(context)?.port.constructor()))
        .lazy("MessageChannel", |context| Ok(channel::classes(context)?.channel.constructor()))
        .lazy("BroadcastChannel", |context| Ok(broadcast::class(context)?.0.constructor()))
        .method("receiveMessageOnPort", 1, channel::receive_now)
        .method("markAsUncloneable", 1, |_, given, context| Mark::Uncloneable.put(given, context))
        .method("markAsUntransferable", 1, |_, given, context| {
            Mark::Untransferable.put(given, context)
        })
        .method("isMarkedAsUntransferable", 1, |_, given, context| {
            let object = given.get_or_undefined(0).as_object();
            Ok(object.is_some_and(|object| Mark::Untransferable.is_on(&object, context)).into())
        })
        .into_result()
}

fn structured_clone(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    errors::require(&["value"], arguments, context)?;
    let list = transfer::list_of_clone(arguments.get_or_undefined(1), context)?;
    let form = write::serialise(&arguments[0], &list, context)?;
    read::deserialise(form, context).map(|(value, _)| value)
}

/// Calls a function of `platform.js`.
fn platform(name: &str, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    crate::call_export("internal/messaging/platform", name, arguments, context)
}
