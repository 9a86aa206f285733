//! What scripts get: the table of built-in modules, and the globals that come from them.
//! Nothing here is built until a script first uses it.

pub(crate) mod console;

pub(crate) mod inspect;

pub(crate) mod process;

pub(crate) mod timers;

use boa_engine::{Context, JsResult, JsValue, js_string};

use crate::bind::{self, Members};
use crate::modules::builtin::{self, Builtin, script};

/// Ids that start with `internal/` are for other built-ins only.
pub(crate) const MODULES: &[Builtin] = &[
    // The core.
    Builtin::native("internal/errors", bind::errors::module),
    Builtin::native("process", process::module),
    Builtin::native("timers", timers::module),
    // Showing and comparing values.
    Builtin::native("console", console::module),
    // Events, signals and measuring.
    script!("events"),
    // Files, bytes and names.

    // Streams and sockets.
];

/// Globals that are a module's export of the same name: the module, then the names.
const EXPORTED_GLOBALS: &[(&str, &[&str])] = &[
    // Showing and comparing values.

    // Events, signals and measuring.

    // Files, bytes and names.
];

pub(crate) fn install_globals(context: &mut Context) {
    let global = context.global_object();
    let mut globals =
        timers::install(Members::of(&global, context).value("global", global.clone()))
            .hidden()
            .lazy("process", process::module)
            .lazy("console", |context| builtin::require("console", context));
    for &(module, names) in EXPORTED_GLOBALS {
        for &name in names {
            globals = globals.lazy(name, move |context| export(module, name, context));
        }
    }
}

/// `require(module)[name]`.
pub(crate) fn export(module: &str, name: &str, context: &mut Context) -> JsResult<JsValue> {
    builtin::require(module, context)?.to_object(context)?.get(js_string!(name), context)
}
