//! Where an emitter keeps its listeners.
//!
//! Packages read and write these fields, so they are laid out as in Node: `_events` maps each name
//! to a function or an array of functions, and `_eventsCount` counts the names.

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use jsrun_host::bind::{Hot, Name, hot};
use smallvec::SmallVec;

pub(super) const EVENTS: Hot = hot!("_events");
pub(super) const COUNT: Hot = hot!("_eventsCount");
/// Where a wrapper keeps the function that it stands for.
const ORIGINAL: Hot = hot!("listener");

// The events that have a lasting place in a stream's `_events`, in Node's order.
pub(crate) const READABLE_EVENTS: &[Hot] =
    &[hot!("close"), hot!("error"), hot!("data"), hot!("end"), hot!("readable")];
pub(crate) const WRITABLE_EVENTS: &[Hot] =
    &[hot!("close"), hot!("error"), hot!("prefinish"), hot!("finish"), hot!("drain")];
pub(crate) const DUPLEX_EVENTS: &[Hot] = &[
    hot!("close"),
    hot!("error"),
    hot!("prefinish"),
    hot!("finish"),
    hot!("drain"),
    hot!("data"),
    hot!("end"),
    hot!("readable"),
];

/// An emitter's `_events`.
pub(super) struct Registry(JsObject);

/// One event's entry.
pub(super) enum Listeners {
    None,
    One(JsObject),
    Many(JsArray),
}

impl Registry {
    /// Absent until the constructor has run or a listener has been added.
    #[inline]
    pub fn of(emitter: &JsObject, context: &mut Context) -> JsResult<Option<Self>> {
        Ok(EVENTS.get(emitter, context)?.into_object().map(Self))
    }

    /// Gives the emitter an empty one.
    pub fn reset(emitter: &JsObject, context: &mut Context) -> JsResult<Self> {
        let registry = Self::empty(context);
        hot!("_events").set(emitter, registry.0.clone(), context)?;
        hot!("_eventsCount").set(emitter, 0, context)?;
        Ok(registry)
    }

    /// Gives a stream one that has a lasting place for each of these events, as Node does. Streams
    /// then keep one shape however their listeners come and go.
    pub fn reserve(stream: &JsObject, events: &[Hot], context: &mut Context) -> JsResult<()> {
        if Self::of(stream, context)?.is_some() {
            return Ok(());
        }
        let registry = Self::empty(context);
        for event in events {
            event.set(&registry.0, JsValue::undefined(), context)?;
        }
        hot!("_events").set(stream, registry.0, context)
    }

    fn empty(context: &Context) -> Self {
        // Emitters with the same events then share a shape, which saves most of their memory.
        Self(JsObject::new(context.root_shape(), None, OrdinaryObject).upcast())
    }

    #[inline]
    pub fn get(&self, name: &impl Name, context: &mut Context) -> JsResult<Listeners> {
        Ok(match name.get(&self.0, context)?.into_object() {
            Some(function) if function.is_callable() => Listeners::One(function),
            Some(list) => Listeners::Many(JsArray::from_object(list)?),
            None => Listeners::None,
        })
    }

    #[inline]
    pub fn has(&self, name: &impl Name, context: &mut Context) -> JsResult<bool> {
        Ok(name.get(&self.0, context)?.is_object())
    }

    pub fn replace(
        &self,
        name: PropertyKey,
        entry: JsValue,
        context: &mut Context,
    ) -> JsResult<()> {
        self.0.set(name, entry, true, context).map(drop)
    }

    /// Adds an event that had no listeners.
    pub fn insert(
        &self,
        emitter: &JsObject,
        name: PropertyKey,
        listener: JsValue,
        context: &mut Context,
    ) -> JsResult<()> {
        self.replace(name, listener, context)?;
        change_count(emitter, 1, context)
    }

    /// Removes an event that has listeners.
    pub fn delete(
        &self,
        emitter: &JsObject,
        name: PropertyKey,
        context: &mut Context,
    ) -> JsResult<()> {
        let has_places = super::emitters(context)?.shape_mode.get(emitter, context)?.to_boolean();
        if has_places && DUPLEX_EVENTS.iter().any(|it| it.key() == name) {
            self.replace(name, JsValue::undefined(), context)?;
        } else {
            self.0.delete_property_or_throw(name, context)?;
        }
        change_count(emitter, -1, context)
    }

    /// The events that have listeners.
    pub fn names(&self, context: &mut Context) -> JsResult<Vec<JsValue>> {
        let mut names = Vec::new();
        for key in self.0.own_property_keys(context)? {
            if !self.0.get(key.clone(), context)?.is_undefined() {
                names.push(key.into());
            }
        }
        Ok(names)
    }
}

fn change_count(emitter: &JsObject, change: i32, context: &mut Context) -> JsResult<()> {
    let count = COUNT.get(emitter, context)?.to_i32(context)?;
    COUNT.set(emitter, count.saturating_add(change), context)
}

impl Listeners {
    pub fn len(&self, context: &mut Context) -> JsResult<u32> {
        match self {
            Self::None => Ok(0),
            Self::One(_) => Ok(1),
            Self::Many(list) => length(list, context),
        }
    }

    /// A copy, which ends at the first hole in an array that a script has stretched.
    #[inline(always)]
    pub fn to_vec(&self, context: &mut Context) -> JsResult<SmallVec<[JsObject; 4]>> {
        let mut copy = SmallVec::new();
        match self {
            Self::None => {}
            Self::One(listener) => copy.push(listener.clone()),
            Self::Many(list) if let Some(elements) = list.borrow_elements() => {
                elements.iter().map_while(JsValue::as_object).for_each(|it| copy.push(it));
            }
            Self::Many(list) => {
                for index in 0..length(list, context)? {
                    let Some(listener) = list.get(index, context)?.into_object() else { break };
                    copy.push(listener);
                }
            }
        }
        Ok(copy)
    }
}

#[inline]
pub(super) fn length(list: &JsArray, context: &mut Context) -> JsResult<u32> {
    hot!("length").get(list, context)?.to_u32(context)
}

/// The function that the script gave, if `listener` wraps one.
pub(super) fn original(listener: &JsObject, context: &mut Context) -> JsResult<JsObject> {
    Ok(ORIGINAL.get(listener, context)?.as_callable().unwrap_or_else(|| listener.clone()))
}

#[inline]
pub(super) fn stands_for(
    listener: &JsObject,
    wanted: &JsObject,
    context: &mut Context,
) -> JsResult<bool> {
    Ok(listener == wanted || original(listener, context)? == *wanted)
}
