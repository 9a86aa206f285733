//! Reads a stream for `for await`. A chunk that is buffered costs one promise and no more.
//!
//! How it attaches to the stream and lets go is in `js/internal/stream/iterate.js`.

use std::cell::Cell;
use std::collections::VecDeque;

use boa_engine::{Context, Finalize, JsArgs, JsError, JsObject, JsResult, JsValue, Trace};
use boa_gc::{Gc, GcRefCell};

use super::reader::Reader;
use super::side::Side;
use crate::bind::iteration::{self, step};
use crate::bind::promise::{Resolver, settled};
use crate::bind::{self, Name, hot, key};
use crate::runtime::Jobs;

#[derive(Trace, Finalize)]
struct Cursor {
    stream: JsObject,
    /// Its reading side, if it is one of our streams.
    reader: Option<Reader>,
    /// The `Lease` in the script.
    lease: JsObject,
    /// The calls that have not been answered.
    waiting: GcRefCell<VecDeque<(Request, Resolver)>>,
    /// Absent while the stream runs, and null after a clean end.
    outcome: GcRefCell<Option<JsValue>>,
    is_attached: Cell<bool>,
    is_done: Cell<bool>,
}

#[derive(Clone, Trace, Finalize)]
enum Request {
    Next,
    Return(JsValue),
    Throw(JsValue),
}

/// The arguments are the stream and its lease.
pub(super) fn iterator(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let stream = arguments.get_or_undefined(0).to_object(context)?;
    let cursor = Gc::new(Cursor {
        reader: Reader::of(&stream, context)?.filter(|reader| reader.life.stream == stream),
        stream: stream.clone(),
        lease: arguments.get_or_undefined(1).to_object(context)?,
        waiting: GcRefCell::default(),
        outcome: GcRefCell::default(),
        is_attached: false.into(),
        is_done: false.into(),
    });
    let methods: iteration::Methods<Gc<Cursor>> = [
        |_, _, cursor, context| ask(cursor, Request::Next, context),
        |_, given, cursor, context| {
            ask(cursor, Request::Return(given.get_or_undefined(0).clone()), context)
        },
        |_, given, cursor, context| {
            ask(cursor, Request::Throw(given.get_or_undefined(0).clone()), context)
        },
    ];
    Ok(iteration::async_iterator(&cursor, methods, context).value("stream", stream).finish().into())
}

#[inline]
fn ask(cursor: &Gc<Cursor>, request: Request, context: &mut Context) -> JsResult<JsValue> {
    let is_first = cursor.waiting.borrow().is_empty();
    if is_first && let Some(answer) = answer(cursor, &request, context).transpose() {
        return settled(answer, context);
    }
    let (resolver, promise) = Resolver::with_promise(context);
    cursor.waiting.borrow_mut().push_back((request, resolver));
    Ok(promise)
}

/// Answers the calls that wait, as far as the stream allows.
fn serve(cursor: &Gc<Cursor>, context: &mut Context) -> JsResult<()> {
    let oldest = || cursor.waiting.borrow().front().map(|(request, _)| request.clone());
    while let Some(request) = oldest() {
        let outcome = match answer(cursor, &request, context) {
            Ok(None) => break,
            Ok(Some(result)) => Ok(result),
            Err(error) => Err(error.into_opaque(context)?),
        };
        let Some((_, resolver)) = cursor.waiting.borrow_mut().pop_front() else { break };
        resolver.settle(outcome, context)?;
    }
    Ok(())
}

/// Reading waits for a microtask, so that chunks pushed together are seen together.
fn wake(cursor: &Gc<Cursor>, context: &mut Context) {
    if !cursor.waiting.borrow().is_empty() {
        let cursor = cursor.clone();
        Jobs::after(1, move |context| serve(&cursor, context), context);
    }
}

/// The iterator's result, or a promise of it, unless that has to wait for the stream.
#[inline]
fn answer(
    cursor: &Gc<Cursor>,
    request: &Request,
    context: &mut Context,
) -> JsResult<Option<JsValue>> {
    let error = match request {
        Request::Next => match poll(cursor, context) {
            Ok(result) => return Ok(result),
            Err(error) => error.into_opaque(context)?,
        },
        Request::Return(value) => {
            cursor.close(&JsValue::undefined(), context)?;
            return Ok(Some(iteration::last_step(value.clone(), context)));
        }
        Request::Throw(error) => error.clone(),
    };
    cursor.close(&error, context)?;
    Err(JsError::from_opaque(error))
}

#[inline]
fn poll(cursor: &Gc<Cursor>, context: &mut Context) -> JsResult<Option<JsValue>> {
    if cursor.is_done.get() {
        return Ok(Some(step(None, context)));
    }
    if !cursor.is_attached.replace(true) {
        attach(cursor, context)?;
    }
    let chunk = cursor.read(context)?;
    if let Some(object) = chunk.as_object()
        && hot!("then").get(&object, context)?.is_callable()
    {
        let close = |error: &[JsValue], cursor: &Gc<Cursor>, context: &mut Context| {
            cursor.close(error.get_or_undefined(0), context)
        };
        let close = bind::callback(cursor.clone(), close, context);
        return bind::call_method(&cursor.lease, key!("unwrap"), &[chunk, close.into()], context)
            .map(Some);
    }
    if !chunk.is_null() {
        return Ok(Some(step(Some(chunk), context)));
    }
    let Some(outcome) = cursor.outcome.borrow().clone() else { return Ok(None) };
    if !outcome.is_null() {
        return Err(JsError::from_opaque(outcome));
    }
    cursor.close(&outcome, context)?;
    Ok(Some(step(None, context)))
}

#[cold]
fn attach(cursor: &Gc<Cursor>, context: &mut Context) -> JsResult<()> {
    let on_readable = |_: &[JsValue], cursor: &_, context: &mut _| {
        wake(cursor, context);
        Ok(())
    };
    let on_end = |error: &[JsValue], cursor: &Gc<Cursor>, context: &mut Context| {
        let error = error.first().filter(|error| error.to_boolean());
        *cursor.outcome.borrow_mut() = Some(error.cloned().unwrap_or(JsValue::null()));
        wake(cursor, context);
        Ok(())
    };
    let listeners = [
        bind::callback(cursor.clone(), on_readable, context).into(),
        bind::callback(cursor.clone(), on_end, context).into(),
    ];
    bind::call_method(&cursor.lease, key!("attach"), &listeners, context).map(drop)
}

impl Cursor {
    #[inline]
    fn read(&self, context: &mut Context) -> JsResult<JsValue> {
        match &self.reader {
            Some(reader) if !reader.life.destroyed.get() => reader.call_read(&[], context),
            None if !self.stream.get(key!("destroyed"), context)?.to_boolean() => {
                bind::call_method(&self.stream, key!("read"), &[], context)
            }
            _ => Ok(JsValue::null()),
        }
    }

    /// `error` is null at a clean end, and undefined if the consumer just left.
    fn close(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        if !self.is_done.replace(true) && self.is_attached.get() {
            bind::call_method(&self.lease, key!("release"), std::slice::from_ref(error), context)?;
        }
        Ok(())
    }
}
