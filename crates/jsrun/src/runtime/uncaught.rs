//! What becomes of an exception that no script caught (rule 24).

use boa_engine::{Context, JsError, JsNativeError, JsResult, JsValue, js_string};
use jsrun_loop::{Completion, Model};
use jsrun_world::Stream;

use super::{Error, Exception, State};
use crate::api::process;

/// Node's exit code when a handler of uncaught exceptions itself throws.
const HANDLER_FAILED: i32 = 7;

#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Exception,
    Rejection,
}

/// Reports the exception in `result`, if any. Fails only if the program ends or is interrupted.
#[inline]
pub(crate) fn catch(
    result: JsResult<()>,
    origin: Origin,
    context: &mut Context,
) -> JsResult<Completion> {
    match result {
        Ok(()) => Ok(Completion::Returned),
        Err(error) => report(error, origin, context).map(|()| Completion::Threw),
    }
}

/// Offers `error` to the script's handlers, and ends the program if it has none.
#[cold]
pub(crate) fn report(error: JsError, origin: Origin, context: &mut Context) -> JsResult<()> {
    context.check_interrupt()?;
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
            let exception = Exception::new(&error, &value, context);
            return state.write(Stream::Err, format!("{exception}\n").as_bytes());
        }
        Ok(false) => {
            if !state.exiting.get() {
                state.exit_code.set(Some(1));
                // The first error is the one to show, whatever an `exit` listener throws.
                process::emit_exit(context).ok();
            }
            (error, value, state.exit_code.get().unwrap_or(1))
        }
        Err(second) => {
            let value = thrown_value(&second, context);
            (second, value, HANDLER_FAILED)
        }
    };
    context.check_interrupt()?;
    let exception = Box::new(Exception::new(&error, &value, context));
    Err(state.end(Err(Error::Uncaught { exception, exit_code })))
}

/// The value that a script would have caught.
pub(crate) fn thrown_value(error: &JsError, context: &mut Context) -> JsValue {
    error.clone().into_opaque(context).unwrap_or_else(|error| {
        JsNativeError::error().with_message(error.to_string()).into_opaque(context).into()
    })
}

fn offer(error: &JsValue, origin: Origin, context: &mut Context) -> JsResult<bool> {
    let origin = match origin {
        Origin::Exception => js_string!("uncaughtException"),
        Origin::Rejection => js_string!("unhandledRejection"),
    };
    let arguments = [error.clone(), origin.into()];
    process::emit("uncaughtExceptionMonitor", &arguments, context)?;
    match process::capture_callback(context) {
        Some(capture) => {
            capture.call(&JsValue::undefined(), &arguments[..1], context).map(|_| true)
        }
        None => process::emit("uncaughtException", &arguments, context),
    }
}
