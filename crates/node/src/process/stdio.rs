//! `process.stdout` and `process.stderr`.
//!
//! Most scripts only call `write`, so each starts as an object whose prototype has that and the
//! terminal's size. Behind the prototype is a proxy: whatever reaches it loads the stream library,
//! which makes the object a real `Writable`.

use std::cell::Cell;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, Members, Native, utf8};
use jsrun_host::{Callback, State, export};
use jsrun_world::Stream;

use super::outage::{self, Fate, Writer};
use super::queue_tick;
use crate::buffer::ByteView;

/// The objects for the two streams, and their native `write` methods.
struct Outputs([Standard; 2]);

struct Standard {
    object: JsObject,
    prototype: JsObject,
    write: JsObject,
    /// Whether the stream's state now matters, so that `write` must not bypass it.
    diverted: Cell<bool>,
}

const STREAMS: [Stream; 2] = [Stream::Out, Stream::Err];
const OUT: usize = 0;
const ERR: usize = 1;

pub(super) fn add(members: Members<'_>) -> Members<'_> {
    members
        .lazy("stdin", |context| export("internal/process/stdin", "stdin", context))
        .lazy("stdout", |context| Ok(outputs(context)?.0[OUT].object.clone().into()))
        .lazy("stderr", |context| Ok(outputs(context)?.0[ERR].object.clone().into()))
}

/// The stream that `object.write` goes straight to, unless a script has changed that.
pub(crate) fn direct_stream(object: &JsObject, context: &mut Context) -> JsResult<Option<Stream>> {
    let Some(outputs) = bind::existing::<Outputs>(context) else { return Ok(None) };
    let Some(index) = outputs.0.iter().position(|standard| &standard.object == object) else {
        return Ok(None);
    };
    let write = object.get(js_string!("write"), context)?.as_object();
    let Standard { write: native, diverted, .. } = &outputs.0[index];
    Ok((write.as_ref() == Some(native) && !diverted.get()).then_some(STREAMS[index]))
}

fn outputs(context: &mut Context) -> JsResult<std::rc::Rc<Outputs>> {
    bind::local(context, |context| Ok(Outputs([create::<OUT>(context)?, create::<ERR>(context)?])))
}

fn create<const INDEX: usize>(context: &mut Context) -> JsResult<Standard> {
    let traps = Members::new(context)
        .method("get", 3, |_, arguments, context| {
            let key = arguments.get_or_undefined(1).to_property_key(context)?;
            class_prototype(INDEX, context)?;
            arguments.get_or_undefined(2).to_object(context)?.get(key, context)
        })
        .method("has", 2, |_, arguments, context| {
            let key = arguments.get_or_undefined(1).to_property_key(context)?;
            Ok(class_prototype(INDEX, context)?.has_property(key, context)?.into())
        })
        .method("getPrototypeOf", 1, |_, _, context| Ok(class_prototype(INDEX, context)?.into()))
        .finish();
    let trap = bind::proxy(bind::object(context), traps, context)?;
    let write = bind::function("write", 3, write::<INDEX>, context);
    let columns: Native =
        |_, _, context| Ok(size(INDEX, context).map(|size| size.0.into()).unwrap_or_default());
    let rows: Native =
        |_, _, context| Ok(size(INDEX, context).map(|size| size.1.into()).unwrap_or_default());
    let prototype = Members::new(context)
        .value("write", write.clone())
        .value("isTTY", size(INDEX, context).map(|_| JsValue::from(true)).unwrap_or_default())
        .hidden()
        .accessor(
            "columns",
            columns,
            Some(|this, arguments, context| shadow(this, "columns", arguments, context)),
        )
        .accessor(
            "rows",
            rows,
            Some(|this, arguments, context| shadow(this, "rows", arguments, context)),
        )
        .finish();
    prototype.set_prototype(Some(trap));
    let object = Members::new(context).value("fd", INDEX + 1).value("_isStdio", true).finish();
    object.set_prototype(Some(prototype.clone()));
    Ok(Standard { object, prototype, write, diverted: Cell::new(false) })
}

fn size(index: usize, context: &Context) -> Option<(u16, u16)> {
    State::of(context).world.output.terminal(STREAMS[index])
}

fn shadow(
    this: &JsValue,
    name: &str,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let value = arguments.get_or_undefined(0).clone();
    Ok(this.to_object(context)?.create_data_property(js_string!(name), value, context)?.into())
}

/// Makes the object a stream, if it is not one yet, and gives its class's prototype.
fn class_prototype(index: usize, context: &mut Context) -> JsResult<JsObject> {
    let Standard { object, prototype, .. } = &outputs(context)?.0[index];
    let complete = export("internal/process/stdout", "complete", context)?.to_object(context)?;
    let arguments = [object.clone().into(), prototype.clone().into()];
    complete.call(&JsValue::undefined(), &arguments, context)?.to_object(context)
}

fn write<const INDEX: usize>(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let (chunk, second) = (arguments.get_or_undefined(0), arguments.get_or_undefined(1));
    let has_encoding = !second.is_undefined() && !second.is_callable();
    let callback = arguments.iter().skip(1).take(2).find_map(JsValue::as_callable);
    let fate = if has_encoding || outputs(context)?.0[INDEX].diverted.get() {
        outage::note_dropped(STREAMS[INDEX], context).map(|()| None)
    } else {
        send(STREAMS[INDEX], chunk, context)
    };
    match (fate?, callback) {
        (Some(Fate::Written), Some(callback)) => {
            queue_tick(Callback::call(callback, &[JsValue::null()], context), context);
            Ok(true.into())
        }
        (Some(Fate::Written), None) => Ok(true.into()),
        (Some(Fate::Dropped), None) => Ok(false.into()),
        _ => {
            let write = class_prototype(INDEX, context)?.get(js_string!("write"), context)?;
            write.to_object(context)?.call(this, arguments, context)
        }
    }
}

/// Writes `chunk`, if it is text or bytes.
pub(super) fn send(
    stream: Stream,
    chunk: &JsValue,
    context: &mut Context,
) -> JsResult<Option<Fate>> {
    let bytes = match chunk.as_string() {
        Some(text) => utf8(&text).into_bytes(),
        None if let Some(view) = ByteView::of(chunk, context) => view.read(<[u8]>::to_vec),
        None => return Ok(None),
    };
    outage::print(stream, &bytes, Writer::Stream, context).map(Some)
}

/// `process.stdout` or `process.stderr`, as it first was.
pub(crate) fn object(stream: Stream, context: &mut Context) -> JsResult<JsObject> {
    Ok(outputs(context)?.0[stream as usize].object.clone())
}

pub(super) fn stream_of(descriptor: &JsValue) -> Stream {
    if descriptor.as_i32() == Some(2) { Stream::Err } else { Stream::Out }
}

pub(super) fn divert(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    outputs(context)?.0[stream_of(arguments.get_or_undefined(0)) as usize].diverted.set(true);
    Ok(JsValue::undefined())
}
