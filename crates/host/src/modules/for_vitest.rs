//! The loader's steps for vitest's face, which runs a project's modules itself so that it can mock them.

use std::path::Path;

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsError, JsObject, JsResult};
use url::Url;

use super::compile::{self, Format};
use super::{loader, main_module, translate};
use crate::bind::file_url::href_of;
use crate::typescript::{Options, Runner};

/// The URL of the module that the file `asker` means.
pub fn resolve(specifier: &str, asker: &Path, context: &mut Context) -> JsResult<String> {
    let base = Url::parse(&href_of(asker)).map_err(JsError::from_rust)?;
    Ok(loader::find_loosely(specifier, asker, &base, context)?.0)
}

/// A CommonJS function. It gives an async one of the file's exports, its `import` and its `import.meta`.
pub fn compile(path: &Path, context: &mut Context) -> JsResult<JsObject> {
    let source = compile::read(path, context)?;
    let source = compile::remember(path, &source, context);
    let options = translate::options(Format::CommonJs, path, context)?;
    let options = Options { runner: Some(Runner::Vitest), ..options };
    compile::commonjs(path, &translate::with(options, path, source, context)?.code, context)
}

/// Takes `run` for the evaluation of the entry at `path`.
pub fn start(run: fn(&mut Context) -> JsResult<JsPromise>, path: &Path, context: &mut Context) {
    main_module::start_with(run, path, None, context);
}
