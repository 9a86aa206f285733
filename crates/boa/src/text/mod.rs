//! Builds and searches strings in time proportional to the part that matters.

mod builder;
pub(crate) mod long_strings;
mod search;

pub(crate) use builder::TextBuilder;
pub(crate) use search::index_of;

use crate::string::JsStr;
use crate::{JsNativeError, JsResult, JsString, JsValue};

/// The most code units that a string may have, as in V8.
pub(crate) const MAX_LENGTH: usize = (1 << 29) - 24;

/// Refuses a length that no string may have.
pub(crate) fn check_length(length: usize) -> JsResult<()> {
    if length > MAX_LENGTH {
        return Err(JsNativeError::range().with_message("Invalid string length").into());
    }
    Ok(())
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
