//! The reading side of a stream: a buffer between a producer that pushes and a consumer that reads
//! or is sent 'data'.

use std::cell::Cell;
use std::ops::Deref;
use std::slice;

use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, Trace, js_string,
};
use boa_gc::{Gc, GcRefCell};

use super::chunks::{Chunk, Chunks};
use super::life::Life;
use super::side::{Settings, Side, View, number};
use super::soon;
use super::writer::Writer;
use crate::api::{buffer, export};
use crate::bind::{self, Options, errors, key};

const LARGEST_READ: f64 = (1 << 30) as f64;
/// A source that answers at once asks for an announcement with every chunk. Up to this many wait in
/// the tick queue, as in Node; more would only repeat them.
const MOST_ANNOUNCEMENTS: u8 = 64;

#[derive(Clone, Trace, Finalize, JsData)]
pub(super) struct Reader(Gc<ReaderState>);

#[derive(Trace, Finalize)]
pub(super) struct ReaderState {
    pub life: Life,
    pub settings: Settings,
    pub chunks: Chunks,
    /// A `StringDecoder`.
    pub decoder: GcRefCell<Option<JsObject>>,
    /// The destinations of its pipes, and those of them that are full.
    pub pipes: GcRefCell<Vec<JsObject>>,
    pub blockers: GcRefCell<Vec<JsObject>>,
    /// `None` until the consumer has chosen a way to read.
    pub flowing: Cell<Option<bool>>,
    /// The ticks that are queued to announce a chunk.
    announcements: Cell<u8>,
    #[unsafe_ignore_trace]
    pub is: Flags,
}

#[derive(Default)]
pub(super) struct Flags {
    /// False for a side that is switched off.
    pub readable: Cell<bool>,
    /// The producer has pushed null.
    pub ended: Cell<bool>,
    /// The end came before anyone listened, so it is left to a 'readable' listener to announce.
    end_unheard: Cell<bool>,
    pub end_emitted: Cell<bool>,
    pub data_emitted: Cell<bool>,
    /// `_read` was called and has pushed nothing yet.
    pub reading: Cell<bool>,
    /// Within `_read`, or before the first: a push must not call the consumer back.
    pub sync: Cell<bool>,
    /// The consumer wants to hear of the next chunk.
    pub need_readable: Cell<bool>,
    /// `pause` was called more recently than `resume`.
    pub paused: Cell<bool>,
    pub readable_listening: Cell<bool>,
    pub data_listening: Cell<bool>,
    // Each of these three is set while its tick is queued.
    pub emitted_readable: Cell<bool>,
    pub reading_more: Cell<bool>,
    pub resume_scheduled: Cell<bool>,
}

impl Deref for Reader {
    type Target = ReaderState;

    fn deref(&self) -> &ReaderState {
        &self.0
    }
}

impl Side for Reader {
    const CLASS: &str = "ReadableState";
    const KEY: PropertyKey = key!("_readableState");
    const OWN_OBJECT_MODE: PropertyKey = key!("readableObjectMode");
    const OWN_HIGH_WATER_MARK: PropertyKey = key!("readableHighWaterMark");

    fn new(
        life: Life,
        settings: Settings,
        options: &Options,
        context: &mut Context,
    ) -> JsResult<Self> {
        let reader = Self(Gc::new(ReaderState {
            life,
            settings,
            chunks: Chunks::default(),
            decoder: GcRefCell::default(),
            pipes: GcRefCell::default(),
            blockers: GcRefCell::default(),
            flowing: Cell::default(),
            announcements: Cell::default(),
            is: Flags { readable: true.into(), sync: true.into(), ..Flags::default() },
        }));
        let encoding = options.get(key!("encoding"), context)?;
        if encoding.to_boolean() {
            reader.decode_as(&encoding, context)?;
        }
        Ok(reader)
    }

