//! The producer's half: asking `_read` for chunks, and taking those that it pushes.

use std::slice;

use boa_engine::{Context, JsResult, JsValue, js_string};

use super::{Reader, decode};
use crate::api::buffer;
use crate::api::stream::chunks::{Chunk, Chunks};
use crate::api::stream::side::number;
use crate::api::stream::soon;
use crate::bind::{self, hot, key};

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
        if value.is_string() && !chunk.is_text() && self.decoder().is_some() {
            let bytes = chunk.into_value(context)?.to_object(context)?;
            let encoding = self.encoding(context)?;
            let text = bind::call_method(&bytes, key!("toString"), &[encoding], context)?;
            chunk = Chunk::text(text.to_string(context)?);
        }
        if chunk.size == 0 {
            return Ok(self.has_room());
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
    pub(super) fn request(&self, context: &mut Context) -> JsResult<()> {
        if !self.life.is_sound() || !self.life.constructed.get() {
            return Ok(());
        }
        self.is.reading.set(true);
        self.is.sync.set(true);
        if self.is_empty() {
            self.is.need_readable.set(true);
        }
        let size = number(self.settings.high_water_mark.get());
        if let Err(error) = self.life.call(hot!("_read"), &[size], context) {
            self.life.fail(&error.into_opaque(context)?, context)?;
        }
        self.is.sync.set(false);
        Ok(())
    }

    #[inline]
    pub(super) fn read_ahead_soon(&self, context: &Context) {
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

    pub(super) fn top_up(&self, context: &mut Context) -> JsResult<()> {
        context.check_interrupt()?;
        self.call_read(&[0.into()], context).map(drop)
    }

    /// `stream.push(value)`.
    #[inline]
    pub fn call_push(&self, value: &JsValue, context: &mut Context) -> JsResult<bool> {
        match self.life.keeps(hot!("push"), &self.life.originals.push, context)? {
            true => self.push(value, &JsValue::undefined(), context),
            false => {
                Ok(self.life.call(key!("push"), slice::from_ref(value), context)?.to_boolean())
            }
        }
    }
}
