//! Finding, loading and running modules.

mod advice;
pub(crate) mod builtin;
mod commonjs;
mod compile;
mod entry;
mod facade;
mod fileless;
mod graph;
mod loader;
mod main_module;
mod mapping;
pub(crate) mod node_module;
mod package;
mod registry;
mod resolve;
mod scan;
mod search;
mod source;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use boa_engine::{Context, JsResult, JsString, JsValue};
use jsrun_fs::FileSystem;

use crate::runtime::State;
pub(crate) use entry::run_entry;
pub use entry::{Entry, read_source};
pub(crate) use fileless::{evaluate, evaluate_module, install_eval_globals};
pub(crate) use loader::Loader;
pub(crate) use main_module::unsettled_entry;

/// The files that modules may come from. `wanted` is what to name if there are none.
fn files(wanted: &str, context: &mut Context) -> JsResult<Arc<dyn FileSystem>> {
    crate::api::fs::granted(&format!("load '{wanted}'"), context)
}

/// Where code that has no file finds its modules.
pub(crate) fn working_directory(context: &Context) -> PathBuf {
    let current =
        State::of(context).world.files.as_ref().ok().map(|files| files.real_path(".".as_ref()));
    current.and_then(Result::ok).unwrap_or_else(|| "/".into())
}

/// `require.main`.
pub(crate) fn require_main(context: &mut Context) -> JsResult<JsValue> {
    Ok(commonjs::CommonJs::of(context)?
        .main
        .borrow()
        .clone()
        .map(JsValue::from)
        .unwrap_or_default())
}

/// A page runs classic scripts, with none of Node's globals.
fn is_browser(context: &Context) -> bool {
    State::of(context).event_loop.model() == crate::Model::Browser
}

fn path_value(path: &Path) -> JsValue {
    JsString::from(path.to_string_lossy()).into()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
