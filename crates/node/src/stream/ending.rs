//! From `end` to 'finish', which is a line of stages.

use std::slice;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, key};

use super::object::{tell, tell_soon};
use super::{Fault, Stream, When};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    #[default]
    Open,
    /// `end` was called, and the last writes are on their way.
    Ending,
    /// `_final` owes its answer.
    Finalizing,
    /// It has answered. A stream that has failed stays here.
    Finalized,
    /// 'prefinish' was emitted, and the last writes have yet to be acknowledged.
    Prefinished,
    /// 'finish' waits for its tick.
    Finishing,
    Finished,
}

impl Stream {
    pub fn end(
        &self,
        chunk: &JsValue,
        encoding: &JsValue,
        callback: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<()> {
        let writing = &self.writing;
        let refusal = match chunk.is_null_or_undefined() {
            true => None,
            false => self.write(chunk, encoding, None, context)?.err(),
        };
        if writing.corks.get() > 0 {
            writing.corks.set(1);
            self.call(key!("uncork"), &[], context)?;
        }
        let begins = refusal.is_none() && writing.is_open() && !self.life.has_failed();
        if begins {
            writing.stage.set(Stage::Ending);
            self.advance(When::Soon, context)?;
        }
        let Some(callback) = callback else { return Ok(()) };
        let error = match writing.stage.get() {
            _ if refusal.is_some() => refusal,
            Stage::Finished => Some(Fault::AlreadyFinished.value(context)?),
            _ if !begins && self.life.is_destroyed() => {
                Some(Fault::Destroyed("end").value(context)?)
            }
            _ => self.life.error(),
        };
        match error {
            Some(error) => tell_soon(callback, &[error], context),
            None => writing.end_callbacks.borrow_mut().push(callback),
        }
        Ok(())
    }

    /// Whether nothing is left to write, and nothing has gone wrong.
    fn is_clear(&self) -> bool {
        let writing = &self.writing;
        let is_busy = writing.exchange.is_owed.get() || writing.length.get() > 0;
        !is_busy
            && !writing.has_backlog()
            && self.life.is_working()
            && !self.life.is_error_told.get()
    }

    /// Goes through the stages as far as it can. `when` is the earliest time for 'finish'.
    pub fn advance(&self, when: When, context: &mut Context) -> JsResult<()> {
        let writing = &self.writing;
        match writing.stage.get() {
            _ if !self.is_clear() => Ok(()),
            Stage::Ending if self.object.get(key!("_final"), context)?.is_callable() => {
                self.finalize(context)
            }
            Stage::Ending => self.prefinish(context).and_then(|()| self.advance(when, context)),
            Stage::Prefinished if writing.unacknowledged.get() == 0 => {
                writing.stage.set(Stage::Finishing);
                self.at(when, context, |stream, context| match stream.writing.stage.get() {
                    Stage::Finishing if stream.is_clear() => stream.finish(context),
                    now => {
                        stream.writing.stage.set(now.min(Stage::Prefinished));
                        Ok(())
                    }
                })
            }
            _ => Ok(()),
        }
    }

    fn finalize(&self, context: &mut Context) -> JsResult<()> {
        let done = bind::callback(
            self.clone(),
            |arguments, stream, context| stream.finalized(arguments.get_or_undefined(0), context),
            context,
        );
        self.writing.stage.set(Stage::Finalizing);
        self.writing.exchange.is_inside.set(true);
        self.call_hook(key!("_final"), &[], &done, context)?;
        self.writing.exchange.is_inside.set(false);
        Ok(())
    }

    /// Takes the answer of `_final`. After a good one, not even `destroy` stops 'finish'.
    fn finalized(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        let stage = &self.writing.stage;
        match stage.get() {
            Stage::Open => return Ok(()),
            Stage::Ending | Stage::Finalizing | Stage::Finalized => stage.set(Stage::Finalized),
            _ => return self.fail_for_repeat(error, context),
        }
        if error.to_boolean() {
            self.answer_end(error, context)?;
            self.fail(error, self.writing.exchange.when(), context)?;
        } else if self.is_clear() {
            self.prefinish(context)?;
            stage.set(Stage::Finishing);
            self.soon(context, Self::finish);
        }
        Ok(())
    }

    fn prefinish(&self, context: &mut Context) -> JsResult<()> {
        self.writing.stage.set(Stage::Prefinished);
        self.emit(js_string!("prefinish"), context)
    }

    fn finish(&self, context: &mut Context) -> JsResult<()> {
        self.writing.stage.set(Stage::Finished);
        self.answer_end(&JsValue::null(), context)?;
        self.emit(js_string!("finish"), context)?;
        self.retire(self.reading.is_done(), context)
    }

    /// Calls the callbacks of `end`.
    pub fn answer_end(&self, outcome: &JsValue, context: &mut Context) -> JsResult<()> {
        let callbacks = std::mem::take(&mut *self.writing.end_callbacks.borrow_mut());
        callbacks.iter().try_for_each(|it| tell(Some(it), slice::from_ref(outcome), context))
    }
}
