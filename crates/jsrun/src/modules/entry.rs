//! The program's main script.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsError, JsResult, JsValue, Module, Script, Source, js_string};
use jsrun_fs::{FileSystem, Kind, Links};

use super::commonjs::{CommonJs, Role};
use super::compile::{self, Compiled};
use super::registry::Registry;
use super::resolve::{self, Required};
use super::source::{self, Unreadable};
use super::{builtin, graph, path_value};
use crate::Error;
use crate::api::{self, url::href_of};
use crate::bind::{self, Members, errors};
use crate::runtime::uncaught::{self, Origin};
use crate::runtime::{Jobs, State};

/// Node lets this many more microtasks run before it reports what an ES entry threw.
const MICROTASKS_BEFORE_REPORT: usize = 3;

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
        source::read_stream(io::stdin())
            .map(Self::Stdin)
            .map_err(|reason| Error::Load(format!("cannot run standard input: {reason}")))
    }
}

/// Reads a file from the disk by the rules for a script: its size, its encoding and any BOM.
pub fn read_source(path: &Path) -> Result<String, Error> {
    source::read(&jsrun_os::Disk, path)
        .map_err(|reason| Error::Load(format!("cannot read {}: {reason}", path.display())))
}

/// An ES module entry that has started to run.
struct Evaluation {
    path: PathBuf,
    promise: JsPromise,
}

