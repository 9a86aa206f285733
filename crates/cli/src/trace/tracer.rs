//! Feeds a view, and lets any thread end it, so that a trace is whole however the run stops.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jsrun::trace::{Event, Record};
use jsrun::{Clock, Runtime};

use super::{Header, View};
use crate::ending::Ending;

#[derive(Clone)]
pub struct Tracer(Arc<Mutex<Writer>>);

struct Writer {
    /// Absent once it has ended or failed.
    view: Option<Box<dyn View>>,
    out: Box<dyn Write + Send>,
    wants_calls: bool,
    latest: f64,
    failure: Option<io::Error>,
}

impl Tracer {
    pub(super) fn begin(
        mut view: Box<dyn View>,
        mut out: Box<dyn Write + Send>,
        header: &Header,
        wants_calls: bool,
    ) -> io::Result<Self> {
        view.begin(header, &mut out)?;
        let writer = Writer { view: Some(view), out, wants_calls, latest: 0.0, failure: None };
        Ok(Self(Arc::new(Mutex::new(writer))))
    }

    /// If the trace cannot be written, the script is stopped.
    pub fn follow(&self, runtime: &Runtime, clock: Clock) {
        let (tracer, handle, sleeps) = (self.clone(), runtime.handle(), clock == Clock::Real);
        let sink = move |record: &Record<'_>| {
            let mut writer = tracer.lock();
            if let Err(error) = writer.record(record, sleeps) {
                writer.fail(error);
                handle.interrupt();
            }
        };
        let wants_calls = self.lock().wants_calls;
        if wants_calls { runtime.trace_with_calls(sink) } else { runtime.trace(sink) }
    }

    pub fn end(&self, ending: Ending, now: Duration) {
        let mut writer = self.lock();
        writer.latest = writer.latest.max(now.as_micros() as f64 / 1000.0);
        writer.end(ending);
    }

    /// Ends it for a runtime that does not respond, unless that is stuck in writing it.
    pub fn rescue(&self, ending: Ending) {
        if let Ok(mut writer) = self.0.try_lock() {
            writer.end(ending);
        }
    }

    pub fn failure(&self) -> Option<io::Error> {
        let error = self.lock().failure.take()?;
        let problem = if error.raw_os_error().is_some() { "cannot write the trace: " } else { "" };
        Some(io::Error::new(error.kind(), format!("{problem}{error}")))
    }

    fn lock(&self) -> MutexGuard<'_, Writer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Writer {
    fn record(&mut self, record: &Record<'_>, sleeps: bool) -> io::Result<()> {
        let Some(view) = &mut self.view else { return Ok(()) };
        self.latest = record.time;
        view.record(record, &mut self.out)?;
        match record.event {
            Event::Wait { until } if sleeps || until.is_none() => self.out.flush(),
            _ => Ok(()),
        }
    }

    fn end(&mut self, ending: Ending) {
        if let Some(mut view) = self.view.take()
            && let Err(error) =
                view.end(ending, self.latest, &mut self.out).and_then(|()| self.out.flush())
        {
            self.fail(error);
        }
    }

    fn fail(&mut self, error: io::Error) {
        (self.view, self.failure) = (None, Some(error));
    }
}
