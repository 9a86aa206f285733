//! Work that takes too long for the loop's own thread.

use boa_engine::{Context, JsObject, JsResult, JsValue};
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
    state.event_loop.submit(api, Box::new(|| Box::new(work())), callback);
    Ok(JsValue::undefined())
}

fn on_result<T: 'static>(done: JsObject, convert: Convert<T>, context: &Context) -> Callback {
    Callback::native(Some(done.clone()), context, move |notice, context| {
        let Some(Notice::Message(message)) = notice else { return Ok(()) };
        let Ok(result) = message.downcast() else { return Ok(()) };
        done.call(&JsValue::undefined(), &[convert(*result, context)?], context).map(drop)
    })
}
