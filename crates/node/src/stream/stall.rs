//! What a stream or a pipeline waits for, for `--why`.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::property::PropertyKey;
use boa_engine::{Context, Finalize, JsObject, JsResult, JsValue, Trace, js_string};
use jsrun_host::{Progress, State, bind, is_builtin};

use super::Stream;
use super::ending::Stage;
use super::reading::Supply;

pub(super) fn watch(stream: &Stream, context: &Context) {
    let probe = &State::of(context).probe;
    if !probe.is_on() {
        return;
    }
    let is_scripts = context.call_sites().find_map(|frame| {
        let path = frame.path()?.to_string_lossy();
        let is_ours = path.starts_with("node:stream") || path.starts_with("node:internal/stream/");
        (!is_ours).then(|| !path.starts_with("node:"))
    });
    let stream = stream.clone();
    let progress = move || {
        // The loop shows the work of a socket or a file itself.
        let stall = (is_scripts == Some(true)).then(|| stream.stall()).flatten();
        match stall.or_else(|| stream.neglect()) {
            _ if stream.life.is_destroyed() => Progress::Over,
            what => what.map_or(Progress::Idle, Progress::Waiting),
        }
    };
    probe.expect_end(progress, context);
}

/// Gives the function to call when a `pipeline`, `pipeTo` or `finished` is over, if anyone wants to know.
pub(super) fn watch_end(_: &JsValue, api: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let probe = &State::of(context).probe;
    if !probe.is_on() {
        return Ok(JsValue::undefined());
    }
    let is_over = Rc::new(Cell::new(false));
    let seen = Rc::clone(&is_over);
    let waiting = Progress::Waiting(match api.first().and_then(JsValue::as_string) {
        Some(api) if api == "pipeline" => "pipeline that has not finished",
        Some(api) if api == "pipeTo" => "pipeTo() or pipeThrough() that has not finished",
        _ => "finished() that has not called back",
    });
    probe.expect_end(move || if seen.get() { Progress::Over } else { waiting }, context);
    let end = |_: &[JsValue], is_over: &Flag, _: &mut Context| {
        is_over.0.set(true);
        Ok(())
    };
    Ok(bind::callback(Flag(is_over), end, context).into())
}

#[derive(Trace, Finalize)]
struct Flag(#[unsafe_ignore_trace] Rc<Cell<bool>>);

impl Stream {
    /// What it waits for from its own methods, or from its two ends.
    fn stall(&self) -> Option<&'static str> {
        let (reading, writing) = (&self.reading, &self.writing);
        let is_piped = !reading.pipes.borrow().is_empty();
        let is_held = writing.relay.borrow().as_ref().map(|relay| relay.is_held());
        let is_dry = reading.supply.get() == Supply::Open && reading.exchange.is_owed.get();
        Some(match (writing.exchange.is_owed.get(), is_held) {
            _ if !self.life.is_ready.get() => "stream whose construct() has not called back",
            // What it is piped to is the one to name.
            (true, Some(true)) if is_piped => return None,
            (true, Some(true)) => "stream that is full, as nothing reads from it",
            (true, Some(false)) => "stream whose transform() has not called back",
            (true, None) => "stream whose write() has not called back",
            _ if writing.stage.get() == Stage::Finalizing => {
                "stream whose final() or flush() has not called back"
            }
            _ if writing.corks.get() > 0 && writing.has_backlog() => "stream that is corked",
            _ if !self.is_read() || reading.is_exhausted() => return None,
            _ if reading.is_paused.get() && !is_piped => "stream that is paused",
            _ if is_dry && writing.is_on.get() => {
                "stream that is read, and waits for a write() or end()"
            }
            _ if is_dry => "stream that is read, and has not pushed more or null",
            _ => return None,
        })
    }

    /// The event that a script listens for, and has done nothing to bring about.
    fn neglect(&self) -> Option<&'static str> {
        let (reading, writing) = (&self.reading, &self.writing);
        let is_unread = !self.is_read() && !reading.is_flowing() && !reading.is_exhausted();
        if reading.is_on.get() && is_unread && self.is_heard("end") {
            return Some("stream that nothing reads, so its 'end' does not come");
        }
        let is_unended = writing.is_on.get() && writing.stage.get() == Stage::Open;
        (is_unended && self.is_heard("finish"))
            .then_some("stream that has not been ended, so its 'finish' does not come")
    }

    fn is_read(&self) -> bool {
        let reading = &self.reading;
        reading.hears_data.get()
            || reading.hears_readable.get()
            || reading.iterators.get() > 0
            || !reading.pipes.borrow().is_empty()
    }

    /// Whether a listener that no built-in added waits for `event`.
    fn is_heard(&self, event: &str) -> bool {
        let events = peek(&self.object, js_string!("_events"));
        let Some(entry) = events.and_then(|events| peek(&events, js_string!(event))) else {
            return false;
        };
        let listed = (0u32..).map_while(|index| peek(&entry, index));
        listed.chain([entry.clone()]).any(|listener| {
            let site =
                peek(&listener, js_string!("listener")).unwrap_or(listener).definition_site();
            site.is_some_and(|site| site.path().is_some_and(|path| !is_builtin(path)))
        })
    }
}

/// The object in an own property, found without running a getter.
fn peek(object: &JsObject, key: impl Into<PropertyKey>) -> Option<JsObject> {
    let property = object.try_borrow().ok()?.properties().get(&key.into())?;
    property.value()?.as_object()
}
