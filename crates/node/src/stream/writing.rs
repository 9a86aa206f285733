//! The writing side of a stream. A write waits in the backlog, is then with `_write`, which has one
//! at a time, and is at last acknowledged to its writer.

use std::cell::Cell;
use std::collections::VecDeque;
use std::slice;

use boa_engine::object::builtins::JsArray;
use boa_engine::{
    Context, Finalize, JsArgs, JsObject, JsResult, JsString, JsValue, Trace, js_string,
};
use boa_gc::GcRefCell;
use jsrun_host::bind::{self, hot, key};

use super::ending::Stage;
use super::exchange::Exchange;
use super::object::{tell, tell_soon};
use super::settings::{Settings, known_encoding};
use super::transform::Relay;
use super::{Fault, Stream, When};
use crate::buffer;

const BUFFER: JsString = js_string!("buffer");

#[derive(Default, Trace, Finalize)]
pub(super) struct Writing {
    pub is_on: Cell<bool>,
    pub settings: Settings,
    pub decodes_strings: Cell<bool>,
    #[unsafe_ignore_trace]
    pub stage: Cell<Stage>,
    /// Bytes, characters or objects that are in the backlog or with `_write`.
    pub length: Cell<usize>,
    pub owes_drain: Cell<bool>,

    pub backlog: GcRefCell<VecDeque<Write>>,
    pub corks: Cell<u32>,
    /// The backlog is being written out.
    pub is_flushing: Cell<bool>,

    /// With `_write`, which answers by calling `done`. That is made on first use.
    pub exchange: Exchange,
    done: GcRefCell<Option<JsObject>>,
    /// The size and the callback of what `_write` has.
    pub current_size: Cell<usize>,
    current_callback: Cell<Option<JsObject>>,
    /// A `Transform`'s way to its reading side.
    pub relay: GcRefCell<Option<Relay>>,

    pub unacknowledged: Cell<usize>,
    /// One for each queued tick that acknowledges writes.
    receipts: GcRefCell<VecDeque<Receipt>>,
    /// The last of them takes more writes, until any of those ticks comes.
    is_receipt_open: Cell<bool>,
    pub end_callbacks: GcRefCell<Vec<JsObject>>,
}

#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Write {
    chunk: JsValue,
    encoding: JsValue,
    size: usize,
    callback: Option<JsObject>,
}

/// A run of writes that have one callback, and that `_write` answered at once.
#[derive(Default, Trace, Finalize)]
struct Receipt {
    callback: Option<JsObject>,
    count: usize,
}

/// Whether there is room for more, or the error that a write was refused with.
pub(super) type Written = Result<bool, JsValue>;

impl Writing {
    /// Starts afresh. A side that is off is at its end from the start.
    pub fn open(&self, is_on: bool) {
        self.is_on.set(is_on);
        self.stage.set(if is_on { Stage::Open } else { Stage::Finished });
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        matches!(self.stage.get(), Stage::Open)
    }

    /// Whether it has nothing more to take, or never had.
    pub fn is_done(&self) -> bool {
        self.stage.get() == Stage::Finished || !self.is_on.get()
    }

    #[inline]
    pub fn has_backlog(&self) -> bool {
        !self.backlog.borrow().is_empty()
    }

    /// Whether there is anything to [`Stream::abandon`].
    pub fn has_waiters(&self) -> bool {
        self.has_backlog() || !self.end_callbacks.borrow().is_empty()
    }

    fn next_write(&self) -> Option<Write> {
        self.backlog.borrow_mut().pop_front()
    }

    #[inline]
    fn count_off(&self, writes: usize) {
        self.unacknowledged.update(|count| count.saturating_sub(writes));
    }

    /// Checks a chunk, and gives it as `_write` expects it, with its encoding and size.
    #[inline]
    fn prepare(
        &self,
        chunk: &JsValue,
        encoding: &JsValue,
        context: &mut Context,
    ) -> JsResult<(JsValue, JsValue, usize)> {
        if chunk.is_null() {
            return Err(Fault::NullValue.error(context));
        }
        if self.settings.object_mode.get() {
            return Ok((chunk.clone(), encoding.clone(), 1));
        }
        if encoding.to_boolean() && encoding.as_string() != Some(BUFFER) {
            known_encoding(encoding, context)?;
        }
        let (bytes, size) = match chunk.as_string() {
            Some(text) => {
                let encoding = self.settings.encoding_or_default(encoding);
                if !self.decodes_strings.get() {
                    return Ok((chunk.clone(), encoding, text.len()));
                }
                buffer::from_text(&text, &encoding, context)?
            }
            None => buffer::from_view(chunk, context)?
                .ok_or_else(|| Fault::InvalidChunk(chunk).error(context))?,
        };
        Ok((bytes, BUFFER.into(), size))
    }
}

