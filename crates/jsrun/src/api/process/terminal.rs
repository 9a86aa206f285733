//! Standard input and terminals, typed in `js/internal/terminal.d.ts`.

use std::cell::{Cell, OnceCell};
use std::io;
use std::ops::Range;

use boa_engine::object::builtins::JsArray;
use boa_engine::string::JsStrVariant;
use boa_engine::{Context, JsArgs, JsResult, JsValue};
use jsrun_loop::{Id, Notice};
use jsrun_os::stdin::{self, Input, Reader};
use jsrun_os::terminal;

use super::stdio;
use crate::Stream;
use crate::api::{buffer, inspect};
use crate::bind::{self, Members, errors, utf8};
use crate::runtime::{Callback, State};

#[derive(Default)]
struct Keyboard {
    /// Started when a read first has to wait.
    reader: OnceCell<Reader>,
    /// The latest read.
    request: Cell<Option<Id>>,
    is_raw: Cell<bool>,
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        if self.is_raw.get() {
            terminal::restore().ok();
        }
    }
}

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let members = Members::new(context)
        .method("read", 1, read)
        .method("setReadRef", 1, set_read_ref)
        .method("write", 2, stdio::write_to)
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

fn keyboard(context: &mut Context) -> JsResult<std::rc::Rc<Keyboard>> {
    bind::local(context, |_| Ok(Keyboard::default()))
}

fn is_terminal(descriptor: i32, state: &State) -> bool {
    match descriptor {
        1 => state.output.terminal(Stream::Out).is_some(),
        2 => state.output.terminal(Stream::Err).is_some(),
        _ => state.settings.environment && terminal::is_terminal(descriptor),
    }
}

fn read(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let function = errors::expect_function("callback", arguments.get_or_undefined(0), context)?;
    let callback = Callback::native(Some(function.clone()), context, move |notice, context| {
        let Some(Notice::Message(message)) = notice else { return Ok(()) };
        let Ok(input) = message.downcast::<Input>() else { return Ok(()) };
        let bytes = buffer::from_bytes(input.as_deref().unwrap_or_default(), context)?;
        function.call(&JsValue::undefined(), &[errors::errno(&input), bytes], context).map(drop)
    });
    let (state, keyboard) = (State::of(context), keyboard(context)?);
    state.refuse_if_scheduled("reads standard input")?;
    if state.is_interactive() {
        return Err(errors::unsupported("reading standard input in the REPL", context));
    }
    // Whoever is to answer must first see the question.
    state.flush()?;
    let label = if is_terminal(0, &state) { "TTYWrap" } else { "PipeWrap" };
    state.probe.queuing("stdin", &callback, context);
    let request = state.event_loop.open_request(label, callback);
    keyboard.request.set(Some(request));
    let ready = match state.settings.environment {
        true => stdin::read_if_ready().or_else(|| keyboard.wait(request, &state).err().map(Err)),
        false => Some(Ok(Vec::new())),
    };
    if let Some(input) = ready {
        state.event_loop.notify(request, Notice::Message(Box::new(input)));
    }
    Ok(JsValue::undefined())
}

impl Keyboard {
    fn wait(&self, request: Id, state: &State) -> io::Result<()> {
        let reader = match self.reader.get() {
            Some(reader) => reader,
            None => {
                let reader = Reader::start(state.event_loop.driver().remote())?;
                self.reader.get_or_init(|| reader)
            }
        };
        reader.read(request);
        Ok(())
    }
}

fn set_read_ref(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some(request) = keyboard(context)?.request.get() {
        let referenced = arguments.get_or_undefined(0).to_boolean();
        State::of(context).event_loop.set_io_ref(request, referenced);
    }
    Ok(JsValue::undefined())
}

fn set_raw_mode(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let raw = arguments.get_or_undefined(0).to_boolean();
    let changed = match raw {
        _ if !is_terminal(0, &State::of(context)) => {
            Err(io::Error::from_raw_os_error(jsrun_os::posix::ENOTTY))
        }
        true => terminal::make_raw(),
        false => terminal::restore(),
    };
    keyboard(context)?.is_raw.set(raw && changed.is_ok());
    Ok(errors::errno(&changed))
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
