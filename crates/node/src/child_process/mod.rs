//! The native half of `child_process`, typed in `child_process/native.d.ts`.

mod command;
mod handle;

use std::time::Duration;

use boa_engine::{Context, JsArgs, JsResult, JsValue, js_string};
use jsrun_host::State;
use jsrun_host::bind::system::{self, errno};
use jsrun_host::bind::{self, Members, Options, key};
use jsrun_loop::Reading;
use jsrun_world::Signal;
use jsrun_world::children::{Children, Exit, Terms};

use crate::buffer::{self, ByteView};
use crate::net;

pub(super) fn module(context: &mut Context) -> JsResult<JsValue> {
    let signals = Signal::ALL
        .iter()
        .fold(Members::new(context), |signals, signal| signals.value(signal.name, signal.number));
    Members::new(context)
        .value("signals", signals.finish())
        .method("spawn", 2, handle::spawn)
        .method("run", 2, run)
        .method("hasDescriptor", 1, command::has_descriptor)
        .method("inherited", 1, inherited)
        .into_result()
}

/// The world's children. They must find all output so far already out.
fn children(context: &mut Context) -> JsResult<std::rc::Rc<dyn Children>> {
    let children = system::granted(|world| &world.children, "start a child process", context)?;
    State::of(context).flush()?;
    Ok(children)
}

/// The exit code and the signal's name, of which one is null.
fn code_and_signal(exit: Exit) -> [JsValue; 2] {
    match exit {
        Exit::Code(code) => [code.into(), JsValue::null()],
        Exit::Signal(number) => match Signal::ALL.iter().find(|signal| signal.number == number) {
            Some(signal) => [JsValue::null(), js_string!(signal.name).into()],
            // As a shell tells of one that has no name.
            None => [(128 + number).into(), JsValue::null()],
        },
    }
}

fn run(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let command = command::read(arguments.get_or_undefined(0), context)?;
    let terms = terms(&Options::new(arguments.get_or_undefined(1)), context)?;
    let (children, state, timeout) = (children(context)?, State::of(context), terms.timeout);
    let driver = state.event_loop.driver();
    let started = driver.now(Reading::Peek);
    let is_interrupted = || context.check_interrupt().is_err();
    let outcome = command.and_then(|command| children.run(command, terms, &is_interrupted));
    context.check_interrupt()?;
    let Ok(finished) = outcome else { return Ok(errno(&outcome)) };
    if finished.error.as_ref().is_some_and(|error| error.kind() == std::io::ErrorKind::TimedOut) {
        driver.skip_to(started + timeout.unwrap_or_default());
    }
    let output = finished.output.iter().map(|bytes| buffer::from_bytes(bytes, context));
    let output = output.collect::<JsResult<Vec<_>>>()?;
    let (output, [status, signal]) = (bind::array(output, context), code_and_signal(finished.exit));
    Members::new(context)
        .value("errno", errno(&finished.error.map_or(Ok(()), Err)))
        .value("status", status)
        .value("signal", signal)
        .value("output", output)
        .value("pid", finished.id)
        .into_result()
}

fn terms(given: &Options, context: &mut Context) -> JsResult<Terms> {
    let mut input = Vec::new();
    bind::for_each(&given.get(key!("input"), context)?, context, |bytes, context| {
        input.push(ByteView::of(&bytes, context).map(|view| view.to_vec()).unwrap_or_default());
        Ok(())
    })?;
    let millis = given.get(key!("timeout"), context)?.to_number(context)?;
    Ok(Terms {
        input,
        timeout: (millis > 0.0).then(|| Duration::from_millis(millis as u64)),
        most_output: given.get(key!("maxBuffer"), context)?.to_number(context)? as usize,
        signal: given.get(key!("signal"), context)?.to_i32(context)?,
    })
}

fn inherited(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let descriptor = arguments.get_or_undefined(0).to_i32(context)?;
    Ok(net::inherited(descriptor, context).unwrap_or_default())
}
