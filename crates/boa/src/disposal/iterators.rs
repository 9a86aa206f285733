//! Iterators are resources too: disposing of one closes it.

use crate::builtins::Promise;
use crate::object::builtins::JsPromise;
use crate::{Context, JsObject, JsResult, JsValue, NativeFunction, js_string};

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
            let discard = NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined()));
            JsPromise::from(closing).then(
                Some(discard.to_js_function(context.realm())),
                None,
                context,
            )
        }
        Ok(None) => JsPromise::resolve(JsValue::undefined(), context),
        Err(error) => JsPromise::reject(error, context),
    };
    promise.map(Into::into)
}

/// The promise that `await value` waits on.
pub(super) fn awaitable(value: JsValue, context: &mut Context) -> JsResult<JsObject<Promise>> {
    Ok((*JsPromise::resolve(value, context)?).clone())
}
