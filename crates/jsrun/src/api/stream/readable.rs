//! What scripts see of the reading side: the members of `Readable` and of `ReadableState`.

use boa_engine::object::builtins::{JsArray, JsSet};
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};

use super::originals::Originals;
use super::reader::Reader;
use super::side::{Side, View, number};
use super::{pipe, soon, throw};
use crate::api::events;
use crate::bind::{Members, key};

pub(super) fn members(context: &mut Context) -> JsResult<JsObject> {
    let originals = Originals::of(context)?;
    let methods = Members::new(context)
        .method("_read", 1, |_, _, context| {
            throw("notImplemented", &[js_string!("_read").into()], context)
        })
        .value("push", originals.push.clone())
        .method("unshift", 2, |this, arguments, context| {
            let (chunk, encoding) = (arguments.get_or_undefined(0), arguments.get_or_undefined(1));
            Ok(Reader::expect(this, context)?.unshift(chunk, encoding, context)?.into())
        })
        .value("read", originals.read.clone())
        .method("setEncoding", 1, |this, arguments, context| {
            Reader::expect(this, context)?.decode_as(arguments.get_or_undefined(0), context)?;
            Ok(this.clone())
        })
        .method("resume", 0, |this, _, context| {
            let reader = Reader::expect(this, context)?;
            if !reader.life.destroyed.get() {
                reader.resume(context);
            }
            Ok(this.clone())
        })
        .method("pause", 0, |this, _, context| {
            let reader = Reader::expect(this, context)?;
            if !reader.life.destroyed.get() {
                reader.pause(context)?;
            }
            Ok(this.clone())
        })
        .method("isPaused", 0, |this, _, context| {
            let reader = Reader::expect(this, context)?;
            Ok((reader.is.paused.get() || reader.flowing.get() == Some(false)).into())
        })
        .method("on", 2, on)
        .alias("addListener", "on")
        .method("removeListener", 2, remove_listener)
        .alias("off", "removeListener")
        .method("removeAllListeners", 1, remove_all_listeners)
        .method("pipe", 2, pipe::pipe)
        .method("unpipe", 1, pipe::unpipe)
        .accessor(
            "readable",
            |this, _, context| {
                let reader = Reader::of(&this.to_object(context)?, context)?;
                Ok(reader.as_ref().is_some_and(is_readable).into())
            },
            Some(|this, arguments, context| {
                let readable = arguments.get_or_undefined(0).to_boolean();
                Reader::of(&this.to_object(context)?, context)?
                    .inspect(|reader| reader.is.readable.set(readable));
                Ok(JsValue::undefined())
            }),
        );
    let view = View::<Reader>::of_stream(methods)
        .fact("readableAborted", |reader| !reader.is_done() && !reader.life.is_sound())
        .fact("readableDidRead", |reader| reader.is.data_emitted.get())
        .fact("readableEnded", |reader| reader.is.end_emitted.get())
        .fact("readableHighWaterMark", |reader| number(reader.settings.high_water_mark.get()))
        .fact("readableLength", length)
        .fact("readableObjectMode", |reader| reader.settings.object_mode.get())
        .field("readableFlowing", flowing, set_flowing)
        .snapshot("readableBuffer", buffer)
        .snapshot("readableEncoding", Reader::encoding);
    Ok(view.finish().finish())
}

pub(super) fn push(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let (chunk, encoding) = (arguments.get_or_undefined(0), arguments.get_or_undefined(1));
    Ok(Reader::expect(this, context)?.push(chunk, encoding, context)?.into())
}

pub(super) fn read(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    Reader::expect(this, context)?.read(arguments.get_or_undefined(0), context)
}

