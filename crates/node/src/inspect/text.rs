//! Strings and numbers as literals, and the measures of finished text.

use std::borrow::Cow;
use std::fmt::Write;

use boa_engine::JsString;
use boa_engine::string::{CodePoint, JsStrVariant};
use jsrun_host::bind::{push_utf8, utf8};
use unicode_width::UnicodeWidthChar;

/// A string literal, in whichever quotes need no escaping.
pub(super) fn quoted(text: &JsString) -> String {
    let quote = if !text.contains(b'\'') {
        '\''
    } else if !text.contains(b'"') {
        '"'
    } else if !text.contains(b'`') && text.index_of(JsString::from("${").as_str(), 0).is_none() {
        '`'
    } else {
        '\''
    };
    let mut out = String::with_capacity(text.len() + 2);
    out.push(quote);
    push_escaped(&mut out, text, quote);
    out.push(quote);
    out
}

/// Appends `text` with `quote` and everything invisible written as an escape.
pub(super) fn push_escaped(out: &mut String, text: &JsString, quote: char) {
    let harmless = |&byte: &u8| matches!(byte, b' '..=b'~') && byte != b'\\' && byte != quote as u8;
    if matches!(text.variant(), JsStrVariant::Latin1(bytes) if bytes.iter().all(harmless)) {
        return push_utf8(out, text);
    }
    for point in text.code_points() {
        match point {
            CodePoint::UnpairedSurrogate(unit) => _ = write!(out, "\\u{unit:x}"),
            CodePoint::Unicode('\u{8}') => out.push_str("\\b"),
            CodePoint::Unicode('\t') => out.push_str("\\t"),
            CodePoint::Unicode('\n') => out.push_str("\\n"),
            CodePoint::Unicode('\u{c}') => out.push_str("\\f"),
            CodePoint::Unicode('\r') => out.push_str("\\r"),
            CodePoint::Unicode(c) if c == quote || c == '\\' => out.extend(['\\', c]),
            CodePoint::Unicode(c) if c.is_control() => _ = write!(out, "\\x{:02X}", c as u32),
            CodePoint::Unicode(c) => out.push(c),
        }
    }
}

/// Whether a property name can go without quotes. Node quotes names with a `$`.
pub(super) fn is_bare_name(name: &JsString) -> bool {
    let allowed = |unit| u8::try_from(unit).is_ok_and(|c| c.is_ascii_alphanumeric() || c == b'_');
    name.code_unit_at(0).is_some_and(|first| first > u16::from(b'9')) && name.iter().all(allowed)
}

/// A number as JavaScript writes it, except that negative zero keeps its sign.
pub(super) fn number(value: f64) -> String {
    let whole = value as i32;
    if value == 0.0 && value.is_sign_negative() {
        "-0".into()
    } else if f64::from(whole) == value {
        whole.to_string()
    } else {
        utf8(&JsString::from(value))
    }
}

/// `1 more item`, `2 more items`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// As in `68 69 ... 3 more bytes`.
pub(crate) fn hex_listing(bytes: &[u8], limit: usize) -> String {
    let (shown, rest) = bytes.split_at(limit.min(bytes.len()));
    let listing = shown.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ");
    match rest.len() {
        0 => listing,
        more => format!("{listing} ... {}", counted(more as u64, "more byte")),
    }
}

/// Moves every line but the first to the right.
pub(crate) fn indented(text: String, columns: usize) -> String {
    if columns == 0 || !text.contains('\n') {
        return text;
    }
    text.replace('\n', &format!("\n{}", " ".repeat(columns)))
}

/// The text without its colour codes.
pub(super) fn uncoloured(text: &str) -> Cow<'_, str> {
    let mut pieces = text.split("\x1b[");
    let first = pieces.next().unwrap_or_default();
    if first.len() == text.len() {
        return text.into();
    }
    let in_code = |c: char| c.is_ascii_digit() || c == ';';
    let rest =
        pieces.map(|piece| piece.trim_start_matches(in_code).strip_prefix('m').unwrap_or(piece));
    std::iter::once(first).chain(rest).collect::<String>().into()
}

/// What `length` would say of the text.
pub(super) fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// The columns that the text takes in a terminal.
pub(crate) fn width(text: &str) -> usize {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.len();
    }
    uncoloured(text).chars().map(|c| c.width().unwrap_or(0)).sum()
}
