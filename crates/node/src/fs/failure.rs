//! The errors of file operations.

use boa_engine::{Context, JsError, JsValue, js_string};
use jsrun_host::bind::errors;
use jsrun_host::bind::system::system_error;
use jsrun_world::posix;

use super::work::Failure;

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
