//! Node's built-ins: one folder each, with its Rust and its JavaScript side by side. Nothing is built
//! until a script first uses it. `internal/` has the JavaScript that several of them share.

mod absent;
mod assert;
mod async_hooks;
mod atomics;
mod browser;
mod buffer;
mod child_process;
mod console;
mod crypto;
mod event_target;
mod events;
mod fs;
mod globals;
mod http;
mod inspect;
mod messaging;
mod module;
mod net;
mod os;
mod path;
mod perf_hooks;
mod pool;
mod process;
mod punycode;
mod stream;
mod table;
mod test;
mod timers;
mod timers_promises;
#[cfg(feature = "tls")]
mod tls;
mod url;
mod util;
mod vm;
mod worker_threads;
mod zlib;

use boa_engine::{Context, JsResult, JsValue, js_string};
use jsrun_host::modules::builtin;
use jsrun_host::{Library, bind, export};

pub use process::{apply_flags, is_flag_of_node, report_lost_output};
pub use test::{RECORD_MARK, load_as_vitest, load_test_files, prepare_tests};
pub use timers::cancel_timeout;
pub use worker_threads::{Assignment, Farewell, collect_output};

/// All of them, for a host.
pub static LIBRARY: Library = Library {
    modules: table::MODULES,
    install_globals: globals::install,
    inspect: |value, stream, context| match stream {
        None => inspect::to_string(value, context),
        Some(stream) => {
            let colors = console::wants_colour(stream, context).unwrap_or_default();
            let options = inspect::Options { colors, ..inspect::Options::current(context)? };
            inspect::with_options(value, &options, context)
        }
    },
    emit: |event, arguments, context| {
        let emit = if browser::is_on(context) { browser::emit } else { process::emit };
        emit(event, arguments, context)
    },
    offer_uncaught: |arguments, context| {
        let offer =
            if browser::is_on(context) { browser::offer_uncaught } else { process::offer_uncaught };
        offer(arguments, context)
    },
    fails: worker_threads::report_failure,
    warn: |name, message, context| process::warn(name, message, None, context),
    loading_time: table::loading_time,
    lacks: absent::named_in,
    absent_from: absent::exports_of,
    advice: browser::advice,
    stand_in: |id, context| {
        call_export("internal/absent/modules", "standIn", &[js_string!(id).into()], context)
    },
    timer: timers::TIMEOUT,
    immediate: timers::IMMEDIATE,
};

/// Calls a function that a built-in in JavaScript exports.
fn call_export(
    id: &str,
    name: &str,
    values: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    export(id, name, context)?.to_object(context)?.call(&JsValue::undefined(), values, context)
}

/// Has `console.log` show `value` as the program exits, for `-p`.
pub fn print_at_exit(value: JsValue, context: &mut Context) -> JsResult<()> {
    let print = |_: &JsValue, _: &[JsValue], value: &JsValue, context: &mut Context| {
        let console = builtin::require("console", context)?.to_object(context)?;
        bind::invoke(&console, js_string!("log"), std::slice::from_ref(value), context)
    };
    let listener = bind::closure("print", value, print, context);
    let process = process::module(context)?.to_object(context)?;
    bind::invoke(&process, js_string!("on"), &[js_string!("exit").into(), listener.into()], context)
        .map(drop)
}
