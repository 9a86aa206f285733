//! `internal/timers/backlog`: what the loop would still do if something kept it alive.

use boa_engine::{Context, JsResult, JsValue};
use jsrun_host::State;
use jsrun_host::bind::Members;

/// How long to give work that has no deadline, such as a socket, before looking again.
const UNTIMED_MILLIS: u32 = 1000;

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    Members::new(context).method("longestWait", 0, longest_wait).into_result()
}

fn longest_wait(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut longest = None;
    State::of(context).event_loop.visit_pending(|work| {
        longest = longest.max(Some(work.timer.map_or(UNTIMED_MILLIS, |timer| timer.duration)));
    });
    Ok(longest.map(JsValue::from).unwrap_or_default())
}
