//! Work that takes too long for the loop's own thread.

use std::cell::Cell;
use std::time::Duration;

use boa_engine::{Context, JsObject, JsResult, JsValue, watch};
use jsrun_host::{Callback, State};
use jsrun_loop::Notice;

/// Turns the result of some work into a script's value.
pub(crate) type Convert<T> = fn(T, &mut Context) -> JsResult<JsValue>;

/// Gives the result of `work` at once. If `done` is a function, the pool does the work instead, and
/// `done` gets the result in a poll phase. Views call that request `api`.
pub(crate) fn run<T: Send + 'static>(
    api: &'static str,
    work: impl FnOnce() -> T + Send + 'static,
    convert: Convert<T>,
    done: &JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(done) = done.as_callable() else { return convert(work(), context) };
    let (callback, state) = (on_result(done, convert, context), State::of(context));
    state.probe.queuing(api, &callback, context);
    let request = state.event_loop.submit(api, Box::new(|| Box::new(apart(work))), callback);
    state.world.races.describe_computation(request, || Duration::from_nanos(LAST_JOB.get() * 10));
    Ok(JsValue::undefined())
}

thread_local! {
    /// A simulated pool works on the loop's thread, but its time is no callback's.
    static IS_POOLED: Cell<bool> = const { Cell::new(false) };
    /// The work of this thread's latest job.
    static LAST_JOB: Cell<u64> = const { Cell::new(0) };
}

fn apart<T>(work: impl FnOnce() -> T) -> T {
    IS_POOLED.set(true);
    LAST_JOB.set(0);
    let result = work();
    IS_POOLED.set(false);
    result
}

/// Tells the explorer how long so many bytes take, at so many megabytes a second.
#[inline]
pub(crate) fn count_bytes(bytes: usize, speed: u64) {
    // A unit of work is 10 ns.
    let work = (bytes as u64).saturating_mul(100) / speed;
    if IS_POOLED.get() { LAST_JOB.set(LAST_JOB.get() + work) } else { watch::count_work(work) }
}

fn on_result<T: 'static>(done: JsObject, convert: Convert<T>, context: &Context) -> Callback {
    Callback::native(Some(done.clone()), context, move |notice, context| {
        let Some(Notice::Message(message)) = notice else { return Ok(()) };
        let Ok(result) = message.downcast() else { return Ok(()) };
        done.call(&JsValue::undefined(), &[convert(*result, context)?], context).map(drop)
    })
}
