//! Frames what is written, and sends it or keeps it until the message has a socket.

use std::io::Write;
use std::slice;

use boa_engine::{Context, Finalize, JsArgs, JsObject, JsResult, JsString, JsValue};
use boa_engine::{Trace, js_string};
use jsrun_host::Callback;
use jsrun_host::bind::{self, Name, call_method, hot};

use super::Outgoing;
use crate::buffer::{self, ByteView, Encoding};
use crate::events::emit_on;
use crate::http::{is, latin1};
use crate::process::queue_tick;
use crate::stream::{self, Fault};

pub(super) const LATIN1: JsString = js_string!("latin1");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// A response that is sent as it is, before the head.
    Interim,
    Body,
    Last,
}

/// One write.
#[derive(Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Piece {
    chunk: JsValue,
    encoding: JsValue,
    #[unsafe_ignore_trace]
    part: Part,
    done: Option<JsObject>,
}

impl Piece {
    pub fn new(chunk: &JsValue, encoding: &JsValue, part: Part, done: Option<JsObject>) -> Self {
        Self { chunk: chunk.clone(), encoding: encoding.clone(), part, done }
    }

    fn read<T>(&self, read: impl FnOnce(&[u8]) -> T, context: &mut Context) -> JsResult<T> {
        Ok(match self.chunk.as_string() {
            Some(text) => read(&encoding_of(&self.encoding).encode(&text)),
            None => ByteView::expect_uint8("chunk", &self.chunk, context)?.read(read),
        })
    }

    /// Puts its bytes between a head and a tail, which is there if they are to make a chunk.
    fn frame(
        &mut self,
        head: &JsString,
        tail: Option<&[u8]>,
        context: &mut Context,
    ) -> JsResult<()> {
        let join = |body: &[u8]| {
            let mut out = Encoding::Latin1.encode(head);
            // An empty chunk would end the body.
            let wraps = tail.is_some() && !body.is_empty();
            out.reserve(body.len() + 32);
            if wraps {
                write!(out, "{:x}\r\n", body.len()).expect("a vector takes any write");
            }
            for part in [body, if wraps { b"\r\n" } else { b"" }, tail.unwrap_or_default()] {
                out.extend_from_slice(part);
            }
            out
        };
        let bytes = self.read(join, context)?;
        // A string costs less than a Buffer, and in ASCII it reads the same to whoever looks on.
        let is_text = self.chunk.is_string() && bytes.len() < 1 << 16 && bytes.is_ascii();
        (self.chunk, self.encoding) = match is_text {
            true => (latin1(&bytes).into(), LATIN1.into()),
            false => (buffer::from_bytes(&bytes, context)?, JsValue::undefined()),
        };
        Ok(())
    }

    /// Makes one of several.
    fn merge(mut pieces: Vec<Self>, context: &mut Context) -> JsResult<Vec<Self>> {
        let [_, .., last] = &pieces[..] else { return Ok(pieces) };
        let (part, mut bytes) = (last.part, Vec::new());
        for piece in &pieces {
            piece.read(|more| bytes.extend_from_slice(more), context)?;
        }
        let callbacks: Vec<_> = pieces.iter_mut().filter_map(|piece| piece.done.take()).collect();
        let tell = |outcome: &[JsValue], all: &Vec<JsObject>, context: &mut Context| {
            tell_all(all, outcome.get_or_undefined(0), context)
        };
        let done = bind::callback(callbacks, tell, context);
        let chunk = buffer::from_bytes(&bytes, context)?;
        Ok(vec![Self::new(&chunk, &JsValue::undefined(), part, Some(done))])
    }
}

fn encoding_of(name: &JsValue) -> Encoding {
    Encoding::named(name).unwrap_or(Encoding::Utf8)
}

pub(super) fn size_of(
    chunk: &JsValue,
    encoding: &JsValue,
    context: &mut Context,
) -> JsResult<usize> {
    match chunk.as_string() {
        Some(text) => Ok(encoding_of(encoding).byte_length(&text)),
        None => Ok(ByteView::expect_uint8("chunk", chunk, context)?.len()),
    }
}

