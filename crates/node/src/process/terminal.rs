//! Standard input and terminals, typed in `process/terminal.d.ts`.

use std::cell::Cell;
use std::io;
use std::ops::Range;
use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::string::JsStrVariant;
use boa_engine::{Context, JsArgs, JsResult, JsValue};
use jsrun_host::bind::{self, Members, errors, system, utf8};
use jsrun_host::{Callback, State};
use jsrun_loop::{Id, Notice};
use jsrun_world::Stream;

use super::stdio;
use crate::{buffer, inspect};

/// The latest read.
#[derive(Default)]
struct Reading(Cell<Option<Id>>);

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let members = Members::new(context)
        .method("read", 1, read)
        .method("setReadRef", 1, set_read_ref)
        .method("write", 2, super::outage::write_to)
        .method("divert", 1, stdio::divert)
        .method("splitLines", 1, split_lines)
        .method("setRawMode", 1, set_raw_mode)
        .method("isTerminal", 1, |_, arguments, context| {
            let descriptor = arguments.get_or_undefined(0).to_i32(context)?;
            Ok(is_terminal(descriptor, &State::of(context)).into())
        })
        .method("width", 1, |_, arguments, context| {
            let text = arguments.get_or_undefined(0).to_string(context)?;
            Ok(inspect::text::width(&utf8(&text)).into())
        });
    Ok(members.finish().into())
}

fn reading(context: &mut Context) -> JsResult<Rc<Reading>> {
    bind::local(context, |_| Ok(Reading::default()))
}

fn is_terminal(descriptor: i32, state: &State) -> bool {
    match descriptor {
        0 => state.world.input.as_ref().is_ok_and(|input| input.is_terminal()),
        1 => state.world.output.terminal(Stream::Out).is_some(),
        2 => state.world.output.terminal(Stream::Err).is_some(),
        _ => false,
    }
}

fn read(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let function = errors::expect_function("callback", arguments.get_or_undefined(0), context)?;
    let callback = Callback::native(Some(function.clone()), context, move |notice, context| {
        let Some(Notice::Message(message)) = notice else { return Ok(()) };
        let Ok(input) = message.downcast::<io::Result<Vec<u8>>>() else { return Ok(()) };
        let bytes = buffer::from_bytes(input.as_deref().unwrap_or_default(), context)?;
        let error = error_of(&input, "read", context)?;
        function.call(&JsValue::undefined(), &[error, bytes], context).map(drop)
    });
    let state = State::of(context);
    let input =
        state.input().map_err(|why| system::refused(why, "read standard input", context))?;
    // Whoever is to answer must first see the question.
    state.flush()?;
    let label = if is_terminal(0, &state) { "TTYWrap" } else { "PipeWrap" };
    state.probe.queuing("stdin", &callback, context);
    let request = state.event_loop.open_request(label, callback.listed_as(Some(label)));
    reading(context)?.0.set(Some(request));
    if let Some(input) = input.read(request, state.world.driver.remote()) {
        state.event_loop.notify(request, Notice::Message(Box::new(input)));
    }
    Ok(JsValue::undefined())
}

fn set_read_ref(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some(request) = reading(context)?.0.get() {
        let referenced = arguments.get_or_undefined(0).to_boolean();
        State::of(context).event_loop.set_io_ref(request, referenced);
    }
    Ok(JsValue::undefined())
}

fn set_raw_mode(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let raw = arguments.get_or_undefined(0).to_boolean();
    let state = State::of(context);
    let input = system::granted(|world| &world.input, "set up the terminal", context)?;
    state.flush()?;
    error_of(&input.set_raw(raw), "setRawMode", context)
}

fn error_of<T>(outcome: &io::Result<T>, call: &str, context: &mut Context) -> JsResult<JsValue> {
    let Err(error) = outcome else { return Ok(JsValue::undefined()) };
    system::terse_error(error, call, context).into_opaque(context)
}

fn split_lines(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = arguments.get_or_undefined(0).to_string(context)?;
    let lines = match text.variant() {
        JsStrVariant::Latin1(bytes) => lines(bytes, memchr::memchr2_iter(b'\n', b'\r', bytes)),
        JsStrVariant::Utf16(units) => {
            let is_ending = |&at: &usize| matches!(units[at], 0x0a | 0x0d | 0x2028 | 0x2029);
            lines(units, (0..units.len()).filter(is_ending))
        }
    };
    let lines = lines.into_iter().map(|line| text.slice(line.start, line.end).into());
    Ok(JsArray::from_iter(lines, context).into())
}

/// What lies between the line endings of `text`, where CRLF counts as one.
fn lines<T: From<u8> + PartialEq>(
    text: &[T],
    endings: impl Iterator<Item = usize>,
) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for at in endings {
        if !text[..=at].ends_with(&[b'\r'.into(), b'\n'.into()]) {
            lines.push(start..at);
        }
        start = at + 1;
    }
    lines.push(start..text.len());
    lines
}
