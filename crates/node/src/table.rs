//! The table of built-in modules.

use std::time::Duration;

use jsrun_host::bind;
use jsrun_host::{Builtin, Definition, export};

#[cfg(feature = "tls")]
use crate::tls::native_module as tls_module;
use crate::{
    assert, async_hooks, buffer, console, crypto, event_target, events, fs, inspect, module, net,
    os, path, perf_hooks, process, stream, timers, timers_promises, url, util, zlib,
};

/// Node has most of its modules loaded from the start.
pub(crate) fn loading_time(id: &str) -> Duration {
    Duration::from_millis(match id {
        "child_process" | "crypto" | "http" | "https" | "net" | "test" | "tls" | "zlib" => 25,
        "assert" | "fs/promises" | "readline" | "stream" | "worker_threads" => 5,
        _ => 0,
    })
}

/// Lists the built-ins. Of those in JavaScript, a folder is its `index.js`, a file is the one that
/// its id names, and a part has the id `internal/FOLDER/PART`.
macro_rules! modules {
    (
        native: { $($id:literal => $exports:expr,)* },
        folders: [$($index:literal),* $(,)?],
        files: [$($file:literal),* $(,)?],
        parts: { $($folder:literal => [$($part:literal),* $(,)?],)* },
    ) => {
        &[
            $(Builtin::native($id, $exports),)*
            $(script($index, include_str!(concat!($index, "/index.js"))),)*
            $(script($file, include_str!(concat!($file, ".js"))),)*
            $($(script(
                concat!("internal/", $folder, "/", $part),
                include_str!(concat!($folder, "/", $part, ".js")),
            ),)*)*
        ]
    };
}

const fn script(id: &'static str, source: &'static str) -> Builtin {
    Builtin { id, definition: Definition::Script(source) }
}

