//! What Node has and jsrun leaves undefined, since packages test for it with `typeof` and would
//! take a function that throws for the real thing. An uncaught error about one gets a note.
//! The modules that it lacks are in `modules.js`.

const ABSENT: &str = "
    CloseEvent ErrorEvent PerformanceResourceTiming QuotaExceededError Storage URLPattern
    WebAssembly WebSocket Worker XMLHttpRequest localStorage sessionStorage
    process._getActiveHandles process._getActiveRequests process.binding
    process.addUncaughtExceptionCaptureCallback process.finalization process.report
    console.context console.createTask crypto.constants crypto.secureHeapUsed
    diagnostics_channel.BoundedChannel fs.Utf8Stream fs.lchmod fs.lchmodSync fs/promises.lchmod
    http.CloseEvent http.MessageEvent http.WebSocket perf_hooks.PerformanceResourceTiming
    perf_hooks.constants tls.CLIENT_RENEG_LIMIT tls.CLIENT_RENEG_WINDOW tls.DEFAULT_CIPHERS
    tls.DEFAULT_ECDH_CURVE url.URLPattern url.fileURLToPathBuffer
    zlib.ZstdCompress zlib.ZstdDecompress
    zlib.createZstdCompress zlib.createZstdDecompress zlib.zstdCompress zlib.zstdCompressSync
    zlib.zstdDecompress zlib.zstdDecompressSync";

/// The absent names of a module. An `import` of one gives undefined, as `require` does, where it
/// would otherwise stop the whole program.
pub(crate) fn exports_of(id: &str) -> Vec<&'static str> {
    ABSENT.split_whitespace().filter_map(|it| it.strip_prefix(id)?.strip_prefix('.')).collect()
}

/// The absent name that an error with this message is about.
pub(crate) fn named_in(message: &str) -> Option<&str> {
    subject_of(message).filter(|&name| ABSENT.split_whitespace().any(|absent| absent == name))
}

/// The global name that an error with this message says is missing.
pub(crate) fn subject_of(message: &str) -> Option<&str> {
    let complaints = [" is not defined", " is not a function", " is not a constructor"];
    let subject = complaints.into_iter().find_map(|ending| message.strip_suffix(ending))?;
    let mut owners = ["globalThis.", "window.", "self."].into_iter();
    Some(owners.find_map(|owner| subject.strip_prefix(owner)).unwrap_or(subject))
}
