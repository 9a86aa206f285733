//! What becomes of an exception that no script caught (rule 24).

use boa_engine::{Context, JsError, JsNativeError, JsResult, JsValue, js_string};
use jsrun_loop::{Completion, Model};
use jsrun_world::Stream;

use crate::bind::{errors, text_property};
use crate::state::{Ending, Exception, Frame, Site, State, quote_line};

/// Node's exit code when a handler of uncaught exceptions itself throws.
const HANDLER_FAILED: i32 = 7;

#[derive(Clone, Copy)]
pub enum Origin {
    Exception,
    Rejection,
}

/// Reports the exception in `result`, if any. Fails only if the program ends or is interrupted.
#[inline]
pub fn catch(result: JsResult<()>, origin: Origin, context: &mut Context) -> JsResult<Completion> {
    match result {
        Ok(()) => Ok(Completion::Returned),
        Err(error) => report(error, origin, context).map(|()| Completion::Threw),
    }
}

/// Offers `error` to the script's handlers, and ends the program if it has none.
#[cold]
pub fn report(error: JsError, origin: Origin, context: &mut Context) -> JsResult<()> {
    context.check_interrupt()?;
    boa_engine::watch::anything();
    let state = State::of(context);
    let value = thrown_value(&error, context);
    state.probe.threw(&error, &value);
    let (error, value, exit_code) = match offer(&value, origin, context) {
        Ok(true) => return Ok(()),
        offered if let Some(survive) = state.survivor.get() => {
            return survive(offered.err().unwrap_or(JsError::from_opaque(value)), context);
        }
        Ok(false) if state.event_loop.model() == Model::Browser => {
            state.exit_code.set(Some(1));
            let exception = describe(&error, &value, context);
            return state.write(Stream::Err, format!("{exception}\n").as_bytes());
        }
        Ok(false) => {
            (state.library.fails)(&value, context);
            if !state.exiting.get() {
                state.exit_code.set(Some(1));
                // The first error is the one to show, whatever an `exit` listener throws.
                emit_exit(context).ok();
            }
            (error, value, state.exit_code.get().unwrap_or(1))
        }
        Err(second) => {
            let value = thrown_value(&second, context);
            (state.library.fails)(&value, context);
            (second, value, HANDLER_FAILED)
        }
    };
    context.check_interrupt()?;
    let exception = Box::new(describe(&error, &value, context));
    Err(state.end(Ending::Uncaught { exception, exit_code }))
}

/// The value that a script would have caught.
pub fn thrown_value(error: &JsError, context: &mut Context) -> JsValue {
    error.clone().into_opaque(context).unwrap_or_else(|error| {
        JsNativeError::error().with_message(error.to_string()).into_opaque(context).into()
    })
}

fn offer(error: &JsValue, origin: Origin, context: &mut Context) -> JsResult<bool> {
    let origin = match origin {
        Origin::Exception => js_string!("uncaughtException"),
        Origin::Rejection => js_string!("unhandledRejection"),
    };
    let state = State::of(context);
    let offer = || (state.library.offer_uncaught)(&[error.clone(), origin.into()], context);
    state.probe.apart("the uncaughtException listeners", offer)
}

/// Describes what was thrown, as Node does an uncaught exception.
pub fn describe(error: &JsError, value: &JsValue, context: &mut Context) -> Exception {
    let places = [Vec::from_iter(error.syntax_site()), error.frames()].concat();
    let library = State::of(context).library;
    let shown = match value.as_string() {
        Some(text) => text.to_std_string_lossy(),
        None => (library.inspect)(value, Some(Stream::Err), context)
            .unwrap_or_else(|_| value.display().to_string()),
    };
    let [name, message, code, stack] = ["name", "message", "code", "stack"]
        .map(|key| text_property(&value.as_object()?, key, context).ok()?);
    // An error with no frames, as from loading the entry script, is inspected in brackets.
    let unbracketed = |stack: &str| shown.replacen(&format!("[{stack}]"), stack, 1);
    let shown = stack.as_deref().map(unbracketed).unwrap_or(shown);
    let quoted = quoted_site(error).filter(|quoted| !shown.starts_with(quoted));
    let mut report = quoted.map_or(String::new(), |quoted| quoted + "\n\n") + &shown;
    let advice = |message| (library.advice)(message, State::of(context).event_loop.model());
    let note = |message| (library.lacks)(message).map(errors::lack_of).or_else(|| advice(message));
    if let Some(note) = message.as_deref().and_then(note) {
        report = format!("{report}\n\n{note}");
    }
    let frames = Frame::all(&places);
    Exception { name, message: message.unwrap_or(shown), code, stack, frames, report }
}

/// The line of the user's code that threw, with a caret under it.
pub fn quoted_site(error: &JsError) -> Option<String> {
    let site = Site::among(error.syntax_site().into_iter().chain(error.frames()))?.frame;
    Some(quote_line(site.path()?, site.line()?, site.column()?, &site.source_line()?))
}

/// Emits `exit`, unless that has already begun.
pub fn emit_exit(context: &mut Context) -> JsResult<()> {
    let state = State::of(context);
    if !state.exiting.replace(true) {
        let code = state.exit_code.get().unwrap_or(0).into();
        state
            .probe
            .apart("the exit listeners", || (state.library.emit)("exit", &[code], context))?;
    }
    Ok(())
}
