//! Decides what kind of module a file is, and compiles it.

use std::path::Path;
use std::time::Duration;

use boa_engine::{Context, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue};
use boa_engine::{Module, Script, js_string};
use jsrun_world::files::FileSystem;

use super::origins;
use super::package::Package;
use super::source::{self, Unreadable};
use crate::bind::{self, Members, errors};
use crate::state::{State, quote};
use crate::typescript::is_typescript;

/// What a CommonJS module is given.
pub(super) const COMMONJS_NAMES: &[&str] =
    &["exports", "require", "module", "__filename", "__dirname"];

/// How long Node may take to find a module's file, and to compile it.
const FINDING_TIME: Duration = Duration::from_micros(500);
const NANOS_PER_BYTE: u64 = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    CommonJs,
    Module,
    /// Its syntax will tell.
    Unstated,
}

pub(super) enum Compiled {
    /// A function of the [`COMMONJS_NAMES`].
    CommonJs(JsObject),
    Module(Module),
}

pub(super) fn format_of(
    path: &Path,
    files: &dyn FileSystem,
    context: &mut Context,
) -> JsResult<Format> {
    match path.extension().map(|extension| extension.as_encoded_bytes()) {
        Some(b"cjs" | b"cts") => return Ok(Format::CommonJs),
        Some(b"mjs" | b"mts") => return Ok(Format::Module),
        _ if super::translate::is_for_jest(path, context) => return Ok(Format::Unstated),
        Some(b"js" | b"ts" | b"tsx") | None => {}
        Some(_) => return Ok(Format::Unstated),
    }
    let package = Package::around(super::folder_of(path), files, context)?;
    Ok(match package.as_ref().and_then(|package| package.r#type.as_str()) {
        Some("module") => Format::Module,
        Some("commonjs") => Format::CommonJs,
        _ => Format::Unstated,
    })
}

/// Comes before a module's file is read.
pub(super) fn announce(path: &Path, context: &Context) {
    if let Some(hear) = State::of(context).flags.on_load {
        hear(path);
    }
}

/// The text of a module that a script asked for.
pub(super) fn read(path: &Path, context: &mut Context) -> JsResult<String> {
    let files = super::files(&path.to_string_lossy(), context)?;
    announce(path, context);
    source::read(&*files, path).map_err(|reason| match reason {
        Unreadable::Io(error) => {
            crate::bind::system::system_error(&error, "open", &[path], context)
        }
        _ => {
            let message = format!("Cannot load {}: {reason}", path.display());
            errors::error("ERR_JSRUN_UNREADABLE_SOURCE", message, context)
        }
    })
}

/// [`format_of`] on the runtime's own files.
pub(super) fn stated_format(path: &Path, context: &mut Context) -> JsResult<Format> {
    match State::of(context).world.files.clone().ok() {
        Some(files) => format_of(path, &*files, context),
        None => Ok(Format::Unstated),
    }
}

pub(super) fn file(path: &Path, source: &str, context: &mut Context) -> JsResult<Compiled> {
    as_format(stated_format(path, context)?, path, source, context)
}

pub(super) fn as_format(
    format: Format,
    path: &Path,
    source: &str,
    context: &mut Context,
) -> JsResult<Compiled> {
    let source = remember(path, source, context);
    let time = FINDING_TIME + Duration::from_nanos(NANOS_PER_BYTE * source.len() as u64);
    State::of(context).world.races.may_take(time);
    match format {
        _ if is_typescript(path) => super::translate::compile(format, path, source, context),
        Format::CommonJs | Format::Unstated if super::translate::is_for_babel(path, context) => {
            super::translate::as_babel(format, path, source, context)
        }
        Format::CommonJs => commonjs(path, source, context).map(Compiled::CommonJs),
        Format::Module => module(path, source, context).map(Compiled::Module),
        Format::Unstated => match commonjs(path, source, context) {
            Ok(body) => Ok(Compiled::CommonJs(body)),
            Err(error) => instead(error, module(path, source, context)).map(Compiled::Module),
        },
    }
}

/// Keeps a source to quote in reports, and gives it without any byte-order mark.
pub(super) fn remember<'a>(path: &Path, source: &'a str, context: &Context) -> &'a str {
    let source = source.strip_prefix('\u{FEFF}').unwrap_or(source);
    State::of(context).sources.borrow_mut().insert(path.to_owned(), source.into());
    origins::note_map(path, source, context);
    source
}

/// Compiles a classic script.
pub(super) fn script(path: &Path, source: &str, context: &mut Context) -> JsResult<Script> {
    classic(path, remember(path, source, context), context)
}

pub(super) fn classic(path: &Path, source: &str, context: &mut Context) -> JsResult<Script> {
    Script::parse(origins::source(path, source, context), None, context)
}

/// What becomes of a source that failed as a script with `error`, and was tried as an ES module.
pub(super) fn instead<T>(error: JsError, module: JsResult<T>) -> JsResult<T> {
    module.map_err(|module_error| if error.is_module_syntax() { module_error } else { error })
}

pub(super) fn module(path: &Path, source: &str, context: &mut Context) -> JsResult<Module> {
    super::reuse::module(path, source, context)
}

pub(super) fn commonjs(path: &Path, source: &str, context: &mut Context) -> JsResult<JsObject> {
    super::reuse::function(path, source, COMMONJS_NAMES, context)
}

/// An error whose stack quotes the place in a remembered source that has `before` in front of it.
pub(super) fn syntax_error(
    path: &Path,
    before: &str,
    message: String,
    context: &mut Context,
) -> JsError {
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    let excerpt = quote(path, line as u32, column as u32, &State::of(context)).unwrap_or_default();
    let stack =
        format!("{excerpt}\nSyntaxError: {message}\n    at {}:{line}:{column}", path.display());
    let error = JsNativeError::syntax().with_message(message).into_opaque(context);
    Members::of(&error, context).hidden().value("stack", js_string!(stack));
    JsError::from_opaque(error.into())
}

/// Parses a JSON module. `name` goes into the message of a syntax error.
pub(super) fn json(name: &Path, source: &str, context: &mut Context) -> JsResult<JsValue> {
    let json = context.intrinsics().objects().json();
    let text = JsString::from(source).into();
    bind::invoke(&json, js_string!("parse"), &[text], context).map_err(|error| {
        match error.as_native().filter(|error| error.is_syntax()) {
            Some(error) => {
                let message = format!("{}: {}", name.display(), error.message());
                JsNativeError::syntax().with_message(message).into()
            }
            None => error,
        }
    })
}
