//! What is waiting in the loop, described without running any script.

use std::time::Duration;

use boa_engine::job::JobDescription;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use jsrun_loop::{Id, Kind, Pending, TimerInfo};
use rustc_hash::FxHashMap;

use super::Session;
use super::scope::own;
use crate::api::inspect;
use crate::api::timers::Timeout;
use crate::runtime::{Callback, State};

/// So many characters of a function's source or of an argument are shown.
const EXCERPT: usize = 48;

/// Where work waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Queue {
    /// `process.nextTick`.
    Ticks,
    /// Promise jobs and `queueMicrotask`.
    Microtasks,
    /// The list of the timers with this many milliseconds of delay.
    Timers(u32),
    /// `setImmediate`.
    Immediates,
    /// Requests in flight, open handles, and their deferred and closing callbacks.
    Io,
}

/// One callback that waits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Work {
    /// Where it waits.
    pub queue: Queue,
    /// Its number in order of creation. A microtask has none.
    pub id: Option<u64>,
    /// Its name or the start of its source, on one line.
    pub callback: String,
    /// Whether it would keep a program alive.
    pub referenced: bool,
    /// Whether it is an interval.
    pub repeats: bool,
    /// The loop time at which a timer is due.
    pub deadline: Option<Duration>,
}

/// The start of a queue.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The first entries, in the order in which they will run.
    pub first: Vec<Work>,
    /// The number of all its entries.
    pub total: usize,
}

/// The timers of one duration.
#[derive(Clone, Debug)]
pub struct TimerList {
    /// Their delay in milliseconds.
    pub duration: u32,
    /// The loop time by which the heap orders this list.
    pub expiry: Duration,
    /// The timers, oldest first.
    pub timers: Listing,
}

/// Waiting work as the loop shows it. Naming it has to wait until the loop is no longer borrowed.
pub(super) struct Sighting {
    pub id: Id,
    queue: Queue,
    referenced: bool,
    repeats: bool,
    timer: Option<TimerInfo>,
    label: Option<&'static str>,
    call: Option<(JsObject, Vec<JsValue>)>,
}

impl Session {
    /// The lists in the heap's own layout, where the children of `n` are `2n + 1` and `2n + 2`,
    /// each with its first `limit` timers.
    pub fn timers(&mut self, limit: usize) -> Vec<TimerList> {
        let mut listings = self.listings(limit);
        let lists = self.runtime.state.event_loop.lists().into_iter().map(|list| TimerList {
            duration: list.duration,
            expiry: Duration::from_millis(list.expiry),
            timers: listings.remove(&Queue::Timers(list.duration)).unwrap_or_default(),
        });
        lists.collect()
    }

    /// The ticks, microtasks, immediates and I/O, each with its first `limit` entries.
    pub fn queues(&mut self, limit: usize) -> [(Queue, Listing); 4] {
        let mut listings = self.listings(limit);
        let microtasks = self.runtime.state.jobs.microtasks.borrow();
        let jobs: Vec<_> = microtasks.iter().take(limit).map(|job| job.describe()).collect();
        let total = microtasks.len();
        drop(microtasks);
        let first = jobs.iter().map(|job| self.namer.microtask(job, &mut self.runtime.context));
        listings.insert(Queue::Microtasks, Listing { first: first.collect(), total });
        [Queue::Ticks, Queue::Microtasks, Queue::Immediates, Queue::Io]
            .map(|queue| (queue, listings.remove(&queue).unwrap_or_default()))
    }

    /// Clears every timeout and interval, and says how many there were.
    pub fn clear_timers(&mut self) -> usize {
        self.clear_timers_if(|_, _| true)
    }

    /// `chosen` gets each timer's id and whether it repeats.
    pub(super) fn clear_timers_if(&self, chosen: impl Fn(Id, bool) -> bool) -> usize {
        let event_loop = &self.runtime.state.event_loop;
        let mut keys = Vec::new();
        event_loop.visit_pending(|work| {
            keys.extend(
                work.timer.filter(|_| chosen(work.id, work.repeats)).map(|timer| timer.key),
            );
        });
        for &key in &keys {
            if let Some(Callback::Timeout(timeout)) = event_loop.clear_timer(key) {
                Timeout::cancel(&timeout, &self.runtime.context);
            }
        }
        keys.len()
    }

