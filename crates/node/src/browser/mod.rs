//! What only the browser model has, beside its timers: frames, idle callbacks, the scheduler, and the
//! events of `window`.

mod advice;
mod frames;
mod reports;
mod tasks;

use boa_engine::{Context, JsArgs, JsResult, JsValue, js_string};
use jsrun_host::bind::Members;
use jsrun_host::export;

use crate::event_target::page::Page;
use crate::{call_export, timers};
pub(crate) use advice::advice;
pub(crate) use reports::{emit, offer_uncaught};
pub(crate) use tasks::module;

const WINDOW: &str = "internal/browser/window";

/// Each module, and its exports that are globals.
const GLOBALS: &[(&str, &[&str])] = &[
    (
        "internal/browser/events",
        &["ErrorEvent", "PromiseRejectionEvent", "TaskPriorityChangeEvent"],
    ),
    ("internal/browser/idle", &["requestIdleCallback", "cancelIdleCallback", "IdleDeadline"]),
    ("internal/browser/scheduler", &["scheduler", "Scheduler", "TaskController", "TaskSignal"]),
    (WINDOW, &["postMessage"]),
];

/// The `on…` properties of `window`.
const HANDLERS: [&str; 4] = ["onerror", "onmessage", "onrejectionhandled", "onunhandledrejection"];

pub(crate) fn is_on(context: &Context) -> bool {
    Page::of(context).is_some()
}

pub(crate) fn install(context: &mut Context) {
    let class = Page::open(context).expect("making a class runs no script");
    let global = context.global_object();
    let mut globals = timers::browser::install(Members::of(&global, context))
        .value("window", global.clone())
        .value("self", global.clone())
        .method("requestAnimationFrame", 1, frames::request)
        .method("cancelAnimationFrame", 1, frames::cancel)
        .method("reportError", 1, reports::report_error);
    for name in HANDLERS {
        let event = move || JsValue::from(js_string!(&name["on".len()..]));
        globals = globals.closure_accessor(
            name,
            move |_, _, context| call_export(WINDOW, "handlerOf", &[event()], context),
            move |_, given, context| {
                let arguments = [event(), given.get_or_undefined(0).clone()];
                call_export(WINDOW, "setHandler", &arguments, context)
            },
        );
    }
    globals.hidden().value("Window", class);
    for &(module, names) in GLOBALS {
        for &name in names {
            let globals = Members::of(&global, context);
            let globals =
                if name.starts_with(char::is_uppercase) { globals.hidden() } else { globals };
            globals.lazy(name, move |context| export(module, name, context));
        }
    }
}

/// The first argument of one of the window's functions, which must be there.
fn required<'a>(function: &str, arguments: &'a [JsValue]) -> JsResult<&'a JsValue> {
    arguments.first().ok_or_else(|| misuse(function, "1 argument required, but only 0 present."))
}

fn misuse(function: &str, problem: &str) -> boa_engine::JsError {
    let message = format!("Failed to execute '{function}' on 'Window': {problem}");
    boa_engine::JsNativeError::typ().with_message(message).into()
}
