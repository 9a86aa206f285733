//! What scripts see of the reading side: the members of `Readable` and of `ReadableState`.

use boa_engine::object::builtins::{JsArray, JsSet};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use jsrun_host::bind::{Members, Native, key};

use super::object::Originals;
use super::reading::{Mode, Supply};
use super::view::View;
use super::{Fault, Side, Stream, pipe};
use crate::events;

pub(super) fn members(context: &mut Context) -> JsResult<JsObject> {
    let originals = Originals::of(context)?;
    let members = Members::new(context)
        .method("_read", 1, |_, _, context| Err(Fault::NotImplemented("_read").error(context)))
        .value("push", originals.push.clone())
        .value("read", originals.read.clone())
        .method("on", 2, |this, it, context| relay(Change::Add, this, it, context))
        .alias("addListener", "on")
        .method("removeListener", 2, |this, it, context| relay(Change::Remove, this, it, context))
        .alias("off", "removeListener")
        .method("removeAllListeners", 1, |this, it, context| {
            relay(Change::Clear, this, it, context)
        });
    let view = View::new(members, |this, context| Side::Readable.of(this, context))
        .method("unshift", 2, Stream::unshift)
        .chained("setEncoding", 1, |it, arguments, context| {
            it.reading.decode_as(arguments.get_or_undefined(0), context)
        })
        .chained("resume", 0, |it, _, context| it.resume(context))
        .chained("pause", 0, |it, _, context| it.pause(context))
        .method("isPaused", 0, |it, _, _| {
            Ok(it.reading.is_paused.get() || it.reading.mode.get() == Mode::Held)
        })
        .method("pipe", 2, pipe::pipe)
        .chained("unpipe", 1, pipe::unpipe)
        .field(
            "readable",
            |it| !(it.reading.is_done() || it.life.is_destroyed() || it.life.is_error_told.get()),
            |it, is_on| it.reading.is_on.set(is_on.to_boolean()),
        )
        .fact("readableAborted", |it| !it.reading.is_done() && !it.life.is_sound())
        .fact("readableDidRead", |it| it.reading.has_delivered.get())
        .fact("readableEnded", |it| it.reading.is_exhausted())
        .fact("readableHighWaterMark", |it| it.reading.settings.mark())
        .fact("readableLength", length)
        .fact("readableObjectMode", |it| it.reading.settings.object_mode.get())
        .field("readableFlowing", flowing, set_flowing)
        .snapshot("readableBuffer", buffer)
        .snapshot("readableEncoding", |it, context| it.reading.encoding(context));
    Ok(view.finish())
}

pub(super) const PUSH: Native = |this, arguments, context| {
    Ok(Side::Readable.expect(this, context)?.push(arguments, context)?.into())
};

pub(super) const READ: Native =
    |this, arguments, context| Side::Readable.expect(this, context)?.read(arguments, context);

pub(super) fn expose(members: Members<'_>) {
    View::of_state(members, |it| &it.reading.settings)
        .milestone("ended", |it| &it.reading.supply, Supply::Open, Supply::EndedUnheard)
        .milestone("endEmitted", |it| &it.reading.supply, Supply::Ended, Supply::Exhausted)
        .flag("dataEmitted", |it| &it.reading.has_delivered)
        .flag("emittedReadable", |it| &it.reading.has_notice)
        .flag("needReadable", |it| &it.reading.wants_notice)
        .flag("paused", |it| &it.reading.is_paused)
        .flag("readable", |it| &it.reading.is_on)
        .flag("readableListening", |it| &it.reading.hears_readable)
        .flag("reading", |it| &it.reading.exchange.is_owed)
        .flag("readingMore", |it| &it.reading.will_fill)
        .flag("resumeScheduled", |it| &it.reading.will_flow)
        .flag("sync", |it| &it.reading.exchange.is_inside)
        .field("flowing", flowing, set_flowing)
        .field(
            "decoder",
            |it| it.reading.decoder().map_or(JsValue::null(), Into::into),
            |it, decoder| *it.reading.decoder.borrow_mut() = decoder.as_object(),
        )
        .fact("length", length)
        .fact("pipesCount", |it| it.reading.pipes.borrow().len())
        .snapshot("buffer", buffer)
        .snapshot("encoding", |it, context| it.reading.encoding(context))
        .snapshot("pipes", |it, context| {
            let pipes = it.reading.pipes.borrow().clone();
            Ok(JsValue::from(JsArray::from_iter(pipes.into_iter().map(Into::into), context)))
        })
        .snapshot("awaitDrainWriters", |it, context| {
            let mut full = it.reading.blockers.borrow().clone().into_iter().map(JsValue::from);
            let is_shared = it.reading.pipes.borrow().len() > 1;
            Ok(match is_shared {
                true => JsSet::from_iter(full, context).into(),
                false => full.next().unwrap_or(JsValue::null()),
            })
        });
}

