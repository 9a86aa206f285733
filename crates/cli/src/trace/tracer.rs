//! Feeds a view, and lets any thread end it, so that a trace is whole however the run stops.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jsrun::trace::{Event, Record};
use jsrun::{Clock, Handle, Runtime};

use super::words::millis;
use super::{Header, Turn, View};
use crate::ending::Ending;

type Written = io::Result<()>;

#[derive(Clone)]
pub struct Tracer(Arc<Mutex<Writer>>);

struct Writer {
    /// Absent once it has ended or failed.
    view: Option<Box<dyn View>>,
    out: Box<dyn Write + Send>,
    wants_calls: bool,
    latest: f64,
    /// The one that the view was last turned to.
    thread: u32,
    failure: Option<io::Error>,
}

/// One thread's way into the trace, which a worker drops as it ends.
struct Lane {
    tracer: Tracer,
    thread: u32,
    /// Stops the program.
    program: Handle,
    sleeps: bool,
}

impl Tracer {
    pub(super) fn begin(
        mut view: Box<dyn View>,
        mut out: Box<dyn Write + Send>,
        header: &Header,
        wants_calls: bool,
    ) -> io::Result<Self> {
        view.begin(header, &mut out)?;
        let view = Some(view);
        let writer = Writer { view, out, wants_calls, latest: 0.0, thread: 0, failure: None };
        Ok(Self(Arc::new(Mutex::new(writer))))
    }

    /// If the trace cannot be written, the script is stopped.
    pub fn follow(&self, runtime: &Runtime, clock: Clock) {
        let (tracer, program, sleeps) = (self.clone(), runtime.handle(), clock == Clock::Real);
        let lane =
            move |thread| Lane { tracer: tracer.clone(), thread, program: program.clone(), sleeps };
        lane(0).follow(runtime);
        runtime.on_worker(move |worker, thread| {
            let lane = lane(thread.id);
            lane.turn(Turn::Start(thread, millis(worker.now())));
            lane.follow(worker);
        });
    }

    pub fn end(&self, ending: Ending, now: Duration) {
        let mut writer = self.lock();
        writer.latest = writer.latest.max(millis(now));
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

impl Lane {
    fn follow(self, runtime: &Runtime) {
        let wants_calls = self.tracer.lock().wants_calls;
        let sink = move |record: &Record<'_>| {
            let mut writer = self.tracer.lock();
            writer.latest = writer.latest.max(record.time);
            if writer.write(self.thread, |view, out| self.record(record, view, out)).is_err() {
                self.program.interrupt();
            }
        };
        if wants_calls { runtime.trace_with_calls(sink) } else { runtime.trace(sink) }
    }

    fn record(&self, record: &Record<'_>, view: &mut dyn View, out: &mut dyn Write) -> Written {
        view.record(record, out)?;
        match record.event {
            Event::Wait { until } if self.sleeps || until.is_none() => out.flush(),
            _ => Ok(()),
        }
    }

    fn turn(&self, turn: Turn<'_>) {
        if self.tracer.lock().write(self.thread, |view, out| view.turn(turn, out)).is_err() {
            self.program.interrupt();
        }
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        if self.thread != 0 {
            self.turn(Turn::End);
        }
    }
}

impl Writer {
    /// Has the view write for a thread. A failure ends the trace.
    fn write(
        &mut self,
        thread: u32,
        write: impl FnOnce(&mut dyn View, &mut dyn Write) -> Written,
    ) -> Result<(), ()> {
        let Some(view) = &mut self.view else { return Ok(()) };
        let is_other = std::mem::replace(&mut self.thread, thread) != thread;
        let turned = if is_other { view.turn(Turn::To(thread), &mut self.out) } else { Ok(()) };
        turned.and_then(|()| write(&mut **view, &mut self.out)).map_err(|error| self.fail(error))
    }

    fn end(&mut self, ending: Ending) {
        let time = self.latest;
        self.write(0, |view, out| view.end(ending, time, out).and_then(|()| out.flush())).ok();
        self.view = None;
    }

    fn fail(&mut self, error: io::Error) {
        (self.view, self.failure) = (None, Some(error));
    }
}
