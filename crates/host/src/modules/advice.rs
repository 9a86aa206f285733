//! What Node tells those who mix up CommonJS and ES modules.

use std::path::Path;

use boa_engine::{Context, JsError, JsResult, js_string};
use jsrun_world::Stream;

use super::compile::{self, COMMONJS_NAMES, Format};
use super::package::Package;
use super::registry::Registry;
use crate::bind::{self, Members, errors};
use crate::state::State;

/// For an entry script that is CommonJS by its name or package, and has `import` or `export` in it.
pub(super) fn warn_of_module_syntax(path: &Path, context: &Context) -> JsResult<()> {
    let state = State::of(context);
    let warning = format!(
        "(node:{}) Warning: Failed to load the ES module: {}. Make sure to set \"type\": \"module\" \
         in the nearest package.json file or use the .mjs extension.\n",
        state.world.process.identity.id,
        path.display()
    );
    state.write(Stream::Err, warning.as_bytes())
}

/// Says why a name such as `require` is not defined, if that is what `thrown` is about.
pub(super) fn explain_commonjs_name(thrown: &JsError, context: &mut Context) -> JsResult<()> {
    let error = thrown.as_opaque().and_then(|value| value.as_object());
    let Some(error) = error.filter(|it| it.is::<boa_engine::builtins::error::Error>()) else {
        return Ok(());
    };
    let old = bind::text_property(&error, "message", context)?.unwrap_or_default();
    let name = old.strip_suffix(" is not defined").filter(|name| COMMONJS_NAMES.contains(name));
    let frames = thrown.frames();
    let (Some(name), Some(path)) = (name, frames.first().and_then(|frame| frame.path())) else {
        return Ok(());
    };
    let format = compile::stated_format(path, context)?;
    let new = if format == Format::Unstated && is_module_only_for_await(path, context)? {
        Members::of(&error, context).value("code", js_string!("ERR_AMBIGUOUS_MODULE_SYNTAX"));
        ambiguity(name)
    } else {
        let instead = if name == "require" { ", you can use import instead" } else { "" };
        let why = package_rule(path, context).filter(|_| format == Format::Module);
        format!("{old} in ES module scope{instead}{}", why.unwrap_or_default())
    };
    let [from, to] = [&old, &new].map(|message| format!("ReferenceError: {message}"));
    errors::retitle(&error, &from, &to, context)?;
    error.set(js_string!("message"), js_string!(new), false, context).map(drop)
}

fn is_module_only_for_await(path: &Path, context: &mut Context) -> JsResult<bool> {
    let registry = Registry::of(context)?;
    Ok(registry.source_at(path).is_some_and(|module| {
        module.has_top_level_await() && registry.imports(&module, context).declarations.is_empty()
    }))
}

fn ambiguity(name: &str) -> String {
    let change = match name {
        "require" => "replace require() with import",
        "__filename" => "use import.meta.filename instead",
        "__dirname" => "use import.meta.dirname instead",
        _ => "use export instead of module.exports/exports",
    };
    format!(
        "Cannot determine intended module format because both '{name}' and top-level await are \
         present. If the code is intended to be CommonJS, wrap await in an async function. If the \
         code is intended to be an ES module, {change}."
    )
}

/// Names the `package.json` that makes a `.js` file an ES module.
fn package_rule(path: &Path, context: &mut Context) -> Option<String> {
    path.extension().filter(|&extension| extension == "js")?;
    let files = State::of(context).world.files.clone().ok()?;
    let package = Package::around(super::folder_of(path), &*files, context).ok()??;
    Some(format!(
        "\nThis file is being treated as an ES module because it has a '.js' file extension and '{}' \
         contains \"type\": \"module\". To treat it as a CommonJS script, rename it to use the \
         '.cjs' file extension.",
        package.path.display()
    ))
}
