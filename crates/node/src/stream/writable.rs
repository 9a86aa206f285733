//! What scripts see of the writing side: the members of `Writable` and of `WritableState`.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{Members, Native, key};

use super::ending::Stage;
use super::object::Originals;
use super::settings::known_encoding;
use super::view::View;
use super::writing::describe;
use super::{Fault, Side, Stream};

pub(super) fn members(context: &mut Context) -> JsResult<JsObject> {
    let originals = Originals::of(context)?;
    let members = Members::new(context)
        .value("_writev", JsValue::null())
        .value("write", originals.write.clone());
    let view = View::new(members, |this, context| Side::Writable.of(this, context))
        .chained("end", 3, |it, arguments, context| {
            let (first, null) = (arguments.get_or_undefined(0), JsValue::null());
            let (chunk, (encoding, callback)) = match first.as_callable() {
                Some(callback) => (&null, (&null, Some(callback))),
                None => (first, encoding_and_callback(arguments, &null)),
            };
            it.end(chunk, encoding, callback, context)
        })
        .method("_write", 3, write_as_batch)
        .method("cork", 0, |it, _, _| {
            it.writing.corks.update(|corks| corks.saturating_add(1));
            Ok(JsValue::undefined())
        })
        .method("uncork", 0, |it, _, context| {
            let corks = it.writing.corks.replace(it.writing.corks.get().saturating_sub(1));
            if corks == 1 {
                it.flush(context)?;
            }
            Ok(JsValue::undefined())
        })
        .chained("setDefaultEncoding", 1, |it, arguments, context| {
            let name = known_encoding(arguments.get_or_undefined(0), context)?;
            let name = js_string!(name.to_std_string_lossy().to_lowercase());
            *it.writing.settings.default_encoding.borrow_mut() = name;
            Ok(())
        })
        .field(
            "writable",
            |it| it.writing.is_on.get() && it.writing.is_open() && it.life.is_sound(),
            set_writable,
        )
        .fact("writableAborted", |it| !it.writing.is_done() && !it.life.is_sound())
        .fact("writableCorked", |it| it.writing.corks.get())
        .fact("writableEnded", |it| !it.writing.is_open())
        .fact("writableFinished", |it| it.writing.stage.get() == Stage::Finished)
        .fact("writableHighWaterMark", |it| it.writing.settings.mark())
        .fact("writableLength", length)
        .fact("writableNeedDrain", Stream::awaits_drain)
        .fact("writableObjectMode", |it| it.writing.settings.object_mode.get())
        .snapshot("writableBuffer", backlog);
    Ok(view.finish())
}

pub(super) const WRITE: Native = |this, arguments, context| {
    let (stream, null) = (Side::Writable.expect(this, context)?, JsValue::null());
    let (encoding, callback) = encoding_and_callback(arguments, &null);
    let written = stream.write(arguments.get_or_undefined(0), encoding, callback, context)?;
    Ok(matches!(written, Ok(true)).into())
};

pub(super) fn expose(members: Members<'_>) {
    View::of_state(members, |it| &it.writing.settings)
        .milestone("ending", |it| &it.writing.stage, Stage::Open, Stage::Ending)
        .milestone("ended", |it| &it.writing.stage, Stage::Open, Stage::Ending)
        .milestone("finalCalled", |it| &it.writing.stage, Stage::Ending, Stage::Finalizing)
        .milestone("prefinished", |it| &it.writing.stage, Stage::Finalized, Stage::Prefinished)
        .milestone("finished", |it| &it.writing.stage, Stage::Prefinished, Stage::Finished)
        .flag("bufferProcessing", |it| &it.writing.is_flushing)
        .flag("decodeStrings", |it| &it.writing.decodes_strings)
        .flag("needDrain", |it| &it.writing.owes_drain)
        .flag("sync", |it| &it.writing.exchange.is_inside)
        .flag("writing", |it| &it.writing.exchange.is_owed)
        .field(
            "writable",
            |it| if it.writing.is_on.get() { JsValue::undefined() } else { false.into() },
            set_writable,
        )
        .fact("bufferedRequestCount", |it| it.writing.backlog.borrow().len())
        .fact("corked", |it| it.writing.corks.get())
        .fact("length", length)
        .fact("pendingcb", |it| {
            let waits = matches!(it.writing.stage.get(), Stage::Finalizing | Stage::Finishing);
            it.writing.unacknowledged.get() + usize::from(waits)
        })
        .fact("writelen", |it| it.writing.current_size.get())
        .snapshot("buffered", backlog)
        .method("getBuffer", 0, |it, _, context| backlog(it, context));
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
fn write_as_batch(it: &Stream, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if !it.object.get(key!("_writev"), context)?.to_boolean() {
        return Err(Fault::NotImplemented("_write").error(context));
    }
    let [chunk, encoding, done] = [0, 1, 2].map(|index| arguments.get_or_undefined(index).clone());
    let write = Members::new(context).value("chunk", chunk).value("encoding", encoding).finish();
    let batch = JsArray::from_iter([write.into()], context);
    it.call(key!("_writev"), &[batch.into(), done], context)
}

fn set_writable(stream: &Stream, is_on: &JsValue) {
    stream.writing.is_on.set(is_on.to_boolean());
}

fn length(stream: &Stream) -> JsValue {
    stream.writing.length.get().into()
}

fn backlog(stream: &Stream, context: &mut Context) -> JsResult<JsValue> {
    let writes = stream.writing.backlog.borrow().clone();
    describe(writes, context).map(Into::into)
}