/// Ids that start with `internal/` are for other built-ins only.
pub(crate) const MODULES: &[Builtin] = modules! {
    native: {
        "buffer" => buffer::module,
        "console" => console::module,
        "fs" => fs::module,
        "fs/promises" => fs::promises_module,
        "module" => module::module,
        "os" => os::module,
        "path" => path::module,
        "path/posix" => |context| export("path", "posix", context),
        "path/win32" => |context| export("path", "win32", context),
        "process" => process::module,
        "sys" => |context| jsrun_host::modules::builtin::require("util", context),
        "timers" => timers::module,
        "timers/promises" => timers_promises::module,
        "util/types" => util::types::module,
        "worker_threads" => crate::worker_threads::module,
        "internal/assert/binding" => assert::binding,
        "internal/async_hooks/native" => async_hooks::module,
        "internal/browser/native" => crate::browser::module,
        "internal/buffer/decoder" => buffer::decoder::module,
        "internal/buffer/text" => buffer::text_module,
        "internal/child_process/native" => crate::child_process::module,
        "internal/console/binding" => console::binding,
        "internal/crypto/native" => crypto::native_module,
        "internal/errors" => bind::errors::module,
        "internal/event_target/awaiting" => event_target::awaiting::module,
        "internal/event_target/native" => event_target::module,
        "internal/events/emitter" => events::module,
        "internal/fs/native" => fs::native_module,
        "internal/http/native" => crate::http::module,
        "internal/inspect/native" => inspect::module,
        "internal/messaging/native" => crate::messaging::module,
        "internal/net/native" => net::module,
        "internal/perf_hooks/clock" => perf_hooks::module,
        "internal/process/parent" => process::parent::module,
        "internal/process/terminal" => process::terminal::module,
        "internal/punycode/native" => crate::punycode::native_module,
        "internal/stream/native" => stream::module,
        "internal/test/native" => crate::test::module,
        "internal/timers/backlog" => timers::backlog::module,
        "internal/timers/originals" => timers::module,
        "internal/timers_promises/options" => timers_promises::options_module,
        "internal/tls/native" => tls_module,
        "internal/url/native" => url::native_module,
        "internal/util/binding" => util::binding,
        "internal/vm/native" => crate::vm::native_module,
        "internal/worker_threads/native" => crate::worker_threads::native_module,
        "internal/zlib/native" => zlib::native_module,
    },
    folders: [
        "child_process",
        "assert", "async_hooks", "constants", "crypto", "diagnostics_channel", "events", "http", "net",
        "perf_hooks", "querystring", "readline", "stream", "string_decoder", "test", "tty", "url",
        "util",
        "dns", "https", "tls", "zlib",
        "punycode", "vm",
    ],
    files: [
        "assert/strict", "internal/inherit", "internal/queue", "internal/validate", "internal/web",
        "readline/promises", "stream/consumers", "stream/promises",
        "dns/promises", "stream/web",
    ],
    parts: {
        "absent" => ["modules"],
        "assert" => ["diff", "error", "exceptions", "failure", "message"],
        "browser" => ["checks", "events", "idle", "scheduler", "window"],
        "buffer" => ["blob", "codecs"],
        "child_process" => ["advanced", "channel", "child", "exec", "fork", "options", "parent", "stdio", "sync"],
        "console" => ["class"],
        "crypto" => ["hash", "keys", "random", "subtle", "web"],
        "diagnostics_channel" => ["channel", "tracing"],
        "dns" => ["lookup"],
        "event_target" => ["dom_exception"],
        "events" => ["faults", "resource", "statics"],
        "fetch" => [
            "body", "decoding", "download", "exchange", "faults", "fetch", "form_data", "head",
            "headers", "idl", "local", "media_type", "multipart", "pool", "request", "response",
        ],
        "fs" => [
            "composed", "copy", "directory", "glob", "handle", "streams", "watch_file",
            "watch_list", "watch_tree", "watchers",
        ],
        "http" => [
            "agent", "errors", "exchange", "incoming", "outgoing", "parser", "request",
            "response", "server", "session", "status", "target", "wire",
        ],
        "https" => ["agent", "server"],
        "messaging" => ["platform"],
        "module" => ["extras"],
        "net" => [
            "block_list", "channel", "dial", "endpoint", "errors", "server", "socket", "socket_address",
        ],
        "os" => ["navigator"],
        "path" => ["glob"],
        "perf_hooks" => ["entries", "histogram", "members", "observer", "spans"],
        "process" => ["extras", "stdin", "stdout"],
        "readline" => [
            "completion", "cursor", "editor", "history", "interface", "keys", "lines", "screen",
        ],
        "stream" => [
            "abort", "base", "compose", "duplex", "duplex_from", "errors", "fate", "finished",
            "from", "iterate", "legacy", "operators", "pair", "pipeline", "readable", "status",
            "tap", "transform", "waiting", "writable",
        ],
        "test" => [
            "clock", "command_report", "context", "harness", "launch", "mock", "mock_timers", "plan",
            "shadow", "spec_report", "task",
        ],
        "test/faces" => [
            "ava", "calls", "chains", "fake_timers", "jest", "jest_modules", "mocha", "packages",
            "snapshots", "tap_domain", "vitest", "vitest_config", "vitest_expect", "vitest_fixtures", "vitest_modules",
        ],
        "timers_promises" => ["waits"],
        "tls" => ["context", "handle", "identity", "roles", "roots", "server", "socket"],
        "url" => ["legacy", "whatwg", "windows"],
        "util" => ["debuglog", "mime", "pacing", "parse_args", "parse_env", "system", "terminal"],
        "v8" => ["serializers", "wire"],
        "vm" => ["global"],
        "web_streams" => [
            "backlog", "bytes", "checks", "compression", "controllers", "from_web", "iteration",
            "pipe", "promises", "readable", "readers", "sink", "source", "strategies", "tee",
            "text", "to_web", "transfer", "transform", "works", "writable",
        ],
        "worker_threads" => ["data", "errors", "options", "requests", "stdin", "worker"],
        "zlib" => ["constants", "formats", "passage", "stream", "whole"],
    },
};

/// Every client and server begins by reading its certificates, so that is where this refuses.
#[cfg(not(feature = "tls"))]
fn tls_module(context: &mut boa_engine::Context) -> boa_engine::JsResult<boa_engine::JsValue> {
    let lacking = "TLS in a build without the cargo feature \"tls\"";
    bind::Members::new(context)
        .closure("readCertificates", 1, move |_, _, context| {
            Err(bind::errors::unsupported(lacking, context))
        })
        .method("systemRoots", 0, |_, _, context| Ok(bind::array([0; 0], context)))
        .method("extraRootsFile", 0, |_, _, _| Ok(boa_engine::js_string!().into()))
        .into_result()
}
