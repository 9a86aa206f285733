//! How a `Transform` takes each chunk from its writing side to its reading side.

use std::cell::Cell;

use boa_engine::{Context, Finalize, JsArgs, JsObject, JsResult, JsValue, Trace, js_string};
use boa_gc::Gc;

use super::life::tell;
use super::originals::Originals;
use super::reader::Reader;
use super::side::Side;
use super::throw;
use super::writer::Writer;
use crate::api::process::queue_tick;
use crate::bind::{self, Members, errors, hot};
use crate::runtime::Callback;

/// The callback of `_transform`. One serves every chunk that comes with the same `done`.
#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Relay {
    callback: JsObject,
    passage: Gc<Passage>,
}

#[derive(Trace, Finalize)]
struct Passage {
    reader: Reader,
    writer: Writer,
    /// The callback of the write.
    done: JsObject,
    /// How much output was buffered as the write began.
    length_before: Cell<usize>,
    /// Whether `done` waits for room on the reading side.
    is_held: Cell<bool>,
}

pub(super) fn members(context: &mut Context) -> JsResult<JsObject> {
    let originals = Originals::of(context)?;
    let members = Members::new(context)
        .method("_transform", 3, |_, _, context| {
            throw("notImplemented", &[js_string!("_transform").into()], context)
        })
        .value("_write", originals.transform.clone())
        .method("_read", 0, read);
    Ok(members.finish())
}

/// The `_transform` of a `PassThrough`.
pub(super) fn pass_on(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let done = errors::expect_function("callback", arguments.get_or_undefined(2), context)?;
    done.call(&JsValue::undefined(), &[JsValue::null(), arguments[0].clone()], context)
}

pub(super) fn write(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let done = errors::expect_function("callback", arguments.get_or_undefined(2), context)?;
    let (chunk, encoding) = (arguments[0].clone(), arguments[1].clone());
    start(&Writer::expect(this, context)?, chunk, encoding, done, context)
        .map(|()| JsValue::undefined())
}

/// Gives a chunk to `_transform`.
#[inline]
pub(super) fn start(
    writer: &Writer,
    chunk: JsValue,
    encoding: JsValue,
    done: JsObject,
    context: &mut Context,
) -> JsResult<()> {
    let latest = writer.relay.borrow().clone().filter(|relay| relay.passage.done == done);
    let Relay { callback, passage } = match latest {
        Some(relay) => relay,
        None => Relay::install(writer, done, context)?,
    };
    passage.length_before.set(passage.reader.chunks.length());
    writer.life.call(hot!("_transform"), &[chunk, encoding, callback.into()], context).map(drop)
}

fn read(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let writer = Writer::expect(this, context)?;
    let relay = writer.relay.borrow().clone();
    if let Some(relay) = relay.filter(|relay| relay.passage.is_held.replace(false)) {
        writer.call_done(&relay.passage.done, context)?;
    }
    Ok(JsValue::undefined())
}

impl Relay {
    #[cold]
    fn install(writer: &Writer, done: JsObject, context: &mut Context) -> JsResult<Self> {
        let passage = Gc::new(Passage {
            reader: Reader::expect(&writer.life.stream.clone().into(), context)?,
            writer: writer.clone(),
            done,
            length_before: Cell::default(),
            is_held: Cell::default(),
        });
        let callback = bind::callback(
            passage.clone(),
            |outcome, passage, context| passage.finish(outcome, context),
            context,
        );
        Ok(writer.relay.borrow_mut().insert(Self { callback, passage }).clone())
    }
}

impl Passage {
    /// `outcome` is an error, and then the output.
    fn finish(&self, outcome: &[JsValue], context: &mut Context) -> JsResult<()> {
        let (reader, length_before) = (&self.reader, self.length_before.get());
        if outcome.get_or_undefined(0).to_boolean() {
            return tell(Some(&self.done), &outcome[..1], context);
        }
        if !outcome.get_or_undefined(1).is_null_or_undefined() {
            reader.call_push(&outcome[1], context)?;
        }
        let length = reader.chunks.length();
        if reader.is.ended.get() {
            queue_tick(Callback::call(self.done.clone(), &[], context), context);
        } else if length == length_before
            || reader.settings.is_below_mark(length)
            || self.writer.is.ended.get()
        {
            self.writer.call_done(&self.done, context)?;
        } else {
            self.is_held.set(true);
        }
        Ok(())
    }
}
