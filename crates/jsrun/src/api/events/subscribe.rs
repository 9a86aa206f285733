//! Adding and removing listeners.
//!
//! Where one method rests on another, it calls it through the emitter, since subclasses such as
//! streams override `on`, `removeListener` and `emit` and count on seeing every call.

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, Finalize, JsArgs, JsObject, JsResult, JsValue, NativeFunction, Trace, js_string,
};
use boa_gc::{Gc, GcRefCell};

use super::listeners::{Listeners, ORIGINAL, Registry, is_same, original, stands_for};
use crate::bind::{self, errors, key};

const ADDED: PropertyKey = key!("newListener");
const REMOVED: PropertyKey = key!("removeListener");

#[derive(Clone, Copy)]
pub(super) enum Place {
    First,
    Last,
}

pub(super) fn add(
    this: &JsValue,
    arguments: &[JsValue],
    place: Place,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (name, listener) = (arguments.get_or_undefined(0), arguments.get_or_undefined(1));
    errors::expect_function("listener", listener, context)?;
    let emitter = this.to_object(context)?;
    let mut registry = registry_of(&emitter, context)?;
    if announce(&emitter, &registry, ADDED, name, listener, context)? {
        registry = registry_of(&emitter, context)?;
    }
    let key = name.to_property_key(context)?;
    let (list, length) = match registry.get(key.clone(), context)? {
        Listeners::None => {
            registry.insert(&emitter, key, listener.clone(), context)?;
            return Ok(this.clone());
        }
        Listeners::One(other) => {
            let both = match place {
                Place::First => [listener.clone(), other.into()],
                Place::Last => [other.into(), listener.clone()],
            };
            let list = JsArray::from_iter(both, context);
            registry.replace(key, list.clone().into(), context)?;
            (list, 2.into())
        }
        Listeners::Many(list) => {
            let length = match place {
                Place::First => list.unshift(std::slice::from_ref(listener), context)?,
                Place::Last => list.push(listener.clone(), context)?,
            };
            (list, length)
        }
    };
    let limit = super::limit(&emitter, context)?.to_number(context)?;
    if limit > 0.0
        && length.to_number(context)? > limit
        && !list.get(key!("warned"), context)?.to_boolean()
    {
        list.set(key!("warned"), true, true, context)?;
        super::fault("warnOfLeak", &[this.clone(), name.clone(), length, limit.into()], context)?;
    }
    Ok(this.clone())
}

fn registry_of(emitter: &JsObject, context: &mut Context) -> JsResult<Registry> {
    Registry::of(emitter, context)?.map_or_else(|| Registry::reset(emitter, context), Ok)
}

/// Emits `newListener` or `removeListener`, and says whether anything listens to that.
fn announce(
    emitter: &JsObject,
    registry: &Registry,
    change: PropertyKey,
    name: &JsValue,
    listener: &JsValue,
    context: &mut Context,
) -> JsResult<bool> {
    let is_heard = registry.has(change.clone(), context)?;
    if is_heard {
        let event = [change.into(), name.clone(), original(listener, context)?];
        bind::invoke(emitter, js_string!("emit"), &event, context)?;
    }
    Ok(is_heard)
}

#[derive(Trace, Finalize)]
struct Once {
    emitter: JsObject,
    name: JsValue,
    listener: JsObject,
    /// The function that holds this, until it has been called.
    wrapper: GcRefCell<Option<JsObject>>,
}

/// Has the emitter's `method` add a wrapper that removes itself.
pub(super) fn add_once(
    this: &JsValue,
    arguments: &[JsValue],
    method: PropertyKey,
    context: &mut Context,
) -> JsResult<JsValue> {
    let once = Gc::new(Once {
        listener: errors::expect_function("listener", arguments.get_or_undefined(1), context)?,
        emitter: this.to_object(context)?,
        name: arguments.get_or_undefined(0).clone(),
        wrapper: GcRefCell::default(),
    });
    // Unlike `bind::closure`, this takes no memory for the name, and finds the shape in the cache.
    let body = NativeFunction::from_copy_closure_with_captures(fire_once, once.clone());
    let builder = FunctionObjectBuilder::new(context.realm(), body).name(js_string!("wrapper"));
    let wrapper = JsObject::from(builder.build());
    wrapper.create_data_property(ORIGINAL, once.listener.clone(), context)?;
    *once.wrapper.borrow_mut() = Some(wrapper.clone());
    bind::call_method(&once.emitter, method, &[once.name.clone(), wrapper.into()], context)?;
    Ok(this.clone())
}

