//! Writing to a standard stream, and what happens when that fails: a closed pipe or a full disk.
//!
//! The write that fails is handed to the stream's `Writable`, which calls back and emits `error`
//! from a tick. Until then the stream is out of order, and takes nothing.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use boa_engine::{Context, JsArgs, JsError, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, system};
use jsrun_host::uncaught::{self, Origin};
use jsrun_host::{Callback, State, export};
use jsrun_loop::{Reading, Time};
use jsrun_world::files::{Kind, errno};
use jsrun_world::{Errno, Stream};

use super::{queue_tick, stdio};

/// A script that prints without ever returning to the loop would never get its `error` event. Node
/// runs it until memory is gone. After this many writes, the event comes early.
const MOST_WRITES: u32 = 1 << 20;
/// So it does after this long, if the script has no listener and so no plan for it.
const LONGEST_UNHEARD: Duration = Duration::from_secs(3);

#[derive(Default)]
struct Streams {
    outages: [RefCell<Option<Outage>>; 2],
    /// Who wrote to standard output last, and so answers for gathered output that is lost.
    last_writer: Cell<Writer>,
}

struct Outage {
    cause: Errno,
    since: Time,
    writes: u32,
}

/// What asks for a write.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Writer {
    /// The console, which makes light of errors.
    #[default]
    Console,
    Stream,
}

/// What became of a write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Written,
    /// It failed, and must now be repeated through the stream's `Writable`.
    Failed,
    /// The stream is out of order.
    Dropped,
}

fn streams(context: &mut Context) -> JsResult<Rc<Streams>> {
    bind::local(context, |_| Ok(Streams::default()))
}

#[inline]
pub(crate) fn print(
    stream: Stream,
    bytes: &[u8],
    writer: Writer,
    context: &mut Context,
) -> JsResult<Fate> {
    if let Some(worker) = super::InWorker::of(context) {
        let probe = &State::of(context).probe;
        probe.calling("", context);
        probe.wrote(stream, bytes);
        worker.0(stream, bytes, context);
        return Ok(Fate::Written);
    }
    let streams = streams(context)?;
    if streams.outages[stream as usize].borrow().is_some() {
        return note_dropped(stream, context).map(|()| Fate::Dropped);
    }
    if stream == Stream::Out {
        streams.last_writer.set(writer);
    }
    let Err(error) = State::of(context).print(stream, bytes, context)? else {
        return Ok(Fate::Written);
    };
    let outage = Outage { cause: Errno::of(&error), since: now(context), writes: 0 };
    streams.outages[stream as usize].replace(Some(outage));
    let end = Callback::native(None, context, move |_, _| {
        streams.outages[stream as usize].take();
        Ok(())
    });
    queue_tick(end, context);
    Ok(Fate::Failed)
}

fn now(context: &Context) -> Time {
    State::of(context).world.driver.now(Reading::Peek)
}

/// Counts a write to a stream that is out of order, if it is.
pub(super) fn note_dropped(stream: Stream, context: &mut Context) -> JsResult<()> {
    let (streams, now) = (streams(context)?, now(context));
    let mut guard = streams.outages[stream as usize].borrow_mut();
    let Some(outage) = &mut *guard else { return Ok(()) };
    outage.writes += 1;
    let is_endless = outage.writes > MOST_WRITES;
    if !is_endless && now < outage.since + LONGEST_UNHEARD {
        return Ok(());
    }
    let cause = outage.cause;
    (outage.since, outage.writes) = (now, if is_endless { 0 } else { outage.writes });
    drop(guard);

    let (object, event) = (stdio::object(stream, context)?, js_string!("error").into());
    let error = describe(stream, cause, context)?;
    if is_endless {
        bind::invoke(&object, js_string!("emit"), &[event, error.clone()], context).ok();
    } else if bind::invoke(&object, js_string!("listenerCount"), &[event], context)?.to_boolean() {
        return Ok(());
    }
    uncaught::report(JsError::from_opaque(error), Origin::Exception, context)
}

/// Node writes to a pipe, socket or terminal as to a socket, and to anything else as to a file.
fn describe(stream: Stream, cause: Errno, context: &mut Context) -> JsResult<JsValue> {
    let output = &State::of(context).world.output;
    let kind = output.file(stream).and_then(|file| file.stat().ok()).map(|stat| stat.kind());
    let cause = errno(cause.number);
    let error =
        if matches!(kind, Some(Kind::Fifo | Kind::Socket)) || output.terminal(stream).is_some() {
            system::terse_error(&cause, "write", context)
        } else {
            system::system_error(&cause, "write", &[""; 0], context)
        };
    error.into_opaque(context)
}

/// The `_write` of a standard stream. It gives the error, if there is one.
pub(super) fn write_to(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let stream = stdio::stream_of(arguments.get_or_undefined(0));
    let chunk = arguments.get_or_undefined(1);
    if stdio::send(stream, chunk, context)? == Some(Fate::Written) {
        return Ok(JsValue::undefined());
    }
    let streams = streams(context)?;
    let cause = streams.outages[stream as usize].borrow().as_ref().map(|it| it.cause);
    cause.map_or(Ok(JsValue::undefined()), |cause| describe(stream, cause, context))
}

/// For gathered output that was lost, when no later write has met the failure.
pub fn report_lost_output(context: &mut Context) -> JsResult<()> {
    let (object, nothing) = (stdio::object(Stream::Out, context)?, js_string!().into());
    if streams(context)?.last_writer.get() == Writer::Stream {
        return bind::invoke(&object, js_string!("write"), &[nothing], context).map(drop);
    }
    let write = export("internal/console/class", "write", context)?.to_object(context)?;
    write.call(&JsValue::undefined(), &[object.into(), nothing], context).map(drop)
}