fn length(stream: &Stream) -> JsValue {
    stream.reading.chunks.length().into()
}

fn buffer(stream: &Stream, context: &mut Context) -> JsResult<JsValue> {
    Ok(JsArray::from_iter(stream.reading.chunks.values(context)?, context).into())
}

fn flowing(stream: &Stream) -> JsValue {
    match stream.reading.mode.get() {
        Mode::Undecided => JsValue::null(),
        mode => (mode == Mode::Flowing).into(),
    }
}

fn set_flowing(stream: &Stream, flowing: &JsValue) {
    stream.reading.mode.set(match flowing.to_boolean() {
        true => Mode::Flowing,
        false if flowing.is_null_or_undefined() => Mode::Undecided,
        false => Mode::Held,
    });
}

/// What a script does to an event's listeners.
#[derive(Clone, Copy)]
enum Change {
    Add,
    Remove,
    Clear,
}

/// Has the emitter make the change, and follows it: 'data' and 'readable' listeners set the mode.
fn relay(
    change: Change,
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let method = match change {
        Change::Add => key!("on"),
        Change::Remove => key!("removeListener"),
        Change::Clear => key!("removeAllListeners"),
    };
    let method = events::prototype(context)?.get(method, context)?;
    method.to_object(context)?.call(this, arguments, context)?;
    let event = arguments.get_or_undefined(0);
    let name = event.as_string().unwrap_or_default();
    let is = |known: JsString| name.len() == known.len() && name == known;
    let follow = match change {
        Change::Add if is(js_string!("data")) => data_added,
        Change::Remove if is(js_string!("data")) => data_removed,
        Change::Add if is(js_string!("readable")) => readable_added,
        _ if is(js_string!("readable")) => readable_removed,
        Change::Clear if event.is_undefined() => readable_removed,
        _ => return Ok(this.clone()),
    };
    follow(&Side::Readable.expect(this, context)?, context).map(|()| this.clone())
}

fn data_added(stream: &Stream, context: &mut Context) -> JsResult<()> {
    let reading = &stream.reading;
    reading.hears_data.set(true);
    if !reading.hears_readable.get() {
        reading.hears_readable.set(stream.listener_count(js_string!("readable"), context)? > 0);
    }
    if reading.mode.get() != Mode::Held {
        stream.call(key!("resume"), &[], context)?;
    }
    Ok(())
}

fn data_removed(stream: &Stream, context: &mut Context) -> JsResult<()> {
    stream.reading.hears_data.set(stream.listener_count(js_string!("data"), context)? > 0);
    Ok(())
}

fn readable_added(stream: &Stream, context: &mut Context) -> JsResult<()> {
    let reading = &stream.reading;
    if reading.is_exhausted() || reading.hears_readable.replace(true) {
        return Ok(());
    }
    reading.mode.set(Mode::Held);
    reading.has_notice.set(false);
    reading.wants_notice.set(true);
    if !reading.is_empty() || reading.supply.get() == Supply::EndedUnheard {
        stream.notify_soon(context);
    }
    if reading.is_empty() && !reading.exchange.is_owed.get() {
        stream.soon(context, |stream, context| stream.call_read(&[0.into()], context).map(drop));
    }
    Ok(())
}

/// The mode is chosen anew in a tick, by when a `once` listener may have added the next.
fn readable_removed(stream: &Stream, context: &mut Context) -> JsResult<()> {
    stream.soon(context, |stream, context| {
        let reading = &stream.reading;
        reading.hears_readable.set(stream.listener_count(js_string!("readable"), context)? > 0);
        if reading.will_flow.get() && !reading.is_paused.get() {
            reading.mode.set(Mode::Flowing);
        } else if reading.hears_data.get() {
            stream.call(key!("resume"), &[], context)?;
        } else if !reading.hears_readable.get() {
            reading.mode.set(Mode::Undecided);
        }
        Ok(())
    });
    Ok(())
}
