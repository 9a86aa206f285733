//! The native half of `node:crypto`, which has only the random functions.

use boa_engine::{Context, JsArgs, JsError, JsResult, JsValue};

use crate::api::buffer::ByteView;
use crate::bind::Members;
use crate::runtime::State;

/// `internal/crypto/native`.
pub(crate) fn native_module(context: &mut Context) -> JsResult<JsValue> {
    Ok(Members::new(context).method("fill", 1, fill).finish().into())
}

/// On the virtual clock, where every run must be the same, the bytes follow from the seed.
fn fill(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let target = ByteView::expect_uint8("bytes", arguments.get_or_undefined(0), context)?;
    let mut bytes = vec![0; target.len()];
    let is_virtual = State::of(context).os.is_none();
    if !is_virtual || super::random::draw(context, |seeded| seeded.fill(&mut bytes)).is_none() {
        getrandom::fill(&mut bytes)
            .map_err(|error| JsError::from_rust(std::io::Error::other(error.to_string())))?;
    }
    target.write(&bytes, context).map(JsValue::from)
}
