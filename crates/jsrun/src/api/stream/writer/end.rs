//! From `end` to 'finish'.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};

use super::{Writer, Written, destroyed_before, tell_all};
use crate::api::process::queue_tick;
use crate::api::stream::life::Life;
use crate::api::stream::reader::Reader;
use crate::api::stream::side::Side;
use crate::api::stream::{fault, soon};
use crate::bind::{self, key};
use crate::runtime::Callback;

impl Writer {
    pub fn end(
        &self,
        chunk: &JsValue,
        encoding: &JsValue,
        callback: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<()> {
        let (life, is) = (&self.life, &self.is);
        let mut error = None;
        if !chunk.is_null_or_undefined()
            && let Written::Refused(refusal) = self.write(chunk, encoding, None, context)?
        {
            error = Some(refusal);
        }
        if self.corked.get() > 0 {
            self.corked.set(1);
            life.call(key!("uncork"), &[], context)?;
        }
        if error.is_none() && !is.ending.get() && !life.has_failed() {
            is.ending.set(true);
            self.advance_soon(context)?;
            is.ended.set(true);
        } else if error.is_none() && callback.is_some() {
            if is.finished.get() {
                error = Some(fault("alreadyFinished", &[js_string!("end").into()], context)?);
            } else if life.destroyed.get() {
                error = Some(destroyed_before("end", context)?);
            }
        }
        let Some(callback) = callback else { return Ok(()) };
        match error.or_else(|| life.error()).or(is.finished.get().then(JsValue::null)) {
            Some(outcome) => queue_tick(Callback::call(callback, &[outcome], context), context),
            None => self.end_callbacks.borrow_mut().push(callback),
        }
        Ok(())
    }

    /// Whether `end` was called and nothing stands between that and 'finish'.
    #[inline]
    pub(super) fn is_flushed(&self) -> bool {
        let (life, is) = (&self.life, &self.is);
        is.ending.get()
            && !(is.finished.get() || is.writing.get() || self.length.get() > 0)
            && !(self.has_backlog() || life.error_emitted.get())
            && life.constructed.get()
            && life.is_sound()
    }

    /// Calls `_final` if its time has come, and says whether only 'finish' is left to do.
    #[inline]
    pub(super) fn prepare_finish(&self, context: &mut Context) -> JsResult<bool> {
        if !self.is_flushed() {
            return Ok(false);
        }
        if !self.is.prefinished.get() && !self.is.final_called.get() {
            match self.life.stream.get(key!("_final"), context)?.is_callable() {
                true => self.call_final(context)?,
                false => self.prefinish(context)?,
            }
        }
        Ok(self.pending.get() == 0)
    }

    #[inline]
    pub(super) fn advance_soon(&self, context: &mut Context) -> JsResult<()> {
        if self.prepare_finish(context)? {
            self.count_pending(1);
            soon(self, context, |writer, context| {
                if writer.is_flushed() {
                    return writer.finish(context);
                }
                writer.count_pending(-1);
                Ok(())
            });
        }
        Ok(())
    }

    fn prefinish(&self, context: &mut Context) -> JsResult<()> {
        self.is.prefinished.set(true);
        self.life.emit(js_string!("prefinish"), context)
    }

    fn call_final(&self, context: &mut Context) -> JsResult<()> {
        let done = bind::callback(
            self.clone(),
            |arguments, writer, context| writer.after_final(arguments.get_or_undefined(0), context),
            context,
        );
        self.is.final_called.set(true);
        self.is.sync.set(true);
        self.count_pending(1);
        self.life.call_hook(key!("_final"), &[], &done, context)?;
        self.is.sync.set(false);
        Ok(())
    }

    fn after_final(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        if self.is.prefinished.get() {
            return self.life.fail_for_repeat(error, context);
        }
        self.count_pending(-1);
        if error.to_boolean() {
            self.settle_end(error.clone(), context)?;
            let fail = if self.is.sync.get() { Life::fail_soon } else { Life::fail };
            return fail(&self.life, error, context);
        }
        if self.is_flushed() {
            self.prefinish(context)?;
            self.count_pending(1);
            soon(self, context, Self::finish);
        }
        Ok(())
    }

    pub(super) fn settle_end(&self, outcome: JsValue, context: &mut Context) -> JsResult<()> {
        let callbacks = std::mem::take(&mut *self.end_callbacks.borrow_mut());
        tell_all(&callbacks, &[outcome], context)
    }

    pub(super) fn finish(&self, context: &mut Context) -> JsResult<()> {
        let life = &self.life;
        self.count_pending(-1);
        self.is.finished.set(true);
        self.settle_end(JsValue::null(), context)?;
        life.emit(js_string!("finish"), context)?;
        if life.auto_destroy.get()
            && Reader::of(&life.stream, context)?.is_none_or(|reader| reader.is_done())
        {
            life.call(key!("destroy"), &[], context)?;
        }
        Ok(())
    }
}
