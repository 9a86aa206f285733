//! Reads a stream for `for await`. A chunk that is buffered costs one promise and no more.
//!
//! Its maker says how it attaches to the stream and lets go.

use std::cell::Cell;
use std::collections::VecDeque;

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, Finalize, JsArgs, JsError, JsObject, JsResult, JsValue, Trace};
use boa_gc::{Gc, GcRefCell};
use jsrun_host::Jobs;
use jsrun_host::bind::iteration::{self, step};
use jsrun_host::bind::promise::{Resolver, settled};
use jsrun_host::bind::{self, Name, errors, hot, key};

use super::object::tell;
use super::{Side, Stream};

#[derive(Trace, Finalize)]
struct Cursor {
    stream: JsObject,
    /// Its reading side, if it is one of our streams.
    reader: Option<Stream>,
    hold: GcRefCell<Hold>,
    /// The calls that have not been answered.
    waiting: GcRefCell<VecDeque<(Request, Resolver)>>,
    /// Absent while the stream runs, and null after a clean end.
    outcome: GcRefCell<Option<JsValue>>,
    /// A microtask is queued to serve them.
    is_woken: Cell<bool>,
}

#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
enum Hold {
    /// With the function that attaches it, and that returns the one that releases it.
    Loose(JsObject),
    Attached(JsObject),
    Released,
}

#[derive(Clone, Trace, Finalize)]
enum Request {
    Next,
    Return(JsValue),
    Throw(JsValue),
}

/// The arguments are the stream and the function that attaches to it.
pub(super) fn iterator(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let stream = arguments.get_or_undefined(0).to_object(context)?;
    let attach = errors::expect_function("attach", arguments.get_or_undefined(1), context)?;
    let cursor = Gc::new(Cursor {
        reader: Side::Readable.own(&stream, context)?,
        stream: stream.clone(),
        hold: GcRefCell::new(Hold::Loose(attach)),
        waiting: GcRefCell::default(),
        outcome: GcRefCell::default(),
        is_woken: false.into(),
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
    cursor.is_woken.set(false);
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
    if !cursor.waiting.borrow().is_empty() && !cursor.is_woken.replace(true) {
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
            let outcome = cursor.outcome.borrow().clone();
            cursor.close(&outcome.unwrap_or_default(), context)?;
            return Ok(Some(iteration::last_step(value.clone(), context)));
        }
        Request::Throw(error) => error.clone(),
    };
    cursor.close(&error, context)?;
    Err(JsError::from_opaque(error))
}

#[inline]
fn poll(cursor: &Gc<Cursor>, context: &mut Context) -> JsResult<Option<JsValue>> {
    if !matches!(*cursor.hold.borrow(), Hold::Attached(_)) {
        let Hold::Loose(how) = cursor.hold.borrow().clone() else {
            return Ok(Some(step(None, context)));
        };
        attach(cursor, &how, context)?;
    }
    let chunk = cursor.read(context)?;
    if let Some(object) = chunk.as_object()
        && hot!("then").get(&object, context)?.is_callable()
    {
        return unwrap(cursor, chunk, context).map(Some);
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

/// A chunk that is a promise stands for its value.
#[cold]
fn unwrap(cursor: &Gc<Cursor>, chunk: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let give: bind::Native = |_, value, context| Ok(step(value.first().cloned(), context));
    let fail = |_: &JsValue, error: &[JsValue], cursor: &Gc<Cursor>, context: &mut Context| {
        cursor.close(error.get_or_undefined(0), context)?;
        Err(JsError::from_opaque(error.get_or_undefined(0).clone()))
    };
    let [give, fail] =
        [bind::function("", 1, give, context), bind::closure("", cursor.clone(), fail, context)]
            .map(|it| JsValue::from(it).as_function());
    JsPromise::resolve(chunk, context)?.then(give, fail, context).map(Into::into)
}

#[cold]
fn attach(cursor: &Gc<Cursor>, how: &JsObject, context: &mut Context) -> JsResult<()> {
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
    let release = how.call(&JsValue::undefined(), &listeners, context)?.to_object(context)?;
    *cursor.hold.borrow_mut() = Hold::Attached(release);
    cursor.reader.as_ref().inspect(|it| it.reading.iterators.update(|count| count + 1));
    Ok(())
}

impl Cursor {
    #[inline]
    fn read(&self, context: &mut Context) -> JsResult<JsValue> {
        match &self.reader {
            Some(reader) if !reader.life.is_destroyed() => reader.call_read(&[], context),
            None if !self.stream.get(key!("destroyed"), context)?.to_boolean() => {
                bind::call_method(&self.stream, key!("read"), &[], context)
            }
            _ => Ok(JsValue::null()),
        }
    }

    /// `error` is null at a clean end, and undefined if the consumer left a stream that still runs.
    fn close(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        let hold = std::mem::replace(&mut *self.hold.borrow_mut(), Hold::Released);
        let Hold::Attached(release) = hold else { return Ok(()) };
        self.reader.as_ref().inspect(|it| it.reading.iterators.update(|count| count - 1));
        tell(Some(&release), std::slice::from_ref(error), context)
    }
}
