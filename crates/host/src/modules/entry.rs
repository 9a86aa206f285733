//! The program's main script.

use std::io;
use std::path::{Path, PathBuf};

use boa_engine::{Context, JsError, JsResult, JsValue, Module, Script};
use jsrun_world::files::{FileSystem, Kind, Links};

use super::commonjs::{CommonJs, Role};
use super::compile::{self, Compiled, Format};
use super::fileless::{install_builtin_globals, install_eval_globals};
use super::registry::Registry;
use super::resolve;
use super::search::Required;
use super::source::{self, Unreadable};
use super::{advice, is_browser, main_module, path_value, translate};
use crate::bind::errors;

/// Runs the file at an absolute path. The outer error says why it cannot be read.
pub fn run_file(
    path: &Path,
    files: &dyn FileSystem,
    context: &mut Context,
) -> Result<JsResult<()>, String> {
    let (path, source) = read_main(path.into(), files, context).map_err(|it| explain(&it))?;
    Ok(if is_browser(context) && path.extension().is_none_or(|extension| extension != "mjs") {
        run_code(&path.to_string_lossy(), &source, None, None, context)
    } else {
        run_module(&path, &source, files, context)
    })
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
    let commonjs = CommonJs::of(context)?;
    if path.extension().is_none_or(|extension| extension != "json") {
        let format = compile::format_of(path, files, context)?;
        let compiled = compile::as_format(format, path, source, context);
        if format == Format::CommonJs && compiled.as_ref().is_err_and(JsError::is_module_syntax) {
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

/// How to read code that has no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputType {
    /// As a script that has `require`.
    CommonJs,
    /// As an ES module.
    Module,
    /// As a script in TypeScript.
    CommonJsTypeScript,
    /// As an ES module in TypeScript.
    ModuleTypeScript,
}

enum Program {
    Script(Script),
    Module(Module),
}

/// Runs code that has no file, and gives its value to `print` if there is one. Code of no stated
/// type has the first that fits it.
pub fn run_code(
    name: &str,
    code: &str,
    input_type: Option<InputType>,
    print: Option<fn(JsValue, &mut Context) -> JsResult<()>>,
    context: &mut Context,
) -> JsResult<()> {
    let path = super::working_directory(context).join(name);
    match compile_code(name.as_ref(), &path, code, input_type, context)? {
        Program::Script(script) => {
            install_eval_globals(name, context)?;
            let value = script.evaluate(context)?;
            print.map_or(Ok(()), |print| print(value, context))
        }
        Program::Module(_) if print.is_some() => {
            let message = "--print cannot be used with ESM input".into();
            Err(errors::error("ERR_EVAL_ESM_CANNOT_PRINT", message, context))
        }
        Program::Module(module) => {
            install_builtin_globals(context)?;
            main_module::start(module, &path, context)
        }
    }
}

/// A script goes by `name`, and a module by `path`.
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
