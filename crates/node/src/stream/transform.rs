//! How a `Transform` takes each chunk from its writing side to its reading side.

use std::cell::Cell;

use boa_engine::{Context, Finalize, JsArgs, JsObject, JsResult, JsValue, Trace};
use boa_gc::Gc;
use jsrun_host::bind::{self, Members, Native, errors, hot};

use super::object::{Originals, tell, tell_soon};
use super::{Fault, Side, Stream};

/// The callback of `_transform`. One serves every chunk that comes with the same `done`.
#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Relay {
    callback: JsObject,
    passage: Gc<Passage>,
}

#[derive(Trace, Finalize)]
struct Passage {
    stream: Stream,
    /// The callback of the write.
    done: JsObject,
    /// How much output was buffered as the write began.
    length_before: Cell<usize>,
    /// Whether `done` waits for room on the reading side.
    is_held: Cell<bool>,
}

impl Relay {
    /// Whether a write waits for room on the reading side.
    pub fn is_held(&self) -> bool {
        self.passage.is_held.get()
    }
}

pub(super) fn members(context: &mut Context) -> JsResult<JsObject> {
    let originals = Originals::of(context)?;
    let members = Members::new(context)
        .method("_transform", 3, |_, _, context| {
            Err(Fault::NotImplemented("_transform").error(context))
        })
        .value("_write", originals.transform.clone())
        .method("_read", 0, read);
    Ok(members.finish())
}

/// The `_transform` of a `PassThrough`.
pub(super) const PASS_ON: Native = |_, arguments, context| {
    let done = errors::expect_function("callback", arguments.get_or_undefined(2), context)?;
    done.call(&JsValue::undefined(), &[JsValue::null(), arguments[0].clone()], context)
};

pub(super) const WRITE: Native = |this, arguments, context| {
    let done = errors::expect_function("callback", arguments.get_or_undefined(2), context)?;
    let (chunk, encoding) = (arguments[0].clone(), arguments[1].clone());
    Side::Writable.expect(this, context)?.transform(chunk, encoding, done, context)?;
    Ok(JsValue::undefined())
};

fn read(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let stream = Side::Writable.expect(this, context)?;
    let relay = stream.writing.relay.borrow().clone();
    if let Some(relay) = relay.filter(|relay| relay.passage.is_held.replace(false)) {
        stream.call_done(&relay.passage.done, context)?;
    }
    Ok(JsValue::undefined())
}

impl Stream {
    /// Whether `_write` is that of a `Transform`, and has been called before.
    #[inline]
    pub fn is_transform(&self, context: &mut Context) -> JsResult<bool> {
        let has_relay = self.writing.relay.borrow().is_some();
        Ok(has_relay && self.keeps(hot!("_write"), &self.originals.transform, context)?)
    }

    /// Gives a chunk to `_transform`.
    #[inline]
    pub fn transform(
        &self,
        chunk: JsValue,
        encoding: JsValue,
        done: JsObject,
        context: &mut Context,
    ) -> JsResult<()> {
        let latest = self.writing.relay.borrow().clone().filter(|it| it.passage.done == done);
        let Relay { callback, passage } = latest.unwrap_or_else(|| self.new_relay(done, context));
        passage.length_before.set(self.reading.chunks.length());
        self.call(hot!("_transform"), &[chunk, encoding, callback.into()], context).map(drop)
    }

    #[cold]
    fn new_relay(&self, done: JsObject, context: &Context) -> Relay {
        let (length_before, is_held) = Default::default();
        let passage = Gc::new(Passage { stream: self.clone(), done, length_before, is_held });
        let callback = bind::callback(
            passage.clone(),
            |outcome, passage, context| passage.finish(outcome, context),
            context,
        );
        self.writing.relay.borrow_mut().insert(Relay { callback, passage }).clone()
    }
}

impl Passage {
    /// `outcome` is an error, and then the output.
    fn finish(&self, outcome: &[JsValue], context: &mut Context) -> JsResult<()> {
        let (stream, length_before) = (&self.stream, self.length_before.get());
        if outcome.get_or_undefined(0).to_boolean() {
            return tell(Some(&self.done), &outcome[..1], context);
        }
        if !outcome.get_or_undefined(1).is_null_or_undefined() {
            match stream.keeps(hot!("push"), &stream.originals.push, context)? {
                true => stream.push(&outcome[1..2], context).map(drop)?,
                false => stream.call(hot!("push"), &outcome[1..2], context).map(drop)?,
            }
        }
        let length = stream.reading.chunks.length();
        let has_filled = length != length_before && !stream.reading.settings.is_below_mark(length);
        match stream.reading.is_open() {
            true if has_filled && stream.writing.is_open() => self.is_held.set(true),
            true => stream.call_done(&self.done, context)?,
            false => tell_soon(self.done.clone(), &[], context),
        }
        Ok(())
    }
}
