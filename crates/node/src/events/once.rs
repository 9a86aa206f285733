//! `emitter.once`, whose listener is a wrapper that removes itself.

use std::cell::Cell;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::{
    Context, Finalize, JsArgs, JsObject, JsResult, JsValue, NativeFunction, Trace, js_string,
};
use boa_gc::Gc;
use jsrun_host::bind::{self, Hot, Name, errors, hot, key};

use super::Emitters;
use super::subscribe::{self, Place};

#[derive(Trace, Finalize)]
struct Once {
    emitter: JsObject,
    name: JsValue,
    listener: JsObject,
    /// The function that holds this, until it has been called.
    wrapper: Cell<Option<JsObject>>,
}

pub(super) fn add(
    this: &JsValue,
    arguments: &[JsValue],
    place: Place,
    context: &mut Context,
) -> JsResult<JsValue> {
    let once = Gc::new(Once {
        listener: errors::expect_function("listener", arguments.get_or_undefined(1), context)?,
        emitter: this.to_object(context)?,
        name: arguments.get_or_undefined(0).clone(),
        wrapper: Cell::default(),
    });
    // Unlike `bind::closure`, this takes no memory for the name, and finds the shape in the cache.
    let body = NativeFunction::from_copy_closure_with_captures(fire, once.clone());
    let builder = FunctionObjectBuilder::new(context.realm(), body).name(js_string!("wrapper"));
    let wrapper = JsObject::from(builder.build());
    hot!("listener").set(&wrapper, once.listener.clone(), context)?;
    once.wrapper.set(Some(wrapper.clone()));

    let (emitter, name) = (&once.emitter, &once.name);
    let method = match place {
        Place::First => key!("prependListener"),
        Place::Last if keeps(emitter, hot!("on"), |originals| &originals.on, context)? => {
            return subscribe::add(emitter, name, wrapper, place, context).map(|()| this.clone());
        }
        Place::Last => key!("on"),
    };
    bind::call_method(emitter, method, &[name.clone(), wrapper.into()], context)?;
    Ok(this.clone())
}

fn fire(
    _: &JsValue,
    arguments: &[JsValue],
    once: &Gc<Once>,
    context: &mut Context,
) -> JsResult<JsValue> {
    const REMOVE: Hot = hot!("removeListener");
    let Some(wrapper) = once.wrapper.take() else { return Ok(JsValue::undefined()) };
    if keeps(&once.emitter, REMOVE, |originals| &originals.off, context)? {
        subscribe::remove(&once.emitter, &once.name, &wrapper, context)?;
    } else {
        bind::call_method(&once.emitter, REMOVE, &[once.name.clone(), wrapper.into()], context)?;
    }
    once.listener.call(&once.emitter.clone().into(), arguments, context)
}

/// Whether the emitter has not overridden a method, which then needs no call through the engine.
#[inline]
fn keeps(
    emitter: &JsObject,
    method: Hot,
    original: fn(&Emitters) -> &JsObject,
    context: &mut Context,
) -> JsResult<bool> {
    let method = method.get(emitter, context)?.into_object();
    Ok(method.as_ref() == Some(original(&*super::emitters(context)?)))
}
