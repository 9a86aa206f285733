//! The native parts of `node:assert`.

mod collections;
mod diff;
mod equal;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue};
use jsrun_host::bind::{Members, reflect};
use jsrun_host::is_builtin;

use equal::Equality;

pub(crate) fn binding(context: &mut Context) -> JsResult<JsValue> {
    let exports = Members::new(context)
        .method("looseEqual", 2, |_, arguments, context| {
            compare(Equality::Loose, arguments, context)
        })
        .method("strictEqual", 2, |_, arguments, context| {
            compare(Equality::Strict, arguments, context)
        })
        .method("structuralEqual", 2, |_, arguments, context| {
            compare(Equality::Structural, arguments, context)
        })
        .method("partialEqual", 2, |_, arguments, context| {
            compare(Equality::Partial, arguments, context)
        })
        .method("editScript", 2, edit_script)
        .method("callerLine", 0, caller_line);
    Ok(exports.finish().into())
}

fn compare(equality: Equality, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    equality
        .holds(arguments.get_or_undefined(0), arguments.get_or_undefined(1), context)
        .map(JsValue::from)
}

/// The steps that turn one array of strings into another, as the numbers of [`diff::Step`].
fn edit_script(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut strings = |position| {
        let list = arguments.get_or_undefined(position).to_object(context)?;
        reflect::indices(&list)
            .into_iter()
            .map(|index| list.get(index, context)?.to_string(context))
            .collect::<JsResult<Vec<_>>>()
    };
    let steps = diff::shortest(&strings(0)?, &strings(1)?);
    Ok(JsArray::from_iter(steps.into_iter().map(|step| (step as i32).into()), context).into())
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
    let halves = [&line[..call], &line[call..]].map(|half| JsString::from(half).into());
    Ok(JsArray::from_iter(halves, context).into())
}
