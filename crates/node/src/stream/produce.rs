//! The producer's half of reading: asking `_read` for chunks, and taking what it offers.

use boa_engine::{Context, JsArgs, JsResult, JsValue};
use jsrun_host::bind::{self, hot, key};

use super::chunks::{Chunk, Chunks};
use super::reading::{Supply, decode};
use super::{Fault, Stream, When};
use crate::buffer;

/// What an argument of `push` or `unshift` amounts to.
enum Offer {
    Chunk(Chunk),
    Empty,
    /// It was null, which has ended the supply, or invalid, which has failed the stream.
    Spent,
}

impl Stream {
    /// Says whether there is room for more.
    pub fn push(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<bool> {
        let reading = &self.reading;
        match self.sort(arguments, context)? {
            Offer::Chunk(mut chunk) if reading.is_open() && self.life.is_sound() => {
                if let Some(decoder) = reading.decoder() {
                    let is_object = reading.settings.object_mode.get();
                    let has_encoding = arguments.get_or_undefined(1).to_boolean();
                    if !(if is_object { has_encoding } else { chunk.is_text() }) {
                        let text = decode(&decoder, chunk.into_value(context)?, context)?;
                        chunk = reading.text_chunk(text);
                    }
                }
                reading.exchange.is_owed.set(false);
                if chunk.size > 0 {
                    self.accept(chunk, Chunks::push_back, context)?;
                }
            }
            Offer::Empty => reading.exchange.is_owed.set(false),
            Offer::Chunk(_) if !reading.is_open() => {
                return self.fail_with(Fault::PushAfterEnd, context).map(|()| false);
            }
            Offer::Chunk(_) | Offer::Spent => return Ok(false),
        }
        self.fill_soon(context);
        Ok(reading.has_room())
    }

    pub fn unshift(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<bool> {
        let reading = &self.reading;
        match self.sort(arguments, context)? {
            Offer::Chunk(mut chunk) if !reading.is_exhausted() && self.life.is_sound() => {
                // The decoder is ahead of this chunk, so text changes its encoding without it.
                if arguments[0].is_string() && !chunk.is_text() && reading.decoder().is_some() {
                    let bytes = chunk.into_value(context)?.to_object(context)?;
                    let encoding = [reading.encoding(context)?];
                    let text = bind::call_method(&bytes, key!("toString"), &encoding, context)?;
                    chunk = Chunk::text(text.to_string(context)?);
                }
                self.accept(chunk, Chunks::push_front, context)?;
                self.fill_soon(context);
            }
            Offer::Empty => {}
            Offer::Chunk(_) if reading.is_exhausted() => {
                self.fail_with(Fault::UnshiftAfterEnd, context)?;
            }
            Offer::Chunk(_) | Offer::Spent => return Ok(false),
        }
        Ok(reading.has_room())
    }

    /// A byte stream's chunk becomes a Buffer, unless it is text in the consumer's encoding.
    #[inline]
    fn sort(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<Offer> {
        let (reading, value) = (&self.reading, arguments.get_or_undefined(0));
        let (value, size) = if value.is_null() {
            return self.end_supply(context).map(|()| Offer::Spent);
        } else if reading.settings.object_mode.get() {
            (value.clone(), 1)
        } else if let Some(text) = value.as_string() {
            let encoding = reading.settings.encoding_or_default(arguments.get_or_undefined(1));
            match encoding.strict_equals(&reading.encoding(context)?) {
                true => (value.clone(), text.len()),
                false => buffer::from_text(&text, &encoding, context)?,
            }
        } else if let Some(bytes) = buffer::from_view(value, context)? {
            bytes
        } else if value.is_undefined() {
            return Ok(Offer::Empty);
        } else {
            return self.fail_with(Fault::InvalidChunk(value), context).map(|()| Offer::Spent);
        };
        Ok(if size == 0 { Offer::Empty } else { Offer::Chunk(Chunk::new(value, size)) })
    }

    /// Sends a chunk straight to a consumer that waits for it, or else stores it.
    #[inline]
    fn accept(
        &self,
        chunk: Chunk,
        store: impl FnOnce(&Chunks, Chunk),
        context: &mut Context,
    ) -> JsResult<()> {
        let reading = &self.reading;
        let is_awaited = reading.is_flowing() && reading.is_empty() && reading.hears_data.get();
        if is_awaited && !reading.exchange.is_inside.get() {
            return self.deliver(&chunk.into_value(context)?, context);
        }
        store(&reading.chunks, chunk);
        if reading.wants_notice.get() {
            self.notify_soon(context);
        }
        Ok(())
    }

    fn end_supply(&self, context: &mut Context) -> JsResult<()> {
        let reading = &self.reading;
        reading.exchange.is_owed.set(false);
        if !reading.is_open() {
            return Ok(());
        }
        if let Some(decoder) = reading.decoder() {
            let rest = bind::call_method(&decoder, key!("end"), &[], context)?;
            reading.store_text(rest.as_string().unwrap_or_default());
        }
        reading.supply.set(Supply::Ended);
        if !reading.exchange.is_inside.get() {
            reading.wants_notice.set(false);
            reading.has_notice.set(true);
            self.notify(context)?;
        } else if reading.is_flowing() || reading.hears_readable.get() {
            self.notify_soon(context);
        } else {
            reading.supply.set(Supply::EndedUnheard);
        }
        Ok(())
    }

    /// Calls `_read`, unless that owes an answer or the stream is in no state for it.
    #[inline]
    pub fn request(&self, context: &mut Context) -> JsResult<()> {
        let reading = &self.reading;
        if reading.exchange.is_owed.get() || !self.life.is_working() {
            return Ok(());
        }
        if reading.is_empty() {
            reading.wants_notice.set(true);
        }
        reading.exchange.run(|| {
            match self.call(hot!("_read"), &[reading.settings.mark()], context) {
                Ok(_) => Ok(()),
                Err(error) => self.fail(&error.into_opaque(context)?, When::Now, context),
            }
        })
    }

    #[inline]
    pub fn fill_soon(&self, context: &Context) {
        let reading = &self.reading;
        let may_ask = !reading.exchange.is_owed.get() && self.life.is_ready.get();
        if may_ask && !reading.will_fill.replace(true) {
            self.soon(context, Self::fill);
        }
    }

    /// Reads ahead for as long as the buffer is low and the producer makes it grow at once.
    fn fill(&self, context: &mut Context) -> JsResult<()> {
        let (reading, mut tried_at) = (&self.reading, None);
        let is_low =
            |length| reading.settings.is_below_mark(length) || length == 0 && reading.is_flowing();
        while let length = reading.chunks.length()
            && tried_at.replace(length) != Some(length)
            && is_low(length)
            && reading.is_open()
        {
            self.prime(context)?;
        }
        reading.will_fill.set(false);
        Ok(())
    }

    /// `stream.read(0)`, if the producer owes nothing.
    pub fn prime(&self, context: &mut Context) -> JsResult<()> {
        if self.reading.exchange.is_owed.get() {
            return Ok(());
        }
        context.check_interrupt()?;
        self.call_read(&[0.into()], context).map(drop)
    }
}
