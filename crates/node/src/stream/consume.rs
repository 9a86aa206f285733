//! The consumer's half of reading: serving a demand, flowing, and the events that go with them.

use std::slice;

use boa_engine::{Context, JsResult, JsValue, js_string};
use jsrun_host::State;
use jsrun_host::bind::{errors, hot, key};

use super::Stream;
use super::reading::{Mode, Reading, Supply};

const LARGEST_READ: f64 = (1 << 30) as f64;

/// What the argument of `read` asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Demand {
    /// No chunk, only that the stream gets on.
    Progress,
    Whatever,
    Exactly(usize),
}

impl Reading {
    /// Reads the argument, and raises the mark so that the buffer can hold so much.
    fn demand(&self, size: &JsValue, context: &mut Context) -> JsResult<Demand> {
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
        Ok(match size {
            0.0 => Demand::Progress,
            _ if size.is_nan() => Demand::Whatever,
            _ => Demand::Exactly(size as usize),
        })
    }

    /// How much of the buffer meets a demand.
    #[inline]
    fn share(&self, demand: Demand) -> usize {
        let length = self.chunks.length();
        match demand {
            _ if length == 0 => 0,
            Demand::Progress | Demand::Exactly(0) => 0,
            _ if self.settings.object_mode.get() => self.chunks.first_size(),
            Demand::Exactly(size) if size > length && self.is_open() => 0,
            Demand::Exactly(size) => size.min(length),
            Demand::Whatever if !self.is_flowing() && self.decoder.borrow().is_some() => length,
            Demand::Whatever => self.chunks.first_size(),
        }
    }
}

impl Stream {
    /// `stream.read(...size)`.
    #[inline]
    pub fn call_read(&self, size: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        match self.keeps(hot!("read"), &self.originals.read, context)? {
            true => self.read(size, context),
            false => self.call(key!("read"), size, context),
        }
    }

    pub fn read(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let demand = match arguments {
            [size, ..] if !size.is_undefined() => self.reading.demand(size, context)?,
            _ => Demand::Whatever,
        };
        if let Demand::Progress = demand {
            return self.progress(context).map(|()| JsValue::null());
        }
        let Some(chunk) = self.serve(demand, context)? else { return Ok(JsValue::null()) };
        if !self.life.is_error_told.get() && !self.life.is_gone() {
            self.deliver(&chunk, context)?;
        }
        Ok(chunk)
    }

    /// Takes whichever step is next: to ask the producer, to tell the consumer, or to end.
    fn progress(&self, context: &mut Context) -> JsResult<()> {
        let reading = &self.reading;
        if reading.has_room() {
            self.request(context)?;
            reading.await_chunk();
        } else if reading.is_empty() {
            self.exhaust_soon(context);
        } else if reading.wants_notice.get() {
            self.notify_soon(context);
        } else if reading.is_open() {
            reading.await_chunk();
        }
        Ok(())
    }

    #[inline]
    fn serve(&self, demand: Demand, context: &mut Context) -> JsResult<Option<JsValue>> {
        let reading = &self.reading;
        reading.has_notice.set(false);
        let (was_open, share) = (reading.is_open(), self.restock(demand, context)?);
        let chunk = if share > 0 { reading.chunks.take(share, context)? } else { None };
        if was_open && (chunk.is_none() || reading.is_empty() && reading.is_open()) {
            reading.await_chunk();
        }
        // A consumer that got just what it asked for has yet to find that there is no more.
        let is_sated = || chunk.is_some() && demand == Demand::Exactly(share);
        if !reading.is_open() && reading.is_empty() && !is_sated() {
            self.exhaust_soon(context);
        }
        Ok(chunk)
    }

    /// Asks the producer if a demand would leave the buffer low, and gives the demand's share.
    #[inline]
    fn restock(&self, demand: Demand, context: &mut Context) -> JsResult<usize> {
        let reading = &self.reading;
        let (share, length) = (reading.share(demand), reading.chunks.length());
        let is_low = length == 0 || reading.settings.is_below_mark(length - share);
        if !reading.is_open() || !(is_low || reading.wants_notice.get()) {
            return Ok(share);
        }
        self.request(context)?;
        Ok(if reading.exchange.is_owed.get() { share } else { reading.share(demand) })
    }

    #[inline]
    pub fn deliver(&self, chunk: &JsValue, context: &mut Context) -> JsResult<()> {
        self.reading.blockers.borrow_mut().clear();
        self.reading.has_delivered.set(true);
        self.emit_with(hot!("data"), slice::from_ref(chunk), context)
    }

