//! `worker_threads`.
//!
//! A parent's `handle` gives its world an `assignment`, which becomes the `own` state of the new
//! runtime. All that a worker tells its parent, messages too, goes through one queue and so stays in
//! order. The threads of a program share a `family`.

mod assignment;
mod family;
mod handle;
mod own;

use boa_engine::{Context, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, Members};
use jsrun_host::export;

use crate::call_export;
pub use assignment::{Assignment, Farewell};
use family::Family;
pub use handle::collect_output;
use own::Own;
pub(crate) use own::report_failure;

const MESSAGING: [&str; 7] = [
    "MessagePort",
    "MessageChannel",
    "BroadcastChannel",
    "markAsUncloneable",
    "markAsUntransferable",
    "isMarkedAsUntransferable",
    "receiveMessageOnPort",
];

/// Most workers need only their port and their data, so those load no JavaScript.
pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let own = Own::of(context);
    let is_main = own.is_none();
    let (thread, name) = own.as_ref().map_or((0, ""), |own| (own.thread, &own.name));
    let (port, data) = match &own {
        Some(own) => (own.parent_port(context)?, own.given("workerData", context)?),
        None => (JsValue::null(), JsValue::null()),
    };
    let share = bind::registered_symbol("nodejs.worker_threads.SHARE_ENV", context)?;
    let locks = Members::new(context).unsupported("worker_threads.locks", &["query", "request"]);
    let members = Members::new(context)
        .value("isInternalThread", false)
        .value("isMainThread", is_main)
        .value("threadId", thread)
        .value("threadName", js_string!(name))
        .value("parentPort", port)
        .value("workerData", data)
        .value("SHARE_ENV", share)
        .lazy("Worker", |context| export("internal/worker_threads/worker", "Worker", context))
        .lazy("resourceLimits", |context| match Own::of(context) {
            Some(own) => own.given("resourceLimits", context),
            None => Ok(bind::object(context).into()),
        })
        .method("postMessageToThread", 4, |_, given, context| {
            call_export("internal/worker_threads/requests", "postMessageToThread", given, context)
        })
        .method("setEnvironmentData", 2, |_, given, context| {
            call_export("internal/worker_threads/data", "set", given, context)
        })
        .method("getEnvironmentData", 1, |_, given, context| {
            call_export("internal/worker_threads/data", "get", given, context)
        })
        .value("locks", locks.finish())
        .unsupported("worker_threads", &["moveMessagePortToContext"]);
    let forward = |members: Members<'_>, name: &'static str| {
        members.lazy(name, move |context| export("internal/messaging/native", name, context));
    };
    let module = members.finish();
    MESSAGING.into_iter().for_each(|name| forward(Members::of(&module, context), name));
    Ok(module.into())
}

/// `internal/worker_threads/native`.
pub(crate) fn native_module(context: &mut Context) -> JsResult<JsValue> {
    let thread = Own::of(context).map_or(0, |own| own.thread);
    Members::new(context)
        .frameless()
        .value("threadId", thread)
        .method("start", 3, handle::start)
        .method("ask", 3, Family::ask)
        .method("given", 1, |_, arguments, context| {
            let name = bind::utf8(&arguments[0].to_string(context)?);
            Own::of(context).map_or(Ok(JsValue::undefined()), |own| own.given(&name, context))
        })
        .into_result()
}
