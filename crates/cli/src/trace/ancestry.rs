//! Shows a view one callback, after the chain of callbacks that each queued the next.
//!
//! Which chain that is comes out only when the callback is queued, so one is kept for all that waits.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use jsrun::trace::{Event, Id, Kind, Lateness, Record, Work};

use super::{Header, Turn, View};
use crate::ending::Ending;

pub(super) struct Ancestry {
    target: Id,
    view: Box<dyn View>,
    is_found: bool,
    iteration: Option<u64>,
    phase: &'static str,
    waiting: HashMap<Id, Origin>,
    running: Option<Arc<Run>>,
    /// The run that ended last, whose timer may be armed again.
    previous: Option<Arc<Run>>,
    /// Whether the view has seen the running callback start.
    is_open: bool,
    /// Each thread has ids of its own, and the target is the main thread's.
    is_in_worker: bool,
}

/// How work was queued.
#[derive(Clone)]
struct Origin {
    by: Option<Arc<Run>>,
    time: f64,
    /// A timer's first duration and deadline.
    armed: Option<(u32, f64)>,
}

struct Run {
    work: Work,
    origin: Option<Origin>,
    lateness: Option<Lateness>,
    time: f64,
    iteration: Option<u64>,
    phase: &'static str,
    took: OnceLock<f64>,
}

/// A chain may be longer than the stack is deep.
impl Drop for Run {
    fn drop(&mut self) {
        let mut origin = self.origin.take();
        while let Some(mut run) = origin.and_then(|it| Arc::into_inner(it.by?)) {
            origin = run.origin.take();
        }
    }
}

impl Ancestry {
    pub fn new(target: Id, view: Box<dyn View>) -> Self {
        Self {
            target,
            view,
            is_found: false,
            iteration: None,
            phase: "start",
            waiting: HashMap::new(),
            running: None,
            previous: None,
            is_open: false,
            is_in_worker: false,
        }
    }

    fn follow(&mut self, &Record { event, time }: &Record<'_>) {
        match event {
            Event::Iteration { number } => self.iteration = Some(number),
            Event::Phase { phase } => self.phase = phase,
            Event::Drained => (self.iteration, self.phase) = (None, "exit"),
            Event::Queue(work) => {
                self.waiting
                    .insert(work.id, Origin { by: self.running.clone(), time, armed: None });
            }
            Event::Arm { work, duration, due, .. } => {
                let mut runs = self.running.iter().chain(&self.previous);
                let again =
                    runs.find(|run| run.work.id == work.id).and_then(|it| it.origin.clone());
                self.waiting.extend(again.map(|origin| (work.id, origin)));
                if let Some(origin) = self.waiting.get_mut(&work.id) {
                    origin.armed.get_or_insert((duration, due));
                }
            }
            Event::Cancel { work, .. } => drop(self.waiting.remove(&work.id)),
            Event::Run { work, lateness } => {
                let origin = match work.kind {
                    Kind::Handle => self.waiting.get(&work.id).cloned(),
                    _ => self.waiting.remove(&work.id),
                };
                let (work, lateness, took) = (work.clone(), lateness.cloned(), OnceLock::new());
                let Self { iteration, phase, .. } = *self;
                let run = Run { work, origin, lateness, time, iteration, phase, took };
                self.running = Some(Arc::new(run));
            }
            Event::Done { took, .. } => {
                self.previous = self.running.take().inspect(|run| _ = run.took.set(took));
            }
            _ => {}
        }
    }

    /// Shows the chain that ends in the running callback, which is left open.
    fn replay(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let parent = |run: &Arc<Run>| run.origin.as_ref()?.by.clone();
        let chain: Vec<_> = std::iter::successors(self.running.clone(), parent).collect();
        let view = &mut self.view;
        for run in chain.iter().rev() {
            let Run { work, time, phase, .. } = &**run;
            if let Some(Origin { by, time, armed }) = &run.origin {
                view.record(&Record { event: Event::Queue(work), time: *time }, out)?;
                if let &Some((duration, due)) = armed {
                    let event = Event::Arm { work, duration, due, site: None };
                    view.record(&Record { event, time: *time }, out)?;
                }
                if let Some((by, &took)) = by.as_ref().and_then(|by| Some((by, by.took.get()?))) {
                    let event = Event::Done { work: &by.work, took };
                    view.record(&Record { event, time: by.time + took }, out)?;
                }
            }
            let at = |event| Record { event, time: *time };
            let iteration = run.iteration.map(|number| Event::Iteration { number });
            view.skip(&at(iteration.unwrap_or(Event::Drained)), out)?;
            view.skip(&at(Event::Phase { phase }), out)?;
            view.record(&at(Event::Run { work, lateness: run.lateness.as_ref() }), out)?;
        }
        self.is_open = !chain.is_empty();
        Ok(())
    }

    fn is_about_target(&self, event: Event<'_>) -> bool {
        match event {
            Event::Queue(work)
            | Event::Arm { work, .. }
            | Event::Ready { work, .. }
            | Event::Ref { work, .. }
            | Event::Status { work, .. }
            | Event::Run { work, .. }
            | Event::Cancel { work, .. } => work.id == self.target,
            Event::Reason(reason) => reason.id == Some(self.target),
            _ => false,
        }
    }
}

impl View for Ancestry {
    fn begin(&mut self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        self.view.begin(header, out)
    }

    fn record(&mut self, record: &Record<'_>, out: &mut dyn Write) -> io::Result<()> {
        if self.is_in_worker {
            return Ok(());
        }
        let is_about_target = self.is_about_target(record.event);
        if is_about_target && !std::mem::replace(&mut self.is_found, true) {
            self.replay(out)?;
            self.waiting.clear();
        }
        let is_in_target = self.running.as_ref().is_some_and(|run| run.work.id == self.target);
        let shows = match record.event {
            Event::Source { .. } => true,
            Event::Done { .. } => std::mem::take(&mut self.is_open) || is_in_target,
            _ => is_about_target || is_in_target,
        };
        if !self.is_found || matches!(record.event, Event::Run { .. } | Event::Done { .. }) {
            self.follow(record);
        }
        if shows { self.view.record(record, out) } else { self.view.skip(record, out) }
    }

    fn turn(&mut self, turn: Turn<'_>, _: &mut dyn Write) -> io::Result<()> {
        if let Turn::To(thread) = turn {
            self.is_in_worker = thread != 0;
        }
        Ok(())
    }

    fn end(&mut self, ending: Ending, time: f64, out: &mut dyn Write) -> io::Result<()> {
        self.view.end(ending, time, out)?;
        out.flush()?;
        let missing = || io::Error::other(format!("this run has no callback {}", self.target));
        self.is_found.then_some(()).ok_or_else(missing)
    }
}
