//! A stream's state, and its way to the object that scripts hold.

use std::ops::Deref;

use boa_engine::property::PropertyKey;
use boa_engine::{Context, Finalize, JsData, JsObject, JsResult, JsString, JsValue, Trace};
use boa_gc::Gc;
use jsrun_host::Callback;
use jsrun_host::bind::{self, Hot, Name, errors, hot, key};

use super::life::Life;
use super::reading::Reading;
use super::writing::Writing;
use super::{readable, transform, writable};
use crate::events;
use crate::process::queue_tick;

/// The data of both `_readableState` and `_writableState`. A side that a stream lacks is one that
/// is switched off.
#[derive(Clone, Trace, Finalize, JsData)]
pub(super) struct Stream(Gc<Parts>);

#[derive(Trace, Finalize)]
pub(super) struct Parts {
    pub object: JsObject,
    pub originals: Gc<Originals>,
    pub life: Life,
    pub reading: Reading,
    pub writing: Writing,
}

impl Deref for Stream {
    type Target = Parts;

    #[inline(always)]
    fn deref(&self) -> &Parts {
        &self.0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Readable,
    Writable,
}

impl Side {
    #[inline(always)]
    pub fn key(self) -> Hot {
        match self {
            Self::Readable => hot!("_readableState"),
            Self::Writable => hot!("_writableState"),
        }
    }

    /// The stream whose state `object` shows on this side.
    #[inline(always)]
    pub fn of(self, object: &JsObject, context: &mut Context) -> JsResult<Option<Stream>> {
        let Some(state) = self.key().get(object, context)?.into_object() else { return Ok(None) };
        Ok(Stream::of_state(&state))
    }

    /// The same, unless `object` only inherits or borrows that state.
    pub fn own(self, object: &JsObject, context: &mut Context) -> JsResult<Option<Stream>> {
        Ok(self.of(object, context)?.filter(|stream| stream.object == *object))
    }

    /// The stream that a method of this side was called on.
    #[inline(always)]
    pub fn expect(self, this: &JsValue, context: &mut Context) -> JsResult<Stream> {
        self.of(&this.to_object(context)?, context)?
            .ok_or_else(|| errors::invalid_this("Stream", context))
    }
}

/// The methods that every chunk goes through. Where a stream has not overridden one, the next step
/// is a plain call in Rust, at a fraction of the cost of a call through the engine.
#[derive(Trace, Finalize)]
pub(super) struct Originals {
    pub emit: JsObject,
    pub push: JsObject,
    pub read: JsObject,
    pub write: JsObject,
    /// The `_write` of a `Transform`.
    pub transform: JsObject,
}

impl Originals {
    pub fn of(context: &mut Context) -> JsResult<Gc<Self>> {
        let shared = bind::local(context, |context| {
            Ok(Gc::new(Self {
                emit: events::original_emit(context)?,
                push: bind::function("push", 2, readable::PUSH, context),
                read: bind::function("read", 1, readable::READ, context),
                write: bind::function("write", 3, writable::WRITE, context),
                transform: bind::function("_write", 3, transform::WRITE, context),
            }))
        });
        Ok(Gc::clone(&*shared?))
    }
}

impl Stream {
    pub fn new(object: JsObject, life: Life, context: &mut Context) -> JsResult<Self> {
        let (originals, reading, writing) =
            (Originals::of(context)?, Reading::default(), Writing::default());
        let stream = Self(Gc::new(Parts { object, originals, life, reading, writing }));
        super::stall::watch(&stream, context);
        Ok(stream)
    }

    #[inline]
    pub fn of_state(state: &JsObject) -> Option<Self> {
        state.downcast_ref::<Self>().map(|stream| stream.clone())
    }

    pub fn of(object: &JsObject, context: &mut Context) -> JsResult<Option<Self>> {
        match Side::Readable.of(object, context)? {
            None => Side::Writable.of(object, context),
            found => Ok(found),
        }
    }

    pub fn expect(this: &JsValue, context: &mut Context) -> JsResult<Self> {
        Self::of(&this.to_object(context)?, context)?
            .ok_or_else(|| errors::invalid_this("Stream", context))
    }

    /// Calls one of the object's methods.
    #[inline]
    pub fn call(
        &self,
        method: impl Name,
        arguments: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        bind::call_method(&self.object, method, arguments, context)
    }

    /// Calls a method whose last argument is `done`, which also gets what the method throws.
    pub fn call_hook(
        &self,
        method: PropertyKey,
        arguments: &[JsValue],
        done: &JsObject,
        context: &mut Context,
    ) -> JsResult<()> {
        match self.call(method, &[arguments, &[done.clone().into()]].concat(), context) {
            Ok(_) => Ok(()),
            Err(error) => tell(Some(done), &[error.into_opaque(context)?], context),
        }
    }

    /// Whether the object's `method` is still one of the [`Originals`].
    #[inline]
    pub fn keeps(&self, method: Hot, original: &JsObject, context: &mut Context) -> JsResult<bool> {
        Ok(matches!(&method.get(&self.object, context)?.into_object(), Some(it) if it == original))
    }

    pub fn emit(&self, event: JsString, context: &mut Context) -> JsResult<()> {
        self.emit_with(PropertyKey::String(event), &[], context)
    }

    /// Emits any event but 'error'.
    #[inline]
    pub fn emit_with(
        &self,
        event: impl Name,
        arguments: &[JsValue],
        context: &mut Context,
    ) -> JsResult<()> {
        if self.keeps(hot!("emit"), &self.originals.emit, context)? {
            return events::notify(&self.object, event, arguments, context).map(drop);
        }
        self.call(key!("emit"), &[&[event.key().into()], arguments].concat(), context).map(drop)
    }

    pub fn listener_count(&self, event: JsString, context: &mut Context) -> JsResult<u32> {
        self.call(key!("listenerCount"), &[event.into()], context)?.to_u32(context)
    }

    /// Runs `step` in a tick.
    pub fn soon(
        &self,
        context: &Context,
        step: impl Fn(&Self, &mut Context) -> JsResult<()> + 'static,
    ) {
        let stream = self.clone();
        let tick = Callback::native(None, context, move |_, context| step(&stream, context));
        queue_tick(tick, context);
    }
}

/// Calls a callback that the script may have left out.
#[inline]
pub(super) fn tell(
    callback: Option<&JsObject>,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<()> {
    callback.map_or(Ok(()), |it| it.call_for_effect(&JsValue::undefined(), arguments, context))
}

pub(super) fn tell_soon(callback: JsObject, arguments: &[JsValue], context: &Context) {
    queue_tick(Callback::call(callback, arguments, context), context);
}
