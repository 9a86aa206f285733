//! The global variables that a runtime starts with.

use boa_engine::property::Attribute;
use boa_engine::{Context, JsSymbol, js_string};
use jsrun_host::bind::Members;
use jsrun_host::modules::builtin;
use jsrun_host::{State, export};
use jsrun_loop::Model;

use crate::{atomics, browser, process, timers};

/// Globals that are a module's export of the same name: the module, then the names.
const EXPORTED_GLOBALS: &[(&str, &[&str])] = &[
    // Copying and sending values.
    ("internal/messaging/native", &["structuredClone", "MessageChannel", "MessagePort"]),
    ("internal/messaging/native", &["MessageEvent", "BroadcastChannel"]),
    // Events, signals and measuring.
    ("internal/event_target/native", &["Event", "CustomEvent", "EventTarget"]),
    ("internal/event_target/native", &["AbortController", "AbortSignal"]),
    ("internal/event_target/dom_exception", &["DOMException"]),
    ("internal/perf_hooks/clock", &["performance"]),
    ("perf_hooks", &["Performance", "PerformanceEntry", "PerformanceMark", "PerformanceMeasure"]),
    ("perf_hooks", &["PerformanceObserver", "PerformanceObserverEntryList"]),
    // Files, bytes and names.
    ("buffer", &["Buffer", "atob", "btoa"]),
    ("internal/buffer/codecs", &["TextEncoder", "TextDecoder"]),
    ("internal/crypto/web", &["crypto", "Crypto"]),
    ("internal/crypto/subtle", &["CryptoKey", "SubtleCrypto"]),
    ("internal/url/whatwg", &["URL", "URLSearchParams"]),
    ("internal/buffer/blob", &["Blob", "File"]),
    ("internal/os/navigator", &["Navigator", "navigator"]),
    // Web streams and fetch.
    ("stream/web", &["ReadableStream", "ReadableStreamDefaultReader", "ReadableStreamBYOBReader"]),
    ("stream/web", &["ReadableStreamDefaultController", "ReadableByteStreamController"]),
    ("stream/web", &["ReadableStreamBYOBRequest", "WritableStreamDefaultController"]),
    ("stream/web", &["WritableStream", "WritableStreamDefaultWriter"]),
    ("stream/web", &["TransformStream", "TransformStreamDefaultController"]),
    ("stream/web", &["ByteLengthQueuingStrategy", "CountQueuingStrategy"]),
    ("stream/web", &["TextEncoderStream", "TextDecoderStream"]),
    ("stream/web", &["CompressionStream", "DecompressionStream"]),
    ("internal/fetch/fetch", &["fetch"]),
    ("internal/fetch/form_data", &["FormData"]),
    ("internal/fetch/headers", &["Headers"]),
    ("internal/fetch/request", &["Request"]),
    ("internal/fetch/response", &["Response"]),
];

/// Node's own. A script that finds its `navigator` would take the browser model for Node.
const NOT_IN_BROWSERS: &[&str] = &["Buffer", "Navigator", "navigator"];

pub(crate) fn install(context: &mut Context) {
    let global = context.global_object();
    let is_browser = State::of(context).event_loop.model() == Model::Browser;
    let attributes = Attribute::WRITABLE | Attribute::CONFIGURABLE;
    global.define_lazy(js_string!("Atomics"), attributes, atomics::object, context);
    if is_browser {
        browser::install(context);
    } else {
        timers::install(Members::of(&global, context).value("global", global.clone()))
            .hidden()
            .keyed(JsSymbol::to_string_tag(), js_string!("global"))
            .lazy("process", process::module);
    }
    let globals = Members::of(&global, context).hidden();
    globals.lazy("console", |context| builtin::require("console", context));
    for &(module, names) in EXPORTED_GLOBALS {
        for &name in names.iter().filter(|name| !is_browser || !NOT_IN_BROWSERS.contains(name)) {
            // As on the web, classes are not enumerable.
            let is_class = name.starts_with(char::is_uppercase);
            let globals = Members::of(&global, context);
            let globals = if is_class { globals.hidden() } else { globals };
            globals.lazy(name, move |context| export(module, name, context));
        }
    }
}