impl Stream {
    pub fn write(
        &self,
        chunk: &JsValue,
        encoding: &JsValue,
        callback: Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<Written> {
        let writing = &self.writing;
        let (chunk, encoding, size) = writing.prepare(chunk, encoding, context)?;
        if !writing.is_open() || self.life.is_destroyed() {
            return self.refuse(callback, context).map(Err);
        }
        writing.unacknowledged.update(|count| count + 1);
        writing.length.update(|length| length + size);
        let write = Write { chunk, encoding, size, callback };
        if self.may_send() && !self.life.has_failed() {
            self.send(write, context)?;
        } else {
            writing.backlog.borrow_mut().push_back(write);
        }
        let has_room = writing.settings.has_room(writing.length.get());
        if !has_room {
            writing.owes_drain.set(true);
        }
        Ok(Ok(has_room && self.life.is_sound()))
    }

    #[cold]
    fn refuse(&self, callback: Option<JsObject>, context: &mut Context) -> JsResult<JsValue> {
        let is_open = self.writing.is_open();
        let error = if is_open { Fault::Destroyed("write") } else { Fault::WriteAfterEnd }
            .value(context)?;
        if let Some(callback) = callback {
            tell_soon(callback, slice::from_ref(&error), context);
        }
        self.fail(&error, When::Soon, context).map(|()| error)
    }

    #[inline]
    fn may_send(&self) -> bool {
        let writing = &self.writing;
        !writing.exchange.is_owed.get() && writing.corks.get() == 0 && self.life.is_ready.get()
    }

    /// Writes out the backlog: all at once through `_writev`, or while `_write` keeps up.
    pub fn flush(&self, context: &mut Context) -> JsResult<()> {
        let writing = &self.writing;
        if !writing.has_backlog()
            || !self.may_send()
            || self.life.is_destroyed()
            || writing.is_flushing.replace(true)
        {
            return Ok(());
        }
        let is_batch = writing.backlog.borrow().len() > 1;
        if is_batch && self.object.get(key!("_writev"), context)?.to_boolean() {
            self.send_backlog(context)?;
        } else {
            while !writing.exchange.is_owed.get()
                && let Some(write) = writing.next_write()
            {
                context.check_interrupt()?;
                self.send(write, context)?;
            }
        }
        writing.is_flushing.set(false);
        Ok(())
    }

    #[inline]
    fn send(&self, write: Write, context: &mut Context) -> JsResult<()> {
        let Write { chunk, encoding, size, callback } = write;
        let done = self.entrust(size, callback, context);
        self.writing.exchange.run(|| {
            if self.life.is_destroyed() {
                self.settle(&Fault::Destroyed("write").value(context)?, context)
            } else if self.is_transform(context)? {
                self.transform(chunk, encoding, done, context)
            } else {
                self.call(hot!("_write"), &[chunk, encoding, done.into()], context).map(drop)
            }
        })
    }

    /// Makes the whole backlog one write.
    fn send_backlog(&self, context: &mut Context) -> JsResult<()> {
        let writing = &self.writing;
        let writes = std::mem::take(&mut *writing.backlog.borrow_mut());
        writing.count_off(writes.len().saturating_sub(1));
        let callbacks: Vec<_> = writes.iter().filter_map(|write| write.callback.clone()).collect();
        let tell_all = |outcome: &[JsValue], all: &Vec<JsObject>, context: &mut Context| {
            all.iter().try_for_each(|callback| tell(Some(callback), outcome, context))
        };
        let joint = (!callbacks.is_empty()).then(|| bind::callback(callbacks, tell_all, context));
        let are_bytes = writes.iter().all(|write| write.encoding.as_string() == Some(BUFFER));
        let batch = describe(writes, context)?;
        batch.create_data_property(key!("allBuffers"), are_bytes, context)?;
        let arguments = [batch.into(), self.entrust(writing.length.get(), joint, context).into()];
        writing.exchange.run(|| self.call(key!("_writev"), &arguments, context).map(drop))
    }

    /// Notes what `_write` is about to get, and gives the function that it answers with.
    #[inline]
    fn entrust(&self, size: usize, callback: Option<JsObject>, context: &Context) -> JsObject {
        let writing = &self.writing;
        writing.current_size.set(size);
        writing.current_callback.set(callback);
        let known = writing.done.borrow().clone();
        known.unwrap_or_else(|| {
            let done = bind::callback(
                self.clone(),
                |arguments, stream, context| stream.settle(arguments.get_or_undefined(0), context),
                context,
            );
            writing.done.borrow_mut().insert(done).clone()
        })
    }

    /// Calls what `_write` got as its callback, with no error.
    #[inline]
    pub fn call_done(&self, done: &JsObject, context: &mut Context) -> JsResult<()> {
        let is_own = self.writing.done.borrow().as_ref() == Some(done);
        if is_own {
            self.settle(&JsValue::undefined(), context)
        } else {
            tell(Some(done), &[], context)
        }
    }

    /// Takes the answer of `_write`.
    fn settle(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        let writing = &self.writing;
        if !writing.exchange.is_owed.replace(false) {
            return self.fail_with(Fault::MultipleCallback, context);
        }
        let (when, callback) = (writing.exchange.when(), writing.current_callback.take());
        writing.length.update(|length| length.saturating_sub(writing.current_size.take()));
        if error.to_boolean() {
            self.life.record(error);
            let error = error.clone();
            return self.at(when, context, move |stream, context| {
                stream.writing.count_off(1);
                tell(callback.as_ref(), slice::from_ref(&error), context)?;
                stream.abandon(context)?;
                stream.fail(&error, When::Now, context)
            });
        }
        if writing.has_backlog() {
            self.flush(context)?;
        }
        match when {
            When::Now => self.acknowledge(&Receipt { callback, count: 1 }, context),
            When::Soon => self.issue_receipt(callback, context),
        }
    }

    /// Has a write acknowledged in a tick, if anything would come of that.
    #[inline]
    fn issue_receipt(&self, callback: Option<JsObject>, context: &mut Context) -> JsResult<()> {
        let writing = &self.writing;
        let is_open = writing.is_receipt_open.get();
        let has_sequel = || {
            writing.settings.object_mode.get()
                || writing.owes_drain.get() && writing.length.get() == 0
                || self.life.is_destroyed()
        };
        if callback.is_none() && (is_open || !has_sequel()) {
            writing.count_off(1);
            // Whatever began a flush goes on from there.
            let is_last = !writing.is_open() && !writing.is_flushing.get();
            return if is_last { self.advance(When::Soon, context) } else { Ok(()) };
        }
        let mut receipts = writing.receipts.borrow_mut();
        match receipts.back_mut() {
            Some(last) if is_open && last.callback == callback => last.count += 1,
            _ => {
                receipts.push_back(Receipt { callback, count: 1 });
                writing.is_receipt_open.set(true);
                self.soon(context, |stream, context| {
                    stream.writing.is_receipt_open.set(false);
                    let receipt = stream.writing.receipts.borrow_mut().pop_front();
                    stream.acknowledge(&receipt.unwrap_or_default(), context)
                });
            }
        }
        Ok(())
    }

    fn acknowledge(&self, receipt: &Receipt, context: &mut Context) -> JsResult<()> {
        let writing = &self.writing;
        if writing.length.get() == 0 && self.awaits_drain() {
            writing.owes_drain.set(false);
            self.emit(js_string!("drain"), context)?;
        }
        for _ in 0..receipt.count {
            writing.count_off(1);
            tell(receipt.callback.as_ref(), &[JsValue::null()], context)?;
        }
        match self.life.is_destroyed() {
            true => self.abandon(context),
            false if writing.is_open() => Ok(()),
            false => self.advance(When::Soon, context),
        }
    }

    #[inline]
    pub fn awaits_drain(&self) -> bool {
        self.writing.owes_drain.get() && self.writing.is_open() && !self.life.is_destroyed()
    }

    /// Fails everything that waits behind the write in progress, once that has ended.
    pub fn abandon(&self, context: &mut Context) -> JsResult<()> {
        let writing = &self.writing;
        if writing.exchange.is_owed.get() {
            return Ok(());
        }
        let reason = |method, context: &mut Context| {
            self.life.error().map_or_else(|| Fault::Destroyed(method).value(context), Ok)
        };
        while let Some(write) = writing.next_write() {
            writing.length.update(|length| length.saturating_sub(write.size));
            if write.callback.is_some() {
                tell(write.callback.as_ref(), &[reason("write", context)?], context)?;
            }
        }
        if writing.has_waiters() {
            self.answer_end(&reason("end", context)?, context)
        } else {
            Ok(())
        }
    }
}

/// Writes as `_writev` gets them.
pub(super) fn describe(writes: VecDeque<Write>, context: &mut Context) -> JsResult<JsArray> {
    let nothing = bind::callback((), |_, (), _| Ok(()), context);
    let mut entries = Vec::with_capacity(writes.len());
    for write in writes {
        let entry = bind::object(context);
        entry.create_data_property(key!("chunk"), write.chunk, context)?;
        entry.create_data_property(key!("encoding"), write.encoding, context)?;
        let callback = write.callback.unwrap_or_else(|| nothing.clone());
        entry.create_data_property(key!("callback"), callback, context)?;
        entries.push(entry.into());
    }
    Ok(JsArray::from_iter(entries, context))
}
