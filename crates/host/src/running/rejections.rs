//! Reporting promises that were rejected with no handler (rule 20).

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::{JsPromise, JsWeakMap};
use boa_engine::{Context, JsError, JsNativeError, JsObject, JsResult, JsValue, js_string};
use jsrun_loop::Model;

use super::uncaught::{self, Origin};
use crate::bind::{Members, errors, inspect};
use crate::state::{Rejections, State};

/// What a trace calls this.
pub(super) const REPORT: &str = "the report of unhandled rejections";

impl Rejections {
    /// Fails only if the program ends.
    pub fn report(&self, context: &mut Context) -> JsResult<()> {
        loop {
            let Some((promise, number)) = self.0.borrow_mut().handled_late.pop_front() else {
                break;
            };
            let result = report_handled(promise, &number, context);
            uncaught::catch(result, Origin::Exception, context)?;
        }
        let mut batch: Vec<_> = self
            .0
            .borrow()
            .unhandled
            .iter()
            .map(|(promise, &(number, _))| (number, promise.clone()))
            .collect();
        batch.sort_unstable_by_key(|&(number, _)| number);
        for (_, promise) in batch {
            // An earlier listener may have handled it since.
            let Some((number, async_context)) = self.0.borrow_mut().unhandled.remove(&promise)
            else {
                continue;
            };
            let reported =
                self.0.borrow_mut().reported.get_or_insert_with(|| JsWeakMap::new(context)).clone();
            reported.set(&promise, number.into(), context)?;
            context.replace_async_context(async_context);
            let state = State::of(context);
            let result = state.probe.apart(REPORT, || report_unhandled(promise, context));
            uncaught::catch(result, Origin::Exception, context)?;
            context.replace_async_context(None);
        }
        Ok(())
    }
}

fn report_handled(promise: JsObject, number: &JsValue, context: &mut Context) -> JsResult<()> {
    if (State::of(context).library.emit)("rejectionHandled", &[promise.into()], context)? {
        return Ok(());
    }
    let number = number.display();
    let message = format!("Promise rejection was handled asynchronously (rejection id: {number})");
    (State::of(context).library.warn)("PromiseRejectionHandledWarning", &message, context)
}

fn report_unhandled(promise: JsObject, context: &mut Context) -> JsResult<()> {
    let PromiseState::Rejected(reason) = JsPromise::from_object(promise.clone())?.state() else {
        return Ok(());
    };
    let (state, heard) = (State::of(context), [reason.clone(), promise.into()]);
    let emit = |context: &mut Context| (state.library.emit)("unhandledRejection", &heard, context);
    if !state.flags.strict_rejections && emit(context)? {
        return Ok(());
    }
    let model = State::of(context).event_loop.model();
    if model == Model::Node10 {
        let shown = inspect(&reason, context)?;
        return (State::of(context).library.warn)(
            "UnhandledPromiseRejectionWarning",
            &shown,
            context,
        );
    }
    let is_error = match reason.as_object() {
        Some(object) => object.has_own_property(js_string!("stack"), context)?,
        None => false,
    };
    let error = if is_error || model == Model::Browser || State::of(context).is_interactive() {
        reason
    } else {
        wrapped(&reason, context)?
    };
    uncaught::report(JsError::from_opaque(error), Origin::Rejection, context)?;
    State::of(context).event_loop.exception_was_handled();
    if state.flags.strict_rejections {
        emit(context)?;
    }
    Ok(())
}

/// An error to stand for a reason that is not one.
fn wrapped(reason: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let shown = match (reason.as_string(), reason.as_object()) {
        (Some(text), _) => text.to_std_string_lossy(),
        (_, Some(object)) if object.is_ordinary() => {
            let kind = errors::describe(reason, context)?;
            format!("#<{}>", kind.strip_prefix("an instance of ").unwrap_or("Object"))
        }
        _ => inspect(reason, context)?,
    };
    let message = format!(
        "This error originated either by throwing inside of an async function without a catch \
         block, or by rejecting a promise which was not handled with .catch(). The promise \
         rejected with the reason \"{shown}\"."
    );
    let error = JsNativeError::error().with_message(message).into_opaque(context);
    errors::retitle(&error, "Error", "UnhandledPromiseRejection", context)?;
    Members::of(&error, context)
        .value("code", js_string!("ERR_UNHANDLED_REJECTION"))
        .hidden()
        .value("name", js_string!("UnhandledPromiseRejection"));
    Ok(error.into())
}
