//! What scripts get: the table of built-in modules. [`globals`] has the variables that come from
//! them. Nothing here is built until a script first uses it.

pub(crate) mod absent;
pub(crate) mod assert;
pub(crate) mod async_context;
mod atomics;
pub(crate) mod buffer;
pub(crate) mod console;
pub(crate) mod crypto;
mod event_target;
pub(crate) mod events;
pub(crate) mod fs;
pub(crate) mod globals;
pub(crate) mod inspect;
pub(crate) mod net;
pub(crate) mod os;
pub(crate) mod path;
pub(crate) mod performance;
pub(crate) mod process;
mod stream;

pub(crate) mod timers;
pub(crate) mod url;
pub(crate) mod util;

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
    script!("assert"),
    script!("assert/strict"),
    Builtin::native("console", console::module),
    script!("util"),
    Builtin::native("util/types", util::types::module),
    Builtin::native("internal/assert/binding", assert::binding),
    script!("internal/assert/diff"),
    script!("internal/assert/error"),
    script!("internal/assert/exceptions"),
    script!("internal/assert/failure"),
    script!("internal/assert/message"),
    Builtin::native("internal/clone", util::clone::module),
    script!("internal/console"),
    Builtin::native("internal/console/binding", console::binding),
    Builtin::native("internal/inspect", inspect::module),
    Builtin::native("internal/util/binding", util::binding),
    script!("internal/util/debuglog"),
    script!("internal/util/pacing"),
    script!("internal/util/parse_args"),
    script!("internal/util/parse_env"),
    script!("internal/util/system"),
    script!("internal/util/terminal"),
    // Events, signals and measuring.
    script!("events"),
    Builtin::native("internal/events/emitter", events::module),
    script!("internal/events/faults"),
    script!("internal/events/resource"),
    script!("internal/events/statics"),
    Builtin::native("internal/events/target", event_target::module),
    script!("internal/dom_exception"),
    script!("internal/web"),
    Builtin::native("timers/promises", timers::promises::module),
    Builtin::native("internal/timers/options", timers::promises::options_module),
    Builtin::native("internal/timers/originals", timers::module),
    script!("internal/timers/waits"),
    script!("async_hooks"),
    Builtin::native("internal/async_context", async_context::module),
    script!("diagnostics_channel"),
    script!("internal/diagnostics/channel"),
    script!("internal/diagnostics/tracing"),
    script!("perf_hooks"),
    Builtin::native("internal/performance/clock", performance::module),
    script!("internal/performance/entries"),
    script!("internal/performance/histogram"),
    script!("internal/performance/members"),
    script!("internal/performance/observer"),
    script!("test"),
    Builtin::native("internal/timers/backlog", timers::backlog::module),
    script!("internal/test/clock"),
    script!("internal/test/context"),
    script!("internal/test/harness"),
    script!("internal/test/mock"),
    script!("internal/test/mock_timers"),
    script!("internal/test/plan"),
    script!("internal/test/report"),
    script!("internal/test/shadow"),
    script!("internal/test/task"),
    // Files, bytes and names.
    Builtin::native("buffer", buffer::module),
    Builtin::native("child_process", child_process),
    script!("constants"),
    script!("crypto"),
    Builtin::native("internal/crypto/native", crypto::native_module),
    Builtin::native("fs", fs::module),
    Builtin::native("fs/promises", fs::promises_module),
    Builtin::native("os", os::module),
    Builtin::native("path", path::module),
    Builtin::native("path/posix", path::posix_module),
    Builtin::native("path/win32", path::windows_module),
    script!("querystring"),
    script!("url"),
    script!("internal/fs/composed"),
    script!("internal/fs/copy"),
    script!("internal/fs/handle"),
    Builtin::native("internal/fs/native", fs::native_module),
    script!("internal/fs/streams"),
    script!("internal/url/legacy"),
    Builtin::native("internal/url/native", url::native_module),
    script!("internal/url/whatwg"),
    script!("internal/text/codecs"),
    Builtin::native("internal/text/decoder", buffer::decoder::module),
    Builtin::native("internal/text/native", buffer::text_module),
    Builtin::native("module", crate::modules::node_module::module),
    // Streams and sockets.
    Builtin::native("internal/sockets", net::module),
    Builtin::native("internal/terminal", process::terminal::module),
    script!("net"),
    script!("readline"),
    script!("readline/promises"),
    script!("tty"),
    script!("internal/net/channel"),
    script!("internal/net/dial"),
    script!("internal/net/endpoint"),
    script!("internal/net/errors"),
    script!("internal/net/server"),
    script!("internal/net/socket"),
    script!("internal/readline/completion"),
    script!("internal/readline/cursor"),
    script!("internal/readline/editor"),
    script!("internal/readline/interface"),
    script!("internal/readline/keys"),
    script!("internal/readline/lines"),
    script!("internal/readline/screen"),
    script!("internal/stdio/input"),
    script!("internal/stdio/output"),
    script!("stream"),
    script!("stream/consumers"),
    script!("stream/promises"),
    script!("string_decoder"),
    script!("internal/inherit"),
    script!("internal/queue"),
    script!("internal/validate"),
    script!("internal/stream/abort"),
    script!("internal/stream/base"),
    script!("internal/stream/compose"),
    script!("internal/stream/duplex"),
    script!("internal/stream/duplex_from"),
    script!("internal/stream/errors"),
    script!("internal/stream/finished"),
    script!("internal/stream/from"),
    script!("internal/stream/iterate"),
    script!("internal/stream/legacy"),
    Builtin::native("internal/stream/native", stream::module),
    script!("internal/stream/operators"),
    script!("internal/stream/pair"),
    script!("internal/stream/pipeline"),
    script!("internal/stream/readable"),
    script!("internal/stream/status"),
    script!("internal/stream/transform"),
    script!("internal/stream/waiting"),
    script!("internal/stream/writable"),
];

/// Schedulers such as `cron` load this for jobs that are commands, so only using it is refused.
fn child_process(context: &mut Context) -> JsResult<JsValue> {
    let names = ["exec", "execFile", "execFileSync", "execSync", "fork", "spawn", "spawnSync"];
    Ok(Members::new(context).unsupported("child_process", &names).finish().into())
}

/// `require(module)[name]`.
pub(crate) fn export(module: &str, name: &str, context: &mut Context) -> JsResult<JsValue> {
    builtin::require(module, context)?.to_object(context)?.get(js_string!(name), context)
}
