//! The loop's task queue for this folder's JavaScript, typed in `browser/native.d.ts`.

use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsValue, Trace};
use jsrun_host::bind::{Members, errors};
use jsrun_host::{Callback, State};
use jsrun_loop::{Priority, TimerKey};

use crate::event_target::page;
use crate::{process, timers};

/// What views may say that a task comes from.
const APIS: [&str; 4] = ["postMessage", "postTask", "requestIdleCallback", "yield"];

#[derive(Trace, Finalize, JsData)]
struct Task(#[unsafe_ignore_trace] TimerKey);

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    Members::new(context)
        .method("post", 5, post)
        .method("cancel", 1, |_, given, context| {
            key(given).inspect(|&key| timers::Wait::Timeout(key).cancel(context));
            Ok(JsValue::undefined())
        })
        .method("setPriority", 2, |_, given, context| {
            let event_loop = &State::of(context).event_loop;
            key(given).inspect(|&key| event_loop.set_priority(key, priority(given)));
            Ok(JsValue::undefined())
        })
        .method("cleanUp", 0, |_, _, context| {
            page::clean_up(context).map(|()| JsValue::undefined())
        })
        .method("fire", 2, |_, given, context| {
            page::fire(given.get_or_undefined(0), given.get_or_undefined(1), context)
        })
        // No script of this model can reach the async context in another way.
        .method("inherited", 0, |_, _, context| {
            Ok(context.async_context().cloned().map(JsValue::from).unwrap_or_default())
        })
        .method("bequeath", 1, |_, given, context| {
            context.replace_async_context(given.get_or_undefined(0).as_object());
            Ok(JsValue::undefined())
        })
        .method("stamp", 0, |_, _, context| Ok(process::stamp(context).into()))
        .method("timeToSpare", 0, |_, _, context| {
            let spare = State::of(context).event_loop.time_to_spare();
            Ok(spare.map_or(f64::INFINITY, |spare| spare.as_secs_f64() * 1e3).into())
        })
        .into_result()
}

fn key(given: &[JsValue]) -> Option<TimerKey> {
    Some(given.first()?.as_object()?.downcast_ref::<Task>()?.0)
}

/// The second argument.
fn priority(given: &[JsValue]) -> Priority {
    let name = given.get_or_undefined(1).as_string().unwrap_or_default();
    Priority::ALL.into_iter().find(|it| name == it.name()).unwrap_or(Priority::Visible)
}

fn post(_: &JsValue, given: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let [api, _, delay, run, shown] = [0, 1, 2, 3, 4].map(|at| given.get_or_undefined(at));
    let api = api.as_string().unwrap_or_default();
    let api = APIS.into_iter().find(|&known| api == known).unwrap_or_default();
    let (delay, run) = (delay.to_number(context)?, errors::expect_function("run", run, context)?);
    let callback = Callback::native(shown.as_callable(), context, move |_, context| {
        context.replace_async_context(None);
        run.call_for_effect(&JsValue::undefined(), &[], context)
    });
    let state = State::of(context);
    state.probe.queuing(api, &callback, context);
    let key = state.event_loop.post_task(priority(given), (delay as i32).unsigned_abs(), callback);
    Ok(JsObject::from_proto_and_data(None, Task(key)).into())
}
