//! The native half of `node:crypto`, typed in `crypto/native.d.ts`.

mod algorithms;
mod digests;
mod secret;

use boa_engine::{Context, JsArgs, JsError, JsResult, JsValue};
use jsrun_host::State;
use jsrun_host::bind::{Members, errors};
use subtle::ConstantTimeEq;

use crate::buffer::{self, ByteView};
use crate::pool;
pub(crate) use secret::Secret;

pub(crate) fn native_module(context: &mut Context) -> JsResult<JsValue> {
    let exports = Members::new(context).method("random", 2, random).method(
        "timingSafeEqual",
        2,
        timing_safe_equal,
    );
    secret::add(digests::add(exports)).into_result()
}

fn into_buffer(bytes: Vec<u8>, context: &mut Context) -> JsResult<JsValue> {
    buffer::from_bytes(&bytes, context)
}

/// In megabytes a second.
const RANDOM_SPEED: u64 = 1000;

/// The bytes are drawn at once, so that seeded ones do not depend on the order of the pool's work.
fn random(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let sizes = 0..=i32::MAX.into();
    let size = errors::expect_integer("size", arguments.get_or_undefined(0), sizes, context)?;
    let mut bytes = vec![0; size as usize];
    State::of(context).world.entropy.fill(&mut bytes).map_err(JsError::from_rust)?;
    let work = || {
        pool::count_bytes(bytes.len(), RANDOM_SPEED);
        bytes
    };
    pool::run("randomBytes", work, into_buffer, arguments.get_or_undefined(1), context)
}

fn timing_safe_equal(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let mut operand = |at: usize| {
        ByteView::of_any(arguments.get_or_undefined(at), context).ok_or_else(|| {
            let expected = "an instance of ArrayBuffer, Buffer, TypedArray, or DataView";
            let message = format!("The \"buf{}\" argument must be {expected}.", at + 1);
            errors::type_error("ERR_INVALID_ARG_TYPE", message, context)
        })
    };
    let (first, second) = (operand(0)?, operand(1)?);
    if first.len() != second.len() {
        let message = "Input buffers must have the same byte length".into();
        return Err(errors::range_error("ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", message, context));
    }
    Ok(bool::from(first.read(|first| second.read(|second| first.ct_eq(second)))).into())
}
