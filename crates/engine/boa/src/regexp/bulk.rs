//! Global `match` and `replace`, and `split`, for regular expressions that no script has modified.
//!
//! The specification makes an array for each match, and has `split` try each position in turn.

use jsrun_regress::{Match, Start};

use super::Pattern;
use super::exec::{capture, named_groups};
use crate::builtins::Array;
use crate::builtins::regexp::advance_string_index;
use crate::builtins::string::get_substitution;
use crate::text::TextBuilder;
use crate::{Context, JsResult, JsString, JsValue};

fn after(pattern: &Pattern, subject: &JsString, index: usize) -> usize {
    if index < subject.len() {
        advance_string_index(subject, index as u64, pattern.is_unicode()) as usize
    } else {
        index + 1
    }
}

/// Calls `take` with each match in turn.
fn each_match(
    pattern: &Pattern,
    subject: &JsString,
    context: &mut Context,
    mut take: impl FnMut(Match, &mut Context),
) -> JsResult<()> {
    let mut start = 0;
    while let Some(found) = pattern.find(subject, start, context)? {
        let is_empty = found.range.is_empty();
        start = if is_empty { after(pattern, subject, found.end()) } else { found.end() };
        take(found, context);
    }
    Ok(())
}

pub(crate) fn match_all(
    pattern: &Pattern,
    subject: &JsString,
    context: &mut Context,
) -> JsResult<JsValue> {
    let mut texts = Vec::new();
    each_match(pattern, subject, context, |found, context| {
        texts.push(capture(subject, Some(found.range())));
        context.regexps.last = Some((subject.clone(), found));
    })?;
    if texts.is_empty() {
        return Ok(JsValue::null());
    }
    Ok(Array::create_array_from_list(texts, context).into())
}

/// `replacement` is a function or a string.
pub(crate) fn replace_all(
    pattern: &Pattern,
    subject: &JsString,
    replacement: &JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    // Every match is found before any function is called.
    let mut all = Vec::new();
    each_match(pattern, subject, context, |found, _| all.push(found))?;
    let Some(last) = all.last() else { return Ok(subject.clone().into()) };
    context.regexps.last = Some((subject.clone(), last.clone()));
    let plain = replacement.as_string().filter(|text| !text.contains(b'$'));
    let mut result = TextBuilder::default();
    let mut copied = 0;
    for found in &all {
        context.check_interrupt()?;
        result.push(subject.as_str().get_expect(copied..found.start()));
        copied = found.end();
        match &plain {
            Some(text) => result.push(text.as_str()),
            None => result.push(substitute(subject, found, replacement, context)?.as_str()),
        }
        result.check_length()?;
    }
    result.push(subject.as_str().get_expect(copied..));
    Ok(result.build()?.into())
}

fn substitute(
    subject: &JsString,
    found: &Match,
    replacement: &JsValue,
    context: &mut Context,
) -> JsResult<JsString> {
    let (start, end) = (found.start(), found.end());
    let mut values = Vec::with_capacity(found.captures.len() + 4);
    values.extend(found.groups().map(|range| capture(subject, range)));
    let groups = named_groups(found, |range, _| capture(subject, range), context)?;
    if let Some(template) = replacement.as_string() {
        let matched = crate::text::part(subject, start..end);
        return get_substitution(
            &matched,
            subject,
            start,
            &values[1..],
            &groups,
            &template,
            context,
        );
    }
    values.extend([start.into(), subject.clone().into()]);
    values.extend((!groups.is_undefined()).then_some(groups));
    replacement.call(&JsValue::undefined(), &values, context)?.to_string(context)
}

/// Splits a subject that is not empty into at most `limit` pieces.
pub(crate) fn split(
    pattern: &Pattern,
    subject: &JsString,
    limit: usize,
    context: &mut Context,
) -> JsResult<JsValue> {
    let mut pieces = Vec::new();
    let (mut piece_start, mut start) = (0, 0);
    while start < subject.len() && pieces.len() < limit {
        let found = pattern.run(subject, Start::From(start), context)?;
        let Some(found) = found.filter(|found| found.start() < subject.len()) else { break };
        if found.end() == piece_start {
            start = after(pattern, subject, start);
            continue;
        }
        pieces.push(capture(subject, Some(piece_start..found.start())));
        pieces.extend(found.groups().skip(1).map(|range| capture(subject, range)));
        (piece_start, start) = (found.end(), found.end());
        context.regexps.last = Some((subject.clone(), found));
    }
    pieces.push(capture(subject, Some(piece_start..subject.len())));
    pieces.truncate(limit);
    Ok(Array::create_array_from_list(pieces, context).into())
}
