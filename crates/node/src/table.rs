//! The table of built-in modules.

use boa_engine::{Context, JsResult, JsValue};
use jsrun_host::bind::{self, Members};
use jsrun_host::{Builtin, Definition};

use crate::{
    assert, async_hooks, buffer, console, crypto, event_target, events, fs, inspect, module, net,
    os, path, perf_hooks, process, stream, timers, timers_promises, url, util,
};

/// A built-in in JavaScript: a folder's `index.js`, or the file that its id names.
macro_rules! script {
    (index $folder:literal) => {
        script!($folder, concat!($folder, "/index.js"))
    };
    (internal $file:literal) => {
        script!(concat!("internal/", $file), concat!($file, ".js"))
    };
    ($file:literal) => {
        script!($file, concat!($file, ".js"))
    };
    ($id:expr, $path:expr) => {
        Builtin { id: $id, definition: Definition::Script(include_str!($path)) }
    };
}

/// Ids that start with `internal/` are for other built-ins only.
pub(crate) const MODULES: &[Builtin] = &[
    // The core.
    Builtin::native("internal/errors", bind::errors::module),
    Builtin::native("process", process::module),
    Builtin::native("timers", timers::module),
    // Showing and comparing values.
    script!(index "assert"),
    script!("assert/strict"),
    Builtin::native("console", console::module),
    script!(index "util"),
    Builtin::native("util/types", util::types::module),
    Builtin::native("internal/assert/binding", assert::binding),
    script!(internal "assert/diff"),
    script!(internal "assert/error"),
    script!(internal "assert/exceptions"),
    script!(internal "assert/failure"),
    script!(internal "assert/message"),
    Builtin::native("internal/util/clone", util::clone::module),
    script!(internal "console/class"),
    Builtin::native("internal/console/binding", console::binding),
    Builtin::native("internal/inspect/native", inspect::module),
    Builtin::native("internal/util/binding", util::binding),
    script!(internal "util/debuglog"),
    script!(internal "util/pacing"),
    script!(internal "util/parse_args"),
    script!(internal "util/parse_env"),
    script!(internal "util/system"),
    script!(internal "util/terminal"),
    // Events, signals and measuring.
    script!(index "events"),
    Builtin::native("internal/events/emitter", events::module),
    script!(internal "events/faults"),
    script!(internal "events/resource"),
    script!(internal "events/statics"),
    Builtin::native("internal/event_target/native", event_target::module),
    Builtin::native("internal/event_target/awaiting", event_target::awaiting::module),
    script!(internal "event_target/dom_exception"),
    script!("internal/web"),
    Builtin::native("timers/promises", timers_promises::module),
    Builtin::native("internal/timers_promises/options", timers_promises::options_module),
    Builtin::native("internal/timers/originals", timers::module),
    script!(internal "timers_promises/waits"),
    script!(index "async_hooks"),
    Builtin::native("internal/async_hooks/native", async_hooks::module),
    script!(index "diagnostics_channel"),
    script!(internal "diagnostics_channel/channel"),
    script!(internal "diagnostics_channel/tracing"),
    script!(index "perf_hooks"),
    Builtin::native("internal/perf_hooks/clock", perf_hooks::module),
    script!(internal "perf_hooks/entries"),
    script!(internal "perf_hooks/histogram"),
    script!(internal "perf_hooks/members"),
    script!(internal "perf_hooks/observer"),
    script!(index "test"),
    Builtin::native("internal/timers/backlog", timers::backlog::module),
    script!(internal "test/clock"),
    script!(internal "test/context"),
    script!(internal "test/harness"),
    script!(internal "test/mock"),
    script!(internal "test/mock_timers"),
    script!(internal "test/plan"),
    script!(internal "test/report"),
    script!(internal "test/shadow"),
    script!(internal "test/task"),
    // Files, bytes and names.
    Builtin::native("buffer", buffer::module),
    Builtin::native("child_process", child_process),
    script!(index "constants"),
    script!(index "crypto"),
    Builtin::native("internal/crypto/native", crypto::native_module),
    Builtin::native("fs", fs::module),
    Builtin::native("fs/promises", fs::promises_module),
    Builtin::native("os", os::module),
    Builtin::native("path", path::module),
    Builtin::native("path/posix", path::posix_module),
    Builtin::native("path/win32", path::windows_module),
    script!(index "querystring"),
    script!(index "url"),
    script!(internal "fs/composed"),
    script!(internal "fs/copy"),
    script!(internal "fs/handle"),
    Builtin::native("internal/fs/native", fs::native_module),
    script!(internal "fs/streams"),
    script!(internal "url/legacy"),
    Builtin::native("internal/url/native", url::native_module),
    script!(internal "url/whatwg"),
    script!(internal "buffer/codecs"),
    Builtin::native("internal/buffer/decoder", buffer::decoder::module),
    Builtin::native("internal/buffer/text", buffer::text_module),
    Builtin::native("module", module::module),
    // Streams and sockets.
    Builtin::native("internal/net/native", net::module),
    Builtin::native("internal/process/terminal", process::terminal::module),
    script!(index "net"),
    script!(index "readline"),
    script!("readline/promises"),
    script!(index "tty"),
    script!(internal "net/channel"),
    script!(internal "net/dial"),
    script!(internal "net/endpoint"),
    script!(internal "net/errors"),
    script!(internal "net/server"),
    script!(internal "net/socket"),
    script!(internal "readline/completion"),
    script!(internal "readline/cursor"),
    script!(internal "readline/editor"),
    script!(internal "readline/interface"),
    script!(internal "readline/keys"),
    script!(internal "readline/lines"),
    script!(internal "readline/screen"),
    script!(internal "process/stdin"),
    script!(internal "process/stdout"),
    script!(index "stream"),
    script!("stream/consumers"),
    script!("stream/promises"),
    script!(index "string_decoder"),
    script!("internal/inherit"),
    script!("internal/queue"),
    script!("internal/validate"),
    script!(internal "stream/abort"),
    script!(internal "stream/base"),
    script!(internal "stream/compose"),
    script!(internal "stream/duplex"),
    script!(internal "stream/duplex_from"),
    script!(internal "stream/errors"),
    script!(internal "stream/finished"),
    script!(internal "stream/from"),
    script!(internal "stream/iterate"),
    script!(internal "stream/legacy"),
    Builtin::native("internal/stream/native", stream::module),
    script!(internal "stream/operators"),
    script!(internal "stream/pair"),
    script!(internal "stream/pipeline"),
    script!(internal "stream/readable"),
    script!(internal "stream/status"),
    script!(internal "stream/transform"),
    script!(internal "stream/waiting"),
    script!(internal "stream/writable"),
];

/// Schedulers such as `cron` load this for jobs that are commands, so only using it is refused.
fn child_process(context: &mut Context) -> JsResult<JsValue> {
    let names = ["exec", "execFile", "execFileSync", "execSync", "fork", "spawn", "spawnSync"];
    Ok(Members::new(context).unsupported("child_process", &names).finish().into())
}
