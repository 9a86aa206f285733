//! The state of the reading side: a buffer between a producer that pushes and a consumer that reads
//! or is sent 'data'. `produce` and `consume` move it.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use boa_engine::{Context, Finalize, JsObject, JsResult, JsString, JsValue, Trace};
use boa_gc::GcRefCell;
use jsrun_host::bind::{self, Name, hot};
use jsrun_loop::Id;

use super::chunks::{Chunk, Chunks};
use super::exchange::Exchange;
use super::settings::Settings;
use crate::buffer;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Supply {
    #[default]
    Open,
    /// The producer pushed null before anyone listened, so a first 'readable' listener is told.
    EndedUnheard,
    Ended,
    /// 'end' was emitted.
    Exhausted,
}

/// How chunks leave the buffer.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Mode {
    /// The first 'data' listener will start the flow.
    #[default]
    Undecided,
    Flowing,
    /// Only by `read`.
    Held,
}

#[derive(Default, Trace, Finalize)]
pub(super) struct Reading {
    pub is_on: Cell<bool>,
    pub settings: Settings,
    pub chunks: Chunks,
    /// A `StringDecoder`.
    pub decoder: GcRefCell<Option<JsObject>>,
    #[unsafe_ignore_trace]
    pub supply: Cell<Supply>,
    /// With `_read`, which answers by pushing.
    pub exchange: Exchange,
    /// A tick is queued to fill the buffer.
    pub will_fill: Cell<bool>,

    #[unsafe_ignore_trace]
    pub mode: Cell<Mode>,
    /// A tick is queued to start the flow.
    pub will_flow: Cell<bool>,
    /// `pause` was called more recently than `resume`.
    pub is_paused: Cell<bool>,
    pub hears_data: Cell<bool>,
    pub hears_readable: Cell<bool>,
    /// How many of the 'readable' listeners are those of `for await`.
    pub iterators: Cell<u32>,
    pub has_delivered: Cell<bool>,
    /// The destinations of its pipes, and those of them that are full.
    pub pipes: GcRefCell<Vec<JsObject>>,
    pub blockers: GcRefCell<Vec<JsObject>>,

    /// A notice is a 'readable' event. The consumer wants one for the next chunk.
    pub wants_notice: Cell<bool>,
    /// One is on its way, and the consumer has not read since.
    pub has_notice: Cell<bool>,
    /// The queued ticks of notices, and how many each stands for. Only in a run is a tick's id known.
    #[unsafe_ignore_trace]
    pub notices: RefCell<VecDeque<(Option<Id>, usize)>>,
}

impl Reading {
    /// Starts afresh. A side that is off is at its end from the start.
    pub fn open(&self, is_on: bool) {
        self.is_on.set(is_on);
        self.supply.set(if is_on { Supply::Open } else { Supply::Exhausted });
        self.exchange.is_owed.set(false);
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        matches!(self.supply.get(), Supply::Open)
    }

    pub fn is_exhausted(&self) -> bool {
        self.supply.get() == Supply::Exhausted
    }

    /// Whether it has nothing more to give, or never had.
    pub fn is_done(&self) -> bool {
        self.is_exhausted() || !self.is_on.get()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.chunks.length() == 0
    }

    #[inline]
    pub fn is_flowing(&self) -> bool {
        matches!(self.mode.get(), Mode::Flowing)
    }

    #[inline]
    pub fn has_room(&self) -> bool {
        self.is_open() && self.settings.has_room(self.chunks.length())
    }

    /// A consumer that came away empty-handed is told of the next chunk, unless it has left the
    /// buffer over the mark.
    pub fn await_chunk(&self) {
        if self.chunks.length() as f64 <= self.settings.high_water_mark.get() {
            self.wants_notice.set(true);
        }
    }

    #[inline]
    pub fn decoder(&self) -> Option<JsObject> {
        self.decoder.borrow().clone()
    }

    /// The encoding in which the consumer gets text, or null.
    pub fn encoding(&self, context: &mut Context) -> JsResult<JsValue> {
        self.decoder().map_or(Ok(JsValue::null()), |it| hot!("encoding").get(&it, context))
    }

    pub fn decode_as(&self, encoding: &JsValue, context: &mut Context) -> JsResult<()> {
        let decoder = buffer::decoder::create(encoding, context)?;
        *self.decoder.borrow_mut() = Some(decoder.clone());
        let held = self.chunks.values(context)?.into_iter();
        let held = held.map(|chunk| decode(&decoder, chunk, context));
        let text = buffer::join_text(&held.collect::<JsResult<Vec<_>>>()?, context)?;
        self.chunks.clear();
        self.store_text(text);
        Ok(())
    }

    pub fn store_text(&self, text: JsString) {
        if !text.is_empty() {
            self.chunks.push_back(self.text_chunk(text));
        }
    }

    pub fn text_chunk(&self, text: JsString) -> Chunk {
        if self.settings.object_mode.get() { Chunk::new(text.into(), 1) } else { Chunk::text(text) }
    }
}

pub(super) fn decode(by: &JsObject, bytes: JsValue, context: &mut Context) -> JsResult<JsString> {
    bind::call_method(by, hot!("write"), &[bytes], context)?.to_string(context)
}
