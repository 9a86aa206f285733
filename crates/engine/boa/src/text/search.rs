//! `StringIndexOf`. The one in `boa_string` steps through everything before its starting point.

use crate::JsString;
use crate::string::{JsStr, JsStrVariant};

/// The longest text to look for by comparing it at each position.
const SHORT: usize = 32;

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
        (JsStrVariant::Utf16(rest), _) if wanted.len() > SHORT => find_long(rest, &wanted.to_vec()),
        (JsStrVariant::Utf16(rest), _) => rest
            .windows(wanted.len())
            .position(|window| window[0] == first && JsStr::utf16(window) == wanted),
    };
    Some(start + offset?)
}

/// Searches the units' bytes, passing over any find that starts in the middle of a unit.
fn find_long(text: &[u16], wanted: &[u16]) -> Option<usize> {
    let finder = memchr::memmem::Finder::new(bytemuck::cast_slice::<_, u8>(wanted));
    let mut start = 0;
    loop {
        let offset = finder.find(bytemuck::cast_slice(&text[start..]))?;
        start += offset.div_ceil(2);
        if offset.is_multiple_of(2) {
            return Some(start);
        }
    }
}
