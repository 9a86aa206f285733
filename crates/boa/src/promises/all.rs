//! The state that the elements of one `Promise.all` share.

use std::cell::Cell;

use boa_gc::{Finalize, Gc, GcRefCell, Trace};

use super::{Handler, Outcome};
use crate::builtins::promise::ResolvingFunctions;
use crate::builtins::{Array, Promise};
use crate::object::FunctionObjectBuilder;
use crate::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};

#[derive(Debug, Trace, Finalize)]
pub(crate) struct Gathering {
    /// One for each element, empty until it is fulfilled.
    values: GcRefCell<Vec<Option<JsValue>>>,
    /// The elements still to be fulfilled, and one more while the iterator runs.
    remaining: Cell<usize>,
    result: ResolvingFunctions,
    /// Whether `result` belongs to a plain promise, and so cannot throw.
    intrinsic: bool,
}

impl Gathering {
    pub(crate) fn new(
        constructor: &JsObject,
        result: ResolvingFunctions,
        context: &Context,
    ) -> Gc<Self> {
        let intrinsic = Promise::is_intrinsic(constructor, context);
        Gc::new(Self { values: GcRefCell::default(), remaining: Cell::new(1), result, intrinsic })
    }

    /// Waits for one more element.
    pub(crate) fn add(this: &Gc<Self>, element: &JsValue, context: &mut Context) -> JsResult<()> {
        let index = this.values.borrow().len();
        this.values.borrow_mut().push(None);
        this.remaining.set(this.remaining.get() + 1);
        let then = element.get_v(js_string!("then"), context)?;
        if this.intrinsic
            && let Some((element, then)) = element.as_object().zip(then.as_object())
            && let Some(promise) = Promise::plain(&element, &then, context)
        {
            Promise::subscribe(&promise, Handler::Element(this.clone(), index), context);
            return Ok(());
        }
        let fill = NativeFunction::from_copy_closure_with_captures(
            move |_, args, this: &Gc<Self>, context| {
                this.take(index, Outcome::Fulfilled(args.get_or_undefined(0).clone()), context)
            },
            this.clone(),
        );
        let fill = FunctionObjectBuilder::new(context.realm(), fill).length(1).build();
        then.call(element, &[fill.into(), this.result.reject.clone().into()], context).map(drop)
    }

    /// Takes in the outcome of the element at `index`.
    pub(super) fn take(
        &self,
        index: usize,
        outcome: Outcome,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        match outcome {
            Outcome::Rejected(reason) => {
                self.result.reject.call(&JsValue::undefined(), &[reason], context)
            }
            Outcome::Fulfilled(_) if self.values.borrow()[index].is_some() => {
                Ok(JsValue::undefined())
            }
            Outcome::Fulfilled(value) => {
                self.values.borrow_mut()[index] = Some(value);
                self.count_down(context)
            }
        }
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
