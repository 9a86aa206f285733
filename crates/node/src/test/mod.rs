//! The test runner's ties to the host. `task.js` is the runner, and `faces/` what test files call.

use std::path::Path;

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, Members};
use jsrun_host::modules::{self, builtin, for_vitest};
use jsrun_host::{Frame, State, is_builtin};
use jsrun_world::Stream;

/// Starts each record of a test file's report, among whatever else it prints. A line of JSON follows.
pub const RECORD_MARK: &str = "\u{1e}jsrun:";

/// The runners' own modules, which would look for the rest of their runner.
const FACES: &[(&str, &str)] = &[
    ("@jest/globals", "internal/test/faces/jest"),
    ("async-hook-domain", "internal/test/faces/tap_domain"),
    ("ava", "internal/test/faces/ava"),
    ("mocha", "internal/test/faces/mocha"),
    ("vitest", "internal/test/faces/vitest"),
    ("vitest/config", "internal/test/faces/vitest_config"),
];

struct Settings(String);

/// Makes the entry script a test file. `settings` is JSON, as `native.d.ts` describes.
pub fn prepare_tests(settings: String, context: &mut Context) -> JsResult<()> {
    bind::local(context, |_| Ok(Settings(settings)))?;
    builtin::substitute(FACES, context)?;
    let launch = builtin::require("internal/test/launch", context)?.to_object(context)?;
    modules::resolve_as_in_tests(launch.get(js_string!("rename"), context)?, context);
    bind::invoke(&launch, js_string!("prepare"), &[], context).map(drop)
}

/// Loads the `files` of those settings.
pub fn load_test_files(context: &mut Context) -> JsResult<()> {
    let mocha = builtin::require("internal/test/faces/mocha", context)?.to_object(context)?;
    bind::invoke(&mocha, js_string!("loadFiles"), &[], context).map(drop)
}

/// Runs the set-up files and the test file at `path` through vitest's module runner.
pub fn load_as_vitest(path: &Path, context: &mut Context) -> JsResult<()> {
    let run = |context: &mut Context| {
        let runner = builtin::require("internal/test/faces/vitest_modules", context)?;
        let running =
            bind::invoke(&runner.to_object(context)?, js_string!("runFile"), &[], context)?;
        JsPromise::from_object(running.to_object(context)?)
    };
    for_vitest::start(run, path, context);
    Ok(())
}

fn text(arguments: &[JsValue], index: usize, context: &mut Context) -> JsResult<String> {
    Ok(arguments.get_or_undefined(index).to_string(context)?.to_std_string_lossy())
}

/// `internal/test/native`.
pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let json = context.intrinsics().objects().json();
    let settings = bind::existing::<Settings>(context)
        .map(|it| bind::invoke(&json, js_string!("parse"), &[js_string!(&*it.0).into()], context));
    let settings = settings.transpose()?.unwrap_or_default();
    Members::new(context)
        .value("settings", settings)
        .method("callSite", 0, call_site)
        .method("compileForVitest", 1, |_, arguments, context| {
            Ok(for_vitest::compile(text(arguments, 0, context)?.as_ref(), context)?.into())
        })
        .method("resolveForVitest", 2, |_, arguments, context| {
            let (specifier, asker) = (text(arguments, 0, context)?, text(arguments, 1, context)?);
            Ok(js_string!(for_vitest::resolve(&specifier, asker.as_ref(), context)?).into())
        })
        .method("entryEvaluation", 0, |_, _, context| {
            Ok(modules::entry_evaluation(context).map(JsValue::from).unwrap_or_default())
        })
        .method("send", 1, send)
        .method("stamp", 0, |_, _, context| Ok(crate::process::stamp(context).into()))
        .into_result()
}

fn call_site(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let own = context.call_sites().find(|site| !site.path().is_none_or(is_builtin));
    let Some(site) = Frame::all(own.as_slice()).pop() else {
        return Ok(JsValue::undefined());
    };
    Members::new(context)
        .value("file", js_string!(&*site.path.to_string_lossy()))
        .value("line", site.line)
        .value("column", site.column)
        .into_result()
}

/// The record is out at once, since the test that follows may never return.
fn send(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let json = text(arguments, 0, context)?;
    let state = State::of(context);
    state.write(Stream::Out, format!("{RECORD_MARK}{json}\n").as_bytes())?;
    state.flush().map(|()| JsValue::undefined())
}