pub(super) fn tell_all(all: &[JsObject], outcome: &JsValue, context: &mut Context) -> JsResult<()> {
    let (this, arguments) = (JsValue::undefined(), slice::from_ref(outcome));
    all.iter().try_for_each(|callback| callback.call_for_effect(&this, arguments, context))
}

/// Calls `cork` or `uncork` so many times, if the socket has it.
fn repeat(socket: &JsObject, method: impl Name, times: u32, context: &mut Context) -> JsResult<()> {
    (0..times).try_for_each(|_| {
        context.check_interrupt()?;
        let method = method.get(socket, context)?.as_callable();
        method.map_or(Ok(()), |it| it.call_for_effect(&socket.clone().into(), &[], context))
    })
}

impl Outgoing {
    fn of_socket(&self, name: impl Name, context: &mut Context) -> JsResult<Option<f64>> {
        let value = self.socket(context)?.map(|socket| name.get(&socket, context)).transpose()?;
        Ok(value.and_then(|it| it.as_number()))
    }

    pub(super) fn limit(&self, context: &mut Context) -> JsResult<f64> {
        let limit = self.of_socket(hot!("writableHighWaterMark"), context)?;
        limit.or(self.high_water_mark.get()).map_or_else(|| stream::default_byte_mark(context), Ok)
    }

    /// What is written and not yet out.
    pub(super) fn length(&self, context: &mut Context) -> JsResult<f64> {
        let queued = self.of_socket(hot!("writableLength"), context)?.unwrap_or_default();
        Ok(self.waiting_size.get() as f64 + queued)
    }

    fn head(&self, context: &mut Context) -> JsResult<JsString> {
        Ok(hot!("_header").get(&self.message, context)?.as_string().unwrap_or_default())
    }

    /// Says whether there is room for more.
    pub(super) fn send(&self, piece: Piece, context: &mut Context) -> JsResult<bool> {
        if let Some(socket) = self.socket(context)? {
            if is(&socket, hot!("destroyed"), context)? {
                return Ok(false);
            }
            let is_gathered = self.corks.get() > 0 && self.is(hot!("chunkedEncoding"), context)?;
            if !is_gathered && is(&socket, hot!("writable"), context)? {
                return self.transmit(piece, &socket, context);
            }
        }
        if self.waiting.borrow().is_empty() && !self.is_head_sent.get() {
            self.waiting_size.set(self.head(context)?.len());
        }
        let size = size_of(&piece.chunk, &piece.encoding, context)?;
        self.waiting_size.update(|total| total + size);
        self.waiting.borrow_mut().push(piece);
        Ok(self.length(context)? < self.limit(context)?)
    }

    /// Has the head go out by itself.
    pub(super) fn send_head(&self, context: &mut Context) -> JsResult<()> {
        let nothing = Piece::new(&js_string!().into(), &JsValue::undefined(), Part::Body, None);
        self.send(nothing, context).map(drop)
    }

    /// The head joins the first piece only now, since agents for proxies write it anew until then.
    fn transmit(
        &self,
        mut piece: Piece,
        socket: &JsObject,
        context: &mut Context,
    ) -> JsResult<bool> {
        if piece.part != Part::Interim {
            let head =
                if self.is_head_sent.replace(true) { js_string!() } else { self.head(context)? };
            if self.is(hot!("chunkedEncoding"), context)? {
                let tail = match piece.part == Part::Last && self.is(hot!("_hasBody"), context)? {
                    true => [&b"0\r\n"[..], &self.trailers.borrow(), b"\r\n"].concat(),
                    false => Vec::new(),
                };
                piece.frame(&head, Some(&tail), context)?;
            } else if !head.is_empty() {
                piece.frame(&head, None, context)?;
            }
        }
        let Piece { chunk, encoding, part, done } = piece;
        let arguments = [chunk, encoding, done.map(Into::into).unwrap_or_default()];
        let has_room = call_method(socket, hot!("write"), &arguments, context)?.to_boolean();
        if part == Part::Last {
            emit_on(&self.message, hot!("prefinish"), &[], context)?;
        }
        Ok(has_room)
    }

    /// Has the writes of this tick leave together.
    pub(super) fn gather(&self, context: &mut Context) -> JsResult<()> {
        if self.corks.get() == 0
            && let Some(socket) = self.socket(context)?
            && is(&socket, hot!("cork"), context)?
        {
            self.cork(context)?;
            self.soon(context, Self::uncork);
        }
        Ok(())
    }

