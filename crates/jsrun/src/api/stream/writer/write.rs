//! From `write` to its callback.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};

use super::{Receipt, Write, Writer, Written, describe, destroyed_before, tell_all};
use crate::api::buffer;
use crate::api::process::queue_tick;
use crate::api::stream::life::tell;
use crate::api::stream::side::known_encoding;
use crate::api::stream::{fault, soon, throw, transform};
use crate::bind::{self, hot, key};
use crate::runtime::Callback;

const BUFFER: JsString = js_string!("buffer");

impl Writer {
    pub fn write(
        &self,
        chunk: &JsValue,
        encoding: &JsValue,
        callback: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<Written> {
        let (life, is) = (&self.life, &self.is);
        let write = self.admit(chunk, encoding, callback, context)?;
        if is.ending.get() || life.destroyed.get() {
            return self.refuse(write.callback, context).map(Written::Refused);
        }
        self.count_pending(1);
        self.length.update(|length| length + write.size);
        if is.writing.get() || self.corked.get() > 0 || life.has_failed() || !life.constructed.get()
        {
            self.backlog.borrow_mut().push_back(write);
        } else {
            self.send(write, context)?;
        }
        let has_room = self.settings.has_room(self.length.get());
        if !has_room {
            is.need_drain.set(true);
        }
        Ok(Written::Accepted { has_room: has_room && life.is_sound() })
    }

    /// Checks a chunk, and makes it what `_write` expects.
    #[inline]
    fn admit(
        &self,
        chunk: &JsValue,
        encoding: &JsValue,
        callback: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<Write> {
        if chunk.is_null() {
            return throw("nullValue", &[], context);
        }
        if self.settings.object_mode.get() {
            return Ok(Write {
                chunk: chunk.clone(),
                encoding: encoding.clone(),
                size: 1,
                callback,
            });
        }
        if encoding.to_boolean() && encoding.as_string() != Some(BUFFER) {
            known_encoding(encoding, context)?;
        }
        let bytes = match chunk.as_string() {
            Some(text) => {
                let encoding = self.settings.encoding_or_default(encoding);
                if !self.is.decode_strings.get() {
                    return Ok(Write {
                        chunk: chunk.clone(),
                        encoding,
                        size: text.len(),
                        callback,
                    });
                }
                Some(buffer::from_text(&text, &encoding, context)?)
            }
            None => buffer::from_view(chunk, context)?,
        };
        match bytes {
            Some((chunk, size)) => Ok(Write { chunk, encoding: BUFFER.into(), size, callback }),
            None => throw("invalidChunk", std::slice::from_ref(chunk), context),
        }
    }

    #[cold]
    fn refuse(&self, callback: Option<JsObject>, context: &mut Context) -> JsResult<JsValue> {
        let error = match self.is.ending.get() {
            true => fault("writeAfterEnd", &[], context)?,
            false => destroyed_before("write", context)?,
        };
        if let Some(callback) = callback {
            queue_tick(Callback::call(callback, std::slice::from_ref(&error), context), context);
        }
        self.life.fail_soon(&error, context).map(|()| error)
    }

    #[inline]
    fn send(&self, write: Write, context: &mut Context) -> JsResult<()> {
        let done = self.begin(write.size, write.callback, context);
        if self.life.destroyed.get() {
            self.complete(&destroyed_before("write", context)?, context)?;
        } else if self.is_transform(context)? {
            transform::start(self, write.chunk, write.encoding, done, context)?;
        } else {
            self.life.call(hot!("_write"), &[write.chunk, write.encoding, done.into()], context)?;
        }
        self.is.sync.set(false);
        Ok(())
    }

    /// Whether `_write` is that of a `Transform`, and has been called before.
    #[inline]
    fn is_transform(&self, context: &mut Context) -> JsResult<bool> {
        let has_relay = self.relay.borrow().is_some();
        Ok(has_relay && self.life.keeps(hot!("_write"), &self.life.originals.transform, context)?)
    }

    /// Calls what `_write` got as its callback, with no error.
    #[inline]
    pub fn call_done(&self, done: &JsObject, context: &mut Context) -> JsResult<()> {
        let is_own = self.on_write.borrow().as_ref() == Some(done);
        if is_own {
            self.complete(&JsValue::undefined(), context)
        } else {
            tell(Some(done), &[], context)
        }
    }

    /// Notes that a write starts, and gives the function that ends it.
    #[inline]
    fn begin(&self, size: usize, callback: Option<JsObject>, context: &Context) -> JsObject {
        self.current_size.set(size);
        self.current_callback.set(callback);
        self.is.writing.set(true);
        self.is.sync.set(true);
        let known = self.on_write.borrow().clone();
        known.unwrap_or_else(|| self.make_on_write(context))
    }

    #[cold]
    fn make_on_write(&self, context: &Context) -> JsObject {
        let on_write = bind::callback(
            self.clone(),
            |arguments, writer, context| writer.complete(arguments.get_or_undefined(0), context),
            context,
        );
        self.on_write.borrow_mut().insert(on_write).clone()
    }

    fn complete(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        if !self.is.writing.replace(false) {
            return self.life.fail_as("multipleCallback", &[], context);
        }
        let (is_sync, callback) = (self.is.sync.get(), self.current_callback.take());
        self.length.update(|length| length.saturating_sub(self.current_size.take()));
        if error.to_boolean() {
            self.life.record(error);
            let error = error.clone();
            let report = move |writer: &Self, context: &mut Context| {
                writer.count_pending(-1);
                tell(callback.as_ref(), std::slice::from_ref(&error), context)?;
                writer.abandon(context)?;
                writer.life.fail(&error, context)
            };
            if !is_sync {
                return report(self, context);
            }
            soon(self, context, report);
            return Ok(());
        }
        if self.has_backlog() {
            self.flush(context)?;
        }
        match is_sync {
            true => self.acknowledge_soon(callback, context),
            false => self.acknowledge(&Receipt { callback, count: 1 }, context),
        }
    }

    /// Acknowledges a write that ended at once. A run of writes with one callback shares a tick,
    /// and bytes that nobody waits for need none.
    #[inline]
    fn acknowledge_soon(&self, callback: Option<JsObject>, context: &mut Context) -> JsResult<()> {
        let is_open = self.is.receipt_open.get();
        if callback.is_none() {
            let is_awaited = self.settings.object_mode.get()
                || self.is.need_drain.get() && self.length.get() == 0
                || self.life.destroyed.get();
            if is_open || !is_awaited {
                self.count_pending(-1);
                // Whatever began the flush goes on from there.
                return if self.is.flushing.get() { Ok(()) } else { self.advance_soon(context) };
            }
        }
        let mut receipts = self.receipts.borrow_mut();
        if let Some(last) = receipts.back_mut().filter(|last| is_open && last.callback == callback)
        {
            last.count += 1;
            return Ok(());
        }
        receipts.push_back(Receipt { callback, count: 1 });
        drop(receipts);
        self.is.receipt_open.set(true);
        soon(self, context, |writer, context| {
            writer.is.receipt_open.set(false);
            let receipt = writer.receipts.borrow_mut().pop_front();
            receipt.map_or(Ok(()), |receipt| writer.acknowledge(&receipt, context))
        });
        Ok(())
    }

    fn acknowledge(&self, receipt: &Receipt, context: &mut Context) -> JsResult<()> {
        let is_idle = self.length.get() == 0 && !self.is.ending.get() && !self.life.destroyed.get();
        if is_idle && self.is.need_drain.replace(false) {
            self.life.emit(js_string!("drain"), context)?;
        }
        for _ in 0..receipt.count {
            self.count_pending(-1);
            tell(receipt.callback.as_ref(), &[JsValue::null()], context)?;
        }
        if self.life.destroyed.get() {
            self.abandon(context)?;
        }
        self.advance_soon(context)
    }

    pub fn uncork(&self, context: &mut Context) -> JsResult<()> {
        let Some(corked) = self.corked.get().checked_sub(1) else { return Ok(()) };
        self.corked.set(corked);
        if self.is.writing.get() { Ok(()) } else { self.flush(context) }
    }

    fn next_write(&self) -> Option<Write> {
        self.backlog.borrow_mut().pop_front()
    }

    /// Writes out the backlog: all at once through `_writev`, or while `_write` keeps up.
    pub(super) fn flush(&self, context: &mut Context) -> JsResult<()> {
        let life = &self.life;
        let is_held = self.corked.get() > 0 || life.destroyed.get() || !life.constructed.get();
        if is_held || !self.has_backlog() || self.is.flushing.replace(true) {
            return Ok(());
        }
        let is_batch = self.backlog.borrow().len() > 1;
        if is_batch && life.stream.get(key!("_writev"), context)?.to_boolean() {
            self.send_backlog(context)?;
        } else {
            while let Some(write) = self.next_write() {
                self.send(write, context)?;
                if self.is.writing.get() {
                    break;
                }
                context.check_interrupt()?;
            }
        }
        self.is.flushing.set(false);
        Ok(())
    }

    fn send_backlog(&self, context: &mut Context) -> JsResult<()> {
        let writes = std::mem::take(&mut *self.backlog.borrow_mut());
        self.count_pending(1 - writes.len() as i64);
        let callbacks: Vec<_> = writes.iter().filter_map(|write| write.callback.clone()).collect();
        let joint = (!callbacks.is_empty()).then(|| {
            bind::callback(
                callbacks,
                |outcome, all, context| tell_all(all, outcome, context),
                context,
            )
        });
        let are_bytes = writes.iter().all(|write| write.encoding.as_string() == Some(BUFFER));
        let batch = describe(writes, context)?;
        batch.create_data_property(key!("allBuffers"), are_bytes, context)?;
        let done = self.begin(self.length.get(), joint, context);
        self.life.call(key!("_writev"), &[batch.into(), done.into()], context)?;
        self.is.sync.set(false);
        Ok(())
    }

    /// Called as the stream is destroyed.
    pub fn abandon_soon(&self, context: &Context) {
        if self.has_backlog() || !self.end_callbacks.borrow().is_empty() {
            soon(self, context, Self::abandon);
        }
    }

    /// Fails everything that waits behind the write in progress, once that has ended.
    fn abandon(&self, context: &mut Context) -> JsResult<()> {
        if self.is.writing.get() {
            return Ok(());
        }
        let reason = |method, context: &mut Context| {
            self.life.error().map_or_else(|| destroyed_before(method, context), Ok)
        };
        while let Some(write) = self.next_write() {
            self.length.update(|length| length.saturating_sub(write.size));
            if write.callback.is_some() {
                tell(write.callback.as_ref(), &[reason("write", context)?], context)?;
            }
        }
        if self.end_callbacks.borrow().is_empty() {
            return Ok(());
        }
        self.settle_end(reason("end", context)?, context)
    }
}
