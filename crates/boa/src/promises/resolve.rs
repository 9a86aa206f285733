//! Making and resolving promises.

use boa_gc::{Finalize, Trace};

use super::{Outcome, PromiseJob};
use crate::builtins::Promise;
use crate::builtins::promise::ResolvingFunctions;
use crate::object::{CONSTRUCTOR, FunctionObjectBuilder};
use crate::property::PropertyKey;
use crate::property_cache::{Access, Found};
use crate::{
    Context, JsNativeError, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction,
    js_string,
};

const THEN: JsString = js_string!("then");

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
    pub(crate) fn call(&self, value: &JsValue, context: &mut Context) -> JsResult<JsValue> {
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
        let resolutions = promise.borrow().data().resolutions;
        let function = |rejects| {
            let resolver = Resolver { promise: promise.clone(), resolutions, rejects };
            FunctionObjectBuilder::new(context.realm(), NativeFunction::from_resolver(resolver))
                .length(1)
                .build()
        };
        ResolvingFunctions { resolve: function(false), reject: function(true) }
    }

    /// Does what the promise's resolve or reject function would.
    pub(crate) fn complete(
        promise: &JsObject<Self>,
        outcome: Outcome,
        context: &mut Context,
    ) -> JsResult<()> {
        let outcome = match &outcome {
            Outcome::Fulfilled(value) if let Some(object) = value.as_object() => {
                match then_of(promise, &object, value, context) {
                    Ok(None) => outcome,
                    Ok(Some(then)) => {
                        let job = PromiseJob::thenable(promise.clone(), object, then, context);
                        context.enqueue_job(job.into());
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
        let peek = |object: &JsObject, key: PropertyKey| {
            Some(context.vm.property_cache.route(object, &key, Access::Get)?.read())
        };
        if let Some(Found::Value(constructor)) = peek(promise, PropertyKey::String(CONSTRUCTOR))
            && let Some(constructor) = constructor.as_object()
            && Self::is_intrinsic(&constructor, context)
            && let Some(Found::Getter(getter)) = peek(&constructor, JsSymbol::species().into())
        {
            return getter.as_object().is_some_and(|getter| getter.is_native(Self::get_species));
        }
        false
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
    as_value: &JsValue,
    context: &mut Context,
) -> JsResult<Option<JsObject>> {
    if *object == promise.clone().upcast() {
        let message = "Chaining cycle detected for promise #<Promise>";
        return Err(JsNativeError::typ().with_message(message).into());
    }
    Ok(object.cached_get(&PropertyKey::String(THEN), as_value, context)?.as_callable())
}