    fn listings(&mut self, limit: usize) -> FxHashMap<Queue, Listing> {
        let mut listings = FxHashMap::<_, Listing>::default();
        for sighting in sightings(&self.runtime.state).iter().filter(|seen| seen.id != self.prompt)
        {
            let listing = listings.entry(sighting.queue).or_default();
            listing.total += 1;
            if listing.first.len() < limit {
                listing.first.push(self.namer.work(sighting, &mut self.runtime.context));
            }
        }
        listings
    }
}

pub(super) fn sightings(state: &State) -> Vec<Sighting> {
    let mut sightings = Vec::new();
    state.event_loop.visit_pending(|work| {
        let Pending { id, kind, referenced, label, timer, repeats, callback, .. } = work;
        let queue = match (kind, timer) {
            (_, Some(timer)) => Queue::Timers(timer.duration),
            (Kind::Tick, _) => Queue::Ticks,
            (Kind::Immediate, _) => Queue::Immediates,
            _ => Queue::Io,
        };
        let label = label.or(match kind {
            Kind::Close => Some("closing"),
            Kind::Deferred => Some("deferred"),
            _ => None,
        });
        let call = callback.and_then(Callback::function_and_arguments);
        sightings.push(Sighting { id, queue, referenced, repeats, timer, label, call });
    });
    sightings
}

/// Names callbacks. It holds `Function.prototype.toString` from before any script could replace it.
#[derive(Clone)]
pub(super) struct Namer(JsObject);

impl Namer {
    pub fn new(context: &mut Context) -> JsResult<Self> {
        let prototype = context.intrinsics().constructors().function().prototype();
        Ok(Self(prototype.get(js_string!("toString"), context)?.to_object(context)?))
    }

    pub fn work(&self, sighting: &Sighting, context: &mut Context) -> Work {
        let &Sighting { id, queue, referenced, repeats, timer, label, ref call } = sighting;
        let call =
            call.as_ref().map(|(function, arguments)| self.call(function, arguments, context));
        let callback = match (label, call) {
            (Some(label), Some(call)) => format!("{label}, then {call}"),
            (Some(label), None) => label.to_owned(),
            (None, call) => call.unwrap_or_else(|| "(built in)".into()),
        };
        let deadline = timer.map(|timer| timer.deadline().since_zero());
        Work { queue, id: Some(id.0), callback, referenced, repeats, deadline }
    }

    pub fn microtask(&self, job: &JobDescription, context: &mut Context) -> Work {
        let callback = match job {
            JobDescription::Reaction(function) | JobDescription::Callback(function) => {
                self.call(function, &[], context)
            }
            JobDescription::Await(place) => match place.function_name.to_std_string_lossy() {
                name if name.is_empty() => "(resumes after an await)".into(),
                name => format!("{} (resumes after an await)", excerpt(&name)),
            },
            JobDescription::Thenable(_) => "(adopts a promise or thenable)".into(),
            JobDescription::PassThrough => "(passes a result on)".into(),
            JobDescription::Native => "(built in)".into(),
        };
        let queue = Queue::Microtasks;
        Work { queue, id: None, callback, referenced: true, repeats: false, deadline: None }
    }

    fn call(&self, function: &JsObject, arguments: &[JsValue], context: &mut Context) -> String {
        let name = own(function, &js_string!("name"));
        let name = name.and_then(|name| name.value()?.as_string()).filter(|name| !name.is_empty());
        let Some(name) = name.map(|name| excerpt(&name.to_std_string_lossy())) else {
            let source = self.0.call(&function.clone().into(), &[], context).ok();
            let source = source.and_then(|source| source.as_string()).unwrap_or_default();
            return match source.to_std_string_lossy() {
                source if source.contains("[native code]") => "(built in)".into(),
                source => excerpt(&source),
            };
        };
        if arguments.is_empty() {
            return name;
        }
        // Inspecting an object could run its code.
        let primitive = |value: &JsValue| {
            (!value.is_object()).then(|| inspect::to_string(value, context).ok())?
        };
        let shown = arguments.iter().take(EXCERPT).map(primitive);
        let shown: Vec<_> = shown.map(|text| text.unwrap_or_else(|| "…".into())).collect();
        format!("{name}({})", excerpt(&shown.join(", ")))
    }
}

fn excerpt(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().take(EXCERPT).collect();
    let line = words.join(" ");
    line.char_indices().nth(EXCERPT).map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
