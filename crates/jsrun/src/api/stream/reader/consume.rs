//! The consumer's half: reading, flowing, and the events that go with them.

use std::slice;

use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue, js_string};

use super::Reader;
use crate::api::stream::life::Life;
use crate::api::stream::side::Side;
use crate::api::stream::soon;
use crate::api::stream::writer::Writer;
use crate::bind::{errors, hot, key};

const LARGEST_READ: f64 = (1 << 30) as f64;
/// A source that answers at once asks for an announcement with every chunk. Up to this many wait in
/// the tick queue, as in Node; more would only repeat them.
const MOST_ANNOUNCEMENTS: u8 = 64;

impl Reader {
    /// `stream.read(...size)`.
    #[inline]
    pub fn call_read(&self, size: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        match self.life.keeps(hot!("read"), &self.life.originals.read, context)? {
            true => self.read(size.get_or_undefined(0), context),
            false => self.life.call(key!("read"), size, context),
        }
    }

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
    pub(super) fn deliver(&self, chunk: &JsValue, context: &mut Context) -> JsResult<()> {
        self.blockers.borrow_mut().clear();
        self.is.data_emitted.set(true);
        self.life.emit_with(hot!("data"), slice::from_ref(chunk), context)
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
    pub(super) fn announce_soon(&self, context: &Context) {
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

    pub(super) fn announce(&self, context: &mut Context) -> JsResult<()> {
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
