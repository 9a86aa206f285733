//! `Atomics`, for a program with one thread: `wait` is a blocking sleep on the loop's clock.

use std::time::Duration;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};
use jsrun_host::State;
use jsrun_host::bind::{self, Members};
use jsrun_loop::Reading;

/// A wait with no end looks for an interrupt this often.
const NAP: Duration = Duration::from_millis(50);

pub(super) fn object(context: &mut Context) -> JsResult<JsValue> {
    let atomics = context.intrinsics().objects().atomics();
    // The loop does not run the jobs that settle its promise. Without it, packages that look for
    // it take another way.
    let wait_async = atomics.get(js_string!("waitAsync"), context)?.to_object(context)?;
    atomics.delete_property_or_throw(js_string!("waitAsync"), context)?;
    let wait = NativeFunction::from_copy_closure_with_captures(wait, wait_async);
    let wait = bind::named("wait", 4, wait, context);
    Members::of(&atomics, context).hidden().value("wait", wait).into_result()
}

fn wait(
    this: &JsValue,
    arguments: &[JsValue],
    wait_async: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    // With no time to wait, the engine checks the arguments and compares the value at once.
    let [array, index, value, timeout] = [0, 1, 2, 3].map(|at| arguments.get_or_undefined(at));
    let checked =
        wait_async.call(this, &[array.clone(), index.clone(), value.clone(), 0.into()], context)?;
    let outcome = checked.to_object(context)?.get(js_string!("value"), context)?;
    let millis = timeout.to_number(context)?;
    if outcome == js_string!("timed-out").into() {
        let span = Duration::try_from_secs_f64(millis.clamp(0.0, f64::MAX) / 1000.0).ok();
        sleep(span.filter(|span| span.as_secs() <= u32::MAX.into()), context)?;
    }
    Ok(outcome)
}

/// Blocks for `span`, or for ever.
fn sleep(span: Option<Duration>, context: &mut Context) -> JsResult<()> {
    let state = State::of(context);
    let driver = state.event_loop.driver();
    let end = span.map(|span| driver.now(Reading::Peek) + span);
    state.flush()?;
    loop {
        context.check_interrupt()?;
        let now = driver.now(Reading::Peek);
        match end {
            Some(end) if end <= now => return Ok(()),
            Some(end) => driver.sleep_until(end),
            None => std::thread::sleep(NAP),
        }
    }
}
