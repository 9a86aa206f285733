//! Makes short strings with one allocation, and without looking for them among Boa's static ones.

use arrayvec::ArrayVec;

use crate::string::Latin1JsStringBuilder;
use crate::{JsString, JsValue};

const LONGEST: usize = 256;

pub(crate) fn from_latin1(bytes: &[u8]) -> JsString {
    let mut builder = Latin1JsStringBuilder::with_capacity(bytes.len());
    builder.extend_from_slice(bytes);
    // SAFETY: the bytes stand for Latin-1 characters.
    unsafe { builder.build_as_latin1() }
}

/// Joins values that are Latin-1 strings or integers, if the result is short.
pub(crate) fn join<'a>(parts: impl IntoIterator<Item = &'a JsValue>) -> Option<JsString> {
    let mut bytes = ArrayVec::<u8, LONGEST>::new();
    for part in parts {
        if let Some(text) = part.borrow_string() {
            bytes.try_extend_from_slice(text.as_str().as_latin1()?).ok()?;
        } else {
            bytes
                .try_extend_from_slice(itoa::Buffer::new().format(part.as_integer32()?).as_bytes())
                .ok()?;
        }
    }
    Some(from_latin1(&bytes))
}

/// Changes the case of a short text that is all ASCII.
pub(crate) fn to_ascii_case(text: &JsString, change: fn(&mut [u8])) -> Option<JsString> {
    let text = text.as_str();
    let bytes = text.as_latin1().filter(|bytes| bytes.is_ascii())?;
    let mut changed = ArrayVec::<u8, LONGEST>::try_from(bytes).ok()?;
    change(&mut changed);
    Some(from_latin1(&changed))
}
