//! The `performance` object. Its clock is native, so that timing something parses no JavaScript.

use boa_engine::{Context, JsResult, JsSymbol, JsValue, js_string};
use jsrun_host::State;
use jsrun_host::bind::{self, Members};
use jsrun_host::modules::builtin;

use crate::inspect::custom_key;
use crate::process::age_in_millis as now;

/// The members that come from `perf_hooks/members.js` when first asked for.
const SCRIPTED: &[&str] = &[
    "constructor",
    "mark",
    "measure",
    "clearMarks",
    "clearMeasures",
    "eventLoopUtilization",
    "getEntries",
    "getEntriesByName",
    "getEntriesByType",
    "timerify",
    "toJSON",
];

struct Origin(f64);

/// `internal/perf_hooks/clock`.
pub(super) fn module(context: &mut Context) -> JsResult<JsValue> {
    let inspect = custom_key(context)?;
    let read_clock: bind::Native = |_, _, context| Ok(now(context).into());
    let clock = Members::new(context)
        .method("now", 0, read_clock)
        .accessor("timeOrigin", time_origin, None)
        .hidden()
        .unsupported("performance", &["markResourceTiming"])
        .keyed(JsSymbol::to_string_tag(), js_string!("Performance"))
        .lazy_keyed(inspect, |context| {
            scripted_members(context)?.get(custom_key(context)?, context)
        });
    let prototype = SCRIPTED.iter().fold(clock, |members, &name| {
        members.lazy(name, move |context| scripted_members(context)?.get(js_string!(name), context))
    });
    let performance = super::event_target::singleton(prototype.finish(), context)?;
    Members::new(context)
        .value("performance", performance)
        .method("now", 0, read_clock)
        .method("idleTime", 0, |_, _, context| {
            Ok((State::of(context).event_loop.idle_time().as_nanos() as f64 / 1e6).into())
        })
        .into_result()
}

fn scripted_members(context: &mut Context) -> JsResult<boa_engine::JsObject> {
    builtin::require("internal/perf_hooks/members", context)?.to_object(context)
}

fn time_origin(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let origin = bind::local(context, |context| {
        Ok(Origin(State::of(context).event_loop.date() as f64 - now(context)))
    })?;
    Ok(origin.0.into())
}
