//! `util.inspect` and `util.format`.

use boa_engine::{Context, JsResult, JsValue};

/// `util.inspect(value)`.
pub(crate) fn to_string(value: &JsValue, _: &mut Context) -> JsResult<String> {
    Ok(value.display().to_string())
}

/// `util.inspect(value, { colors })`, as an uncaught error is shown.
pub(crate) fn to_styled(value: &JsValue, _colors: bool, context: &mut Context) -> JsResult<String> {
    to_string(value, context)
}
