//! The console.

use boa_engine::{Context, JsResult, JsValue};

use crate::Stream;
use crate::bind::Members;

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    Ok(Members::new(context).method("log", 0, log).finish().into())
}

pub(crate) fn log(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let show = |value: &JsValue| match value.as_string() {
        Some(text) => text.to_std_string_lossy(),
        None => value.display().to_string(),
    };
    let line = arguments.iter().map(show).collect::<Vec<_>>().join(" ") + "\n";
    crate::runtime::State::of(context).write(Stream::Out, line.as_bytes())?;
    Ok(JsValue::undefined())
}