fn fire_once(
    _: &JsValue,
    arguments: &[JsValue],
    once: &Gc<Once>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(wrapper) = once.wrapper.borrow_mut().take() else { return Ok(JsValue::undefined()) };
    bind::call_method(&once.emitter, REMOVED, &[once.name.clone(), wrapper.into()], context)?;
    once.listener.call(&once.emitter.clone().into(), arguments, context)
}

pub(super) fn remove(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let (name, wanted) = (arguments.get_or_undefined(0), arguments.get_or_undefined(1));
    errors::expect_function("listener", wanted, context)?;
    let emitter = this.to_object(context)?;
    let Some(registry) = Registry::of(&emitter, context)? else { return Ok(this.clone()) };
    let key = name.to_property_key(context)?;
    let was_there = match registry.get(key.clone(), context)? {
        Listeners::Many(list) => match position(&list, wanted, context)? {
            Some(index) => {
                remove_at(&emitter, &registry, key, &list, index, context)?;
                true
            }
            None => false,
        },
        Listeners::One(only) if stands_for(&only.clone().into(), wanted, context)? => {
            registry.delete(&emitter, key, context)?;
            true
        }
        _ => false,
    };
    if was_there {
        announce(&emitter, &registry, REMOVED, name, wanted, context)?;
    }
    Ok(this.clone())
}

/// The index of the latest listener that stands for `wanted`.
fn position(list: &JsArray, wanted: &JsValue, context: &mut Context) -> JsResult<Option<u32>> {
    // Wrappers fire from the front and are never added twice, which spares each a whole search.
    if is_same(&list.get(0, context)?, wanted) && !is_same(&original(wanted, context)?, wanted) {
        return Ok(Some(0));
    }
    for index in (0..list.length(context)? as u32).rev() {
        if stands_for(&list.get(index, context)?, wanted, context)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn remove_at(
    emitter: &JsObject,
    registry: &Registry,
    key: PropertyKey,
    list: &JsArray,
    index: u32,
    context: &mut Context,
) -> JsResult<()> {
    match list.length(context)? as u32 {
        1 => registry.delete(emitter, key, context),
        2 => registry.replace(key, list.get(u32::from(index == 0), context)?, context),
        _ if index == 0 => list.shift(context).map(drop),
        length => {
            for from in index + 1..length {
                list.set(from - 1, list.get(from, context)?, true, context)?;
            }
            list.pop(context).map(drop)
        }
    }
}

pub(super) fn remove_all(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let emitter = this.to_object(context)?;
    let Some(registry) = Registry::of(&emitter, context)? else { return Ok(this.clone()) };
    let is_heard = registry.has(REMOVED, context)?;
    let Some(name) = arguments.first() else {
        if is_heard {
            // The listeners of `removeListener` go last, so that they hear of all the others.
            let mut names = registry.names(context)?;
            names.sort_by_key(|name| name.strict_equals(&REMOVED.into()));
            for name in names {
                bind::invoke(&emitter, js_string!("removeAllListeners"), &[name], context)?;
            }
        }
        return Registry::reset(&emitter, context).map(|_| this.clone());
    };
    let key = name.to_property_key(context)?;
    match registry.get(key.clone(), context)? {
        Listeners::None => {}
        listeners if is_heard => {
            for listener in listeners.to_vec(context)?.into_iter().rev() {
                bind::call_method(&emitter, REMOVED, &[name.clone(), listener], context)?;
            }
        }
        _ => registry.delete(&emitter, key, context)?,
    }
    Ok(this.clone())
}
