//! The resources of one scope or stack, and the order of their disposal.

use boa_ast::declaration::Disposal;
use boa_gc::{Finalize, Trace};

use super::SuppressedError;
use crate::{Context, JsData, JsError, JsObject, JsResult, JsSymbol, JsValue, js_error};

#[derive(Debug, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) enum Resource {
    /// A null `await using`, which only makes sure that the scope awaits once.
    Nothing,
    Call {
        function: JsObject,
        this: JsValue,
        arguments: Vec<JsValue>,
        #[unsafe_ignore_trace]
        wait: Wait,
    },
}

/// What is awaited after a disposer is called.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Wait {
    Never,
    Result,
    /// One turn, for a `[Symbol.dispose]` that stands in for an asynchronous one.
    Turn,
}

impl Resource {
    /// The resource that `using` makes of `value`, if any.
    pub(super) fn of(
        value: &JsValue,
        disposal: Disposal,
        context: &mut Context,
    ) -> JsResult<Option<Self>> {
        if value.is_null_or_undefined() {
            return Ok((disposal == Disposal::Async).then_some(Self::Nothing));
        }
        let object = value.as_object().ok_or_else(
            || js_error!(TypeError: "An object is expected with `using` declarations"),
        )?;
        let methods: &[_] = match disposal {
            Disposal::Sync => &[(JsSymbol::dispose(), Wait::Never)],
            Disposal::Async => {
                &[(JsSymbol::async_dispose(), Wait::Result), (JsSymbol::dispose(), Wait::Turn)]
            }
        };
        for (symbol, wait) in methods {
            if let Some(function) = object.get_method(symbol.clone(), context)? {
                return Ok(Some(Self::Call {
                    function,
                    this: value.clone(),
                    arguments: Vec::new(),
                    wait: *wait,
                }));
            }
        }
        Err(js_error!(TypeError: "{} is not a function", methods[0].0))
    }
}

/// A disposal, from before it starts until it is over.
#[derive(Debug, Default, Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Resources {
    pub(super) list: Vec<Resource>,
    /// What the disposal will throw at its end.
    pub(super) error: Option<JsError>,
    owes_await: bool,
    has_awaited: bool,
}

impl Resources {
    pub(super) fn new(list: Vec<Resource>, context: &Context) -> JsObject<Self> {
        JsObject::new(context.root_shape(), None, Self { list, ..Self::default() })
    }

    /// Notes that a disposer threw `error`, which suppresses any earlier one.
    pub(super) fn fail(
        this: &JsObject<Self>,
        mut error: JsError,
        context: &mut Context,
    ) -> JsResult<()> {
        if !error.is_catchable() {
            return Err(error);
        }
        let earlier = this.borrow_mut().data_mut().error.take();
        if let Some(earlier) = earlier {
            error = SuppressedError::of(error, earlier, context)?;
        }
        this.borrow_mut().data_mut().error = Some(error);
        Ok(())
    }

    /// Disposes until there is a value to await, or to the end.
    pub(super) fn advance(
        this: &JsObject<Self>,
        context: &mut Context,
    ) -> JsResult<Option<JsValue>> {
        loop {
            let mut object = this.borrow_mut();
            let state = object.data_mut();
            let awaits =
                !matches!(state.list.last(), None | Some(Resource::Call { wait: Wait::Never, .. }));
            if !awaits && !state.has_awaited && std::mem::take(&mut state.owes_await) {
                return Ok(Some(JsValue::undefined()));
            }
            let (function, receiver, arguments, wait) = match state.list.pop() {
                None => return Ok(None),
                Some(Resource::Nothing) => {
                    state.owes_await = true;
                    continue;
                }
                Some(Resource::Call { function, this, arguments, wait }) => {
                    (function, this, arguments, wait)
                }
            };
            drop(object);
            let result = match function.call(&receiver, &arguments, context) {
                Ok(value) => Some(value),
                Err(error) => Self::fail(this, error, context).map(|()| None)?,
            };
            let awaited = match wait {
                Wait::Never => None,
                Wait::Result => result,
                Wait::Turn => Some(JsValue::undefined()),
            };
            if awaited.is_some() {
                this.borrow_mut().data_mut().has_awaited = true;
                return Ok(awaited);
            }
        }
    }
}
