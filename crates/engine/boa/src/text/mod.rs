//! Builds and searches strings in time proportional to the part that matters.

mod builder;
pub(crate) mod long_strings;
mod search;
pub(crate) mod short;

use std::hash::{Hash, Hasher};
use std::ops::Range;

pub(crate) use builder::TextBuilder;
pub(crate) use search::index_of;

use crate::string::{JsStr, JsStrVariant};
use crate::{JsNativeError, JsResult, JsString, JsValue};

/// The most code units that a string may have, as in V8.
const MAX_LENGTH: usize = (1 << 29) - 24;

/// What tells a string from every other live one, even an equal one.
#[inline(always)]
pub(crate) fn address(string: &JsString) -> usize {
    // SAFETY: the bitwise copy is forgotten by `into_raw`, so no count changes.
    unsafe { std::ptr::read(string) }.into_raw().addr().get()
}

/// Hashes `string`. A long one is read only the first time.
#[inline]
pub(crate) fn hash(string: &JsString, state: &mut impl Hasher) {
    match string.as_str().variant() {
        _ if string.len() >= long_strings::LONG => state.write_u64(long_strings::hash(string)),
        JsStrVariant::Latin1(bytes) => state.write(bytes),
        JsStrVariant::Utf16(units) => hash_units(units, state),
    }
}

/// Text that would fit in bytes hashes as those do.
#[inline(never)]
fn hash_units(units: &[u16], state: &mut impl Hasher) {
    match units.iter().map(|&unit| u8::try_from(unit)).collect::<Result<Vec<_>, _>>() {
        Ok(bytes) => state.write(&bytes),
        Err(_) => units.hash(state),
    }
}

/// A part of `string` for a script to keep. A short part is a copy, so that it keeps no more alive.
pub(crate) fn part(string: &JsString, range: Range<usize>) -> JsString {
    if range.is_empty() || range.len() >= long_strings::LONG {
        return string.slice(range.start, range.end);
    }
    let text = string.as_str().get_expect(range);
    text.as_latin1().map_or_else(|| text.into(), short::from_latin1)
}

/// The same, for a slice that has already been made.
pub(crate) fn detach(slice: JsString) -> JsString {
    if slice.len() < long_strings::LONG { part(&slice, 0..slice.len()) } else { slice }
}

/// Refuses a length that no string may have.
pub(crate) fn check_length(length: usize) -> JsResult<()> {
    if length > MAX_LENGTH {
        return Err(JsNativeError::range().with_message("Invalid string length").into());
    }
    Ok(())
}

/// `count` copies of `text`, which the caller has checked to be short enough.
pub(crate) fn repeat(text: JsStr<'_>, count: usize) -> JsString {
    match text.variant() {
        JsStrVariant::Latin1(bytes) => JsStr::latin1(&bytes.repeat(count)).into(),
        JsStrVariant::Utf16(units) => JsStr::utf16(&units.repeat(count)).into(),
    }
}

/// Joins `parts`, if possible without copying the longest.
pub(crate) fn concat(parts: &[JsStr<'_>]) -> JsResult<JsValue> {
    let length = parts.iter().map(JsStr::len).sum();
    if length < long_strings::LONG {
        return Ok(JsString::concat_array(parts).into());
    }
    check_length(length)?;
    let joined = long_strings::concat(parts);
    // A second handle shows that the string is not new, which saves looking it up again.
    Ok(joined.clone().into())
}
