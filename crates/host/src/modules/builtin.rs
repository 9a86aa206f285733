//! Loading built-in modules.

use std::path::Path;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};
use nodejs_built_in_modules::{BUILTINS, BUILTINS_WITH_MANDATORY_NODE_PREFIX};
use rustc_hash::FxHashMap;

use crate::bind::{self, Members, errors};
use crate::state::{Definition, State};

/// Each loaded built-in's `module` object, there from the start so that cycles work.
#[derive(Default)]
struct Loaded(std::cell::RefCell<FxHashMap<String, JsObject>>);

/// Packages for which a built-in is loaded instead: each one's name, and the built-in's id.
struct Substitutes(&'static [(&'static str, &'static str)]);

/// Has scripts get a built-in when they ask for one of these packages, given as name and id.
pub fn substitute(packages: &'static [(&str, &str)], context: &mut Context) -> JsResult<()> {
    bind::local(context, |_| Ok(Substitutes(packages))).map(drop)
}

fn substitutes(context: &Context) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    bind::existing::<Substitutes>(context).into_iter().flat_map(|it| it.0).copied()
}

/// [`id_of`], or else the id of a package's substitute.
pub(super) fn id_for<'a>(specifier: &'a str, context: &Context) -> Option<&'a str> {
    id_of(specifier).or_else(|| Some(substitutes(context).find(|it| it.0 == specifier)?.1))
}

/// The id in a specifier that means a built-in, whether or not there is one of that id.
pub fn id_of(specifier: &str) -> Option<&str> {
    specifier.strip_prefix("node:").or_else(|| BUILTINS.contains(&specifier).then_some(specifier))
}

/// Whether Node has a built-in of this id.
pub fn is_in_node(id: &str) -> bool {
    BUILTINS.contains(&id) || BUILTINS_WITH_MANDATORY_NODE_PREFIX.contains(&id)
}

/// The ids of the built-ins that scripts can load, without those of Node's internals.
pub fn public_ids() -> impl Iterator<Item = &'static str> {
    let all = BUILTINS.iter().chain(BUILTINS_WITH_MANDATORY_NODE_PREFIX);
    all.copied().filter(|id| !id.starts_with('_'))
}

/// [`require`], for a script.
pub(super) fn require_public(id: &str, context: &mut Context) -> JsResult<JsValue> {
    if !is_in_node(id) && !substitutes(context).any(|it| it.1 == id) {
        let message = format!("No such built-in module: node:{id}");
        return Err(errors::error("ERR_UNKNOWN_BUILTIN_MODULE", message, context));
    }
    if bind::existing::<Loaded>(context).is_none_or(|loaded| !loaded.0.borrow().contains_key(id)) {
        let state = State::of(context);
        state.world.races.may_take((state.library.loading_time)(id));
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
            let module = Members::new(context).value("exports", bind::object(context)).finish();
            loaded.0.borrow_mut().insert(id.into(), module.clone());
            evaluate(id, &module, context).inspect_err(|_| {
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

fn evaluate(id: &str, module: &JsObject, context: &mut Context) -> JsResult<()> {
    let library = State::of(context).library;
    match library.modules.iter().find(|builtin| builtin.id == id).map(|it| &it.definition) {
        None => {
            module.set(js_string!("exports"), (library.stand_in)(id, context)?, true, context)?;
        }
        Some(Definition::Native(exports)) => {
            module.set(js_string!("exports"), exports(context)?, true, context)?;
        }
        Some(Definition::Script(source)) => {
            let path = format!("node:{id}");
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
