//! What the two sides of a stream share: `_construct`, errors, `_destroy` and 'close'.

use std::cell::Cell;
use std::slice;

use boa_engine::{Context, Finalize, JsArgs, JsObject, JsResult, JsValue, Trace, js_string};
use boa_gc::GcRefCell;
use jsrun_host::bind::{self, Members, Options, errors, key};

use super::object::tell;
use super::view::View;
use super::{Fault, Stream, fault};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    #[default]
    Alive,
    /// `destroy` was called.
    Destroyed,
    /// `_destroy` has answered.
    Closed,
    /// The time for 'close' has come.
    Gone,
}

#[derive(Default, Trace, Finalize)]
pub(super) struct Life {
    pub auto_destroy: Cell<bool>,
    pub emit_close: Cell<bool>,
    /// False while `_construct` is awaited, which holds up `_read`, `_write` and `_destroy`.
    pub is_ready: Cell<bool>,
    #[unsafe_ignore_trace]
    pub phase: Cell<Phase>,
    /// The first error.
    error: GcRefCell<Option<JsValue>>,
    /// Only one 'error' is emitted.
    pub is_error_told: Cell<bool>,
    /// The arguments of a `destroy` that is held up.
    postponed: GcRefCell<Option<(JsValue, Option<JsObject>)>>,
}

/// When scripts may hear of something.
#[derive(Clone, Copy)]
pub(super) enum When {
    Now,
    /// Not before the caller has returned.
    Soon,
}

impl Life {
    pub fn new(options: &Options, context: &mut Context) -> JsResult<Self> {
        let life = Self::default();
        life.auto_destroy.set(options.is_not_false(key!("autoDestroy"), context)?);
        life.emit_close.set(options.is_not_false(key!("emitClose"), context)?);
        life.is_ready.set(true);
        Ok(life)
    }

    pub fn error(&self) -> Option<JsValue> {
        self.error.borrow().clone()
    }

    pub fn set_error(&self, error: &JsValue) {
        *self.error.borrow_mut() = error.to_boolean().then(|| error.clone());
    }

    pub fn record(&self, error: &JsValue) {
        if !self.has_failed() {
            self.set_error(error);
        }
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        self.error.borrow().is_some()
    }

    #[inline]
    pub fn is_destroyed(&self) -> bool {
        !matches!(self.phase.get(), Phase::Alive)
    }

    #[inline]
    pub fn is_gone(&self) -> bool {
        matches!(self.phase.get(), Phase::Gone)
    }

    #[inline]
    pub fn is_sound(&self) -> bool {
        !self.is_destroyed() && !self.has_failed()
    }

    /// Whether `_read` or `_final` may be called.
    #[inline]
    pub fn is_working(&self) -> bool {
        self.is_ready.get() && self.is_sound()
    }

    /// Takes one step, unless the stream was revived meanwhile.
    fn pass(&self, from: Phase, to: Phase) {
        self.phase.update(|now| if now == from { to } else { now });
    }
}

impl Stream {
    /// Has `_construct`, if any, called in a tick.
    pub fn construct(&self, context: &mut Context) -> JsResult<()> {
        if self.object.get(key!("_construct"), context)?.is_callable()
            && self.life.is_ready.replace(false)
        {
            self.soon(context, |stream, context| {
                let captures = (stream.clone(), Cell::new(false));
                let answer = |arguments: &[JsValue], it: &(Self, Cell<bool>), context: &mut _| {
                    let step = if it.1.replace(true) { Self::fail_for_repeat } else { Self::wake };
                    let error = arguments.get_or_undefined(0).clone();
                    it.0.soon(context, move |stream, context| step(stream, &error, context));
                    Ok(())
                };
                let done = bind::callback(captures, answer, context);
                stream.call_hook(key!("_construct"), &[], &done, context)
            });
        }
        Ok(())
    }

    /// Takes up whatever `_construct` has held up.
    fn wake(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        self.life.is_ready.set(true);
        let postponed = self.life.postponed.borrow_mut().take();
        if let Some((cause, callback)) = postponed {
            self.release(&fault::combine(&cause, error, context)?, callback, context)
        } else if error.to_boolean() {
            self.fail(error, When::Soon, context)
        } else if self.life.is_destroyed() {
            Ok(())
        } else {
            if self.reading.wants_notice.get() {
                self.fill_soon(context);
            }
            self.flush(context)?;
            self.advance(When::Now, context)
        }
    }

