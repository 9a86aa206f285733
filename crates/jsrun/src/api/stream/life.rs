//! The birth and death of one stream, which its two sides share: `_construct`, errors, `_destroy`
//! and 'close'.

use std::cell::Cell;
use std::ops::Deref;

use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, Finalize, JsArgs, JsObject, JsResult, JsString, JsValue, Trace, js_string,
};
use boa_gc::{Gc, GcRefCell};

use super::originals::Originals;
use super::reader::Reader;
use super::side::Side;
use super::writer::Writer;
use super::{fault, soon};
use crate::api::events;
use crate::bind::{self, Hot, Members, Name, Options, errors, hot, key};

#[derive(Clone, Trace, Finalize)]
pub(super) struct Life(Gc<LifeState>);

#[derive(Trace, Finalize)]
pub(super) struct LifeState {
    pub stream: JsObject,
    pub originals: Gc<Originals>,
    pub auto_destroy: Cell<bool>,
    pub emit_close: Cell<bool>,
    pub constructed: Cell<bool>,
    pub destroyed: Cell<bool>,
    pub closed: Cell<bool>,
    pub close_emitted: Cell<bool>,
    pub error_emitted: Cell<bool>,
    error: GcRefCell<Option<JsValue>>,
    /// A `destroy` that waits for `_construct` to end.
    postponed: Cell<Option<Box<Destruction>>>,
}

#[derive(Trace, Finalize)]
struct Destruction {
    cause: JsValue,
    callback: Option<JsObject>,
}

impl Deref for Life {
    type Target = LifeState;

    fn deref(&self) -> &LifeState {
        &self.0
    }
}

impl Life {
    /// The life for a new side of `stream`: the other side's, if there is one.
    pub fn join(stream: &JsObject, options: &Options, context: &mut Context) -> JsResult<Self> {
        if let Some(known) = Self::of(stream, context)?.filter(|known| known.stream == *stream) {
            return Ok(known);
        }
        Ok(Self(Gc::new(LifeState {
            stream: stream.clone(),
            originals: Originals::of(context)?,
            auto_destroy: options.is_not_false(key!("autoDestroy"), context)?.into(),
            emit_close: options.is_not_false(key!("emitClose"), context)?.into(),
            constructed: true.into(),
            destroyed: false.into(),
            closed: false.into(),
            close_emitted: false.into(),
            error_emitted: false.into(),
            error: GcRefCell::default(),
            postponed: Cell::default(),
        })))
    }

    pub fn of(stream: &JsObject, context: &mut Context) -> JsResult<Option<Self>> {
        Ok(match Reader::of(stream, context)? {
            Some(reader) => Some(reader.life.clone()),
            None => Writer::of(stream, context)?.map(|writer| writer.life.clone()),
        })
    }

    pub fn expect(stream: &JsValue, context: &mut Context) -> JsResult<Self> {
        Self::of(&stream.to_object(context)?, context)?
            .ok_or_else(|| errors::invalid_this("Stream", context))
    }

    /// Calls one of the stream's methods.
    #[inline]
    pub fn call(
        &self,
        method: impl Name,
        arguments: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        bind::call_method(&self.stream, method, arguments, context)
    }

