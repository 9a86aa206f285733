//! Node's seven ways of turning strings into bytes and back.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use boa_engine::string::{JsStr, JsStrVariant};
use boa_engine::{JsString, JsValue};
use jsrun_host::bind::{self, utf8};

use crate::pool;

/// In megabytes a second.
const SPEED: u64 = 500;

/// The longest string that decoding makes, which is V8's limit.
pub(crate) const MAX_STRING_LENGTH: usize = 0x1fff_ffe8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf16Le,
    Latin1,
    Ascii,
    Base64,
    Base64Url,
    Hex,
}

impl Encoding {
    /// The usual name of each comes first.
    const NAMES: [(&str, Encoding); 12] = [
        ("utf8", Encoding::Utf8),
        ("utf-8", Encoding::Utf8),
        ("hex", Encoding::Hex),
        ("base64", Encoding::Base64),
        ("base64url", Encoding::Base64Url),
        ("latin1", Encoding::Latin1),
        ("binary", Encoding::Latin1),
        ("ascii", Encoding::Ascii),
        ("utf16le", Encoding::Utf16Le),
        ("utf-16le", Encoding::Utf16Le),
        ("ucs2", Encoding::Utf16Le),
        ("ucs-2", Encoding::Utf16Le),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, encoding)| *encoding == self).map_or("", |(name, _)| name)
    }

    /// The encoding that a value names, if it is a string.
    pub fn named(name: &JsValue) -> Option<Self> {
        Self::from_name(&name.as_string()?)
    }

    pub fn from_name(name: &JsString) -> Option<Self> {
        let name = match name.variant() {
            JsStrVariant::Latin1(bytes) => Cow::Borrowed(bytes),
            JsStrVariant::Utf16(_) => Cow::Owned(low_bytes(name)),
        };
        let known =
            Self::NAMES.iter().find(|(known, _)| name.eq_ignore_ascii_case(known.as_bytes()));
        known.map(|&(_, encoding)| encoding)
    }

    /// The bytes that `text` stands for. Like Node, it skips or stops at what makes no sense.
    pub fn encode(self, text: &JsString) -> Vec<u8> {
        pool::count_bytes(text.len(), SPEED);
        match self {
            Self::Utf8 => utf8(text).into_bytes(),
            Self::Utf16Le => text.iter().flat_map(u16::to_le_bytes).collect(),
            Self::Latin1 | Self::Ascii => low_bytes(text),
            Self::Base64 | Self::Base64Url => bind::base64::decode(low_bytes(text)),
            Self::Hex => {
                let digits = low_bytes(text);
                let valid = digits.iter().take_while(|digit| digit.is_ascii_hexdigit()).count();
                hex::decode(&digits[..valid & !1]).unwrap_or_default()
            }
        }
    }

    /// What `Buffer.byteLength` says, which for base64 and hex assumes valid input.
    pub fn byte_length(self, text: &JsString) -> usize {
        match self {
            Self::Utf8 => match text.variant() {
                JsStrVariant::Latin1(bytes) if bytes.is_ascii() => bytes.len(),
                _ => text.as_str().code_points_lossy().map(char::len_utf8).sum(),
            },
            Self::Utf16Le => text.len() * 2,
            Self::Latin1 | Self::Ascii => text.len(),
            Self::Base64 | Self::Base64Url => {
                let last = (0..text.len()).rev().take(2).map(|index| text.code_unit_at(index));
                let padding = last.take_while(|unit| *unit == Some(b'='.into())).count();
                (text.len() - padding) * 3 / 4
            }
            Self::Hex => text.len() / 2,
        }
    }

    /// The longest start of `encoded` that fits `room` without splitting a character.
    pub fn fit(self, encoded: &[u8], room: usize) -> &[u8] {
        let mut end = room.min(encoded.len());
        match self {
            Self::Utf8 => {
                while encoded.get(end).is_some_and(|byte| byte & 0xC0 == 0x80) {
                    end -= 1;
                }
            }
            Self::Utf16Le => end &= !1,
            _ => {}
        }
        &encoded[..end]
    }

    /// The text for `bytes`, or `None` if it would be longer than a string may be.
    pub fn decode(self, bytes: &[u8]) -> Option<JsString> {
        pool::count_bytes(bytes.len(), SPEED);
        let length = match self {
            Self::Utf8 | Self::Latin1 | Self::Ascii => bytes.len(),
            Self::Utf16Le => bytes.len() / 2,
            Self::Base64 | Self::Base64Url => bytes.len().div_ceil(3) * 4,
            Self::Hex => bytes.len() * 2,
        };
        (length <= MAX_STRING_LENGTH).then(|| match self {
            Self::Utf8 | Self::Ascii if bytes.is_ascii() => latin1(bytes),
            Self::Utf8 => String::from_utf8_lossy(bytes).into(),
            Self::Utf16Le => {
                let units = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes);
                units.collect::<Vec<_>>().as_slice().into()
            }
            Self::Latin1 => latin1(bytes),
            Self::Ascii => latin1(&bytes.iter().map(|byte| byte & 0x7F).collect::<Vec<_>>()),
            Self::Base64 => latin1(STANDARD.encode(bytes).as_bytes()),
            Self::Base64Url => latin1(URL_SAFE_NO_PAD.encode(bytes).as_bytes()),
            Self::Hex => {
                // `hex::encode` goes by way of characters, which takes several times as long.
                let mut digits = vec![0; length];
                hex::encode_to_slice(bytes, &mut digits)
                    .expect("there are two digits for each byte");
                latin1(&digits)
            }
        })
    }
}

fn latin1(bytes: &[u8]) -> JsString {
    JsStr::latin1(bytes).into()
}

fn low_bytes(text: &JsString) -> Vec<u8> {
    match text.variant() {
        JsStrVariant::Latin1(bytes) => bytes.to_vec(),
        JsStrVariant::Utf16(units) => units.iter().map(|&unit| unit as u8).collect(),
    }
}
