//! Compiles a module that is written in TypeScript, or for Babel.

use std::path::Path;
use std::sync::Arc;

use boa_engine::{Context, JsError, JsResult, Module, js_string};

use super::compile::{self, Compiled, Format};
use super::registry::Registry;
use super::tsconfig::Tsconfig;
use super::{folder_of, loose, origins, passed_types};
use crate::bind::errors;
use crate::typescript::{self, Declarations, Fault, Options, Translation};

/// Marks a runtime whose project has its JavaScript translated by Babel.
struct Babel;

/// Has the project's `.js` files run as strict CommonJS, whichever syntax of modules they use.
pub fn compile_as_babel_does(context: &mut Context) {
    context.insert_data(Babel);
}

pub(super) fn is_for_babel(path: &Path, context: &Context) -> bool {
    context.has_data::<Babel>()
        && path.extension().is_some_and(|it| it == "js")
        && !loose::is_installed(path)
}

pub(super) fn as_babel(path: &Path, source: &str, context: &mut Context) -> JsResult<Compiled> {
    let strict = compile::commonjs(path, &format!("'use strict';{source}"), context);
    strict.map(Compiled::CommonJs).or_else(|_| compile(Format::CommonJs, path, source, context))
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
    Registry::of(context)?.scan_imports(&module, &translation.code);
    Ok(module)
}

/// A source as JavaScript of this format, by the tsconfig around it.
pub(super) fn javascript(
    format: Format,
    path: &Path,
    source: &str,
    context: &mut Context,
) -> JsResult<Arc<Translation>> {
    let mut options = options(format, path, context)?;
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
    Ok(Options {
        declarations: match format {
            Format::Module => Declarations::Kept,
            Format::Unstated if !config.emits_commonjs() => Declarations::LoweredIfMixed,
            _ => Declarations::Lowered,
        },
        drops_unused_imports: config.drops_unused_imports(),
        assigns_fields: config.assigns_fields(),
        decorators: config.decorators(),
        jsx: config.jsx(),
        passed_types: Vec::new(),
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
