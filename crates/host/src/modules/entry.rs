//! The program's main script.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use boa_engine::{Context, JsError, JsResult, JsValue, Module, Script};
use jsrun_world::files::{FileSystem, Kind, Links};

use super::commonjs::{CommonJs, Role};
use super::compile::{self, Compiled, Format};
use super::fileless::{install_builtin_global, install_builtin_globals, install_eval_globals};
use super::registry::Registry;
use super::resolve;
use super::search::Required;
use super::source::{self, Unreadable};
use super::{advice, is_browser, main_module, path_value, preload, translate};
use crate::bind::errors;
use crate::state::{InputType, State};

type Print = fn(JsValue, &mut Context) -> JsResult<()>;

/// Runs the file at an absolute path. The outer error says why it cannot be read.
pub fn run_file(
    path: &Path,
    files: Arc<dyn FileSystem>,
    context: &mut Context,
) -> Result<JsResult<()>, String> {
    let (path, source) = read_main(path.into(), &*files, context).map_err(|it| explain(&it))?;
    let is_classic = is_browser(context) && path.extension().is_none_or(|it| it != "mjs");
    let run = move |context: &mut Context| match is_classic {
        true => run_text(&path.to_string_lossy(), &source, None, context),
        false => run_module(&path, &source, &*files, context),
    };
    Ok(preload::then(run, context))
}

fn read_main(
    mut path: PathBuf,
    files: &dyn FileSystem,
    context: &mut Context,
) -> Result<(PathBuf, String), Unreadable> {
    // As with `require`, the extension or a folder's main file may be left out.
    if !files.stat(&path, Links::Follow).is_ok_and(|stat| stat.kind() != Kind::Directory)
        && let Ok(Some(Required::File(found))) =
            resolve::require(&path.to_string_lossy(), Path::new("/"), context)
    {
        path = found;
    }
    compile::announce(&path, context);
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

fn run_module(
    path: &Path,
    source: &str,
    files: &dyn FileSystem,
    context: &mut Context,
) -> JsResult<()> {
    let (commonjs, only_checks) = (CommonJs::of(context)?, State::of(context).flags.check);
    if path.extension().is_none_or(|extension| extension != "json") {
        let format = compile::format_of(path, files, context)?;
        let compiled = compile::as_format(format, path, source, context);
        if format == Format::CommonJs && compiled.as_ref().is_err_and(JsError::is_module_syntax) {
            advice::warn_of_module_syntax(path, context)?;
        }
        match compiled? {
            _ if only_checks => return Ok(()),
            Compiled::CommonJs(body) => {
                commonjs.compiled.borrow_mut().insert(path.to_owned(), body)
            }
            Compiled::Module(module) => {
                Registry::of(context)?.main.replace(Some(module.clone()));
                return main_module::start(module, path, None, context);
            }
        };
    }
    commonjs.load(&path_value(path), &JsValue::null(), Role::Main, context).map(drop)
}

enum Program {
    Script(Script),
    Module(Module),
}

/// Runs code that has no file, and gives its value to `print` if there is one.
pub fn run_code(
    name: &'static str,
    code: &str,
    print: Option<Print>,
    context: &mut Context,
) -> JsResult<()> {
    let code = code.to_owned();
    preload::then(move |context| run_text(name, &code, print, context), context)
}

fn run_text(name: &str, code: &str, print: Option<Print>, context: &mut Context) -> JsResult<()> {
    let (path, state) = (super::working_directory(context).join(name), State::of(context));
    match compile_code(name.as_ref(), &path, code, state.flags.input_type, context)? {
        _ if state.flags.check => Ok(()),
        Program::Script(script) => {
            install_eval_globals(name, context)?;
            // Node keeps the meaning that the name had here before there was such a global.
            if name == "[eval]" && !is_browser(context) {
                install_builtin_global("crypto", context);
            }
            let value = script.evaluate(context)?;
            print.map_or(Ok(()), |print| print(value, context))
        }
        Program::Module(_) if print.is_some() => {
            let message = "--print cannot be used with ESM input".into();
            Err(errors::error("ERR_EVAL_ESM_CANNOT_PRINT", message, context))
        }
        Program::Module(module) => {
            if name != "[worker eval]" {
                install_builtin_globals(context)?;
            }
            main_module::start(module, &path, None, context)
        }
    }
}

/// A script goes by `name`, and a module by `path`. Code of no stated type has the first that fits.
fn compile_code(
    name: &Path,
    path: &Path,
    code: &str,
    input_type: Option<InputType>,
    context: &mut Context,
) -> JsResult<Program> {
    let mut compile = |input_type| match input_type {
        InputType::CommonJs => compile::script(name, code, context).map(Program::Script),
        InputType::CommonJsTypeScript => {
            let code = compile::remember(name, code, context);
            let translation = translate::javascript(Format::Unstated, name, code, context)?;
            compile::classic(name, &translation.code, context).map(Program::Script)
        }
        InputType::Module => compile::module(path, compile::remember(path, code, context), context)
            .map(Program::Module),
        InputType::ModuleTypeScript => {
            translate::module(path, compile::remember(path, code, context), context)
                .map(Program::Module)
        }
    };
    if let Some(input_type) = input_type {
        return compile(input_type);
    }
    let javascript = compile(InputType::CommonJs)
        .or_else(|error| compile::instead(error, compile(InputType::Module)));
    javascript.or_else(|error| {
        let typed = compile(InputType::CommonJsTypeScript);
        typed.or_else(|_| compile(InputType::ModuleTypeScript)).map_err(|_| error)
    })
}
