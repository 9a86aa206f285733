//! An ES module as the program's entry: when it starts, and how it fails or stalls.

use std::path::{Path, PathBuf};

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::JsPromise;
use boa_engine::vm::{CallFrameLocation, SourcePath};
use boa_engine::{Context, JsArgs, JsError, JsResult, JsValue, Module};

use super::registry::Registry;
use super::{advice, graph};
use crate::bind;
use crate::bind::file_url::href_of;
use crate::running::uncaught::{self, Origin};
use crate::state::{Jobs, State, quote};

/// Node lets this many more microtasks run before it reports what the module threw.
const MICROTASKS_BEFORE_REPORT: usize = 3;

/// The module once it has started to run.
struct Evaluation {
    path: PathBuf,
    promise: JsPromise,
}

/// Rule 1: an ES module runs inside a microtask, so its promises come before its ticks. `next` is
/// called when it has run.
pub(super) fn start(
    module: Module,
    path: &Path,
    next: Option<bind::Native>,
    context: &mut Context,
) -> JsResult<()> {
    Registry::of(context)?.add_source(&href_of(path), &module);
    start_with(move |context| graph::run(&module, context), path, next, context);
    Ok(())
}

pub(super) fn start_with(
    evaluate: impl FnOnce(&mut Context) -> JsResult<JsPromise> + 'static,
    path: &Path,
    next: Option<bind::Native>,
    context: &mut Context,
) {
    let path = path.to_owned();
    let run = move |context: &mut Context| {
        let promise = evaluate(context)?;
        let fail = JsValue::from(bind::function("", 1, fail, context));
        let next =
            next.and_then(|next| JsValue::from(bind::function("", 0, next, context)).as_function());
        promise.then(next, fail.as_function(), context)?;
        context.insert_data(std::rc::Rc::new(Evaluation { path, promise }));
        Ok(())
    };
    State::of(context).probe.calling("module", context);
    Jobs::after(1, run, context);
}

fn fail(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let error = JsError::from_opaque(arguments.get_or_undefined(0).clone());
    advice::explain_commonjs_name(&error, context)?;
    let report = |context: &mut Context| uncaught::report(error, Origin::Rejection, context);
    Jobs::after(MICROTASKS_BEFORE_REPORT, report, context);
    Ok(JsValue::undefined())
}

/// Settles when the entry has run to its end, if it is an ES module and has begun.
pub fn entry_evaluation(context: &Context) -> Option<JsPromise> {
    Some(bind::existing::<Evaluation>(context)?.promise.clone())
}

/// The warning to show at exit if the module still waits at a top-level `await`.
pub fn unsettled_entry(context: &Context) -> Option<String> {
    let entry = bind::existing::<Evaluation>(context)?;
    if entry.promise.state() != PromiseState::Pending {
        return None;
    }
    let top_levels = context.suspended_awaits().filter(|at| at.function_name == "<main>");
    let mut places: Vec<_> = top_levels.filter_map(|at| place(at, context)).collect();
    if places.is_empty() {
        places.push(href_of(&entry.path));
    }
    let warning = |place| format!("Warning: Detected unsettled top-level await at {place}\n");
    Some(places.iter().map(warning).collect())
}

/// A module's URL and line, with that line quoted.
fn place(location: &CallFrameLocation, context: &Context) -> Option<String> {
    let (SourcePath::Path(path), Some(at)) = (&location.path, location.position) else {
        return None;
    };
    let quoted = quote(path, at.line_number(), at.column_number(), &State::of(context))?;
    Some(quoted.replacen(&*path.to_string_lossy(), &href_of(path), 1))
}
