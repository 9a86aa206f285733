//! The native parts of `node:assert`.

mod collections;
mod diff;
mod equal;

use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue};
use jsrun_host::bind::{self, Members, reflect};
use jsrun_host::is_builtin;

use equal::Equality;

pub(crate) fn binding(context: &mut Context) -> JsResult<JsValue> {
    let mut exports = Members::new(context);
    for (name, equality) in [
        ("looseEqual", Equality::Loose),
        ("strictEqual", Equality::Strict),
        ("structuralEqual", Equality::Structural),
        ("partialEqual", Equality::Partial),
    ] {
        exports = exports.closure(name, 2, move |_, arguments, context| {
            let [actual, expected] = [0, 1].map(|at| arguments.get_or_undefined(at));
            equality.holds(actual, expected, context).map(JsValue::from)
        });
    }
    exports.method("editScript", 2, edit_script).method("callerLine", 0, caller_line).into_result()
}

/// The steps that turn one array of strings into another, as the numbers of [`diff::Step`].
fn edit_script(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut strings = |position| {
        let list = arguments.get_or_undefined(position).to_object(context)?;
        let string = |index| list.get(index, context)?.to_string(context);
        reflect::indices(&list).into_iter().map(string).collect::<JsResult<Vec<_>>>()
    };
    let steps = diff::shortest(&strings(0)?, &strings(1)?);
    Ok(bind::array(steps.into_iter().map(|step| step as i32), context))
}

/// The source line of the innermost call outside `node:assert`, split at the call.
fn caller_line(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let caller = context.call_sites().find(|frame| !frame.path().is_some_and(is_builtin));
    let Some((line, column)) = caller.and_then(|caller| caller.source_line().zip(caller.column()))
    else {
        return Ok(JsValue::undefined());
    };
    let call =
        line.char_indices().nth(column.saturating_sub(1) as usize).map_or(line.len(), |(at, _)| at);
    Ok(bind::array([&line[..call], &line[call..]].map(JsString::from), context))
}
