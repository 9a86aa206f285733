//! The native parts of `node:util`.

pub(crate) mod types;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};
use jsrun_host::bind::{self, Members, errors};
use jsrun_world::Errno;

pub(crate) fn binding(context: &mut Context) -> JsResult<JsValue> {
    Members::new(context)
        .method("callSites", 1, call_sites)
        .method("systemErrors", 0, system_errors)
        .method("markPromiseAsHandled", 1, |_, arguments, context| {
            let given = arguments.get_or_undefined(0);
            let promise = given.as_promise().ok_or_else(|| {
                errors::invalid_arg_type("promise", "an instance of Promise", given, context)
            })?;
            promise.mark_handled();
            Ok(JsValue::undefined())
        })
        .into_result()
}

/// The entries of `util.getSystemErrorMap()`.
fn system_errors(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let entries = Errno::ALL.iter().map(|errno| {
        let words = bind::array([errno.name, errno.message].map(JsString::from), context);
        bind::array([JsValue::from(-errno.number), words], context)
    });
    Ok(bind::array(entries.collect::<Vec<_>>(), context))
}

/// The frames below the JavaScript function that calls this, as `util.getCallSites` gives them.
fn call_sites(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let count = arguments.get_or_undefined(0).to_u32(context)? as usize;
    let sites = context.call_sites().skip(1).take(count).map(|frame| {
        let path = frame.path().map(|path| JsString::from(&*path.to_string_lossy()));
        let column = frame.column().unwrap_or_default();
        Members::of(&JsObject::with_null_proto(), context)
            .value("functionName", frame.function_name())
            .value("scriptName", path.unwrap_or_default())
            .value("lineNumber", frame.line().unwrap_or_default())
            .value("columnNumber", column)
            .value("column", column)
            .finish()
    });
    Ok(bind::array(sites.collect::<Vec<_>>(), context))
}
