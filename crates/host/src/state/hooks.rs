//! What the engine asks of its host, about promises and about realms.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::builtins::promise::{OperationType, Promise};
use boa_engine::context::HostHooks;
use boa_engine::context::intrinsics::Intrinsics;
use boa_engine::realm::Realm;
use boa_engine::{Context, Finalize, JsData, JsObject, JsResult, JsString, Trace, js_error};

use super::{Rejections, State};

#[derive(Default)]
pub(crate) struct Hooks {
    pub rejections: Rc<Rejections>,
    /// The global object for the realm that is being made.
    global: Cell<Option<JsObject>>,
}

/// Marks a realm other than the program's own. It has only the language, and loads no modules.
#[derive(Trace, Finalize, JsData)]
pub struct Guest {
    /// Whether `eval` and `Function` work.
    pub compiles_strings: bool,
}

impl Guest {
    /// Makes such a realm, around `global` if there is one.
    pub fn realm(self, global: Option<JsObject>, context: &mut Context) -> JsResult<Realm> {
        let (hooks, outer) = (&State::of(context).hooks, context.realm().clone());
        hooks.global.set(global);
        let realm = context.create_realm();
        // The engine stays in a realm that it fails to fill.
        context.enter_realm(outer);
        realm.inspect(|realm| _ = realm.host_defined_mut().insert(self))
    }

    pub(crate) fn is_running(context: &Context) -> bool {
        context.realm().host_defined().has::<Self>()
    }
}

impl HostHooks for Hooks {
    fn enable_proposals(&self) -> bool {
        false
    }

    fn promise_rejection_tracker(
        &self,
        promise: &JsObject<Promise>,
        operation: OperationType,
        context: &mut Context,
    ) {
        self.rejections.track(promise, operation, context);
    }

    fn create_global_object(&self, intrinsics: &Intrinsics) -> JsObject {
        self.global.take().unwrap_or_else(|| JsObject::with_object_proto(intrinsics))
    }

    fn ensure_can_compile_strings(
        &self,
        realm: Realm,
        _: &[JsString],
        _: &JsString,
        _: bool,
        _: &mut Context,
    ) -> JsResult<()> {
        match realm.host_defined().get::<Guest>() {
            Some(Guest { compiles_strings: false }) => Err(
                js_error!(EvalError: "Code generation from strings disallowed for this context"),
            ),
            _ => Ok(()),
        }
    }
}
