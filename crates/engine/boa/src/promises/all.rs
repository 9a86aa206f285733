//! The state that the elements of one `Promise.all` or `Promise.allSettled` share.

use std::cell::Cell;

use boa_gc::{Finalize, Gc, GcRefCell, Trace};

use super::{Handler, Outcome};
use crate::builtins::promise::ResolvingFunctions;
use crate::builtins::{Array, OrdinaryObject, Promise};
use crate::known_names::Known;
use crate::object::FunctionObjectBuilder;
use crate::watch;
use crate::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};

/// What to make of the elements.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gather {
    /// Their values, or the first rejection.
    Values,
    /// An object for each that tells how it settled.
    Outcomes,
}

#[derive(Debug, Trace, Finalize)]
pub(crate) struct Gathering {
    #[unsafe_ignore_trace]
    kind: Gather,
    /// One for each element, empty until it is in.
    values: GcRefCell<Vec<Option<JsValue>>>,
    /// The elements still to come, and one more while the iterator runs.
    remaining: Cell<usize>,
    result: ResolvingFunctions,
    /// Whether `result` belongs to a plain promise, and so cannot throw.
    intrinsic: bool,
}

impl Gathering {
    pub(crate) fn new(
        kind: Gather,
        constructor: &JsObject,
        result: ResolvingFunctions,
        context: &Context,
    ) -> Gc<Self> {
        let intrinsic = Promise::is_intrinsic(constructor, context);
        Gc::new(Self {
            kind,
            values: GcRefCell::default(),
            remaining: Cell::new(1),
            result,
            intrinsic,
        })
    }

    /// Waits for one more element.
    pub(crate) fn add(this: &Gc<Self>, element: &JsValue, context: &mut Context) -> JsResult<()> {
        let index = this.values.borrow().len();
        this.values.borrow_mut().push(None);
        this.remaining.set(this.remaining.get() + 1);
        let then = match element.as_object() {
            Some(element) => Known::Then.get(&element, context)?,
            None => element.get_v(js_string!("then"), context)?,
        };
        if this.intrinsic
            && let Some((element, then)) = element.as_object().zip(then.as_object())
            && let Some(promise) = Promise::plain(&element, &then, context)
        {
            Promise::subscribe(&promise, Handler::Element(this.clone(), index), context);
            return Ok(());
        }
        let function = |outcome: fn(JsValue) -> Outcome| {
            let take = NativeFunction::from_copy_closure_with_captures(
                move |_, args, this: &Gc<Self>, context| {
                    this.take(index, outcome(args.get_or_undefined(0).clone()), context)
                },
                this.clone(),
            );
            FunctionObjectBuilder::new(context.realm(), take).length(1).build()
        };
        let on_rejected = match this.kind {
            Gather::Values => this.result.reject.clone(),
            Gather::Outcomes => function(Outcome::Rejected),
        };
        let handlers = [function(Outcome::Fulfilled).into(), on_rejected.into()];
        then.call(element, &handlers, context).map(drop)
    }

    /// Takes in the outcome of the element at `index`.
    pub(super) fn take(
        &self,
        index: usize,
        outcome: Outcome,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let value = match (self.kind, outcome) {
            (Gather::Values, Outcome::Rejected(reason)) => {
                watch::anything();
                return self.result.reject.call(&JsValue::undefined(), &[reason], context);
            }
            _ if self.values.borrow()[index].is_some() => return Ok(JsValue::undefined()),
            (Gather::Values, Outcome::Fulfilled(value)) => value,
            (Gather::Outcomes, outcome) => report(outcome, context)?.into(),
        };
        self.values.borrow_mut()[index] = Some(value);
        if watch::is_following() {
            watch::gathering(&self.result.resolve, self.remaining.get() == 1, context);
        }
        self.count_down(context)
    }

    /// Notes that an element, or the iterator, is done, and resolves the result after the last.
    pub(crate) fn count_down(&self, context: &mut Context) -> JsResult<JsValue> {
        self.remaining.set(self.remaining.get() - 1);
        if self.remaining.get() > 0 {
            return Ok(JsValue::undefined());
        }
        let array =
            Array::create_array_from_list(self.values.borrow().iter().flatten().cloned(), context);
        self.result.resolve.call(&JsValue::undefined(), &[array.into()], context)
    }
}

fn report(outcome: Outcome, context: &mut Context) -> JsResult<JsObject> {
    let (status, key, value) = match outcome {
        Outcome::Fulfilled(value) => (js_string!("fulfilled"), js_string!("value"), value),
        Outcome::Rejected(reason) => (js_string!("rejected"), js_string!("reason"), reason),
    };
    let report = context.intrinsics().templates().ordinary_object().create(OrdinaryObject, []);
    report.create_data_property(js_string!("status"), status, context)?;
    report.create_data_property(key, value, context)?;
    Ok(report)
}
