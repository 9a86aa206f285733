//! The program's main script.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use boa_engine::{Context, JsResult, JsValue, js_string};
use jsrun_fs::{FileSystem, Kind, Links};

use super::commonjs::{CommonJs, Role};
use super::compile::{self, Compiled, Format};
use super::fileless::{install_builtin_globals, install_eval_globals};
use super::registry::Registry;
use super::resolve;
use super::search::Required;
use super::source::{self, Unreadable};
use super::{advice, builtin, is_browser, main_module, path_value};
use crate::bind::{self, errors};
use crate::runtime::State;
use crate::{Error, api};

/// The program's main script.
#[derive(Clone, Debug)]
pub enum Entry {
    /// A CommonJS or ES module file, as in `node FILE`. It needs no grant of files.
    File(PathBuf),
    /// Code, as in `node -e CODE`.
    Eval(String),
    /// Code whose value is printed, as in `node -p CODE`.
    Print(String),
    /// Code that came from standard input, as in `node -`.
    Stdin(String),
}

impl Entry {
    /// Reads standard input to its end, by the rules for a script's file.
    pub fn from_stdin() -> Result<Self, Error> {
        source::read_stream(jsrun_os::StandardInput::default())
            .map(Self::Stdin)
            .map_err(|reason| Error::Load(format!("cannot run standard input: {reason}")))
    }
}

/// Reads a file from the disk by the rules for a script: its size, its encoding and any BOM.
pub fn read_source(path: &Path) -> Result<String, Error> {
    source::read(&jsrun_os::Disk, path)
        .map_err(|reason| Error::Load(format!("cannot read {}: {reason}", path.display())))
}

/// Runs the entry script. The outer error is a file that cannot be read, the inner an exception.
pub(crate) fn run_entry(entry: &Entry, context: &mut Context) -> Result<JsResult<()>, Error> {
    Ok(match entry {
        Entry::File(given) => {
            let files = State::of(context).world.files.clone().ok();
            let files = files.unwrap_or_else(|| Arc::new(jsrun_os::Disk));
            let (path, source) = read_main(given, &*files, context).map_err(|reason| {
                Error::Load(format!("cannot run {}: {}", given.display(), explain(&reason)))
            })?;
            if is_browser(context) && path.extension().is_none_or(|extension| extension != "mjs") {
                run_code(entry, &path.to_string_lossy(), &source, context)
            } else {
                run_file(&path, &source, &*files, context)
            }
        }
        Entry::Eval(code) | Entry::Print(code) => run_code(entry, "[eval]", code, context),
        Entry::Stdin(code) => run_code(entry, "[stdin]", code, context),
    })
}

fn read_main(
    given: &Path,
    files: &dyn FileSystem,
    context: &mut Context,
) -> Result<(PathBuf, String), Unreadable> {
    let mut path = std::path::absolute(given).map_err(Unreadable::Io)?;
    // As with `require`, the extension or a folder's main file may be left out.
    if !files.stat(&path, Links::Follow).is_ok_and(|stat| stat.kind() != Kind::Directory)
        && let Ok(Some(Required::File(found))) =
            resolve::require(&path.to_string_lossy(), Path::new("/"), context)
    {
        path = found;
    }
    let source = source::read(files, &path)?;
    // A pipe, as in `<(command)`, has no real path.
    Ok((files.real_path(&path).unwrap_or(path), source))
}

fn explain(reason: &Unreadable) -> String {
    let Unreadable::Io(error) = reason else { return reason.to_string() };
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        io::ErrorKind::IsADirectory => "it is a folder with no index.js".into(),
        io::ErrorKind::PermissionDenied => "permission to read it is denied".into(),
        _ => error.to_string(),
    }
}

fn run_file(
    path: &Path,
    source: &str,
    files: &dyn FileSystem,
    context: &mut Context,
) -> JsResult<()> {
    let commonjs = CommonJs::of(context)?;
    if path.extension().is_none_or(|extension| extension != "json") {
        let format = compile::format_of(path, files, context)?;
        let compiled = compile::as_format(format, path, source, context);
        if format == Format::CommonJs && compiled.as_ref().is_err_and(compile::is_module_syntax) {
            advice::warn_of_module_syntax(path, context)?;
        }
        match compiled? {
            Compiled::CommonJs(body) => {
                commonjs.compiled.borrow_mut().insert(path.to_owned(), body)
            }
            Compiled::Module(module) => {
                Registry::of(context)?.main.replace(Some(module.clone()));
                return main_module::start(module, path, context);
            }
        };
    }
    commonjs.load(&path_value(path), &JsValue::null(), Role::Main, context).map(drop)
}

fn run_code(entry: &Entry, name: &str, code: &str, context: &mut Context) -> JsResult<()> {
    let prints = matches!(entry, Entry::Print(_));
    let error = match compile::script(name.as_ref(), code, context) {
        Ok(script) => {
            install_eval_globals(name, context)?;
            let value = script.evaluate(context)?;
            return if prints { print_at_exit(value, context) } else { Ok(()) };
        }
        Err(error) => error,
    };
    let path = super::working_directory(context).join(name);
    let code = compile::remember(&path, code, context);
    let module = compile::module_instead(error, &path, code, context)?;
    if prints {
        let message = "--print cannot be used with ESM input".into();
        return Err(errors::error("ERR_EVAL_ESM_CANNOT_PRINT", message, context));
    }
    install_builtin_globals(context)?;
    main_module::start(module, &path, context)
}

fn print_at_exit(value: JsValue, context: &mut Context) -> JsResult<()> {
    let print = |_: &JsValue, _: &[JsValue], value: &JsValue, context: &mut Context| {
        let console = builtin::require("console", context)?.to_object(context)?;
        bind::invoke(&console, js_string!("log"), std::slice::from_ref(value), context)
    };
    let listener = bind::closure("print", value, print, context);
    let process = api::process::module(context)?.to_object(context)?;
    bind::invoke(&process, js_string!("on"), &[js_string!("exit").into(), listener.into()], context)
        .map(drop)
}