    pub(super) fn cork(&self, context: &mut Context) -> JsResult<()> {
        self.corks.update(|corks| corks.saturating_add(1));
        self.socket(context)?.map_or(Ok(()), |socket| repeat(&socket, hot!("cork"), 1, context))
    }

    pub(super) fn uncork(&self, context: &mut Context) -> JsResult<()> {
        let Some(corks) = self.corks.get().checked_sub(1) else { return Ok(()) };
        self.corks.set(corks);
        let Some(socket) = self.socket(context)? else { return Ok(()) };
        if corks == 0 && !self.waiting.borrow().is_empty() {
            let pieces = Piece::merge(self.take_waiting(), context)?;
            self.flush(pieces, &socket, context)?;
        }
        repeat(&socket, hot!("uncork"), 1, context)
    }

    pub(super) fn send_last(
        &self,
        chunk: &JsValue,
        encoding: &JsValue,
        context: &mut Context,
    ) -> JsResult<()> {
        let socket = self.socket(context)?;
        let flushed = |outcome: &[JsValue], it: &Self, context: &mut Context| {
            it.on_flushed(outcome.get_or_undefined(0), context)
        };
        let done = bind::callback(self.clone(), flushed, context);
        self.send(Piece::new(chunk, encoding, Part::Last, Some(done)), context)?;
        while self.corks.get() > 0 {
            context.check_interrupt()?;
            self.uncork(context)?;
        }
        let Some(socket) = socket else { return Ok(()) };
        let corks = hot!("writableCorked").get(&socket, context)?.to_u32(context)?;
        repeat(&socket, hot!("uncork"), corks, context)
    }

    fn on_flushed(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        let callbacks = std::mem::take(&mut *self.end_callbacks.borrow_mut());
        if error.to_boolean() {
            return tell_all(&callbacks, error, context);
        }
        self.is_flushed.set(true);
        let carrier = self.carrier.borrow().clone();
        if let Some(carrier) = carrier {
            call_method(&carrier, hot!("onSent"), &[self.message.clone().into()], context)?;
        }
        tell_all(&callbacks, &JsValue::null(), context)?;
        emit_on(&self.message, hot!("finish"), &[], context)
    }

    /// Sends what has waited for the socket that the message now has.
    pub(super) fn open(&self, context: &mut Context) -> JsResult<()> {
        let Some(socket) = self.socket(context)? else { return Ok(()) };
        repeat(&socket, hot!("cork"), self.corks.get(), context)?;
        if self.waiting.borrow().is_empty() || !is(&socket, hot!("writable"), context)? {
            return Ok(());
        }
        repeat(&socket, hot!("cork"), 1, context)?;
        self.flush(self.take_waiting(), &socket, context)?;
        repeat(&socket, hot!("uncork"), 1, context)
    }

    fn take_waiting(&self) -> Vec<Piece> {
        self.waiting_size.set(0);
        std::mem::take(&mut *self.waiting.borrow_mut())
    }

    fn flush(&self, pieces: Vec<Piece>, socket: &JsObject, context: &mut Context) -> JsResult<()> {
        for piece in pieces {
            if is(socket, hot!("writable"), context)? {
                self.transmit(piece, socket, context)?;
            } else if let Some(done) = piece.done {
                let error = Fault::Destroyed("write").value(context)?;
                queue_tick(Callback::call(done, &[error], context), context);
            }
        }
        if self.needs_drain.get()
            && is(socket, hot!("writable"), context)?
            && !is(socket, hot!("writableNeedDrain"), context)?
        {
            self.soon(context, Self::drain);
        }
        Ok(())
    }

    pub(super) fn drain(&self, context: &mut Context) -> JsResult<()> {
        if !self.needs_drain.get() || self.is(hot!("finished"), context)? {
            return Ok(());
        }
        self.needs_drain.set(false);
        emit_on(&self.message, hot!("drain"), &[], context)
    }

    pub fn close(&self, context: &mut Context) -> JsResult<()> {
        if self.is_closed.replace(true) {
            return Ok(());
        }
        hot!("destroyed").set(&self.message, true, context)?;
        emit_on(&self.message, hot!("close"), &[], context)
    }
}