/// Runs the entry script. The outer error is a file that cannot be read, the inner an exception.
pub(crate) fn run_entry(entry: &Entry, context: &mut Context) -> Result<JsResult<()>, Error> {
    Ok(match entry {
        Entry::File(given) => {
            let files = State::of(context).settings.files.clone();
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

/// A page runs classic scripts, with none of Node's globals.
fn is_browser(context: &Context) -> bool {
    State::of(context).event_loop.model() == crate::Model::Browser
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
        match compile::as_format(format, path, source, context)? {
            Compiled::CommonJs(body) => {
                commonjs.compiled.borrow_mut().insert(path.to_owned(), body)
            }
            Compiled::Module(module) => {
                Registry::of(context)?.main.replace(Some(module.clone()));
                return start(module, path, context);
            }
        };
    }
    commonjs.load(&path_value(path), &JsValue::null(), Role::Main, context).map(drop)
}

fn run_code(entry: &Entry, name: &str, code: &str, context: &mut Context) -> JsResult<()> {
    let code = code.strip_prefix('\u{FEFF}').unwrap_or(code);
    let prints = matches!(entry, Entry::Print(_));
    compile::remember(name.as_ref(), code, context);
    let script =
        match Script::parse(Source::from_bytes(code).with_path(name.as_ref()), None, context) {
            Ok(script) => script,
            Err(error) => {
                let path = super::working_directory(context).join(name);
                compile::remember(&path, code, context);
                let module = compile::module_instead(error, &path, code, context)?;
                if prints {
                    let message = "--print cannot be used with ESM input".into();
                    return Err(errors::error("ERR_EVAL_ESM_CANNOT_PRINT", message, context));
                }
                install_builtin_globals(context)?;
                return start(module, &path, context);
            }
        };
    install_eval_globals(name, context)?;
    let value = script.evaluate(context)?;
    if prints { print_at_exit(value, context) } else { Ok(()) }
}

/// Evaluates a classic script for an embedder.
pub(crate) fn evaluate(path: &Path, code: &str, context: &mut Context) -> JsResult<JsValue> {
    let code = code.strip_prefix('\u{FEFF}').unwrap_or(code);
    compile::remember(path, code, context);
    context.eval(Source::from_bytes(code).with_path(path))
}

/// Starts an ES module for an embedder. The promise settles when it has run.
pub(crate) fn evaluate_module(
    path: &Path,
    code: &str,
    context: &mut Context,
) -> JsResult<(Module, JsPromise)> {
    let (path, code) = (
        super::working_directory(context).join(path),
        code.strip_prefix('\u{FEFF}').unwrap_or(code),
    );
    compile::remember(&path, code, context);
    let module = compile::module(&path, code, context)?;
    Registry::of(context)?.add_source(&href_of(&path), &module);
    Ok((module.clone(), graph::run(&module, context)?))
}

/// Gives code that has no file its `require` and `module`, and each built-in module as a global.
pub(crate) fn install_eval_globals(name: &str, context: &mut Context) -> JsResult<()> {
    if is_browser(context) {
        return Ok(());
    }
    install_builtin_globals(context)?;
    let commonjs = CommonJs::of(context)?;
    let path = super::working_directory(context).join(name);
    let module = commonjs.stand_in(name.as_ref(), &path, context)?;
    let require = commonjs.require_function(&module, context)?;
    let exports = module.get(js_string!("exports"), context)?;
    Members::of(&context.global_object(), context)
        .value("__filename", js_string!(name))
        .value("module", module)
        .value("exports", exports)
        .value("__dirname", js_string!("."))
        .value("require", require);
    Ok(())
}

fn install_builtin_globals(context: &mut Context) -> JsResult<()> {
    if is_browser(context) {
        return Ok(());
    }
    let global = context.global_object();
    for id in builtin::public_ids().filter(|id| builtin::id_of(id).is_some() && !id.contains('/')) {
        if !global.has_own_property(js_string!(id), context)? {
            Members::of(&global, context)
                .hidden()
                .lazy(id, move |context| builtin::require(id, context));
        }
    }
    Ok(())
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

/// Rule 1: an ES module runs inside a microtask, so its promises come before its ticks.
fn start(module: Module, path: &Path, context: &mut Context) -> JsResult<()> {
    Registry::of(context)?.add_source(&href_of(path), &module);
    let path = path.to_owned();
    let run = move |context: &mut Context| {
        let promise = graph::run(&module, context)?;
        let fail = |_: &JsValue, arguments: &[JsValue], context: &mut Context| {
            point_to_import(arguments.get_or_undefined(0), context)?;
            let error = JsError::from_opaque(arguments.get_or_undefined(0).clone());
            let report =
                |context: &mut Context| uncaught::report(error, Origin::Rejection, context);
            Jobs::after(MICROTASKS_BEFORE_REPORT, report, context);
            Ok(JsValue::undefined())
        };
        let fail = JsValue::from(bind::function("", 1, fail, context));
        promise.then(None, fail.as_function(), context)?;
        context.insert_data(std::rc::Rc::new(Evaluation { path, promise }));
        Ok(())
    };
    State::of(context).probe.calling("module", context);
    Jobs::after(1, run, context);
    Ok(())
}

/// Says why a name of CommonJS is not defined, if that is what `thrown` is about.
fn point_to_import(thrown: &JsValue, context: &mut Context) -> JsResult<()> {
    let Some(error) = thrown.as_object().filter(|it| it.is::<boa_engine::builtins::error::Error>())
    else {
        return Ok(());
    };
    let Some(message) = error.get(js_string!("message"), context)?.as_string() else {
        return Ok(());
    };
    let old = message.to_std_string_lossy();
    if let Some(name) =
        old.strip_suffix(" is not defined").filter(|name| compile::COMMONJS_NAMES.contains(name))
    {
        let advice = if name == "require" { ", you can use import instead" } else { "" };
        let new = format!("{old} in ES module scope{advice}");
        errors::retitle(
            &error,
            &format!("ReferenceError: {old}"),
            &format!("ReferenceError: {new}"),
            context,
        )?;
        error.set(js_string!("message"), js_string!(new), false, context)?;
    }
    Ok(())
}

/// The warning to show at exit if the entry module still waits at a top-level `await`.
pub(crate) fn unsettled_entry(context: &mut Context) -> Option<String> {
    let entry = bind::existing::<Evaluation>(context)?;
    let warning =
        format!("Warning: Detected unsettled top-level await at {}\n", href_of(&entry.path));
    (entry.promise.state() == PromiseState::Pending).then_some(warning)
}
