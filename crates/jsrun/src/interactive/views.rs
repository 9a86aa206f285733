//! What is waiting in the loop, described without running any script.

use std::time::Duration;

use boa_engine::job::JobDescription;
use boa_engine::{JsObject, JsValue};
use jsrun_host::{Callback, State, Status};
use jsrun_loop::{Id, Kind, Model, Pending, Priority, TimerInfo};
use rustc_hash::FxHashMap;

use super::Session;
use crate::trace::{Await, names};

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
    /// The browser model's task queue.
    Tasks,
    /// Its callbacks for the next frame.
    Frames,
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
    /// The address and state of a socket or request.
    pub status: Option<Status>,
    /// A task's priority, such as `user-blocking`.
    pub priority: Option<&'static str>,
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
    priority: Option<Priority>,
    label: Option<&'static str>,
    call: Option<(JsObject, Vec<JsValue>)>,
    status: Option<Status>,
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

    /// The first `limit` timers by deadline, as a browser has them.
    pub fn timers_by_deadline(&mut self, limit: usize) -> Listing {
        let mut timers = sightings(&self.runtime.state);
        timers.retain(|seen| matches!(seen.queue, Queue::Timers(_)));
        timers.sort_by_key(|seen| (seen.timer.map(|timer| timer.deadline().millis()), seen.id));
        Listing {
            first: timers.iter().take(limit).map(Sighting::work).collect(),
            total: timers.len(),
        }
    }

    /// The ticks, microtasks, immediates and I/O, each with its first `limit` entries. The browser
    /// model has microtasks, tasks, frame callbacks and I/O.
    pub fn queues(&mut self, limit: usize) -> [(Queue, Listing); 4] {
        let mut listings = self.listings(limit);
        let microtasks = self.runtime.state.jobs.microtasks().borrow();
        let jobs: Vec<_> = microtasks.iter().take(limit).map(|job| job.describe()).collect();
        let total = microtasks.len();
        drop(microtasks);
        let first = jobs.iter().map(microtask);
        listings.insert(Queue::Microtasks, Listing { first: first.collect(), total });
        let queues = match self.runtime.state.event_loop.model() {
            Model::Browser => [Queue::Microtasks, Queue::Tasks, Queue::Frames, Queue::Io],
            _ => [Queue::Ticks, Queue::Microtasks, Queue::Immediates, Queue::Io],
        };
        queues.map(|queue| (queue, listings.remove(&queue).unwrap_or_default()))
    }

    /// The functions that have left the stack at an `await` and have not resumed, grouped by line.
    pub fn awaits(&self) -> Vec<Await> {
        self.runtime.suspended()
    }

    /// Clears every timeout and interval, and says how many there were.
    pub fn clear_timers(&mut self) -> usize {
        self.clear_timers_if(|_, _| true)
    }

    /// Clears every immediate, and says how many there were.
    pub fn clear_immediates(&mut self) -> usize {
        let (event_loop, mut ids) = (&self.runtime.state.event_loop, Vec::new());
        event_loop
            .visit_pending(|work| ids.extend((work.kind == Kind::Immediate).then_some(work.id)));
        ids.into_iter().filter_map(|id| event_loop.clear_immediate(id)).count()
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
            if let Some(Callback::Timer(timeout)) = event_loop.clear_timer(key) {
                jsrun_node::cancel_timeout(timeout, &self.runtime.context);
            }
        }
        keys.len()
    }

    fn listings(&mut self, limit: usize) -> FxHashMap<Queue, Listing> {
        let mut listings = FxHashMap::<_, Listing>::default();
        for sighting in &sightings(&self.runtime.state) {
            let listing = listings.entry(sighting.queue).or_default();
            listing.total += 1;
            if listing.first.len() < limit {
                listing.first.push(sighting.work());
            }
        }
        listings
    }
}

pub(super) fn sightings(state: &State) -> Vec<Sighting> {
    let mut sightings = Vec::new();
    state.event_loop.visit_pending(|work| {
        let Pending { id, kind, referenced, label, timer, priority, repeats, callback, .. } = work;
        let queue = match (kind, timer) {
            (Kind::Frame, _) => Queue::Frames,
            _ if priority.is_some() => Queue::Tasks,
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
        let call = callback.and_then(|it| it.function_and_arguments(state.library));
        let status = callback.and_then(Callback::status);
        sightings.push(Sighting {
            id,
            queue,
            referenced,
            repeats,
            timer,
            priority,
            label,
            call,
            status,
        });
    });
    sightings
}

impl Sighting {
    pub fn work(&self) -> Work {
        let &Self { id, queue, referenced, repeats, timer, priority, label, ref call, ref status } =
            self;
        let call = call.as_ref().map(show_call);
        let call = call.filter(|call| status.is_none() || call != names::BUILT_IN);
        let callback = match (label, call) {
            (Some(label), Some(call)) => format!("{label}, then {call}"),
            (Some(label), None) => label.to_owned(),
            (None, call) => call.unwrap_or_else(|| names::BUILT_IN.into()),
        };
        let deadline = timer.map(|timer| timer.deadline().since_zero());
        Work {
            queue,
            id: Some(id.0),
            callback,
            referenced,
            repeats,
            deadline,
            status: status.clone(),
            priority: priority.map(Priority::name),
        }
    }
}

pub(super) fn microtask(job: &JobDescription) -> Work {
    let (queue, callback) = (Queue::Microtasks, names::job(job));
    Work {
        queue,
        id: None,
        callback,
        referenced: true,
        repeats: false,
        deadline: None,
        status: None,
        priority: None,
    }
}

fn show_call((function, arguments): &(JsObject, Vec<JsValue>)) -> String {
    let shown = names::arguments(function, arguments).map(|shown| format!("({shown})"));
    names::function(function) + &shown.unwrap_or_default()
}
