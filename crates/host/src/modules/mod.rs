//! Finding, loading and running modules.

mod advice;
pub mod builtin;
pub mod commonjs;
mod compile;
pub mod entry;
mod facade;
mod fileless;
pub mod for_vitest;
mod graph;
mod loader;
mod loose;
mod main_module;
mod mapping;
mod origins;
mod package;
mod passed_types;
pub mod preload;
mod registry;
mod resolve;
mod reuse;
mod scan;
mod search;
pub mod source;
mod translate;
mod tsconfig;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use boa_engine::{Context, JsResult, JsString, JsValue};
use jsrun_world::files::FileSystem;

use crate::state::State;
pub use fileless::{evaluate, evaluate_module, install_eval_globals};
pub(crate) use loader::Loader;
pub use loose::resolve_as_in_tests;
pub use main_module::{entry_evaluation, unsettled_entry};
pub use origins::map_url;
pub use reuse::CodeCache;
pub use translate::Translators;

/// The files that modules may come from. `wanted` is what to name if there are none.
fn files(wanted: &str, context: &mut Context) -> JsResult<Arc<dyn FileSystem>> {
    crate::bind::system::granted(|world| &world.files, format_args!("load '{wanted}'"), context)
}

/// Where code that has no file finds its modules.
pub fn working_directory(context: &Context) -> PathBuf {
    let current =
        State::of(context).world.files.as_ref().ok().map(|files| files.real_path(".".as_ref()));
    current.and_then(Result::ok).unwrap_or_else(|| "/".into())
}

/// `require.main`.
pub fn require_main(context: &mut Context) -> JsResult<JsValue> {
    Ok(commonjs::CommonJs::of(context)?
        .main
        .borrow()
        .clone()
        .map(JsValue::from)
        .unwrap_or_default())
}

/// A page runs classic scripts, with none of Node's globals.
fn is_browser(context: &Context) -> bool {
    State::of(context).event_loop.model() == jsrun_loop::Model::Browser
}

fn path_value(path: &Path) -> JsValue {
    JsString::from(path.to_string_lossy()).into()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