    fn life(&self) -> &Life {
        &self.life
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn expose(view: View<'_, Self>) -> View<'_, Self> {
        super::readable::expose(view)
    }
}

impl Reader {
    /// Called once `_construct` has ended.
    pub fn start(&self, context: &Context) {
        if self.is.need_readable.get() {
            self.read_ahead_soon(context);
        }
    }

    /// Switches the side off, for a duplex stream that only writes.
    pub fn disable(&self) {
        self.is.readable.set(false);
        self.reopen();
    }

    pub fn reopen(&self) {
        self.is.reading.set(false);
        self.is.end_unheard.set(false);
        self.is.ended.set(!self.is.readable.get());
        self.is.end_emitted.set(!self.is.readable.get());
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.chunks.length() == 0
    }

    #[inline]
    pub fn is_flowing(&self) -> bool {
        self.flowing.get() == Some(true)
    }

    #[inline]
    fn has_room(&self) -> bool {
        !self.is.ended.get() && self.settings.has_room(self.chunks.length())
    }

    fn is_within_mark(&self) -> bool {
        self.chunks.length() as f64 <= self.settings.high_water_mark.get()
    }

    #[inline]
    fn decoder(&self) -> Option<JsObject> {
        self.decoder.borrow().clone()
    }

    /// The encoding in which the consumer gets text, or null.
    pub fn encoding(&self, context: &mut Context) -> JsResult<JsValue> {
        self.decoder().map_or(Ok(JsValue::null()), |it| it.get(key!("encoding"), context))
    }

    pub fn decode_as(&self, encoding: &JsValue, context: &mut Context) -> JsResult<()> {
        let class = export("string_decoder", "StringDecoder", context)?.to_object(context)?;
        let decoder = class.construct(slice::from_ref(encoding), None, context)?;
        *self.decoder.borrow_mut() = Some(decoder.clone());
        let held = self.chunks.values(context)?.into_iter();
        let held = held.map(|chunk| decode(&decoder, chunk, context));
        let text = buffer::join_text(&held.collect::<JsResult<Vec<_>>>()?, context)?;
        self.chunks.clear();
        if !text.is_empty() {
            self.chunks.push_back(self.text_chunk(text));
        }
        Ok(())
    }

    fn text_chunk(&self, text: JsString) -> Chunk {
        if self.settings.object_mode.get() { Chunk::new(text.into(), 1) } else { Chunk::text(text) }
    }
}

fn decode(decoder: &JsObject, bytes: JsValue, context: &mut Context) -> JsResult<JsString> {
    bind::call_method(decoder, key!("write"), &[bytes], context)?.to_string(context)
}

/// The producer's half.
impl Reader {
    /// Says whether there is room for more.
    pub fn push(
        &self,
        value: &JsValue,
        encoding: &JsValue,
        context: &mut Context,
    ) -> JsResult<bool> {
        if value.is_null() {
            return self.end(context).map(|()| false);
        }
        let Some(mut chunk) = self.admit(value, encoding, context)? else { return Ok(false) };
        if chunk.size > 0 {
            if self.is.ended.get() {
                return self.life.fail_as("pushAfterEnd", &[], context).map(|()| false);
            }
            if !self.life.is_sound() {
                return Ok(false);
            }
            let is_raw = || match self.settings.object_mode.get() {
                true => !encoding.to_boolean(),
                false => !chunk.is_text(),
            };
            if let Some(decoder) = self.decoder().filter(|_| is_raw()) {
                chunk = self.text_chunk(decode(&decoder, chunk.into_value(context)?, context)?);
            }
        }
        // An empty push still answers `_read`.
        self.is.reading.set(false);
        if chunk.size > 0 {
            self.pass_on(chunk, Chunks::push_back, context)?;
        }
        self.read_ahead_soon(context);
        Ok(self.has_room())
    }

    pub fn unshift(
        &self,
        value: &JsValue,
        encoding: &JsValue,
        context: &mut Context,
    ) -> JsResult<bool> {
        if value.is_null() {
            return self.end(context).map(|()| false);
        }
        let Some(mut chunk) = self.admit(value, encoding, context)? else { return Ok(false) };
        if chunk.size == 0 {
            return Ok(self.has_room());
        }
        if value.is_string() && !chunk.is_text() && self.decoder().is_some() {
            let bytes = chunk.into_value(context)?.to_object(context)?;
            let encoding = self.encoding(context)?;
            let text = bind::call_method(&bytes, key!("toString"), &[encoding], context)?;
            chunk = Chunk::text(text.to_string(context)?);
        }
        if self.is.end_emitted.get() {
            self.life.fail_as("unshiftAfterEnd", &[], context)?;
        } else if self.life.is_sound() {
            self.pass_on(chunk, Chunks::push_front, context)?;
            self.read_ahead_soon(context);
        } else {
            return Ok(false);
        }
        Ok(self.has_room())
    }

    /// Makes a byte stream's chunk a Buffer, unless it is text in the consumer's encoding already.
    /// An invalid chunk fails the stream.
    #[inline]
    fn admit(
        &self,
        value: &JsValue,
        encoding: &JsValue,
        context: &mut Context,
    ) -> JsResult<Option<Chunk>> {
        if self.settings.object_mode.get() {
            return Ok(Some(Chunk::new(value.clone(), 1)));
        }
        if let Some(text) = value.as_string() {
            let encoding = self.settings.encoding_or_default(encoding);
            if encoding.strict_equals(&self.encoding(context)?) {
                return Ok(Some(Chunk::text(text)));
            }
            let (bytes, size) = buffer::from_text(&text, &encoding, context)?;
            return Ok(Some(Chunk::new(bytes, size)));
        }
        if let Some((bytes, size)) = buffer::from_view(value, context)? {
            return Ok(Some(Chunk::new(bytes, size)));
        }
        if value.is_undefined() {
            return Ok(Some(Chunk::text(js_string!())));
        }
        self.life.fail_as("invalidChunk", slice::from_ref(value), context).map(|()| None)
    }

    /// Sends a chunk straight to a consumer that waits for it, or else stores it.
    #[inline]
    fn pass_on(
        &self,
        chunk: Chunk,
        store: impl FnOnce(&Chunks, Chunk),
        context: &mut Context,
    ) -> JsResult<()> {
        let is = &self.is;
        if !is.sync.get() && self.is_flowing() && self.is_empty() && is.data_listening.get() {
            return self.deliver(&chunk.into_value(context)?, context);
        }
        store(&self.chunks, chunk);
        if is.need_readable.get() {
            self.announce_soon(context);
        }
        Ok(())
    }

    fn end(&self, context: &mut Context) -> JsResult<()> {
        let is = &self.is;
        is.reading.set(false);
        if is.ended.get() {
            return Ok(());
        }
        if let Some(decoder) = self.decoder() {
            let rest = bind::call_method(&decoder, key!("end"), &[], context)?.as_string();
            if let Some(rest) = rest.filter(|rest| !rest.is_empty()) {
                self.chunks.push_back(self.text_chunk(rest));
            }
        }
        is.ended.set(true);
        if !is.sync.get() {
            is.need_readable.set(false);
            is.emitted_readable.set(true);
            return self.announce(context);
        }
        is.end_unheard.set(!self.is_flowing() && !is.readable_listening.get());
        if !is.end_unheard.get() {
            self.announce_soon(context);
        }
        Ok(())
    }

    /// Calls `_read`, if the stream is in a state for that.
    #[inline]
    fn request(&self, context: &mut Context) -> JsResult<()> {
        if !self.life.is_sound() || !self.life.constructed.get() {
            return Ok(());
        }
        self.is.reading.set(true);
        self.is.sync.set(true);
        if self.is_empty() {
            self.is.need_readable.set(true);
        }
        let size = number(self.settings.high_water_mark.get());
        if let Err(error) = self.life.call(key!("_read"), &[size], context) {
            self.life.fail(&error.into_opaque(context)?, context)?;
        }
        self.is.sync.set(false);
        Ok(())
    }

    #[inline]
    fn read_ahead_soon(&self, context: &Context) {
        let is = &self.is;
        if !is.reading.get() && self.life.constructed.get() && !is.reading_more.replace(true) {
            soon(self, context, Self::read_ahead);
        }
    }

    /// Fills the buffer for as long as the producer answers at once.
    fn read_ahead(&self, context: &mut Context) -> JsResult<()> {
        while !self.is.ended.get() && !self.is.reading.get() {
            let before = self.chunks.length();
            if !(self.settings.is_below_mark(before) || self.is_flowing() && before == 0) {
                break;
            }
            self.top_up(context)?;
            if self.chunks.length() == before {
                break;
            }
        }
        self.is.reading_more.set(false);
        Ok(())
    }

    fn top_up(&self, context: &mut Context) -> JsResult<()> {
        context.check_interrupt()?;
        self.call_read(&[0.into()], context).map(drop)
    }

    /// `stream.read(...size)`.
    #[inline]
    pub fn call_read(&self, size: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        match self.life.keeps(key!("read"), &self.life.originals.read, context)? {
            true => self.read(size.get_or_undefined(0), context),
            false => self.life.call(key!("read"), size, context),
        }
    }

    /// `stream.push(value)`.
    #[inline]
    pub fn call_push(&self, value: &JsValue, context: &mut Context) -> JsResult<bool> {
        match self.life.keeps(key!("push"), &self.life.originals.push, context)? {
            true => self.push(value, &JsValue::undefined(), context),
            false => {
                Ok(self.life.call(key!("push"), slice::from_ref(value), context)?.to_boolean())
            }
        }
    }
}

/// The consumer's half.
impl Reader {
    /// A size of zero only tops the buffer up.
    pub fn read(&self, size: &JsValue, context: &mut Context) -> JsResult<JsValue> {
        let is = &self.is;
        let wanted = if size.is_undefined() { None } else { self.expect_size(size, context)? };
        if wanted != Some(0.0) {
            is.emitted_readable.set(false);
        } else if is.need_readable.get() && !self.has_room() {
            if is.ended.get() && self.is_empty() {
                self.finish_soon(context);
            } else {
                self.announce_soon(context);
            }
            return Ok(JsValue::null());
        }
        let mut amount = self.available(wanted);
        if is.ended.get() && amount == 0 {
            if self.is_empty() {
                self.finish_soon(context);
            }
            return Ok(JsValue::null());
        }

        let is_low = is.need_readable.get()
            || self.is_empty()
            || self.settings.is_below_mark(self.chunks.length() - amount);
        if is_low && !is.reading.get() && !is.ended.get() {
            self.request(context)?;
            if !is.reading.get() {
                amount = self.available(wanted);
            }
        }

        let chunk = if amount > 0 { self.chunks.take(amount, context)? } else { None };
        if chunk.is_none() && self.is_within_mark() {
            is.need_readable.set(true);
        }
        if self.is_empty() && !is.ended.get() {
            is.need_readable.set(true);
        } else if self.is_empty() && wanted != Some(chunk.as_ref().map_or(0.0, |_| amount as f64)) {
            self.finish_soon(context);
        }
        let Some(chunk) = chunk else { return Ok(JsValue::null()) };
        if !self.life.error_emitted.get() && !self.life.close_emitted.get() {
            self.deliver(&chunk, context)?;
        }
        Ok(chunk)
    }

    /// Makes room for a read of `size`, and gives that as an integer if it is a number at all.
    fn expect_size(&self, size: &JsValue, context: &mut Context) -> JsResult<Option<f64>> {
        let size = match size.as_number() {
            Some(whole) if f64::from(whole as i32) == whole || whole.fract() == 0.0 => whole,
            _ => {
                let parse = context.intrinsics().objects().parse_int();
                parse.call(size, &[size.clone(), 10.into()], context)?.to_number(context)?
            }
        };
        if size > self.settings.high_water_mark.get() {
            if size > LARGEST_READ {
                return Err(errors::out_of_range("size", "<= 1GiB", &size.into(), context));
            }
            self.settings.high_water_mark.set((size as u32).next_power_of_two().into());
        }
        Ok((!size.is_nan()).then_some(size))
    }

    /// How much a read of `wanted` would give.
    #[inline]
    fn available(&self, wanted: Option<f64>) -> usize {
        let length = self.chunks.length();
        match wanted {
            _ if length == 0 => 0,
            Some(..=0.0) => 0,
            _ if self.settings.object_mode.get() => self.chunks.first_size(),
            Some(wanted) if wanted <= length as f64 => wanted as usize,
            Some(_) if self.is.ended.get() => length,
            Some(_) => 0,
            None if !self.is_flowing() && self.decoder.borrow().is_some() => length,
            None => self.chunks.first_size(),
        }
    }

    #[inline]
    fn deliver(&self, chunk: &JsValue, context: &mut Context) -> JsResult<()> {
        self.blockers.borrow_mut().clear();
        self.is.data_emitted.set(true);
        self.life.emit_with(js_string!("data"), slice::from_ref(chunk), context)
    }

    fn flow(&self, context: &mut Context) -> JsResult<()> {
        while self.is_flowing() && !self.call_read(&[], context)?.is_null() {
            context.check_interrupt()?;
        }
        Ok(())
    }

    pub fn resume(&self, context: &Context) {
        if !self.is_flowing() {
            self.flowing.set(Some(!self.is.readable_listening.get()));
            if !self.is.resume_scheduled.replace(true) {
                soon(self, context, Self::start_flow);
            }
        }
        self.is.paused.set(false);
    }

    fn start_flow(&self, context: &mut Context) -> JsResult<()> {
        self.is.end_unheard.set(false);
        if !self.is.reading.get() {
            self.top_up(context)?;
        }
        self.is.resume_scheduled.set(false);
        self.life.emit(js_string!("resume"), context)?;
        self.flow(context)?;
        if self.is_flowing() && !self.is.reading.get() { self.top_up(context) } else { Ok(()) }
    }

    pub fn pause(&self, context: &mut Context) -> JsResult<()> {
        if self.flowing.replace(Some(false)) != Some(false) {
            self.life.emit(js_string!("pause"), context)?;
        }
        self.is.paused.set(true);
        Ok(())
    }

    pub fn has_listeners(&self, event: JsString, context: &mut Context) -> JsResult<bool> {
        Ok(self.life.call(key!("listenerCount"), &[event.into()], context)?.to_boolean())
    }

    /// Called when a 'data' listener is added.
    pub fn listen_for_data(&self, context: &mut Context) -> JsResult<()> {
        self.is.data_listening.set(true);
        if !self.is.readable_listening.get() {
            self.is.readable_listening.set(self.has_listeners(js_string!("readable"), context)?);
        }
        if self.flowing.get() != Some(false) {
            self.life.call(key!("resume"), &[], context)?;
        }
        Ok(())
    }

    /// Called when a 'readable' listener is added.
    pub fn listen_for_readable(&self, context: &Context) {
        let is = &self.is;
        if is.end_emitted.get() || is.readable_listening.replace(true) {
            return;
        }
        is.need_readable.set(true);
        is.emitted_readable.set(false);
        self.flowing.set(Some(false));
        if !self.is_empty() || is.end_unheard.get() {
            self.announce_soon(context);
        }
        if self.is_empty() && !is.reading.get() {
            soon(self, context, Self::top_up);
        }
    }

    /// Chooses the way of reading anew, after a 'readable' listener has gone.
    pub fn review_listeners(&self, context: &mut Context) -> JsResult<()> {
        let is = &self.is;
        is.readable_listening.set(self.has_listeners(js_string!("readable"), context)?);
        if is.resume_scheduled.get() && !is.paused.get() {
            self.flowing.set(Some(true));
        } else if is.data_listening.get() {
            self.life.call(key!("resume"), &[], context)?;
        } else if !is.readable_listening.get() {
            self.flowing.set(None);
        }
        Ok(())
    }

    #[inline]
    fn announce_soon(&self, context: &Context) {
        self.is.need_readable.set(false);
        if self.is.emitted_readable.replace(true) || self.announcements.get() == MOST_ANNOUNCEMENTS
        {
            return;
        }
        self.announcements.update(|count| count + 1);
        soon(self, context, |reader, context| {
            reader.announcements.update(|count| count - 1);
            reader.announce(context)
        });
    }

    fn announce(&self, context: &mut Context) -> JsResult<()> {
        let is = &self.is;
        if self.life.is_sound() && (!self.is_empty() || is.ended.get()) {
            self.life.emit(js_string!("readable"), context)?;
            is.emitted_readable.set(false);
        }
        if !self.is_flowing() && !is.ended.get() && self.is_within_mark() {
            is.need_readable.set(true);
        }
        self.flow(context)
    }

    fn finish_soon(&self, context: &Context) {
        if !self.is.end_emitted.get() {
            soon(self, context, Self::finish);
        }
    }

    fn finish(&self, context: &mut Context) -> JsResult<()> {
        let life = &self.life;
        let is_cut_short = life.has_failed() || life.close_emitted.get();
        if is_cut_short || !self.is_empty() || self.is.end_emitted.replace(true) {
            return Ok(());
        }
        life.emit(js_string!("end"), context)?;
        let is_writable = |life: &Life, context: &mut Context| {
            life.stream.get(key!("writable"), context).map(|writable| writable.to_boolean())
        };
        let allow_half_open = life.stream.get(key!("allowHalfOpen"), context)?.as_boolean();
        if allow_half_open == Some(false) && is_writable(life, context)? {
            soon(life, context, move |life, context| match is_writable(life, context)? {
                true => life.call(key!("end"), &[], context).map(drop),
                false => Ok(()),
            });
        } else if life.auto_destroy.get()
            && Writer::of(&life.stream, context)?.is_none_or(|writer| writer.is_done())
        {
            life.call(key!("destroy"), &[], context)?;
        }
        Ok(())
    }

    /// Whether it has nothing more to give, or never had.
    pub fn is_done(&self) -> bool {
        self.is.end_emitted.get() || !self.is.readable.get()
    }
}
