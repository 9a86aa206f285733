//! The native half of `node:crypto`, which has only the random functions.

use boa_engine::{Context, JsArgs, JsError, JsResult, JsValue};
use jsrun_host::State;
use jsrun_host::bind::Members;

use crate::buffer::ByteView;

/// `internal/crypto/native`.
pub(crate) fn native_module(context: &mut Context) -> JsResult<JsValue> {
    Members::new(context).method("fill", 1, fill).into_result()
}

fn fill(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let target = ByteView::expect_uint8("bytes", arguments.get_or_undefined(0), context)?;
    let mut bytes = vec![0; target.len()];
    State::of(context).world.entropy.fill(&mut bytes).map_err(JsError::from_rust)?;
    target.write(&bytes, context).map(JsValue::from)
}
