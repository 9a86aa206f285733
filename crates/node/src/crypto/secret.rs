//! The bytes of a key, out of a script's sight.

use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsValue, Trace};
use jsrun_host::bind::{Members, errors};

use crate::buffer::{self, ByteView};

/// The data of a `KeyObject` or a `CryptoKey`.
#[derive(Trace, Finalize, JsData)]
pub(crate) struct Secret {
    #[unsafe_ignore_trace]
    pub(super) bytes: Vec<u8>,
    is_web: bool,
}

impl Secret {
    pub fn is_key_object(object: &JsObject) -> bool {
        object.downcast_ref::<Self>().is_some_and(|secret| !secret.is_web)
    }

    pub fn is_crypto_key(object: &JsObject) -> bool {
        object.downcast_ref::<Self>().is_some_and(|secret| secret.is_web)
    }
}

pub(super) fn add(exports: Members<'_>) -> Members<'_> {
    exports.method("conceal", 3, conceal).method("reveal", 1, reveal)
}

fn conceal(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = ByteView::expect("bytes", arguments.get_or_undefined(0), context)?.to_vec();
    let secret = Secret { bytes, is_web: arguments.get_or_undefined(2).to_boolean() };
    let prototype = arguments.get_or_undefined(1).as_object();
    Ok(JsObject::new(context.root_shape(), prototype, secret).upcast().into())
}

fn reveal(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let key = arguments.get_or_undefined(0).as_object();
    match key.and_then(|key| Some(key.downcast_ref::<Secret>()?.bytes.clone())) {
        Some(bytes) => buffer::from_bytes(&bytes, context),
        None => Err(errors::invalid_this("KeyObject", context)),
    }
}
