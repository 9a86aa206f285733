//! Promises that built-ins settle later.

use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, Finalize, JsObject, JsResult, JsValue, Trace};

/// A value, or what was thrown instead.
pub type Outcome = Result<JsValue, JsValue>;

/// The right to settle one promise.
#[derive(Clone, Trace, Finalize)]
pub struct Resolver(ResolvingFunctions);

impl Resolver {
    pub fn with_promise(context: &mut Context) -> (Self, JsValue) {
        let (promise, functions) = JsPromise::new_pending(context);
        (Self(functions), promise.into())
    }

    /// The function that resolves it.
    pub fn function(&self) -> JsObject {
        self.0.resolve.clone().into()
    }

    pub fn settle(&self, outcome: Outcome, context: &mut Context) -> JsResult<()> {
        let (function, value) = match outcome {
            Ok(value) => (&self.0.resolve, value),
            Err(error) => (&self.0.reject, error),
        };
        function.call(&JsValue::undefined(), &[value], context).map(drop)
    }
}

/// A promise of what has already come about.
#[inline]
pub fn settled(outcome: JsResult<JsValue>, context: &mut Context) -> JsResult<JsValue> {
    match outcome {
        Ok(value) if value.is_promise() => Ok(value),
        Ok(value) => JsPromise::resolve(value, context).map(Into::into),
        Err(error) => JsPromise::reject(error, context).map(Into::into),
    }
}
