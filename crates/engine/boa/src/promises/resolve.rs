//! Making and resolving promises.

use boa_gc::{Finalize, Trace};

use super::{Outcome, PromiseJob};
use crate::builtins::Promise;
use crate::builtins::function::OrdinaryFunction;
use crate::builtins::promise::ResolvingFunctions;
use crate::known_names::Known;
use crate::object::{FunctionObjectBuilder, JsFunction};
use crate::watch::{self, Use};
use crate::{Context, JsNativeError, JsObject, JsResult, JsValue, NativeFunction};

/// One of a promise's two resolving functions.
#[derive(Debug, Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Resolver {
    promise: JsObject<Promise>,
    /// The promise's count of resolutions when the pair was made. A promise gets a new pair only
    /// after the last one was used, so a stale count is the specification's `alreadyResolved`.
    resolutions: u32,
    rejects: bool,
}

impl Resolver {
    fn new(promise: &JsObject<Promise>, rejects: bool) -> Self {
        Self { promise: promise.clone(), resolutions: promise.borrow().data().resolutions, rejects }
    }

    #[inline]
    fn into_function(self, context: &Context) -> JsFunction {
        let function = NativeFunction::from_resolver(self);
        FunctionObjectBuilder::new(context.realm(), function).length(1).build()
    }

    pub(crate) fn call(&self, value: &JsValue, context: &mut Context) -> JsResult<JsValue> {
        watch::promise(&self.promise, Use::Write);
        let mut promise = self.promise.borrow_mut();
        if promise.data().resolutions == self.resolutions {
            promise.data_mut().resolutions = self.resolutions.wrapping_add(1);
            drop(promise);
            let outcome = if self.rejects { Outcome::Rejected } else { Outcome::Fulfilled };
            Promise::complete(&self.promise, outcome(value.clone()), context)?;
        }
        Ok(JsValue::undefined())
    }
}

impl Promise {
    /// A pending promise of the current realm, for its maker to [`complete`](Self::complete) once.
    #[inline]
    pub(crate) fn pending(context: &Context) -> JsObject<Self> {
        let promise = context.intrinsics().templates().promise().create(Self::new(), []);
        // SAFETY: the object was made with this data just above.
        unsafe { promise.downcast_unchecked() }
    }

    /// [`CreateResolvingFunctions`](https://tc39.es/ecma262/#sec-createresolvingfunctions)
    pub(crate) fn create_resolving_functions(
        promise: &JsObject<Self>,
        context: &mut Context,
    ) -> ResolvingFunctions {
        let function = |rejects| Resolver::new(promise, rejects).into_function(context);
        ResolvingFunctions { resolve: function(false), reject: function(true) }
    }

    /// Calls the function given to `new Promise`, and rejects the promise if it throws.
    pub(crate) fn execute(
        promise: &JsObject<Self>,
        executor: &JsObject,
        context: &mut Context,
    ) -> JsResult<()> {
        // An arrow function has no `arguments`, so `resolve => ..` cannot get hold of `reject`.
        let takes_one = executor.downcast_ref::<OrdinaryFunction>().is_some_and(|function| {
            let code = &function.code;
            code.this_mode.is_lexical() && code.parameter_length <= code.length.min(1)
        });
        let reject = Resolver::new(promise, true);
        let arguments = [
            Resolver::new(promise, false).into_function(context).into(),
            if takes_one {
                JsValue::undefined()
            } else {
                reject.clone().into_function(context).into()
            },
        ];
        if let Err(error) = executor.call_for_effect(&JsValue::undefined(), &arguments, context) {
            reject.call(&error.into_opaque(context)?, context)?;
        }
        Ok(())
    }

    /// Does what the promise's resolve or reject function would.
    pub(crate) fn complete(
        promise: &JsObject<Self>,
        outcome: Outcome,
        context: &mut Context,
    ) -> JsResult<()> {
        let outcome = match &outcome {
            Outcome::Fulfilled(value) if let Some(object) = value.as_object() => {
                match then_of(promise, &object, context) {
                    Ok(None) => outcome,
                    Ok(Some(then)) => {
                        let job = PromiseJob::thenable(promise.clone(), object, then, context);
                        context.enqueue_promise_job(job);
                        return Ok(());
                    }
                    Err(error) => Outcome::Rejected(error.into_opaque(context)?),
                }
            }
            _ => outcome,
        };
        Self::settle(promise, outcome, context);
        Ok(())
    }

    /// Whether `constructor` is the current realm's `%Promise%`.
    #[inline]
    pub(crate) fn is_intrinsic(constructor: &JsObject, context: &Context) -> bool {
        *constructor == context.intrinsics().constructors().promise().constructor()
    }

    /// Whether `SpeciesConstructor` would find `%Promise%` for this promise, and run no script.
    pub(crate) fn has_intrinsic_species(promise: &JsObject, context: &Context) -> bool {
        let constructor = context.intrinsics().constructors().promise().constructor();
        promise.has_species(
            &constructor,
            (Known::Constructor, Known::Species),
            Self::get_species,
            context,
        )
    }

    /// Whether the promise's `constructor` is a data property with this value.
    #[inline]
    pub(super) fn has_constructor(promise: &JsObject, class: &JsObject, context: &Context) -> bool {
        Known::Constructor.is(promise, class, context)
    }

    /// The promise behind `thenable`, if calling `then` on it would do no more than subscribe.
    pub(crate) fn plain(
        thenable: &JsObject,
        then: &JsObject,
        context: &Context,
    ) -> Option<JsObject<Self>> {
        let promise = thenable.clone().downcast().ok()?;
        (then.is_native(Self::then) && Self::has_intrinsic_species(thenable, context))
            .then_some(promise)
    }
}

/// The `then` method of the object that `promise` is being resolved with.
fn then_of(
    promise: &JsObject<Promise>,
    object: &JsObject,
    context: &mut Context,
) -> JsResult<Option<JsObject>> {
    if *object == promise.clone().upcast() {
        let message = "Chaining cycle detected for promise #<Promise>";
        return Err(JsNativeError::typ().with_message(message).into());
    }
    if watch::is_following() {
        watch::property(object, &crate::js_string!("then").into(), Use::Read);
    }
    Ok(Known::Then.get(object, context)?.as_callable())
}
