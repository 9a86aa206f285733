//! The writing side of a stream: it hands `_write` one chunk at a time and queues the rest.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Deref;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, Trace, js_string,
};
use boa_gc::{Gc, GcRefCell};

use super::life::{Life, tell};
use super::reader::Reader;
use super::side::{Settings, Side, View, known_encoding};
use super::transform::{self, Relay};
use super::{fault, soon, throw};
use crate::api::buffer;
use crate::api::process::queue_tick;
use crate::bind::{self, Options, key};
use crate::runtime::Callback;

const BUFFER: JsString = js_string!("buffer");

#[derive(Clone, Trace, Finalize, JsData)]
pub(super) struct Writer(Gc<WriterState>);

#[derive(Trace, Finalize)]
pub(super) struct WriterState {
    pub life: Life,
    pub settings: Settings,
    pub backlog: GcRefCell<VecDeque<Write>>,
    /// Bytes, characters or objects that are queued or being written.
    pub length: Cell<usize>,
    pub corked: Cell<u32>,
    /// Writes, and `_final`, that have yet to call back.
    pub pending: Cell<i64>,
    /// The size and the callback of what `_write` has.
    pub current_size: Cell<usize>,
    current_callback: Cell<Option<JsObject>>,
    /// What `_write` gets as its callback. Made on first use.
    on_write: GcRefCell<Option<JsObject>>,
    /// One for each queued tick that acknowledges writes.
    receipts: GcRefCell<VecDeque<Receipt>>,
    end_callbacks: GcRefCell<Vec<JsObject>>,
    /// A `Transform`'s way to its reading side.
    pub relay: GcRefCell<Option<Relay>>,
    /// `Some(false)` for a side that is switched off.
    pub writable: Cell<Option<bool>>,
    #[unsafe_ignore_trace]
    pub is: Flags,
}

#[derive(Default)]
pub(super) struct Flags {
    pub decode_strings: Cell<bool>,
    pub need_drain: Cell<bool>,
    /// `_write` has a chunk.
    pub writing: Cell<bool>,
    /// Within `_write` or `_final`: its callback must not reach the user before a tick.
    pub sync: Cell<bool>,
    /// The backlog is being written out.
    pub flushing: Cell<bool>,
    /// The last receipt takes more writes that have the same callback.
    receipt_open: Cell<bool>,
    // The stages of `end()`, in order.
    pub ending: Cell<bool>,
    pub ended: Cell<bool>,
    pub final_called: Cell<bool>,
    pub prefinished: Cell<bool>,
    pub finished: Cell<bool>,
}

#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Write {
    chunk: JsValue,
    encoding: JsValue,
    size: usize,
    callback: Option<JsObject>,
}

/// Writes that ended at once, whose callback awaits a tick.
#[derive(Trace, Finalize)]
struct Receipt {
    callback: Option<JsObject>,
    count: usize,
}

pub(super) enum Written {
    Accepted { has_room: bool },
    Refused(JsValue),
}

impl Written {
    pub fn has_room(&self) -> bool {
        matches!(self, Self::Accepted { has_room: true })
    }
}

impl Deref for Writer {
    type Target = WriterState;

    fn deref(&self) -> &WriterState {
        &self.0
    }
}

impl Side for Writer {
    const CLASS: &str = "WritableState";
    const KEY: PropertyKey = key!("_writableState");
    const OWN_OBJECT_MODE: PropertyKey = key!("writableObjectMode");
    const OWN_HIGH_WATER_MARK: PropertyKey = key!("writableHighWaterMark");

    fn new(
        life: Life,
        settings: Settings,
        options: &Options,
        context: &mut Context,
    ) -> JsResult<Self> {
        let decode_strings = options.is_not_false(key!("decodeStrings"), context)?.into();
        Ok(Self(Gc::new(WriterState {
            life,
            settings,
            backlog: GcRefCell::default(),
            length: Cell::default(),
            corked: Cell::default(),
            pending: Cell::default(),
            current_size: Cell::default(),
            current_callback: Cell::default(),
            on_write: GcRefCell::default(),
            receipts: GcRefCell::default(),
            end_callbacks: GcRefCell::default(),
            relay: GcRefCell::default(),
            writable: Cell::default(),
            is: Flags { decode_strings, sync: true.into(), ..Flags::default() },
        })))
    }

    fn life(&self) -> &Life {
        &self.life
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn expose(view: View<'_, Self>) -> View<'_, Self> {
        super::writable::expose(view)
    }
}

/// Writing.
impl Writer {
    /// Called once `_construct` has ended.
    pub fn start(&self, context: &mut Context) -> JsResult<()> {
        if !self.is.writing.get() {
            self.flush(context)?;
        }
        if self.prepare_finish(context)? && self.is_flushed() {
            self.count_pending(1);
            self.finish(context)?;
        }
        Ok(())
    }

    /// Switches the side off, for a duplex stream that only reads.
    pub fn disable(&self) {
        self.writable.set(Some(false));
        self.reopen();
    }

    pub fn is_disabled(&self) -> bool {
        self.writable.get() == Some(false)
    }

    /// Whether it has nothing more to take, or never had.
    pub fn is_done(&self) -> bool {
        self.is.finished.get() || self.is_disabled()
    }

    pub fn reopen(&self) {
        self.is.final_called.set(false);
        self.is.prefinished.set(false);
        for stage in [&self.is.ending, &self.is.ended, &self.is.finished] {
            stage.set(self.is_disabled());
        }
    }

    #[inline]
    fn count_pending(&self, change: i64) {
        self.pending.update(|pending| pending + change);
    }

    #[inline]
    fn has_backlog(&self) -> bool {
        !self.backlog.borrow().is_empty()
    }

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
            self.life.call(key!("_write"), &[write.chunk, write.encoding, done.into()], context)?;
        }
        self.is.sync.set(false);
        Ok(())
    }

    /// Whether `_write` is that of a `Transform`, and has been called before.
    #[inline]
    fn is_transform(&self, context: &mut Context) -> JsResult<bool> {
        let has_relay = self.relay.borrow().is_some();
        Ok(has_relay && self.life.keeps(key!("_write"), &self.life.originals.transform, context)?)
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
    fn flush(&self, context: &mut Context) -> JsResult<()> {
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

/// Ending.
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
    fn is_flushed(&self) -> bool {
        let (life, is) = (&self.life, &self.is);
        is.ending.get()
            && !(is.finished.get() || is.writing.get() || self.length.get() > 0)
            && !(self.has_backlog() || life.error_emitted.get())
            && life.constructed.get()
            && life.is_sound()
    }

    /// Calls `_final` if its time has come, and says whether only 'finish' is left to do.
    #[inline]
    fn prepare_finish(&self, context: &mut Context) -> JsResult<bool> {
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
    fn advance_soon(&self, context: &mut Context) -> JsResult<()> {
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

    fn settle_end(&self, outcome: JsValue, context: &mut Context) -> JsResult<()> {
        let callbacks = std::mem::take(&mut *self.end_callbacks.borrow_mut());
        tell_all(&callbacks, &[outcome], context)
    }

    fn finish(&self, context: &mut Context) -> JsResult<()> {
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

fn tell_all(callbacks: &[JsObject], outcome: &[JsValue], context: &mut Context) -> JsResult<()> {
    callbacks.iter().try_for_each(|callback| tell(Some(callback), outcome, context))
}

fn destroyed_before(method: &str, context: &mut Context) -> JsResult<JsValue> {
    fault("destroyed", &[js_string!(method).into()], context)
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
