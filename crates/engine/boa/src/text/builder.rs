//! A growing string that takes one byte a code unit for as long as it can.

use crate::string::{JsStr, JsStrVariant};
use crate::{JsResult, JsString};

pub(crate) enum TextBuilder {
    Latin1(Vec<u8>),
    Utf16(Vec<u16>),
}

impl Default for TextBuilder {
    fn default() -> Self {
        Self::Latin1(Vec::new())
    }
}

impl TextBuilder {
    pub(crate) fn as_str(&self) -> JsStr<'_> {
        match self {
            Self::Latin1(bytes) => JsStr::latin1(bytes),
            Self::Utf16(units) => JsStr::utf16(units),
        }
    }

    #[inline]
    pub(crate) fn push_latin1(&mut self, text: &[u8]) {
        match self {
            Self::Latin1(bytes) => bytes.extend_from_slice(text),
            Self::Utf16(units) => units.extend(text.iter().copied().map(u16::from)),
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, text: JsStr<'_>) {
        match (&mut *self, text.variant()) {
            (_, JsStrVariant::Latin1(text)) => self.push_latin1(text),
            (Self::Utf16(units), JsStrVariant::Utf16(text)) => units.extend_from_slice(text),
            (Self::Latin1(bytes), JsStrVariant::Utf16(units)) if fits_latin1(text) => {
                bytes.extend(units.iter().map(|&unit| unit as u8));
            }
            (Self::Latin1(_), JsStrVariant::Utf16(_)) => self.widen_and_push(text),
        }
    }

    #[cold]
    fn widen_and_push(&mut self, text: JsStr<'_>) {
        *self = Self::Utf16(self.as_str().to_vec());
        self.push(text);
    }

    /// Fails once the text is too long for a string. Loops call this to stop in good time.
    pub(crate) fn check_length(&self) -> JsResult<()> {
        super::check_length(self.as_str().len())
    }

    pub(crate) fn build(&self) -> JsResult<JsString> {
        self.check_length()?;
        Ok(self.as_str().into())
    }
}

/// Whether every code unit fits in a byte, however the text is stored.
pub(super) fn fits_latin1(text: JsStr<'_>) -> bool {
    match text.variant() {
        JsStrVariant::Latin1(_) => true,
        JsStrVariant::Utf16(units) => units.iter().all(|&unit| unit <= 0xff),
    }
}
