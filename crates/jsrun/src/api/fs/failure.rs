//! The errors of file operations.

use std::io;
use std::path::Path;
use std::sync::Arc;

use boa_engine::{Context, JsError, JsNativeError, JsResult, JsValue, js_string};
use jsrun_fs::FileSystem;
use jsrun_os::{Errno, posix};

use super::work::Failure;
use crate::bind::{Members, errors};

/// The runtime's files. `purpose` continues "Cannot" if the embedder has granted none.
pub(crate) fn granted(purpose: &str, context: &mut Context) -> JsResult<Arc<dyn FileSystem>> {
    errors::granted(|world| &world.files, purpose, context)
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

pub(super) fn to_error(failure: Failure, context: &mut Context) -> JsError {
    match failure {
        Failure::System { error, syscall, paths } => system_error(&error, syscall, &paths, context),
        Failure::TooLarge(size) => {
            let message = format!("File size ({size}) is greater than 2 GiB");
            errors::range_error("ERR_FS_FILE_TOO_LARGE", message, context)
        }
        Failure::Directory(path) => {
            let path = path.to_string_lossy();
            let message =
                format!("Path is a directory: rm returned EISDIR (is a directory) {path}");
            let error = errors::error("ERR_FS_EISDIR", message, context);
            let fields = [
                ("name", JsValue::from(js_string!("SystemError"))),
                ("errno", posix::EISDIR.into()),
                ("syscall", js_string!("rm").into()),
                ("path", js_string!(&*path).into()),
            ];
            fields.into_iter().fold(error, |error, (key, value)| {
                errors::with_property(error, key, value, context)
            })
        }
    }
}
