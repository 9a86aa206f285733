//! Compiles a module that is written in TypeScript, or for Babel or Jest.

use std::path::Path;
use std::sync::Arc;

use boa_engine::{Context, JsError, JsResult, Module, js_string};

use super::compile::{self, Compiled, Format};
use super::registry::Registry;
use super::tsconfig::Tsconfig;
use super::{folder_of, loose, origins, passed_types};
use crate::bind::errors;
use crate::typescript::{self, Declarations, Fault, Options, Runner, Translation};

/// What the test runner of a project would do to its files. As data of a runtime, it has that done.
#[derive(Clone, Copy, Default)]
pub struct Translators {
    /// `.js` files are strict CommonJS, whichever syntax of modules they use.
    pub babel: bool,
    /// `.js` and `.ts` files are CommonJS if they can be, and declare their mocks first.
    pub jest: bool,
}

fn translators(path: &Path, context: &Context) -> Translators {
    context.get_data().copied().filter(|_| !loose::is_installed(path)).unwrap_or_default()
}

pub(super) fn is_for_jest(path: &Path, context: &Context) -> bool {
    translators(path, context).jest
}

pub(super) fn is_for_babel(path: &Path, context: &Context) -> bool {
    let Translators { babel, jest } = translators(path, context);
    (babel || jest) && path.extension().is_some_and(|it| it == "js")
}

/// Whether the file may run as other code than its text.
pub(super) fn applies(path: &Path, context: &Context) -> bool {
    typescript::is_typescript(path) || is_for_babel(path, context)
}

/// Most files need no more than a directive.
pub(super) fn as_babel(
    format: Format,
    path: &Path,
    source: &str,
    context: &mut Context,
) -> JsResult<Compiled> {
    let Translators { babel, jest } = translators(path, context);
    let directive = if babel { "'use strict';" } else { "" };
    if !(jest && ["mock(", "import("].iter().any(|call| source.contains(call)))
        && let Ok(body) = compile::commonjs(path, &format!("{directive}{source}"), context)
    {
        return Ok(Compiled::CommonJs(body));
    }
    compile(if jest { format } else { Format::CommonJs }, path, source, context)
}

pub(super) fn compile(
    format: Format,
    path: &Path,
    source: &str,
    context: &mut Context,
) -> JsResult<Compiled> {
    if loose::is_installed(path) {
        let message = format!(
            "Stripping types is currently unsupported for files under node_modules, for \"{}\"",
            path.display()
        );
        return Err(errors::error("ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING", message, context));
    }
    if format == Format::Module {
        return module(path, source, context).map(Compiled::Module);
    }
    match compile::commonjs(path, &javascript(format, path, source, context)?.code, context) {
        Err(error) if format == Format::Unstated => {
            compile::instead(error, module(path, source, context)).map(Compiled::Module)
        }
        body => body.map(Compiled::CommonJs),
    }
}

pub(super) fn module(path: &Path, source: &str, context: &mut Context) -> JsResult<Module> {
    let translation = javascript(Format::Module, path, source, context)?;
    let module = compile::module(path, &translation.code, context)?;
    Registry::of(context)?
        .set_imports(&module, super::reuse::imports(path, &translation.code, context));
    Ok(module)
}

/// A source as JavaScript of this format, by the tsconfig around it.
pub(super) fn javascript(
    format: Format,
    path: &Path,
    source: &str,
    context: &mut Context,
) -> JsResult<Arc<Translation>> {
    with(options(format, path, context)?, path, source, context)
}

pub(super) fn with(
    mut options: Options,
    path: &Path,
    source: &str,
    context: &mut Context,
) -> JsResult<Arc<Translation>> {
    let mut translation = translate(path, source, &options, context)?;
    if let Some(surface) = translation.surface.as_ref().filter(|_| options.drops_unused_imports) {
        options.passed_types = passed_types::of(path, surface, context);
    }
    if !options.passed_types.is_empty() {
        translation = translate(path, source, &options, context)?;
    }
    origins::note_translation(path, source, &translation, context);
    Ok(translation)
}

pub(super) fn options(format: Format, path: &Path, context: &mut Context) -> JsResult<Options> {
    let config = Tsconfig::around(folder_of(path), context)?;
    let is_for_jest = format != Format::Module && is_for_jest(path, context);
    let is_typed = !typescript::is_javascript(path);
    Ok(Options {
        declarations: match format {
            Format::Module => Declarations::Kept,
            Format::Unstated if !config.emits_commonjs() && !is_for_jest => {
                Declarations::LoweredIfMixed
            }
            _ => Declarations::Lowered,
        },
        drops_unused_imports: is_typed && config.drops_unused_imports(),
        assigns_fields: is_typed && config.assigns_fields(),
        decorators: config.decorators(),
        jsx: config.jsx(),
        passed_types: Vec::new(),
        runner: is_for_jest.then_some(Runner::Jest),
    })
}

fn translate(
    path: &Path,
    source: &str,
    options: &Options,
    context: &mut Context,
) -> JsResult<Arc<Translation>> {
    typescript::translate(path, source, options).map_err(|fault| match fault {
        Fault::TooDeep => JsError::stack_overflow(),
        Fault::Syntax { message, offset } => {
            let before = source.get(..offset).unwrap_or(source);
            let error = compile::syntax_error(path, before, message, context);
            errors::with_property(
                error,
                "code",
                js_string!("ERR_INVALID_TYPESCRIPT_SYNTAX"),
                context,
            )
        }
    })
}
