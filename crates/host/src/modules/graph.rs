//! Runs a graph of ES modules at once, for the entry script and for `require`.

use std::path::Path;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsError, JsResult, JsString, JsValue, Module, js_string};
use indexmap::IndexSet;

use super::commonjs::{require_stack, show_stack};
use super::compile;
use super::registry::Registry;
use crate::bind::file_url::href_of;
use crate::bind::{self, errors};
use crate::state::State;

/// Loads all that `module` imports, with no wait.
fn load(module: &Module, context: &mut Context) -> JsResult<()> {
    let loading = State::of(context).jobs.load(|context| Ok(module.load(context)), context)?;
    outcome(&loading, context)
}

/// Loads and links a graph, and runs it as far as it goes without waiting.
pub(super) fn run(module: &Module, context: &mut Context) -> JsResult<JsPromise> {
    load(module, context)?;
    if let Err(error) = module.link(context) {
        return Err(missing_export(module, context)?.unwrap_or(error));
    }
    module.evaluate(context)
}

/// Takes a promise's rejection, if it has one, as an exception.
pub(super) fn outcome(promise: &JsPromise, context: &mut Context) -> JsResult<()> {
    let PromiseState::Rejected(reason) = promise.state() else { return Ok(()) };
    bind::claim_rejection(promise, context)?;
    Err(JsError::from_opaque(reason))
}

/// A loaded module and all that its declarations lead to.
fn members(root: &Module, context: &mut Context) -> JsResult<IndexSet<Module>> {
    let registry = Registry::of(context)?;
    let mut found = IndexSet::from([root.clone()]);
    let mut next = 0;
    while let Some(module) = found.get_index(next).cloned() {
        let imports = registry.imports(&module, context);
        found.extend(
            imports.declarations.iter().filter_map(|it| registry.target(&module, &it.specifier)),
        );
        next += 1;
    }
    Ok(found)
}

/// Says which module lacks which export, where the engine names only the export.
fn missing_export(root: &Module, context: &mut Context) -> JsResult<Option<JsError>> {
    let registry = Registry::of(context)?;
    for module in members(root, context)?.iter().rev() {
        for declaration in &registry.imports(module, context).declarations {
            let specifier = &declaration.specifier;
            let Some(target) = registry.target(module, specifier) else { continue };
            for name in &declaration.names {
                if target.namespace(context).has_property(js_string!(&**name), context)? {
                    continue;
                }
                let message = if registry.href(&target).is_none() && target.path().is_some() {
                    format!(
                        "Named export '{name}' not found. The requested module '{specifier}' is a \
                         CommonJS module, which may not support all module.exports as named exports.\n\
                         CommonJS modules can always be imported via the default export, for \
                         example using:\n\nimport pkg from '{specifier}';\nconst {{ {name} }} = pkg;\n"
                    )
                } else {
                    format!(
                        "The requested module '{specifier}' does not provide an export named '{name}'"
                    )
                };
                return Ok(Some(blame(module, specifier, name, message, context)));
            }
        }
    }
    Ok(None)
}

/// A syntax error whose stack quotes the line of `module` that imports `name` from `specifier`.
fn blame(
    module: &Module,
    specifier: &str,
    name: &str,
    message: String,
    context: &mut Context,
) -> JsError {
    let path = module.path().unwrap_or("".as_ref());
    let source = State::of(context).sources.borrow().get(path).cloned().unwrap_or_default();
    let quoted = ['"', '\''].map(|quote| format!("{quote}{specifier}{quote}"));
    let end = quoted.iter().filter_map(|it| source.find(it)).min().unwrap_or(0);
    let start = source[..end].rfind("import").max(source[..end].rfind("export")).unwrap_or(0);
    let words = source[start..end].split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
    let skipped: usize = words.take_while(|&word| word != name).map(|word| word.len() + 1).sum();
    let before = source.get(..(start + skipped).min(end)).unwrap_or(&source[..end]);
    compile::syntax_error(path, before, message, context)
}

/// Whether any of these modules is in the middle of running. The engine cannot start a graph then.
fn any_running(modules: &IndexSet<Module>, context: &mut Context) -> JsResult<bool> {
    let registry = Registry::of(context)?;
    let top_levels = context
        .stack_trace()
        .map(|frame| frame.position())
        .filter(|at| at.function_name == "<main>");
    let mut paths: Vec<_> = top_levels.map(|at| at.path.to_string()).collect();
    paths.extend(registry.running_facades.borrow().iter().map(JsString::to_std_string_lossy));
    Ok(modules
        .iter()
        .filter_map(Module::path)
        .any(|path| paths.iter().any(|running| path == running)))
}

/// Runs an ES module for `require`, and gives what that returns.
pub(super) fn require(
    module: &Module,
    path: &Path,
    parent: &JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let href = href_of(path);
    Registry::of(context)?.add_source(&href, module);
    load(module, context)?;
    let modules = members(module, context)?;
    let stack = require_stack(parent, context)?;
    if modules.iter().any(Module::has_top_level_await) {
        let message = format!(
            "require() cannot be used on an ESM graph with top-level await. Use import() instead.\n\
             Required module: {}{}",
            path.display(),
            show_stack(&stack)
        );
        return Err(errors::error("ERR_REQUIRE_ASYNC_MODULE", message, context));
    }
    if any_running(&modules, context)? {
        let from = stack.first().map_or(path, |from| from).display();
        let message =
            format!("Cannot require() ES Module {} in a cycle. (from {from})", path.display());
        return Err(errors::error("ERR_REQUIRE_CYCLE_MODULE", message, context));
    }
    outcome(&run(module, context)?, context)?;
    let namespace = module.namespace(context);
    let mut has = |name: JsString| namespace.has_property(name, context);
    if has(js_string!("module.exports"))? {
        return namespace.get(js_string!("module.exports"), context);
    }
    if !has(js_string!("default"))? || has(js_string!("__esModule"))? {
        return Ok(namespace.into());
    }
    // Code that was translated to CommonJS looks for this mark before it takes `default`.
    let marked = format!(
        "export * from {href:?}; export {{ default }} from {href:?}; export const __esModule = true"
    );
    let marked = compile::module(path, &marked, context)?;
    outcome(&run(&marked, context)?, context)?;
    Ok(marked.namespace(context).into())
}
