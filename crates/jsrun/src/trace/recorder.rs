//! Turns the loop's events and the probe's notes into a trace.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::rc::{Rc, Weak};
use std::time::Duration;

use boa_engine::job::{JobDescription, PromiseJob};
use boa_engine::{Context, JsObject, Level};
use jsrun_host::{Asked, Note, Observer, Progress, Site, State, Status};
use jsrun_loop::{self as looping, Driver, Phase, Reading, Wake};
use jsrun_sim::Deviation;
use jsrun_world::Stream;
use rustc_hash::FxHashMap;

use super::delays::Delays;
use super::event::millis;
use super::history::History;
use super::loose_ends::LooseEnds;
use super::places::Places;
use super::reasons::Reasons;
use super::stack::Stack;
use super::{Event, Id, Kind, Place, Record, Work, names};

type Sink = Box<dyn FnMut(&Record<'_>)>;

pub(super) struct Recorder {
    sink: Sink,
    state: Weak<State>,
    clock: Rc<dyn Driver>,
    pub places: Places,
    pub history: History,
    /// Present once unfinished work is tracked.
    pub tracked: Option<(LooseEnds, Delays)>,
    reasons: Reasons,
    /// Present if calls are recorded.
    stack: Option<Stack>,
    /// The `await`s that have no job yet, by the engine's ticket.
    pub awaits: FxHashMap<NonZeroU64, (Id, Place)>,
    /// The loop's work that may yet run.
    pub live: FxHashMap<looping::Id, Live>,
    /// The timer that has just run, which the loop arms again if it repeats.
    spent: Option<Rc<Work>>,
    /// In step with the engine's queue.
    microtasks: VecDeque<Rc<Work>>,
    /// What is running and since when, innermost last.
    running: Vec<(Rc<Work>, Duration)>,
    /// A script that has begun but has not yet done anything to show.
    unrevealed: Option<(&'static str, Duration)>,
    /// The same, for listeners that would end the running callback.
    successor: Option<(&'static str, Duration)>,
    iterations: u64,
    microtasks_made: u64,
    scripts_made: u64,
    awaits_made: u64,
}

pub(super) struct Live {
    pub work: Rc<Work>,
    /// When a timer is due, unless it is running.
    due: Option<Duration>,
    /// The status that the trace last gave it.
    status: Option<Box<Status>>,
}

impl Live {
    fn new(work: Rc<Work>, due: Option<Duration>) -> Self {
        Self { work, due, status: None }
    }
}

impl Recorder {
    pub fn new(state: &Rc<State>, is_virtual: bool, sink: Sink) -> Self {
        let mut recorder = Self {
            sink,
            state: Rc::downgrade(state),
            clock: Rc::clone(state.event_loop.driver()),
            places: Places::new(),
            history: History::default(),
            reasons: Reasons::new(state.event_loop.model(), is_virtual),
            tracked: None,
            stack: None,
            awaits: FxHashMap::default(),
            live: FxHashMap::default(),
            spent: None,
            microtasks: VecDeque::new(),
            running: Vec::new(),
            unrevealed: None,
            successor: None,
            iterations: 0,
            microtasks_made: 0,
            scripts_made: 0,
            awaits_made: 0,
        };
        recorder.adopt_waiting(state);
        recorder
    }

    pub fn with_calls(self) -> Self {
        Self { stack: Some(Stack::default()), ..self }
    }

    /// Work from before the trace has a name, but no origin.
    fn adopt_waiting(&mut self, state: &State) {
        state.event_loop.visit_pending(|pending| {
            let call = pending.callback.and_then(|it| it.function_and_arguments(state.library));
            let api = pending.label.unwrap_or(if pending.repeats { "setInterval" } else { "" });
            let note = Note { api, call, site: None };
            let work = self.loop_work(pending.id, pending.kind, note);
            let due = pending.timer.map(|timer| timer.deadline().since_zero());
            self.live.insert(pending.id, Live::new(work, due));
        });
        for job in state.jobs.microtasks().borrow().iter() {
            let work = self.microtask(job, Note::default());
            self.microtasks.push_back(work);
        }
    }

    fn start(&mut self, work: Rc<Work>, due: Option<Duration>, now: Duration) {
        if !work.kind.is_of_checkpoint() {
            self.history.checkpoint.clear();
        }
        let lateness = due.map(|due| self.history.lateness(due, now));
        self.emit_at(now, Event::Run { work: &work, lateness: lateness.as_ref() });
        self.running.push((work, now));
    }

    fn loop_work(&mut self, id: looping::Id, kind: looping::Kind, note: Note) -> Rc<Work> {
        let function = note.call.as_ref().map(|call| &call.0);
        let name = function.map_or(names::BUILT_IN.into(), names::function);
        let start = function.and_then(|function| self.definition(function));
        // Built-ins queue ticks in a page too, where a browser's own would queue microtasks.
        let is_in_page = || {
            self.state.upgrade().is_some_and(|it| it.event_loop.model() == looping::Model::Browser)
        };
        let kind =
            if kind == looping::Kind::Tick && is_in_page() { Kind::Microtask } else { kind.into() };
        Rc::new(self.work(Id::Loop(id.0), kind, name, start, &note))
    }

    fn microtask(&mut self, job: &PromiseJob, note: Note) -> Rc<Work> {
        let (resumes, place) = job.ticket().and_then(|ticket| self.awaits.remove(&ticket)).unzip();
        let job = &job.describe();
        let (api, start) = match job {
            JobDescription::Reaction(function) => ("then", self.definition(function)),
            JobDescription::Callback(function) => ("queueMicrotask", self.definition(function)),
            JobDescription::Await(location) => {
                ("await", place.or_else(|| self.places.of_await(location)))
            }
            JobDescription::Thenable(then) => ("thenable", self.definition(then)),
            JobDescription::PassThrough(_) => ("then", None),
            JobDescription::Native => (note.api, None),
        };
        let name = if api == "module" { "(the entry module)".into() } else { names::job(job) };
        self.microtasks_made += 1;
        let id = Id::Microtask(self.microtasks_made);
        // A handler, or a function's latest `await`, says more of its return than its first line does.
        let has_resumed = |site: &Site| {
            site.callers.is_empty()
                && site.package_entry.is_none()
                && self.running.last().is_some_and(|running| running.0.api == "await")
        };
        let site =
            note.site.filter(|site| !site.is_return || start.is_none() && !has_resumed(site));
        let work = self.work(id, Kind::Microtask, name, start, &Note { api, call: None, site });
        Rc::new(Work { resumes: resumes.filter(|_| self.stack.is_some()), ..work })
    }

    fn definition(&mut self, function: &JsObject) -> Option<Place> {
        self.places.of_frame(&function.definition_site()?)
    }

    fn work(
        &mut self,
        id: Id,
        kind: Kind,
        name: String,
        start: Option<Place>,
        note: &Note,
    ) -> Work {
        let site = self.place(note.site.as_ref());
        let is_tracked = self.tracked.is_some() && !kind.is_of_checkpoint();
        let callers = note.site.iter().filter(|_| is_tracked).flat_map(|site| &site.callers);
        let callers = callers.filter_map(|frame| self.places.of_frame(frame)).collect();
        let parent = self.running.last().map(|running| &running.0);
        let cause = site.as_ref().or_else(|| parent?.place());
        let start = start.map(|start| start.caused_by(cause));
        // With none of the user's code on the stack, a promise was settled by a return, or
        // built-in code is going on with what the user began.
        let settled = start.as_ref().filter(|_| kind == Kind::Microtask);
        let inherited = || cause.filter(|it| it.package.is_some()).or(parent?.site.as_ref());
        let site = site.as_ref().or(settled).or_else(inherited).cloned();
        let parent = parent.map(|parent| parent.id);
        let arguments = note.call.as_ref().and_then(|call| names::arguments(&call.0, &call.1));
        Work {
            id,
            kind,
            api: note.api,
            name,
            arguments,
            parent,
            site,
            callers,
            start,
            resumes: None,
        }
    }

    /// A package that was not called by the user just now works for whoever queued the callback.
    fn place(&mut self, site: Option<&Site>) -> Option<Place> {
        let place = self.places.of_site(site?)?;
        Some(place.caused_by(self.running.last().and_then(|running| running.0.place())))
    }

    pub fn moved(&mut self, height: usize, context: &Context) {
        while let Some(call) = self.stack.as_mut().and_then(|stack| stack.pop_above(height)) {
            self.emit(Event::Return(&call));
        }
        // The loader runs a top level once before its code does.
        let is_own = |top: Level<'_>| top.function.is_some() && self.places.is_own(&top.frame);
        if self.stack.as_mut().is_some_and(|stack| stack.move_to(height))
            && context.levels_above(height - 1).next().is_some_and(is_own)
        {
            self.show_calls(true, context);
        }
    }

    fn show_calls(&mut self, top_is_new: bool, context: &Context) {
        if top_is_new {
            self.reveal_script();
        }
        let Some(stack) = &mut self.stack else { return };
        let running = self.running.last().map(|running| &*running.0);
        for call in stack.look(running, top_is_new, &mut self.places, context) {
            self.emit(Event::Call(&call));
        }
    }

    pub fn suspend(&mut self, ticket: NonZeroU64, context: &Context) {
        let Some(frame) = context.call_sites().next() else { return };
        let is_loaded = frame.path().is_some_and(|path| !jsrun_host::is_builtin(path));
        let site = is_loaded.then(|| Site::among(context.call_sites())).flatten();
        self.look(context);
        let Some(site) = self.place(site.as_ref()) else { return };
        self.awaits_made += 1;
        let id = Id::Await(self.awaits_made);
        if self.stack.is_some() {
            let name = names::excerpt(&frame.function_name().to_std_string_lossy());
            self.emit(Event::Suspend { id, name: &name, site: &site });
        }
        self.awaits.insert(ticket, (id, site));
    }

    fn end_running(&mut self, now: Duration) {
        self.stack.iter_mut().for_each(Stack::clear);
        if let Some((work, since)) = self.running.pop() {
            self.history.ran(&work, since, now);
            self.emit_at(now, Event::Done { work: &work, took: millis(now - since) });
        }
    }

    fn now(&self) -> Duration {
        self.clock.now(Reading::Peek).since_zero()
    }

    pub fn deviation(&mut self, deviation: Deviation, delay: Duration, effect: Option<&str>) {
        self.emit(Event::Deviation {
            choice: &deviation.to_string(),
            delay: millis(delay),
            effect,
        });
    }

    fn emit(&mut self, event: Event<'_>) {
        self.reveal_script();
        self.emit_at(self.now(), event);
    }

    fn emit_at(&mut self, time: Duration, event: Event<'_>) {
        let time = millis(time);
        for (path, file) in self.places.fresh.drain(..) {
            let source = |state: Rc<State>| state.source(&path);
            if let Some(text) = self.state.upgrade().and_then(source) {
                (self.sink)(&Record { event: Event::Source { file: &file, text: &text }, time });
            }
        }
        let record = Record { event, time };
        if let Some((_, delays)) = &mut self.tracked {
            delays.hear(&record, |work| {
                let Id::Loop(id) = work.id else { return None };
                self.live.get(&looping::Id(id))?.status.as_deref().cloned()
            });
        }
        for reason in self.reasons.before(&record).iter().flatten() {
            (self.sink)(&Record { event: Event::Reason(reason), time });
        }
        (self.sink)(&record);
        if let Some(reason) = &self.reasons.after(&record) {
            (self.sink)(&Record { event: Event::Reason(reason), time });
        }
    }
}

impl Observer for Recorder {
    fn observe(&mut self, event: looping::Event, note: Note) {
        use looping::Event as Loop;
        match event {
            Loop::Iteration => {
                self.iterations += 1;
                self.emit(Event::Iteration { number: self.iterations });
            }
            Loop::Phase(phase) => {
                self.history.checkpoint.clear();
                self.emit(Event::Phase { phase: phase_name(phase) });
            }
            Loop::Waiting { wake: Wake::Now, .. } => {}
            Loop::Waiting { wake, .. } => {
                self.history.end_stretch();
                let until = if let Wake::At(time) = wake { Some(time.since_zero()) } else { None };
                self.emit(Event::Wait { until: until.map(millis) });
            }
            Loop::Drained => {
                self.history.checkpoint.clear();
                self.emit(Event::Drained);
            }
            Loop::CheckpointSkipped => self.emit(Event::CheckpointSkipped),
            Loop::Pass { now } => self.emit(Event::Pass { now }),
            Loop::Queued { id, kind } => {
                self.reveal_script();
                let work = self.loop_work(id, kind, note);
                self.emit(Event::Queue(&work));
                self.live.insert(id, Live::new(work, None));
            }
            Loop::Armed { id, start, duration } => {
                let known = self.live.remove(&id).map(|live| live.work);
                let Some(work) = known.or_else(|| self.spent.take()) else { return };
                let due = start.after_millis(duration).since_zero();
                let site = self.place(note.site.as_ref());
                self.emit(Event::Arm {
                    work: &work,
                    duration,
                    due: millis(due),
                    site: site.as_ref(),
                });
                self.live.insert(id, Live::new(work, Some(due)));
            }
            Loop::Ready { id, priority } => {
                if let Some(work) = self.live.get(&id).map(|live| Rc::clone(&live.work)) {
                    self.emit(Event::Ready { work: &work, priority: priority.name() });
                }
            }
            Loop::Referenced { id, referenced } => {
                if let Some(work) = self.live.get(&id).map(|live| Rc::clone(&live.work)) {
                    let site = self.place(note.site.as_ref());
                    self.emit(Event::Ref { work: &work, referenced, site: site.as_ref() });
                }
            }
            Loop::Started { id, .. } => {
                if let Some(live) = self.live.get_mut(&id) {
                    let (work, due) = (Rc::clone(&live.work), live.due.take());
                    self.start(work, due, self.now());
                }
            }
            Loop::Finished { id, kind } => {
                self.finish();
                let is_over = |live: &Live| kind != looping::Kind::Handle && live.due.is_none();
                if self.live.get(&id).is_some_and(is_over) {
                    self.spent = self.live.remove(&id).map(|live| live.work);
                }
            }
            Loop::Cancelled { id, .. } => {
                if let Some(live) = self.live.remove(&id) {
                    let site = self.place(note.site.as_ref());
                    self.emit(Event::Cancel { work: &live.work, site: site.as_ref() });
                }
            }
            Loop::ListCreated { duration, expiry, order } => {
                self.emit(Event::ListCreate { duration, expiry, order });
            }
            Loop::ListRekeyed { duration, expiry, order } => {
                self.emit(Event::ListRekey { duration, expiry, order });
            }
            Loop::ListDropped { duration } => self.emit(Event::ListDrop { duration }),
        }
    }

    fn queue_microtask(&mut self, job: &PromiseJob, note: Note) {
        self.reveal_script();
        let work = self.microtask(job, note);
        self.emit(Event::Queue(&work));
        self.microtasks.push_back(work);
    }

    fn start_microtask(&mut self) {
        if let Some(work) = self.microtasks.pop_front() {
            self.start(work, None, self.now());
        }
    }

    fn drop_microtasks(&mut self) {
        for work in std::mem::take(&mut self.microtasks) {
            self.emit(Event::Cancel { work: &work, site: None });
        }
    }

    fn expect_script(&mut self, name: &'static str) {
        self.unrevealed = Some((name, self.now()));
    }

    fn expect_listeners(&mut self, name: Option<&'static str>) {
        self.successor = name.filter(|_| self.unrevealed.is_none()).map(|name| (name, self.now()));
    }

    fn reveal_script(&mut self) {
        let successor = self.successor.take().filter(|_| !self.running.is_empty());
        successor.inspect(|&(_, since)| self.end_running(since));
        let Some((name, since)) = self.unrevealed.take().or(successor) else { return };
        self.scripts_made += 1;
        let id = Id::Script(self.scripts_made);
        let work = self.work(id, Kind::Script, name.into(), None, &Note::default());
        self.start(Rc::new(work), None, since);
    }

    fn finish(&mut self) {
        if self.unrevealed.take().is_none() {
            self.end_running(self.now());
        }
    }

    fn status(&mut self, id: looping::Id, status: Status) {
        let is_news = |live: &&mut Live| live.status.as_deref() != Some(&status);
        if let Some(live) = self.live.get_mut(&id).filter(is_news) {
            live.status = Some(Box::new(status.clone()));
            let work = Rc::clone(&live.work);
            self.emit(Event::Status { work: &work, status: &status });
        }
    }

    fn output(&mut self, stream: Stream, bytes: &[u8], site: Option<Site>) {
        let site = self.place(site.as_ref());
        let text = &String::from_utf8_lossy(bytes);
        self.emit(Event::Output { stream: stream.into(), text, site: site.as_ref() });
    }

    fn throw(&mut self, message: &str, site: Option<Site>) {
        let site = self.place(site.as_ref());
        self.emit(Event::Throw { message, site: site.as_ref() });
    }

    fn exit(&mut self, site: Option<Site>) {
        let site = self.place(site.as_ref());
        self.emit(Event::Exit { site: site.as_ref() });
        // These calls never return.
        self.stack.iter_mut().for_each(Stack::clear);
    }

    fn delay(&mut self, asked: Asked) {
        self.reasons.asked = Some(asked);
    }

    fn expect_end(&mut self, progress: Box<dyn Fn() -> Progress>, context: &Context) {
        // A class with no constructor of its own has a frame that is on no line.
        let frames = context.call_sites().filter(|frame| !frame.is_between_lines());
        let site = self.tracked.as_ref().and_then(|_| Site::among(frames));
        let place = self.place(site.as_ref()).or_else(|| self.running.last()?.0.site.clone());
        if let (Some(place), Some((ends, _))) = (place, &mut self.tracked) {
            ends.add(progress, place);
        }
    }

    fn look(&mut self, context: &Context) {
        self.show_calls(false, context);
    }
}

fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Timers => "timers",
        Phase::Pending => "pending",
        Phase::Prepare => "prepare",
        Phase::Poll => "poll",
        Phase::Check => "check",
        Phase::Close => "close",
    }
}
