//! `Immediate` objects.

use std::rc::Rc;

use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsValue, Trace};
use jsrun_host::bind::{self, Members, errors};
use jsrun_host::{Call, Callback, Holder, State};
use jsrun_loop::Id;

use super::{Wait, arguments_of, cast};
use crate::inspect::custom_key;

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Immediate {
    /// Absent once it has begun or been cleared.
    pub call: Option<Call>,
    #[unsafe_ignore_trace]
    id: Id,
}

struct Prototype(JsObject);

pub(super) fn set(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let function = errors::expect_function("callback", arguments.get_or_undefined(0), context)?;
    if super::handle_is_unseen(&function, context) {
        schedule(Callback::call(function, &arguments[1..], context), context);
        return Ok(JsValue::undefined());
    }
    let call = Some(Call::new(function, &arguments[1..], context));
    let prototype = prototype(context)?.0.clone();
    let immediate = JsObject::new(context.root_shape(), prototype, Immediate { call, id: Id(0) });
    let id = schedule(Callback::Immediate(immediate.clone().upcast()), context);
    immediate.borrow_mut().data_mut().id = id;
    Ok(immediate.upcast().into())
}

#[inline]
pub(super) fn schedule(callback: Callback, context: &Context) -> Id {
    let state = State::of(context);
    state.probe.queuing("setImmediate", &callback, context);
    state.event_loop.set_immediate(callback)
}

pub(super) fn clear(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    if let Some(immediate) = cast::<Immediate>(arguments.get_or_undefined(0)) {
        immediate.borrow_mut().data_mut().call = None;
        let id = immediate.borrow().data().id;
        Wait::Immediate(id).cancel(context);
    }
    Ok(JsValue::undefined())
}

pub(crate) const IMMEDIATE: Holder = Holder {
    fire: |object, context| {
        let call = object.downcast_mut::<Immediate>().and_then(|mut it| it.call.take());
        call.map_or(Ok(()), |call| call.run(&object.clone().into(), context))
    },
    call: |object| object.downcast_ref::<Immediate>()?.call.clone(),
};

fn id(this: &JsValue, context: &mut Context) -> JsResult<Id> {
    let id = cast::<Immediate>(this).map(|immediate| immediate.borrow().data().id);
    id.ok_or_else(|| errors::invalid_this("Immediate", context))
}

fn call(this: &JsValue) -> Option<Call> {
    cast::<Immediate>(this)?.borrow().data().call.clone()
}

fn set_ref(this: &JsValue, referenced: bool, context: &mut Context) -> JsResult<JsValue> {
    State::of(context).event_loop.set_immediate_ref(id(this, context)?, referenced);
    Ok(this.clone())
}

fn has_ref(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let referenced = State::of(context).event_loop.immediate_has_ref(id(this, context)?);
    Ok(referenced.unwrap_or(false).into())
}

fn dispose(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    clear(this, std::slice::from_ref(this), context)
}

fn inspect_immediate(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    super::inspected(this, &["_onImmediate", "_argv", "_destroyed"], &JsValue::undefined(), context)
}

fn prototype(context: &mut Context) -> JsResult<Rc<Prototype>> {
    bind::local(context, |context| {
        let (_, prototype) = bind::class("Immediate", 2, errors::illegal_constructor, context);
        let (dispose_key, inspect_key) = (super::dispose_symbol(context)?, custom_key(context)?);
        Members::of(&prototype, context)
            .hidden()
            .method("ref", 0, |this, _, context| set_ref(this, true, context))
            .method("unref", 0, |this, _, context| set_ref(this, false, context))
            .method("hasRef", 0, has_ref)
            .keyed(dispose_key, bind::function("[Symbol.dispose]", 0, dispose, context))
            .keyed(inspect_key, bind::function("inspect", 2, inspect_immediate, context))
            .getter("_onImmediate", |this, _| {
                Ok(call(this).map_or(JsValue::null(), |call| call.function.clone().into()))
            })
            .getter("_argv", |this, context| Ok(arguments_of(call(this), context)))
            .getter("_destroyed", |this, _| Ok(call(this).is_none().into()));
        Ok(Prototype(prototype))
    })
}
