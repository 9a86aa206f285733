//! Scripts' strings as Rust's.

use boa_engine::JsString;
use boa_engine::string::JsStrVariant;

/// Appends a script's string. Half a surrogate pair becomes U+FFFD, as it would on output.
pub fn push_utf8(out: &mut String, text: &JsString) {
    match text.variant() {
        JsStrVariant::Latin1(bytes) => match std::str::from_utf8(bytes) {
            Ok(ascii) if bytes.is_ascii() => out.push_str(ascii),
            _ => out.extend(bytes.iter().copied().map(char::from)),
        },
        JsStrVariant::Utf16(units) => out.extend(
            char::decode_utf16(units.iter().copied())
                .map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)),
        ),
    }
}

/// A script's string as UTF-8. It is quicker on ASCII than the engine's own conversion.
pub fn utf8(text: &JsString) -> String {
    let mut out = String::with_capacity(text.len());
    push_utf8(&mut out, text);
    out
}

/// Puts `_` between groups of three digits, counting outwards from the decimal point.
pub fn with_separators(number: &str) -> String {
    if number.contains(|c: char| c.is_ascii_alphabetic()) {
        return number.into();
    }
    let point = number.find('.').unwrap_or(number.len());
    let mut out = String::new();
    for (at, digit) in number.char_indices() {
        let distance = if at <= point { point - at } else { at - point - 1 };
        if distance > 0 && distance % 3 == 0 && out.ends_with(|c: char| c.is_ascii_digit()) {
            out.push('_');
        }
        out.push(digit);
    }
    out
}
