//! Uncaught errors and unhandled rejections, as events of `window`.

use std::cell::RefCell;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsError, JsObject, JsResult, JsValue, js_string};
use jsrun_host::uncaught::{self, Origin};
use jsrun_host::{Callback, Frame, State, bind};
use jsrun_loop::{Priority, TimerKey};
use rustc_hash::FxHashMap;

use super::{WINDOW, required};
use crate::event_target::page::Page;
use crate::{call_export, timers};

/// The rejected promises whose task has not yet run.
#[derive(Default)]
struct Untold(RefCell<FxHashMap<JsObject, TimerKey>>);

/// Says whether a listener cancelled the report. One that throws is not asked again.
pub(crate) fn offer_uncaught(arguments: &[JsValue; 2], context: &mut Context) -> JsResult<bool> {
    let [error, origin] = arguments;
    let is_exception = origin.as_string().is_some_and(|origin| origin == "uncaughtException");
    let page = Page::of(context).filter(|page| is_exception && page.hears("error"));
    let Some(page) = page.filter(|page| !page.is_reporting.replace(true)) else { return Ok(false) };
    let frames = Frame::all(&JsError::from_opaque(error.clone()).frames());
    let place = frames.iter().find(|frame| !frame.is_builtin()).map(|frame| {
        [js_string!(&*frame.path.to_string_lossy()).into(), frame.line.into(), frame.column.into()]
    });
    let arguments = Vec::from_iter([error.clone()].into_iter().chain(place.into_iter().flatten()));
    let is_cancelled = call_export(WINDOW, "tellOfError", &arguments, context);
    page.is_reporting.set(false);
    Ok(is_cancelled?.to_boolean())
}

pub(super) fn report_error(
    _: &JsValue,
    given: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let error = JsError::from_opaque(required("reportError", given)?.clone());
    uncaught::report(error, Origin::Exception, context).map(|()| JsValue::undefined())
}

/// Takes the host's news of a rejection, which a page hears in a task of its own.
pub(crate) fn emit(event: &str, arguments: &[JsValue], context: &mut Context) -> JsResult<bool> {
    let Some(promise) = arguments.last().and_then(JsValue::as_object) else { return Ok(false) };
    let untold = bind::local(context, |_| Ok(Untold::default()))?;
    match event {
        "unhandledRejection" => {
            let key = post("unhandledrejection", promise.clone(), context);
            untold.0.borrow_mut().insert(promise, key);
        }
        "rejectionHandled" => match untold.0.borrow_mut().remove(&promise) {
            Some(key) => timers::Wait::Timeout(key).cancel(context),
            None => _ = post("rejectionhandled", promise, context),
        },
        _ => return Ok(false),
    }
    Ok(true)
}

fn post(event: &'static str, promise: JsObject, context: &Context) -> TimerKey {
    let callback =
        Callback::native(None, context, move |_, context| tell(event, &promise, context));
    let state = State::of(context);
    state.probe.queuing(event, &callback, context);
    state.event_loop.post_task(Priority::Visible, 0, callback)
}

fn tell(event: &str, promise: &JsObject, context: &mut Context) -> JsResult<()> {
    let PromiseState::Rejected(reason) = JsPromise::from_object(promise.clone())?.state() else {
        return Ok(());
    };
    let untold = bind::local(context, |_| Ok(Untold::default()))?;
    let is_unhandled = untold.0.borrow_mut().remove(promise).is_some();
    let arguments = [js_string!(event).into(), promise.clone().into(), reason.clone()];
    let is_cancelled = Page::of(context).is_some_and(|page| page.hears(event))
        && call_export(WINDOW, "tellOfRejection", &arguments, context)?.to_boolean();
    if is_unhandled && !is_cancelled {
        uncaught::report(JsError::from_opaque(reason), Origin::Rejection, context)?;
    }
    Ok(())
}
