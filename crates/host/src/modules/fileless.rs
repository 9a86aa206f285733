//! Code that comes as text: from an embedder, `-e`, standard input or the REPL.

use std::path::Path;

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsResult, JsValue, Module, js_string};

use super::commonjs::CommonJs;
use super::registry::Registry;
use super::{builtin, compile, graph, is_browser};
use crate::bind::Members;
use crate::bind::file_url::href_of;

/// Evaluates a classic script.
pub fn evaluate(path: &Path, code: &str, context: &mut Context) -> JsResult<JsValue> {
    compile::script(path, code, context)?.evaluate(context)
}

/// Starts an ES module. The promise settles when it has run.
pub fn evaluate_module(
    path: &Path,
    code: &str,
    context: &mut Context,
) -> JsResult<(Module, JsPromise)> {
    let path = super::working_directory(context).join(path);
    let module = compile::module(&path, compile::remember(&path, code, context), context)?;
    Registry::of(context)?.add_source(&href_of(&path), &module);
    Ok((module.clone(), graph::run(&module, context)?))
}

/// Gives code that has no file its `require` and `module`, and each built-in module as a global.
pub fn install_eval_globals(name: &str, context: &mut Context) -> JsResult<()> {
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

pub(super) fn install_builtin_globals(context: &mut Context) -> JsResult<()> {
    if is_browser(context) {
        return Ok(());
    }
    let global = context.global_object();
    for id in builtin::public_ids().filter(|id| builtin::id_of(id).is_some() && !id.contains('/')) {
        if !global.has_own_property(js_string!(id), context)? {
            install_builtin_global(id, context);
        }
    }
    Ok(())
}

pub(super) fn install_builtin_global(id: &'static str, context: &mut Context) {
    let module = move |context: &mut Context| builtin::require(id, context);
    Members::of(&context.global_object(), context).hidden().lazy(id, module);
}
