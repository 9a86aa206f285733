//! What scripts see of the writing side: the members of `Writable` and of `WritableState`.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};

use super::originals::Originals;
use super::side::{Side, View, known_encoding, number};
use super::throw;
use super::writer::{Writer, describe};
use crate::bind::{self, Members, key};

pub(super) fn members(context: &mut Context) -> JsResult<JsObject> {
    let originals = Originals::of(context)?;
    let methods = Members::new(context)
        .method("_write", 3, write_as_batch)
        .value("_writev", JsValue::null())
        .value("write", originals.write.clone())
        .method("end", 3, |this, arguments, context| {
            let (writer, null) = (Writer::expect(this, context)?, JsValue::null());
            let first = arguments.get_or_undefined(0);
            let (chunk, (encoding, callback)) = match first.as_callable() {
                Some(callback) => (&null, (&null, Some(callback))),
                None => (first, encoding_and_callback(arguments, &null)),
            };
            writer.end(chunk, encoding, callback, context).map(|()| this.clone())
        })
        .method("cork", 0, |this, _, context| {
            Writer::expect(this, context)?.corked.update(|corked| corked.saturating_add(1));
            Ok(JsValue::undefined())
        })
        .method("uncork", 0, |this, _, context| {
            Writer::expect(this, context)?.uncork(context).map(|()| JsValue::undefined())
        })
        .method("setDefaultEncoding", 1, |this, arguments, context| {
            let name = known_encoding(arguments.get_or_undefined(0), context)?;
            let name = js_string!(name.to_std_string_lossy().to_lowercase());
            *Writer::expect(this, context)?.settings.default_encoding.borrow_mut() = name;
            Ok(this.clone())
        })
        .accessor(
            "writable",
            |this, _, context| {
                let writer = Writer::of(&this.to_object(context)?, context)?;
                Ok(writer.as_ref().is_some_and(is_writable).into())
            },
            Some(|this, arguments, context| {
                Writer::of(&this.to_object(context)?, context)?
                    .inspect(|writer| set_writable(writer, arguments.get_or_undefined(0)));
                Ok(JsValue::undefined())
            }),
        );
    let view = View::<Writer>::of_stream(methods)
        .fact("writableAborted", |writer| !writer.is_done() && !writer.life.is_sound())
        .fact("writableCorked", |writer| writer.corked.get())
        .fact("writableEnded", |writer| writer.is.ending.get())
        .fact("writableFinished", |writer| writer.is.finished.get())
        .fact("writableHighWaterMark", |writer| number(writer.settings.high_water_mark.get()))
        .fact("writableLength", length)
        .fact("writableNeedDrain", |writer| {
            writer.is.need_drain.get() && !writer.is.ending.get() && !writer.life.destroyed.get()
        })
        .fact("writableObjectMode", |writer| writer.settings.object_mode.get())
        .snapshot("writableBuffer", backlog);
    Ok(view.finish().finish())
}

pub(super) fn write(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let (writer, null) = (Writer::expect(this, context)?, JsValue::null());
    let (encoding, callback) = encoding_and_callback(arguments, &null);
    Ok(writer.write(arguments.get_or_undefined(0), encoding, callback, context)?.has_room().into())
}

pub(super) fn expose(view: View<'_, Writer>) -> View<'_, Writer> {
    view.flag("bufferProcessing", |writer| &writer.is.flushing)
        .flag("decodeStrings", |writer| &writer.is.decode_strings)
        .flag("ended", |writer| &writer.is.ended)
        .flag("ending", |writer| &writer.is.ending)
        .flag("finalCalled", |writer| &writer.is.final_called)
        .flag("finished", |writer| &writer.is.finished)
        .flag("needDrain", |writer| &writer.is.need_drain)
        .flag("prefinished", |writer| &writer.is.prefinished)
        .flag("sync", |writer| &writer.is.sync)
        .flag("writing", |writer| &writer.is.writing)
        .field(
            "writable",
            |writer| writer.writable.get().map(JsValue::from).unwrap_or_default(),
            set_writable,
        )
        .fact("bufferedRequestCount", |writer| writer.backlog.borrow().len())
        .fact("corked", |writer| writer.corked.get())
        .fact("length", length)
        .fact("pendingcb", |writer| writer.pending.get())
        .fact("writelen", |writer| writer.current_size.get())
        .snapshot("buffered", backlog)
        .method("getBuffer", 0, |this, _, context| {
            this.to_object(context)?.get(key!("buffered"), context)
        })
}

/// What follows the chunk in `write` and `end`. With no encoding before the callback, it is `null`.
#[inline]
fn encoding_and_callback<'a>(
    arguments: &'a [JsValue],
    null: &'a JsValue,
) -> (&'a JsValue, Option<JsObject>) {
    let second = arguments.get_or_undefined(1);
    match second.as_callable() {
        Some(callback) => (null, Some(callback)),
        None => (second, arguments.get_or_undefined(2).as_callable()),
    }
}

/// The `_write` of a stream that has only `_writev`.
fn write_as_batch(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let stream = this.to_object(context)?;
    if !stream.get(key!("_writev"), context)?.to_boolean() {
        return throw("notImplemented", &[js_string!("_write").into()], context);
    }
    let [chunk, encoding, done] = [0, 1, 2].map(|index| arguments.get_or_undefined(index).clone());
    let write = Members::new(context).value("chunk", chunk).value("encoding", encoding).finish();
    let batch = JsArray::from_iter([write.into()], context);
    bind::call_method(&stream, key!("_writev"), &[batch.into(), done], context)
}

fn is_writable(writer: &Writer) -> bool {
    let has_ended = writer.is.ending.get() || writer.is.ended.get();
    !writer.is_disabled() && !has_ended && writer.life.is_sound()
}

fn set_writable(writer: &Writer, writable: &JsValue) {
    writer.writable.set(Some(writable.to_boolean()));
}

fn length(writer: &Writer) -> JsValue {
    writer.length.get().into()
}

fn backlog(writer: &Writer, context: &mut Context) -> JsResult<JsValue> {
    let writes = writer.backlog.borrow().clone();
    describe(writes, context).map(Into::into)
}
