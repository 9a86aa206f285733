//! What a stream or a pipeline waits for, for `--why`.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::{Context, JsResult, JsValue};
use jsrun_host::{Progress, State, bind};

use super::Stream;
use super::ending::Stage;
use super::reading::Supply;

/// Leaves out the stream of a socket or a file, whose own work the loop shows.
pub(super) fn watch(stream: &Stream, context: &Context) {
    let probe = &State::of(context).probe;
    if !probe.is_on() {
        return;
    }
    let maker = context.call_sites().find_map(|frame| {
        let path = frame.path()?.to_string_lossy();
        let is_ours = path.starts_with("node:stream") || path.starts_with("node:internal/stream/");
        (!is_ours).then(|| path.starts_with("node:"))
    });
    if maker == Some(false) {
        let stream = stream.clone();
        probe.expect_end(move || stream.diagnose(), context);
    }
}

/// Gives the function to call when a pipeline has ended, if anyone wants to know.
pub(super) fn watch_pipeline(
    _: &JsValue,
    _: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let probe = &State::of(context).probe;
    if !probe.is_on() {
        return Ok(JsValue::undefined());
    }
    let is_over = Rc::new(Cell::new(false));
    let seen = Rc::clone(&is_over);
    let waiting = Progress::Waiting("pipeline that has not finished");
    probe.expect_end(move || if seen.get() { Progress::Over } else { waiting }, context);
    let end = |_: &[JsValue], is_over: &Flag, _: &mut Context| {
        is_over.0.set(true);
        Ok(())
    };
    Ok(bind::callback(Flag(is_over), end, context).into())
}

#[derive(boa_engine::Trace, boa_engine::Finalize)]
struct Flag(#[unsafe_ignore_trace] Rc<Cell<bool>>);

impl Stream {
    fn diagnose(&self) -> Progress {
        let (reading, writing) = (&self.reading, &self.writing);
        let is_piped = !reading.pipes.borrow().is_empty();
        let is_read = is_piped
            || reading.hears_data.get()
            || reading.hears_readable.get()
            || reading.iterators.get() > 0;
        let is_held = writing.relay.borrow().as_ref().map(|relay| relay.is_held());
        let is_dry = reading.supply.get() == Supply::Open && reading.exchange.is_owed.get();
        Progress::Waiting(match (writing.exchange.is_owed.get(), is_held) {
            _ if self.life.is_destroyed() => return Progress::Over,
            _ if !self.life.is_ready.get() => "stream whose construct() has not called back",
            // What it is piped to is the one to name.
            (true, Some(true)) if is_piped => return Progress::Idle,
            (true, Some(true)) => "stream that is full, as nothing reads from it",
            (true, Some(false)) => "stream whose transform() has not called back",
            (true, None) => "stream whose write() has not called back",
            _ if writing.stage.get() == Stage::Finalizing => {
                "stream whose final() or flush() has not called back"
            }
            _ if writing.corks.get() > 0 && writing.has_backlog() => "stream that is corked",
            _ if is_read && is_dry && writing.is_on.get() => {
                "stream that is read, and waits for a write() or end()"
            }
            _ if is_read && is_dry => "stream that is read, and has not pushed more or null",
            _ if is_read && reading.is_paused.get() && !is_piped && !reading.is_exhausted() => {
                "stream that is paused"
            }
            _ => return Progress::Idle,
        })
    }
}
