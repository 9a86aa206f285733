//! The writing side of a stream: it hands `_write` one chunk at a time and queues the rest.

mod end;
mod write;

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Deref;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, Finalize, JsData, JsObject, JsResult, JsValue, Trace, js_string};
use boa_gc::{Gc, GcRefCell};

use super::fault;
use super::life::{Life, tell};
use super::side::{Settings, Side, View};
use super::transform::Relay;
use crate::bind::{self, Hot, Options, hot, key};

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
    const KEY: Hot = hot!("_writableState");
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
