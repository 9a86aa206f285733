//! `StringIndexOf`. The one in `boa_string` steps through everything before its starting point.

use crate::JsString;
use crate::string::{JsStr, JsStrVariant};

/// The first index from `start` on at which `text` has `wanted`.
pub(crate) fn index_of(text: &JsString, wanted: JsStr<'_>, start: usize) -> Option<usize> {
    let rest = text.as_str().get(start..)?;
    let Some(first) = wanted.get(0) else { return Some(start) };
    let offset = match (rest.variant(), wanted.variant()) {
        (JsStrVariant::Latin1(rest), JsStrVariant::Latin1(wanted)) => {
            memchr::memmem::find(rest, wanted)
        }
        (JsStrVariant::Latin1(rest), JsStrVariant::Utf16(wanted)) => {
            let narrow = wanted.iter().map(|&unit| u8::try_from(unit).ok());
            memchr::memmem::find(rest, &narrow.collect::<Option<Vec<_>>>()?)
        }
        (JsStrVariant::Utf16(rest), _) => rest
            .windows(wanted.len())
            .position(|window| window[0] == first && JsStr::utf16(window) == wanted),
    };
    Some(start + offset?)
}
