//! The errors of `JSON.parse` and `JSON.stringify`, in V8's words.

use std::fmt::Write;

use crate::property::PropertyKey;
use crate::string::JsStr;
use crate::{JsError, JsNativeError, JsObject, js_string};

/// What is wrong at some position of a text.
#[derive(Clone, Copy)]
pub(super) enum Fault {
    /// Whatever is there cannot come next.
    Unexpected,
    Described(&'static str),
}

/// How many code units are quoted on each side of an unexpected one.
const QUOTED: usize = 10;

pub(super) fn syntax(text: JsStr<'_>, position: usize, fault: Fault) -> JsError {
    let located = |what: &str| format!("{what} JSON at {}", location(text, position));
    let message = match (fault, text.get(position).map(u8::try_from)) {
        (Fault::Described(what), _) => located(what),
        (_, None) => "Unexpected end of JSON input".into(),
        (_, Some(Ok(b'"'))) => located("Unexpected string in"),
        (_, Some(Ok(b'-' | b'0'..=b'9'))) => located("Unexpected number in"),
        _ => unexpected_token(text, position),
    };
    JsNativeError::syntax().with_message(message).into()
}

fn location(text: JsStr<'_>, position: usize) -> String {
    let (mut line, mut line_start) = (1, 0);
    for (index, unit) in text.iter().take(position).enumerate() {
        let starts_crlf = unit == 0x0d && text.get(index + 1) == Some(0x0a);
        if matches!(unit, 0x0a | 0x0d) && !starts_crlf {
            (line, line_start) = (line + 1, index + 1);
        }
    }
    format!("position {position} (line {line} column {})", position - line_start + 1)
}

fn unexpected_token(text: JsStr<'_>, position: usize) -> String {
    let part = |range: std::ops::Range<usize>| text.get_expect(range).to_std_string_lossy();
    let non_values = ["undefined", "NaN", "Infinity", "[object Object]"];
    if let Some(word) = non_values.iter().find(|word| text == JsStr::latin1(word.as_bytes())) {
        return format!("\"{word}\" is not valid JSON");
    }
    let is_long = text.len() > QUOTED * 2;
    let (start, lead) =
        if is_long && position >= QUOTED { (position - QUOTED, "...") } else { (0, "") };
    let is_cut = is_long && position + QUOTED < text.len();
    let (end, trail) = if is_cut { (position + QUOTED, "...") } else { (text.len(), "") };
    let (token, excerpt) = (part(position..position + 1), part(start..end));
    format!("Unexpected token '{token}', {lead}\"{excerpt}\"{trail} is not valid JSON")
}

/// `circle` lists each object with the key that led to it, and `closing` leads back to the first.
pub(super) fn circular(circle: &[(PropertyKey, JsObject)], closing: &PropertyKey) -> JsError {
    let mut message = String::from("Converting circular structure to JSON");
    for (index, (key, object)) in circle.iter().enumerate() {
        let object = format!("object with constructor '{}'", constructor_name(object));
        let _ = match index {
            0 => write!(message, "\n    --> starting at {object}"),
            _ if index <= 2 || index == circle.len() - 1 => {
                write!(message, "\n    |     {} -> {object}", step(&circle[index - 1].1, key))
            }
            3 => write!(message, "\n    |     ..."),
            _ => Ok(()),
        };
    }
    let last = &circle[circle.len() - 1].1;
    let _ = write!(message, "\n    --- {} closes the circle", step(last, closing));
    JsNativeError::typ().with_message(message).into()
}

fn step(holder: &JsObject, key: &PropertyKey) -> String {
    match key {
        PropertyKey::Index(_) if holder.is_array() => format!("index {key}"),
        PropertyKey::String(name) if name.is_empty() => "<anonymous>".into(),
        _ => format!("property '{key}'"),
    }
}

/// Runs no getter, since an error is already on its way.
fn constructor_name(object: &JsObject) -> String {
    let data =
        |object: &JsObject, name| object.get_property(&PropertyKey::String(name))?.value().cloned();
    data(object, js_string!("constructor"))
        .and_then(|constructor| data(&constructor.as_object()?, js_string!("name"))?.as_string())
        .filter(|name| !name.is_empty())
        .map_or_else(|| "Object".into(), |name| name.to_std_string_lossy())
}
