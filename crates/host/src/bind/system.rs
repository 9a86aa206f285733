//! What scripts see when the world refuses, or a call to it fails.

use std::fmt::Display;
use std::io;
use std::path::Path;

use boa_engine::{Context, JsError, JsNativeError, JsResult, JsValue, js_string};
use jsrun_world::{Errno, Part, Refusal, World};

use super::Members;
use super::errors::{error, unsupported};
use crate::state::{Ending, State};

/// An outcome as libuv gives it: zero, or the negative of the system's error number.
pub fn errno<T>(outcome: &io::Result<T>) -> JsValue {
    outcome
        .as_ref()
        .map_or_else(|error| -error.raw_os_error().unwrap_or(jsrun_world::posix::EINVAL), |_| 0)
        .into()
}

/// Takes a part of the world. `action` continues "Cannot" if the world refuses.
pub fn granted<T: Clone>(
    part: impl FnOnce(&World) -> &Part<T>,
    action: impl Display,
    context: &mut Context,
) -> JsResult<T> {
    part(&State::of(context).world).clone().map_err(|why| refused(why, action, context))
}

pub fn refused(why: Refusal, action: impl Display, context: &mut Context) -> JsError {
    let (code, message) = match why {
        Refusal::NotGranted(what) => (
            "ERR_ACCESS_DENIED",
            format!("Cannot {action}: this runtime has not been given access to {what}"),
        ),
        Refusal::VirtualClock(why) => (
            "ERR_VIRTUAL_CLOCK",
            format!("Cannot {action} on the virtual clock, {why}. Run without --virtual"),
        ),
        Refusal::Lacking(what) => return unsupported(what, context),
        Refusal::Unmodelled(what) => {
            return State::of(context).end(Ending::Unmodelled(what));
        }
    };
    error(code, message, context)
}

/// As in `ENOENT: no such file or directory, rename 'a' -> 'b'`.
pub fn system_error(
    error: &io::Error,
    syscall: &str,
    paths: &[impl AsRef<Path>],
    context: &mut Context,
) -> JsError {
    let cause = Errno::of(error);
    let paths: Vec<_> = paths.iter().map(|path| path.as_ref().to_string_lossy()).collect();
    let quoted: Vec<_> = paths.iter().map(|path| format!(" '{path}'")).collect();
    let message = format!("{}: {}, {syscall}{}", cause.name, cause.message, quoted.join(" ->"));
    let named = ["path", "dest"].into_iter().zip(paths);
    let error = named.fold(failure(message, cause, syscall, context), |error, (key, path)| {
        error.value(key, js_string!(&*path))
    });
    JsError::from_opaque(error.finish().into())
}

/// As in `write EPIPE`, for what is not a file.
pub fn terse_error(error: &io::Error, syscall: &str, context: &mut Context) -> JsError {
    let cause = Errno::of(error);
    let error = failure(format!("{syscall} {}", cause.name), cause, syscall, context);
    JsError::from_opaque(error.finish().into())
}

fn failure<'a>(
    message: String,
    cause: Errno,
    syscall: &str,
    context: &'a mut Context,
) -> Members<'a> {
    let error = JsNativeError::error().with_message(message).into_opaque(context);
    Members::of(&error, context)
        .value("errno", -cause.number)
        .value("code", js_string!(cause.name))
        .value("syscall", js_string!(syscall))
}
