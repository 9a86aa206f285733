//! `RegExpBuiltinExec`, in two halves, since many callers have no use for the array.

use std::ops::Range;
use std::rc::Rc;

use boa_parser::lexer::regex::RegExpFlags;
use jsrun_regress::Match;

use super::Pattern;
use crate::builtins::{Array, OrdinaryObject, RegExp};
use crate::native_function::NativeFunctionObject;
use crate::{Context, JsObject, JsResult, JsString, JsValue, js_string};

/// Finds the next match, reading and updating `lastIndex`.
pub(crate) fn next_match(
    regexp: &JsObject<RegExp>,
    subject: &JsString,
    context: &mut Context,
) -> JsResult<Option<Match>> {
    let object = regexp.clone().upcast();
    let last_index = object.get(js_string!("lastIndex"), context)?.to_length(context)?;
    let pattern = regexp.borrow().data().matcher.clone();
    let resumes = pattern.flags.intersects(RegExpFlags::GLOBAL | RegExpFlags::STICKY);
    let start = if resumes { last_index as usize } else { 0 };
    let found = pattern.find(subject, start, context)?;
    if resumes {
        object.set(js_string!("lastIndex"), found.as_ref().map_or(0, Match::end), true, context)?;
    }
    if let Some(found) = &found {
        context.regexps.last = Some((subject.clone(), found.clone()));
    }
    Ok(found)
}

/// The array that `exec` returns.
pub(crate) fn match_array(
    regexp: &JsObject<RegExp>,
    subject: &JsString,
    found: &Match,
    context: &mut Context,
) -> JsResult<JsObject> {
    let text = |range, _: &Context| capture(subject, range);
    let array = Array::create_array_from_list(found.groups().map(|g| text(g, context)), context);
    array.create_data_property(js_string!("index"), found.start(), context)?;
    array.create_data_property(js_string!("input"), subject.clone(), context)?;
    array.create_data_property(
        js_string!("groups"),
        named_groups(found, text, context)?,
        context,
    )?;
    if regexp.borrow().data().matcher.has(RegExpFlags::HAS_INDICES) {
        let pair = |range: Option<Range<usize>>, context: &Context| {
            let ends = range.map(|range| [range.start.into(), range.end.into()]);
            ends.map(|ends| Array::create_array_from_list(ends, context).into()).unwrap_or_default()
        };
        let indices =
            Array::create_array_from_list(found.groups().map(|g| pair(g, context)), context);
        let groups = named_groups(found, pair, context)?;
        indices.create_data_property(js_string!("groups"), groups, context)?;
        array.create_data_property(js_string!("indices"), indices, context)?;
    }
    Ok(array)
}

/// The text of a group, or `undefined` if it took no part in the match.
pub(super) fn capture(subject: &JsString, range: Option<Range<usize>>) -> JsValue {
    range.map(|range| crate::text::part(subject, range).into()).unwrap_or_default()
}

/// An object with a value for each named group, or `undefined` if the pattern has none.
pub(super) fn named_groups(
    found: &Match,
    value: impl Fn(Option<Range<usize>>, &Context) -> JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    if found.named_groups().next().is_none() {
        return Ok(JsValue::undefined());
    }
    let groups = JsObject::new(context.root_shape(), None, OrdinaryObject).upcast();
    for (name, range) in found.named_groups() {
        groups.create_data_property(JsString::from(name), value(range, context), context)?;
    }
    Ok(groups.into())
}

/// The object as a regular expression, if calling its `exec` is sure to run the built-in one.
pub(crate) fn unmodified(object: &JsObject, context: &Context) -> Option<JsObject<RegExp>> {
    let regexp = object.clone().downcast::<RegExp>().ok()?;
    let prototype = context.intrinsics().constructors().regexp().prototype();
    let key = js_string!("exec").into();
    if object.prototype().as_ref() != Some(&prototype)
        || object.borrow().properties().contains_key(&key)
    {
        return None;
    }
    let exec = prototype.borrow().properties().get(&key)?.value()?.as_object()?;
    let is_built_in = exec.downcast_ref::<NativeFunctionObject>()?.f.is(RegExp::exec);
    is_built_in.then_some(regexp)
}

/// The pattern of an unmodified regular expression whose `flags` getter told the truth.
pub(crate) fn trusted_pattern(
    object: &JsObject,
    flags: &JsString,
    context: &Context,
) -> Option<Rc<Pattern>> {
    let pattern = unmodified(object, context)?.borrow().data().matcher.clone();
    let agrees = flags.contains(b'g') == pattern.has(RegExpFlags::GLOBAL)
        && (flags.contains(b'u') || flags.contains(b'v')) == pattern.is_unicode();
    agrees.then_some(pattern)
}
