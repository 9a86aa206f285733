//! `finally` on a plain promise, without the three functions that the specification makes for it.

use super::{Handler, Outcome};
use crate::builtins::Promise;
use crate::known_names::Known;
use crate::object::FunctionObjectBuilder;
use crate::{Context, JsError, JsObject, JsResult, JsValue, NativeFunction};

impl Promise {
    /// `promise.finally(on_finally)`, if neither its species nor its `then` has been changed.
    pub(crate) fn plain_finally(
        promise: &JsObject,
        on_finally: &JsValue,
        context: &mut Context,
    ) -> Option<JsObject<Self>> {
        let then = Known::Then.peek(promise, context)?.as_object()?;
        let (promise, on_finally) =
            (Self::plain(promise, &then, context)?, on_finally.as_callable()?);
        let derived = Self::pending(context);
        Self::subscribe(&promise, Handler::Finally(on_finally, derived.clone()), context);
        Some(derived)
    }
}

/// The specification's `thenFinally` and `catchFinally`: runs the callback, and gives a promise
/// that repeats `outcome` once the callback's result is fulfilled.
pub(super) fn run(
    on_finally: &JsObject,
    outcome: Outcome,
    context: &mut Context,
) -> JsResult<JsValue> {
    let result = on_finally.call(&JsValue::undefined(), &[], context)?;
    let class = context.intrinsics().constructors().promise().constructor();
    let result = Promise::promise_resolve(&class, result, context)?;
    let then = Known::Then.get(&result, context)?;
    if let Some(result) = then.as_object().and_then(|then| Promise::plain(&result, &then, context))
    {
        let derived = Promise::pending(context);
        Promise::subscribe(&result, Handler::Repeat(outcome, derived.clone()), context);
        return Ok(derived.into());
    }
    let repeat = NativeFunction::from_copy_closure_with_captures(
        |_, _, outcome, _| match outcome {
            Outcome::Fulfilled(value) => Ok(value.clone()),
            Outcome::Rejected(reason) => Err(JsError::from_opaque(reason.clone())),
        },
        outcome,
    );
    let repeat = FunctionObjectBuilder::new(context.realm(), repeat).build();
    then.call(&result.into(), &[repeat.into()], context)
}
