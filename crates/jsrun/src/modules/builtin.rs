//! Loading built-in modules.

use std::path::Path;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use rustc_hash::FxHashMap;

use crate::api::MODULES;
use crate::bind::{self, Members, errors};

pub(crate) struct Builtin {
    pub id: &'static str,
    pub definition: Definition,
}

pub(crate) enum Definition {
    /// Builds the exports.
    Native(fn(&mut Context) -> JsResult<JsValue>),
    /// CommonJS source, whose `require` finds built-ins by id.
    Script(&'static str),
}

impl Builtin {
    pub const fn native(id: &'static str, exports: fn(&mut Context) -> JsResult<JsValue>) -> Self {
        Self { id, definition: Definition::Native(exports) }
    }
}

/// The built-in whose source is `js/ID.js`.
macro_rules! script {
    ($id:literal) => {
        $crate::modules::builtin::Builtin {
            id: $id,
            definition: $crate::modules::builtin::Definition::Script(include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/js/",
                $id,
                ".js"
            ))),
        }
    };
}
pub(crate) use script;

/// Each loaded built-in's `module` object, there from the start so that cycles work.
#[derive(Default)]
struct Loaded(std::cell::RefCell<FxHashMap<&'static str, JsObject>>);

/// The exports of the built-in with this id, which has no `node:` prefix.
pub(crate) fn require(id: &str, context: &mut Context) -> JsResult<JsValue> {
    let loaded = bind::local(context, |_| Ok(Loaded::default()))?;
    let known = loaded.0.borrow().get(id).cloned();
    let module = match known {
        Some(module) => module,
        None => {
            let Some(builtin) = MODULES.iter().find(|builtin| builtin.id == id) else {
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

fn evaluate(builtin: &Builtin, module: &JsObject, context: &mut Context) -> JsResult<()> {
    match builtin.definition {
        Definition::Native(exports) => {
            module.set(js_string!("exports"), exports(context)?, true, context)?;
        }
        Definition::Script(source) => {
            let path = format!("node:{}", builtin.id);
            let body = super::compile(source, Path::new(&path), context)?;
            let require = bind::function("require", 1, require_by_id, context);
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

pub(super) fn require_by_id(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let id = errors::expect_string("id", arguments.get_or_undefined(0), context)?;
    let id = id.to_std_string_lossy();
    require(id.strip_prefix("node:").unwrap_or(&id), context)
}
