//! `f.caller`, which in V8 is the function that made the running call of a sloppy `f`.
//!
//! The standard's getter only throws, and is shared with other properties, so the look-up answers
//! in its place.

use super::capture::Activation;
use crate::builtins::function::OrdinaryFunction;
use crate::property::PropertyKey;
use crate::{Context, JsObject, JsValue, js_string};

/// Whether reading an accessor with this key has to go through [`read`].
pub(crate) fn is_key(key: &PropertyKey) -> bool {
    *key == PropertyKey::from(js_string!("caller"))
}

/// The value of `receiver[key]`, if `getter` would refuse what V8 allows.
pub(crate) fn read(
    key: &PropertyKey,
    getter: &JsValue,
    receiver: &JsValue,
    context: &Context,
) -> Option<JsValue> {
    let refuses = getter.as_object()? == *context.intrinsics().objects().throw_type_error();
    let function = receiver.as_object().filter(|_| refuses && is_key(key))?;
    if !function.is_constructor() || !is_sloppy(&function) {
        return None;
    }
    let running = context.activations().filter_map(|activation| match activation {
        Activation::Script(frame) => context.vm.stack.get_function(frame),
        Activation::Native(call) => context.native_frame(call).map(|_| call.function.clone()),
    });
    let caller = running.skip_while(|running| *running != function).nth(1);
    Some(caller.filter(is_sloppy).map_or(JsValue::null(), JsValue::from))
}

fn is_sloppy(function: &JsObject) -> bool {
    function.downcast_ref::<OrdinaryFunction>().is_some_and(|function| !function.code.strict())
}