pub(super) fn expose(view: View<'_, Reader>) -> View<'_, Reader> {
    view.flag("dataEmitted", |reader| &reader.is.data_emitted)
        .flag("emittedReadable", |reader| &reader.is.emitted_readable)
        .flag("endEmitted", |reader| &reader.is.end_emitted)
        .flag("ended", |reader| &reader.is.ended)
        .flag("needReadable", |reader| &reader.is.need_readable)
        .flag("paused", |reader| &reader.is.paused)
        .flag("readable", |reader| &reader.is.readable)
        .flag("readableListening", |reader| &reader.is.readable_listening)
        .flag("reading", |reader| &reader.is.reading)
        .flag("readingMore", |reader| &reader.is.reading_more)
        .flag("resumeScheduled", |reader| &reader.is.resume_scheduled)
        .flag("sync", |reader| &reader.is.sync)
        .field("flowing", flowing, set_flowing)
        .field(
            "decoder",
            |reader| reader.decoder.borrow().clone().map_or(JsValue::null(), Into::into),
            |reader, decoder| *reader.decoder.borrow_mut() = decoder.as_object(),
        )
        .fact("length", length)
        .fact("pipesCount", |reader| reader.pipes.borrow().len())
        .snapshot("buffer", buffer)
        .snapshot("encoding", Reader::encoding)
        .snapshot("pipes", |reader, context| {
            let pipes = reader.pipes.borrow().clone();
            Ok(JsArray::from_iter(pipes.into_iter().map(Into::into), context).into())
        })
        .snapshot("awaitDrainWriters", |reader, context| {
            let mut full = reader.blockers.borrow().clone().into_iter().map(JsValue::from);
            let is_shared = reader.pipes.borrow().len() > 1;
            Ok(match is_shared {
                true => JsSet::from_iter(full, context).into(),
                false => full.next().unwrap_or(JsValue::null()),
            })
        })
}

fn is_readable(reader: &Reader) -> bool {
    !reader.is_done() && !reader.life.destroyed.get() && !reader.life.error_emitted.get()
}

fn length(reader: &Reader) -> JsValue {
    reader.chunks.length().into()
}

fn buffer(reader: &Reader, context: &mut Context) -> JsResult<JsValue> {
    Ok(JsArray::from_iter(reader.chunks.values(context)?, context).into())
}

fn flowing(reader: &Reader) -> JsValue {
    reader.flowing.get().map_or(JsValue::null(), Into::into)
}

fn set_flowing(reader: &Reader, flowing: &JsValue) {
    reader.flowing.set((!flowing.is_null_or_undefined()).then(|| flowing.to_boolean()));
}

/// The events whose listeners decide how a stream is read.
enum Reading {
    Data,
    Readable,
}

/// Calls the emitter's method, and says which event the call was about.
fn call_super(
    method: PropertyKey,
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<Option<Reading>> {
    let method = events::prototype(context)?.get(method, context)?;
    method.to_object(context)?.call(this, arguments, context)?;
    let is = |name: &JsString, known: JsString| name.len() == known.len() && *name == known;
    Ok(match arguments.get_or_undefined(0).as_string() {
        Some(name) if is(&name, js_string!("data")) => Some(Reading::Data),
        Some(name) if is(&name, js_string!("readable")) => Some(Reading::Readable),
        _ => None,
    })
}

fn on(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match call_super(key!("on"), this, arguments, context)? {
        Some(Reading::Data) => Reader::expect(this, context)?.listen_for_data(context)?,
        Some(Reading::Readable) => Reader::expect(this, context)?.listen_for_readable(context),
        None => {}
    }
    Ok(this.clone())
}

fn remove_listener(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    match call_super(key!("removeListener"), this, arguments, context)? {
        Some(Reading::Data) => {
            let reader = Reader::expect(this, context)?;
            reader.is.data_listening.set(reader.has_listeners(js_string!("data"), context)?);
        }
        Some(Reading::Readable) => {
            soon(&Reader::expect(this, context)?, context, Reader::review_listeners);
        }
        None => {}
    }
    Ok(this.clone())
}

fn remove_all_listeners(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let event = call_super(key!("removeAllListeners"), this, arguments, context)?;
    if matches!(event, Some(Reading::Readable)) || arguments.get_or_undefined(0).is_undefined() {
        soon(&Reader::expect(this, context)?, context, Reader::review_listeners);
    }
    Ok(this.clone())
}
