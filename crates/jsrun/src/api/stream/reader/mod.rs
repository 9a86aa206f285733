//! The reading side of a stream: a buffer between a producer that pushes and a consumer that reads
//! or is sent 'data'.

mod consume;
mod produce;

use std::cell::Cell;
use std::ops::Deref;
use std::slice;

use boa_engine::property::PropertyKey;
use boa_engine::{Context, Finalize, JsData, JsObject, JsResult, JsString, JsValue, Trace};
use boa_gc::{Gc, GcRefCell};

use super::chunks::{Chunk, Chunks};
use super::life::Life;
use super::side::{Settings, Side, View};
use crate::api::{buffer, export};
use crate::bind::{self, Hot, Name, Options, hot, key};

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
    const KEY: Hot = hot!("_readableState");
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
        self.decoder().map_or(Ok(JsValue::null()), |it| hot!("encoding").get(&it, context))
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
    bind::call_method(decoder, hot!("write"), &[bytes], context)?.to_string(context)
}
