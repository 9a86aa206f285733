//! Iterators are resources too: disposing of one closes it.

use crate::builtins::Promise;
use crate::object::builtins::{JsFunction, JsPromise};
use crate::{Context, JsExpect, JsObject, JsResult, JsValue, NativeFunction, js_string};

fn close(iterator: &JsValue, context: &mut Context) -> JsResult<Option<JsValue>> {
    let method = iterator.get_method(js_string!("return"), context)?;
    method.map(|method| method.call(iterator, &[], context)).transpose()
}

/// `Iterator.prototype[Symbol.dispose]`
pub(crate) fn dispose_iterator(
    this: &JsValue,
    _: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    close(this, context).map(|_| JsValue::undefined())
}

/// `%AsyncIteratorPrototype%[Symbol.asyncDispose]`
pub(crate) fn dispose_async_iterator(
    this: &JsValue,
    _: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let closing = close(this, context)
        .and_then(|result| result.map(|value| awaitable(value, context)).transpose());
    let promise = match closing {
        Ok(Some(closing)) => {
            // Unlike `then`, this asks no species constructor that a script may have changed.
            let (promise, settle) = JsPromise::new_pending(context);
            let discard = NativeFunction::from_copy_closure_with_captures(
                |this, _, resolve: &JsFunction, context| resolve.call(this, &[], context),
                settle.resolve.clone(),
            );
            let discard = discard.to_js_function(context.realm());
            Promise::perform_promise_then(
                &closing,
                Some(discard),
                Some(settle.reject.clone()),
                None,
                context,
            );
            Ok(promise)
        }
        Ok(None) => JsPromise::resolve(JsValue::undefined(), context),
        Err(error) => JsPromise::reject(error, context),
    };
    promise.map(Into::into)
}

/// The promise that `await value` waits on.
pub(super) fn awaitable(value: JsValue, context: &mut Context) -> JsResult<JsObject<Promise>> {
    let constructor = context.intrinsics().constructors().promise().constructor();
    let promise = Promise::promise_resolve(&constructor, value, context)?;
    Ok(promise.downcast().ok().js_expect("%Promise% must make promises")?)
}