    /// Destroys the stream with an error, or without `autoDestroy` only emits it.
    pub fn fail(&self, error: &JsValue, when: When, context: &mut Context) -> JsResult<()> {
        match (self.life.phase.get(), self.life.auto_destroy.get()) {
            (Phase::Alive, true) => {
                self.call(key!("destroy"), slice::from_ref(error), context).map(drop)
            }
            (Phase::Alive, false) if error.to_boolean() => {
                self.life.record(error);
                let error = error.clone();
                self.at(when, context, move |stream, context| stream.tell_error(&error, context))
            }
            _ => Ok(()),
        }
    }

    /// Runs `step` now or in a tick.
    pub fn at(
        &self,
        when: When,
        context: &mut Context,
        step: impl Fn(&Self, &mut Context) -> JsResult<()> + 'static,
    ) -> JsResult<()> {
        match when {
            When::Now => return step(self, context),
            When::Soon => self.soon(context, step),
        }
        Ok(())
    }

    pub fn fail_with(&self, fault: Fault<'_>, context: &mut Context) -> JsResult<()> {
        self.fail(&fault.value(context)?, When::Now, context)
    }

    /// For a callback that is called a second time, perhaps with an error.
    pub fn fail_for_repeat(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        match error.is_null_or_undefined() {
            true => self.fail_with(Fault::MultipleCallback, context),
            false => self.fail(error, When::Now, context),
        }
    }

    fn tell_error(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        if error.to_boolean() && !self.life.is_error_told.replace(true) {
            self.call(key!("emit"), &[js_string!("error").into(), error.clone()], context)?;
        }
        Ok(())
    }

    /// Called as either side completes. The stream's work is over once both have.
    pub fn retire(&self, is_other_done: bool, context: &mut Context) -> JsResult<()> {
        if is_other_done && self.life.auto_destroy.get() {
            self.call(key!("destroy"), &[], context)?;
        }
        Ok(())
    }

    fn destroy(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
        let cause = arguments.get_or_undefined(0);
        let (life, callback) = (&self.life, arguments.get_or_undefined(1).as_callable());
        if life.is_destroyed() {
            return tell(callback.as_ref(), &[], context);
        }
        life.phase.set(Phase::Destroyed);
        life.record(cause);
        if self.writing.has_waiters() {
            self.soon(context, Self::abandon);
        }
        if life.is_ready.get() {
            return self.release(cause, callback, context);
        }
        *life.postponed.borrow_mut() = Some((cause.clone(), callback));
        Ok(())
    }

    /// From `Destroyed` to `Gone`.
    fn release(
        &self,
        cause: &JsValue,
        then: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<()> {
        let done = bind::callback(
            (self.clone(), then, Cell::new(false)),
            |arguments, (stream, callback, has_answered), context| {
                if has_answered.replace(true) {
                    return Ok(());
                }
                let error = arguments.get_or_undefined(0).clone();
                stream.life.record(&error);
                stream.life.pass(Phase::Destroyed, Phase::Closed);
                tell(callback.as_ref(), slice::from_ref(&error), context)?;
                stream.soon(context, move |stream, context| {
                    stream.tell_error(&error, context)?;
                    stream.life.pass(Phase::Closed, Phase::Gone);
                    match stream.life.emit_close.get() {
                        true => stream.emit(js_string!("close"), context),
                        false => Ok(()),
                    }
                });
                Ok(())
            },
            context,
        );
        let cause = if cause.to_boolean() { cause.clone() } else { JsValue::null() };
        self.call_hook(key!("_destroy"), &[cause], &done, context)
    }

    /// Makes a destroyed stream usable again, as a socket that reconnects needs.
    fn revive(&self, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
        self.life.phase.take();
        self.life.is_ready.set(true);
        self.life.is_error_told.set(false);
        self.life.error.borrow_mut().take();
        self.life.postponed.borrow_mut().take();
        self.reading.open(self.reading.is_on.get());
        self.writing.open(self.writing.is_on.get());
        Ok(JsValue::undefined())
    }
}

/// The members that readable and writable streams share.
pub(super) fn members(context: &Context) -> JsObject {
    let members = Members::new(context)
        .method("_destroy", 2, |_, arguments, context| {
            let done = errors::expect_function("cb", arguments.get_or_undefined(1), context)?;
            tell(Some(&done), &arguments[..1], context).map(|()| JsValue::undefined())
        })
        .getter("errored", |this, context| {
            let stream = Stream::of(&this.to_object(context)?, context)?;
            Ok(stream.and_then(|it| it.life.error()).unwrap_or(JsValue::null()))
        });
    View::new(members, Stream::of)
        .chained("destroy", 2, Stream::destroy)
        .method("_undestroy", 0, Stream::revive)
        .milestone("destroyed", |it| &it.life.phase, Phase::Alive, Phase::Destroyed)
        .fact("closed", |it| it.life.phase.get() >= Phase::Closed)
        .finish()
}