    fn flow(&self, context: &mut Context) -> JsResult<()> {
        while self.reading.is_flowing() && !self.call_read(&[], context)?.is_null() {
            context.check_interrupt()?;
        }
        Ok(())
    }

    pub fn resume(&self, context: &Context) -> JsResult<()> {
        let reading = &self.reading;
        if self.life.is_destroyed() {
            return Ok(());
        }
        reading.is_paused.set(false);
        if !reading.is_flowing() {
            reading.mode.set(if reading.hears_readable.get() { Mode::Held } else { Mode::Flowing });
            if !reading.will_flow.replace(true) {
                self.soon(context, Self::start_flow);
            }
        }
        Ok(())
    }

    fn start_flow(&self, context: &mut Context) -> JsResult<()> {
        let reading = &self.reading;
        reading.supply.update(|now| if now == Supply::EndedUnheard { Supply::Ended } else { now });
        self.prime(context)?;
        reading.will_flow.set(false);
        self.emit(js_string!("resume"), context)?;
        self.flow(context)?;
        if reading.is_flowing() { self.prime(context) } else { Ok(()) }
    }

    pub fn pause(&self, context: &mut Context) -> JsResult<()> {
        if !self.life.is_destroyed() {
            if self.reading.mode.replace(Mode::Held) != Mode::Held {
                self.emit(js_string!("pause"), context)?;
            }
            self.reading.is_paused.set(true);
        }
        Ok(())
    }

    /// A source that answers at once causes a notice with every chunk. Those that would be
    /// neighbours in the tick queue share a tick.
    #[inline]
    pub fn notify_soon(&self, context: &Context) {
        let reading = &self.reading;
        reading.wants_notice.set(false);
        if reading.has_notice.replace(true) {
            return;
        }
        let last_tick = || State::of(context).event_loop.last_tick();
        let mut notices = reading.notices.borrow_mut();
        match notices.back_mut() {
            Some((Some(tick), count)) if last_tick() == Some(*tick) => *count += 1,
            latest => {
                self.soon(context, Self::notify_often);
                let tick = latest.and_then(|_| last_tick());
                notices.push_back((tick, 1));
            }
        }
    }

    fn notify_often(&self, context: &mut Context) -> JsResult<()> {
        let (_, count) = self.reading.notices.borrow_mut().pop_front().unwrap_or_default();
        for given in 0..count {
            // The second notice finds the flow stopped. A third only matters to who counts them.
            if given >= 2
                && self.keeps(hot!("emit"), &self.originals.emit, context)?
                && self.listener_count(js_string!("readable"), context)?
                    <= self.reading.iterators.get()
            {
                break;
            }
            self.notify(context)?;
            context.check_interrupt()?;
        }
        Ok(())
    }

    pub fn notify(&self, context: &mut Context) -> JsResult<()> {
        let reading = &self.reading;
        if self.life.is_sound() && !(reading.is_empty() && reading.is_open()) {
            self.emit(js_string!("readable"), context)?;
            reading.has_notice.set(false);
        }
        if reading.is_flowing() {
            return self.flow(context);
        }
        if reading.is_open() {
            reading.await_chunk();
        }
        Ok(())
    }

    fn exhaust_soon(&self, context: &Context) {
        if !self.reading.is_exhausted() {
            self.soon(context, Self::exhaust);
        }
    }

    /// Emits 'end', unless a chunk was put back or the stream was cut short meanwhile.
    fn exhaust(&self, context: &mut Context) -> JsResult<()> {
        let is_cut_short = self.life.has_failed() || self.life.is_gone();
        if is_cut_short || !self.reading.is_empty() || self.reading.is_exhausted() {
            return Ok(());
        }
        self.reading.supply.set(Supply::Exhausted);
        self.emit(js_string!("end"), context)?;
        let is_writable = |stream: &Self, context: &mut Context| {
            stream.object.get(key!("writable"), context).map(|writable| writable.to_boolean())
        };
        let allow_half_open = self.object.get(key!("allowHalfOpen"), context)?.as_boolean();
        if allow_half_open != Some(false) || !is_writable(self, context)? {
            return self.retire(self.writing.is_done(), context);
        }
        self.soon(context, move |stream, context| match is_writable(stream, context)? {
            true => stream.call(key!("end"), &[], context).map(drop),
            false => Ok(()),
        });
        Ok(())
    }
}
