//! Loading built-in modules.

use std::path::Path;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};
use nodejs_built_in_modules::{BUILTINS, BUILTINS_WITH_MANDATORY_NODE_PREFIX};
use rustc_hash::FxHashMap;

use crate::bind::{self, Members, errors};
use crate::state::{Builtin, Definition, State};

/// Each loaded built-in's `module` object, there from the start so that cycles work.
#[derive(Default)]
struct Loaded(std::cell::RefCell<FxHashMap<&'static str, JsObject>>);

/// The id in a specifier that means a built-in, whether or not there is one of that id.
pub fn id_of(specifier: &str) -> Option<&str> {
    specifier.strip_prefix("node:").or_else(|| BUILTINS.contains(&specifier).then_some(specifier))
}

/// Whether Node has a built-in of this id.
pub fn is_in_node(id: &str) -> bool {
    let needs_prefix = |name: &&str| name.trim_start_matches("node:") == id;
    BUILTINS.contains(&id) || BUILTINS_WITH_MANDATORY_NODE_PREFIX.iter().any(needs_prefix)
}

/// The ids of the built-ins that scripts can load.
pub fn public_ids(context: &Context) -> impl Iterator<Item = &'static str> + use<> {
    State::of(context).library.modules.iter().map(|builtin| builtin.id).filter(|id| is_in_node(id))
}

/// [`require`], for a script.
pub(super) fn require_public(id: &str, context: &mut Context) -> JsResult<JsValue> {
    if !is_in_node(id) {
        let message = format!("No such built-in module: node:{id}");
        return Err(errors::error("ERR_UNKNOWN_BUILTIN_MODULE", message, context));
    }
    require(id, context)
}

/// The exports of the built-in with this id, which has no `node:` prefix.
pub fn require(id: &str, context: &mut Context) -> JsResult<JsValue> {
    let loaded = bind::local(context, |_| Ok(Loaded::default()))?;
    let known = loaded.0.borrow().get(id).cloned();
    let module = match known {
        Some(module) => module,
        None => {
            let modules = State::of(context).library.modules;
            let Some(builtin) = modules.iter().find(|builtin| builtin.id == id) else {
                return Err(errors::unsupported(&format!("the module node:{id}"), context));
            };
            let module = Members::new(context).value("exports", bind::object(context)).finish();
            loaded.0.borrow_mut().insert(builtin.id, module.clone());
            evaluate(builtin, &module, context).inspect_err(|_| {
                loaded.0.borrow_mut().remove(id);
            })?;
            module
        }
    };
    module.get(js_string!("exports"), context)
}

/// `require(module)[name]`.
pub fn export(module: &str, name: &str, context: &mut Context) -> JsResult<JsValue> {
    require(module, context)?.to_object(context)?.get(js_string!(name), context)
}

fn evaluate(builtin: &Builtin, module: &JsObject, context: &mut Context) -> JsResult<()> {
    match builtin.definition {
        Definition::Native(exports) => {
            module.set(js_string!("exports"), exports(context)?, true, context)?;
        }
        Definition::Script(source) => {
            let path = format!("node:{}", builtin.id);
            let body = super::compile::commonjs(Path::new(&path), source, context)?;
            let require =
                bind::frameless("require", 1, NativeFunction::from_fn_ptr(require_by_id), context);
            let exports = module.get(js_string!("exports"), context)?;
            body.call(
                &exports,
                &[exports.clone(), require.into(), module.clone().into()],
                context,
            )?;
        }
    }
    Ok(())
}

fn require_by_id(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let id = errors::expect_string("id", arguments.get_or_undefined(0), context)?;
    let id = id.to_std_string_lossy();
    require(id.strip_prefix("node:").unwrap_or(&id), context)
}
