//! Adding and removing listeners.
//!
//! Where one method rests on another, it calls it through the emitter, since subclasses such as
//! streams override `on`, `removeListener` and `emit` and count on seeing every call.

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, Hot, Name, hot, key};

use super::listeners::{Listeners, Registry, length, original, stands_for};

const ADDED: Hot = hot!("newListener");
const REMOVED: Hot = hot!("removeListener");

#[derive(Clone, Copy)]
pub(super) enum Place {
    First,
    Last,
}

pub(super) fn add(
    emitter: &JsObject,
    name: &JsValue,
    listener: JsObject,
    place: Place,
    context: &mut Context,
) -> JsResult<()> {
    let mut registry = registry_of(emitter, context)?;
    if announce(emitter, &registry, ADDED, name, &listener, context)? {
        registry = registry_of(emitter, context)?;
    }
    let key = name.to_property_key(context)?;
    let (list, length) = match (registry.get(&key, context)?, place) {
        (Listeners::None, _) => return registry.insert(emitter, key, listener.into(), context),
        (Listeners::One(other), place) => {
            let both = match place {
                Place::First => [listener.into(), other.into()],
                Place::Last => [other.into(), listener.into()],
            };
            let list = JsArray::from_iter(both, context);
            registry.replace(key, list.clone().into(), context)?;
            (list, 2.into())
        }
        (Listeners::Many(list), Place::First) => {
            (list.clone(), list.unshift(&[listener.into()], context)?)
        }
        (Listeners::Many(list), Place::Last) => (list.clone(), list.push(listener, context)?),
    };
    let limit = super::limit(emitter, context)?.to_number(context)?;
    if limit > 0.0
        && length.to_number(context)? > limit
        && !list.get(key!("warned"), context)?.to_boolean()
    {
        list.set(key!("warned"), true, true, context)?;
        let details = [emitter.clone().into(), name.clone(), length, limit.into()];
        super::fault("warnOfLeak", &details, context)?;
    }
    Ok(())
}

fn registry_of(emitter: &JsObject, context: &mut Context) -> JsResult<Registry> {
    Registry::of(emitter, context)?.map_or_else(|| Registry::reset(emitter, context), Ok)
}

/// Emits `newListener` or `removeListener`, and says whether anything listens to that.
#[inline]
fn announce(
    emitter: &JsObject,
    registry: &Registry,
    change: Hot,
    name: &JsValue,
    listener: &JsObject,
    context: &mut Context,
) -> JsResult<bool> {
    let is_heard = registry.has(&change, context)?;
    if is_heard {
        let event = [change.key().into(), name.clone(), original(listener, context)?.into()];
        bind::invoke(emitter, js_string!("emit"), &event, context)?;
    }
    Ok(is_heard)
}

pub(super) fn remove(
    emitter: &JsObject,
    name: &JsValue,
    wanted: &JsObject,
    context: &mut Context,
) -> JsResult<()> {
    let Some(registry) = Registry::of(emitter, context)? else { return Ok(()) };
    let key = name.to_property_key(context)?;
    match registry.get(&key, context)? {
        Listeners::Many(list) if let Some(index) = position(&list, wanted, context)? => {
            remove_at(emitter, &registry, key, &list, index, context)?;
        }
        Listeners::One(only) if stands_for(&only, wanted, context)? => {
            registry.delete(emitter, key, context)?;
        }
        _ => return Ok(()),
    }
    announce(emitter, &registry, REMOVED, name, wanted, context).map(drop)
}

/// The index of the latest listener that stands for `wanted`.
fn position(list: &JsArray, wanted: &JsObject, context: &mut Context) -> JsResult<Option<u32>> {
    let count = length(list, context)?;
    // Wrappers fire from the front and are never added twice, which spares each a whole search.
    if count > 2
        && list.get(0, context)?.as_object().as_ref() == Some(wanted)
        && original(wanted, context)? != *wanted
    {
        return Ok(Some(0));
    }
    for index in (0..count).rev() {
        if stands_for(&list.get(index, context)?.to_object(context)?, wanted, context)? {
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
    match length(list, context)? {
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
    let is_heard = registry.has(&REMOVED, context)?;
    let Some(name) = arguments.first() else {
        if is_heard {
            // The listeners of `removeListener` go last, so that they hear of all the others.
            let mut names = registry.names(context)?;
            names.sort_by_key(|name| name.strict_equals(&REMOVED.key().into()));
            for name in names {
                bind::invoke(&emitter, js_string!("removeAllListeners"), &[name], context)?;
            }
        }
        return Registry::reset(&emitter, context).map(|_| this.clone());
    };
    let key = name.to_property_key(context)?;
    match registry.get(&key, context)? {
        Listeners::None => {}
        listeners if is_heard => {
            for listener in listeners.to_vec(context)?.into_iter().rev() {
                bind::call_method(&emitter, REMOVED, &[name.clone(), listener.into()], context)?;
            }
        }
        _ => registry.delete(&emitter, key, context)?,
    }
    Ok(this.clone())
}
