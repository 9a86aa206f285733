//! The errors of file operations.

use std::io;
use std::path::Path;
use std::sync::Arc;

use boa_engine::{Context, JsError, JsNativeError, JsResult, js_string};
use jsrun_fs::FileSystem;
use jsrun_os::Errno;

use crate::bind::{Members, errors};
use crate::runtime::State;

/// The runtime's files. `purpose` continues "Cannot" if the embedder has granted none.
pub(crate) fn granted(purpose: &str, context: &mut Context) -> JsResult<Arc<dyn FileSystem>> {
    State::of(context).settings.files.clone().ok_or_else(|| {
        let message = format!("Cannot {purpose}: this runtime has not been given access to files");
        errors::error("ERR_ACCESS_DENIED", message, context)
    })
}

/// As in `ENOENT: no such file or directory, rename 'a' -> 'b'`.
pub(crate) fn system_error(
    error: &io::Error,
    syscall: &str,
    paths: &[impl AsRef<Path>],
    context: &mut Context,
) -> JsError {
    let Errno { number, name, message } = Errno::of(error);
    let paths: Vec<_> = paths.iter().map(|path| path.as_ref().to_string_lossy()).collect();
    let quoted: Vec<_> = paths.iter().map(|path| format!(" '{path}'")).collect();
    let message = format!("{name}: {message}, {syscall}{}", quoted.join(" ->"));
    let error = JsNativeError::error().with_message(message).into_opaque(context);
    let mut members = Members::of(&error, context)
        .value("errno", -number)
        .value("code", js_string!(name))
        .value("syscall", js_string!(syscall));
    for (key, path) in ["path", "dest"].into_iter().zip(paths) {
        members = members.value(key, js_string!(&*path));
    }
    JsError::from_opaque(error.into())
}