    /// Whether the stream's `method` is still one of the [`Originals`].
    #[inline]
    pub fn keeps(&self, method: Hot, original: &JsObject, context: &mut Context) -> JsResult<bool> {
        Ok(method.get(&self.stream, context)?.into_object().as_ref() == Some(original))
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
            return events::notify(&self.stream, event, arguments, context).map(drop);
        }
        self.call(key!("emit"), &[&[event.key().into()], arguments].concat(), context).map(drop)
    }

    pub fn error(&self) -> Option<JsValue> {
        self.error.borrow().clone()
    }

    pub fn set_error(&self, error: &JsValue) {
        *self.error.borrow_mut() = error.to_boolean().then(|| error.clone());
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        self.error.borrow().is_some()
    }

    /// Whether it has neither failed nor been destroyed.
    #[inline]
    pub fn is_sound(&self) -> bool {
        !self.destroyed.get() && !self.has_failed()
    }

    /// Keeps the first error.
    pub fn record(&self, error: &JsValue) {
        if !self.has_failed() {
            self.set_error(error);
        }
    }

    /// Has `_construct`, if any, called in a tick. Reading, writing and `_destroy` wait for it.
    pub fn construct(&self, context: &mut Context) -> JsResult<()> {
        if self.stream.get(key!("_construct"), context)?.is_callable()
            && self.constructed.replace(false)
        {
            soon(self, context, Self::call_construct);
        }
        Ok(())
    }

    fn call_construct(&self, context: &mut Context) -> JsResult<()> {
        let done = bind::callback(
            (self.clone(), Cell::new(false)),
            |arguments, (life, was_called), context| {
                let (error, is_repeat) =
                    (arguments.get_or_undefined(0).clone(), was_called.replace(true));
                soon(life, context, move |life, context| match is_repeat {
                    true => life.fail_for_repeat(&error, context),
                    false => life.after_construct(&error, context),
                });
                Ok(())
            },
            context,
        );
        self.call_hook(key!("_construct"), &[], &done, context)
    }

    /// Calls a method whose last argument is `done`, which also gets what the method throws.
    pub fn call_hook(
        &self,
        method: PropertyKey,
        arguments: &[JsValue],
        done: &JsObject,
        context: &mut Context,
    ) -> JsResult<()> {
        if let Err(error) =
            self.call(method, &[arguments, &[done.clone().into()]].concat(), context)
        {
            done.call(&JsValue::undefined(), &[error.into_opaque(context)?], context)?;
        }
        Ok(())
    }

    fn after_construct(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        self.constructed.set(true);
        if self.destroyed.get() {
            let Some(postponed) = self.postponed.take() else { return Ok(()) };
            let cause = fault("combine", &[error.clone(), postponed.cause.clone()], context)?;
            return self.release(&cause, postponed.callback.clone(), context);
        }
        if error.to_boolean() {
            return self.fail_soon(error, context);
        }
        if let Some(reader) = Reader::of(&self.stream, context)? {
            reader.start(context);
        }
        Writer::of(&self.stream, context)?.map_or(Ok(()), |writer| writer.start(context))
    }

    /// Destroys the stream with an error, or without `autoDestroy` emits it at once.
    pub fn fail(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        if self.absorb(error, context)? { self.emit_error(error, context) } else { Ok(()) }
    }

    /// As `fail`, for a caller that must return before any 'error' event.
    pub fn fail_soon(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        if self.absorb(error, context)? {
            let error = error.clone();
            soon(self, context, move |life, context| life.emit_error(&error, context));
        }
        Ok(())
    }

    /// As `fail`, with one of the errors of [`fault`].
    pub fn fail_as(
        &self,
        name: &str,
        arguments: &[JsValue],
        context: &mut Context,
    ) -> JsResult<()> {
        self.fail(&fault(name, arguments, context)?, context)
    }

    /// As `fail`, for a callback that is called a second time, perhaps with an error.
    pub fn fail_for_repeat(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        match error.is_null_or_undefined() {
            true => self.fail_as("multipleCallback", &[], context),
            false => self.fail(error, context),
        }
    }

    /// Says whether it is left to the caller to emit the error.
    fn absorb(&self, error: &JsValue, context: &mut Context) -> JsResult<bool> {
        if self.destroyed.get() {
            return Ok(false);
        }
        if self.auto_destroy.get() {
            return self.call(key!("destroy"), std::slice::from_ref(error), context).map(|_| false);
        }
        self.record(error);
        Ok(error.to_boolean())
    }

    fn emit_error(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        if !self.error_emitted.replace(true) {
            self.call(key!("emit"), &[js_string!("error").into(), error.clone()], context)?;
        }
        Ok(())
    }

    fn destroy(
        &self,
        cause: &JsValue,
        callback: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<()> {
        if self.destroyed.get() {
            return tell(callback.as_ref(), &[], context);
        }
        if let Some(writer) = Writer::of(&self.stream, context)? {
            writer.abandon_soon(context);
        }
        self.record(cause);
        self.destroyed.set(true);
        if self.constructed.get() {
            return self.release(cause, callback, context);
        }
        self.postponed.set(Some(Box::new(Destruction { cause: cause.clone(), callback })));
        Ok(())
    }

    fn release(
        &self,
        cause: &JsValue,
        callback: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<()> {
        let done = bind::callback(
            (self.clone(), callback, Cell::new(false)),
            |arguments, (life, callback, was_called), context| {
                if was_called.replace(true) {
                    return Ok(());
                }
                let error = arguments.get_or_undefined(0).clone();
                life.record(&error);
                life.closed.set(true);
                tell(callback.as_ref(), std::slice::from_ref(&error), context)?;
                soon(life, context, move |life, context| life.announce_close(&error, context));
                Ok(())
            },
            context,
        );
        let cause = if cause.to_boolean() { cause.clone() } else { JsValue::null() };
        self.call_hook(key!("_destroy"), &[cause], &done, context)
    }

    fn announce_close(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        if error.to_boolean() {
            self.emit_error(error, context)?;
        }
        self.close_emitted.set(true);
        if self.emit_close.get() { self.emit(js_string!("close"), context) } else { Ok(()) }
    }

    /// Makes a destroyed stream usable again, as a socket that reconnects needs.
    fn revive(&self, context: &mut Context) -> JsResult<()> {
        self.constructed.set(true);
        for flag in [&self.destroyed, &self.closed, &self.close_emitted, &self.error_emitted] {
            flag.set(false);
        }
        self.set_error(&JsValue::null());
        self.postponed.take();
        Reader::of(&self.stream, context)?.inspect(Reader::reopen);
        Writer::of(&self.stream, context)?.inspect(Writer::reopen);
        Ok(())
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

/// The members that readable and writable streams share.
pub(super) fn members(context: &Context) -> JsObject {
    fn of(this: &JsValue, context: &mut Context) -> JsResult<Option<Life>> {
        Life::of(&this.to_object(context)?, context)
    }
    Members::new(context)
        .method("destroy", 2, |this, arguments, context| {
            let (cause, callback) = (arguments.get_or_undefined(0), arguments.get_or_undefined(1));
            Life::expect(this, context)?.destroy(cause, callback.as_callable(), context)?;
            Ok(this.clone())
        })
        .method("_destroy", 2, |_, arguments, context| {
            let done = errors::expect_function("cb", arguments.get_or_undefined(1), context)?;
            done.call(&JsValue::undefined(), &arguments[..1], context).map(|_| JsValue::undefined())
        })
        .method("_undestroy", 0, |this, _, context| {
            Life::expect(this, context)?.revive(context).map(|()| JsValue::undefined())
        })
        .accessor(
            "destroyed",
            |this, _, context| Ok(of(this, context)?.is_some_and(|it| it.destroyed.get()).into()),
            Some(|this, arguments, context| {
                let destroyed = arguments.get_or_undefined(0).to_boolean();
                of(this, context)?.inspect(|life| life.destroyed.set(destroyed));
                Ok(JsValue::undefined())
            }),
        )
        .getter("closed", |this, context| {
            Ok(of(this, context)?.is_some_and(|life| life.closed.get()).into())
        })
        .getter("errored", |this, context| {
            Ok(of(this, context)?.and_then(|life| life.error()).unwrap_or(JsValue::null()))
        })
        .finish()
}
