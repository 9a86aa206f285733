//! Async iterators that are written in Rust.

use boa_engine::builtins::iterable::create_iter_result_object;
use boa_engine::{Context, JsResult, JsValue, Trace};

use super::Members;

/// `next`, `return` and `throw`.
pub type Methods<T> = [fn(&JsValue, &[JsValue], &T, &mut Context) -> JsResult<JsValue>; 3];

pub fn async_iterator<'a, T: Clone + Trace + 'static>(
    state: &T,
    methods: Methods<T>,
    context: &'a Context,
) -> Members<'a> {
    let prototype = context.intrinsics().objects().iterator_prototypes().async_iterator();
    let iterator = Members::of(&super::instance(&prototype, context), context);
    ["next", "return", "throw"].into_iter().zip(methods).fold(iterator, |iterator, (name, body)| {
        iterator.value(name, super::closure(name, state.clone(), body, context))
    })
}

/// An iterator's result, which says that it is done if there is no value.
#[inline]
pub fn step(value: Option<JsValue>, context: &mut Context) -> JsValue {
    let is_done = value.is_none();
    create_iter_result_object(value.unwrap_or_default(), is_done, context)
}

/// The result of `return(value)`.
pub fn last_step(value: JsValue, context: &mut Context) -> JsValue {
    create_iter_result_object(value, true, context)
}
