//! What a program left undone: why it is still running, or why it ended early.

use std::cmp::Reverse;
use std::num::NonZeroU64;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;
use jsrun_host::bind;
use rustc_hash::FxHashMap;

use super::event::millis;
use super::loose_ends::{self, REACTIONS};
use super::places::Places;
use super::recorder::Recorder;
use super::{Delay, Kind, Place, Status, Work, names};
use crate::{Frame, Runtime, Thread};

/// So many ticks and microtasks in a row are taken to be starving the loop.
const STARVING: u64 = 1000;

/// What had not finished when a runtime stopped.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Unfinished {
    /// The innermost function of the user's that was interrupted, and its line.
    pub running: Option<(String, Place)>,
    /// The ticks and microtasks that were keeping the loop from moving on.
    pub starvation: Option<Starvation>,
    /// The loop's work, grouped by the line that created it.
    pub waiting: Vec<Waiting>,
    /// The user's `await`s that have not resumed, grouped by line.
    pub awaits: Vec<Await>,
    /// The `then`s, `catch`es and `finally`s whose promises have not settled, grouped by line.
    pub reactions: Vec<LooseEnd>,
    /// The streams and pipelines that wait, grouped by the line that made them.
    pub streams: Vec<LooseEnd>,
    /// If the loop ran out of work, what it last waited for, the longest first.
    pub delays: Vec<Delay>,
    /// The same for each worker that [`Runtime::stop_workers`] found running.
    pub workers: Vec<(Thread, Unfinished)>,
}

/// What waits at one line, and does not keep the loop alive.
#[derive(Clone, Debug)]
pub struct LooseEnd {
    /// Such as `then`, or `stream whose write() has not called back`.
    pub what: &'static str,
    /// The line.
    pub place: Place,
    /// How many wait there.
    pub count: usize,
}

/// A checkpoint that does not end.
#[derive(Clone, Debug)]
pub struct Starvation {
    /// How many ticks and microtasks have run in it.
    pub runs: u64,
    /// One run of each function and its number of runs, the user's most frequent first.
    pub functions: Vec<(Work, u64)>,
}

/// Waiting work of one sort from one line.
#[derive(Clone, Debug)]
pub struct Waiting {
    /// The first of it.
    pub work: Work,
    /// How much there is.
    pub count: usize,
    /// Whether it keeps the loop alive.
    pub referenced: bool,
    /// The duration of the timer that is due first, and when that is.
    pub next: Option<(u32, f64)>,
    /// The status of the first socket or request. The others differ at most in their address.
    pub status: Option<Status>,
}

/// The calls that are suspended at one `await`.
#[derive(Clone, Debug)]
pub struct Await {
    /// The async function's name, which may be empty.
    pub function: String,
    /// The line of the `await`.
    pub place: Place,
    /// How many calls wait there.
    pub count: usize,
}

/// Marks a runtime whose promises are watched.
struct Watching;

/// What stopped workers have left, in one list for all threads.
#[derive(Clone, Default)]
struct Leavings(Arc<Mutex<Vec<(Thread, Unfinished)>>>);

impl Runtime {
    /// Starts to keep what [`Runtime::unfinished`] tells. It may follow [`Runtime::trace`].
    pub fn track_unfinished(&mut self) {
        self.context.track_suspended_awaits();
        if self.state.probe.observer::<Recorder>().is_none() {
            self.trace(|_| {});
        }
        if let Some(mut recorder) = self.state.probe.observer::<Recorder>() {
            recorder.tracked.get_or_insert_default();
        }
        // This fails only if a script has frozen the prototype, and the rest is still of use.
        bind::local(&mut self.context, |context| {
            loose_ends::watch_promises(context).map(|()| Watching)
        })
        .ok();
        if bind::existing::<Leavings>(&self.context).is_none() {
            let leavings = Leavings::default();
            self.context.insert_data(Rc::new(leavings.clone()));
            self.on_worker(move |worker, _| {
                worker.context.insert_data(Rc::new(leavings.clone()));
                worker.track_unfinished();
            });
        }
    }

    /// Keeps what this runtime, which is a worker that has been stopped, had not finished.
    pub(crate) fn leave_unfinished(&self, thread: &Thread) {
        if let Some(leavings) = bind::existing::<Leavings>(&self.context) {
            let unfinished = Unfinished { workers: Vec::new(), ..self.unfinished(&thread.frames) };
            let mut all = leavings.0.lock().unwrap_or_else(PoisonError::into_inner);
            all.push((thread.clone(), unfinished));
        }
    }

    fn left_by_workers(&self) -> Vec<(Thread, Unfinished)> {
        let Some(leavings) = bind::existing::<Leavings>(&self.context) else { return Vec::new() };
        let all = leavings.0.lock().unwrap_or_else(PoisonError::into_inner);
        let find = |thread: &Thread| all.iter().rfind(|left| left.0.id == thread.id).cloned();
        self.crew.stopped.borrow().iter().filter_map(find).collect()
    }

    /// What is left of the work created since [`Runtime::track_unfinished`]. `interrupted` is the
    /// stack of an [`Outcome::Interrupted`](crate::Outcome::Interrupted), or else empty.
    pub fn unfinished(&self, interrupted: &[Frame]) -> Unfinished {
        let Some(recorder) = &mut self.state.probe.observer::<Recorder>() else {
            return Unfinished::default();
        };
        let mut frames = interrupted.iter().filter_map(|frame| {
            Some((names::excerpt(&frame.function), recorder.places.at(&frame.path, frame.line)?))
        });
        let running = frames.next().map(|(function, place)| {
            let caller = frames.map(|frame| frame.1).find(|place| place.package.is_none());
            (function, place.caused_by(caller.as_ref()))
        });
        let recorder = &mut **recorder;
        let causes: Vec<_> = recorder.awaits.iter().map(|(ticket, it)| (*ticket, &it.1)).collect();
        let awaits = self.awaits(&mut recorder.places, causes);
        let ends = recorder.tracked.iter().flat_map(|(ends, _)| ends.waiting());
        let ends =
            ends.map(|((what, place), count)| LooseEnd { what, place: place.clone(), count });
        let (reactions, streams) = ends.partition(|end| REACTIONS.contains(&end.what));
        let delays = recorder.tracked.iter().flat_map(|(_, delays)| delays.of_exit()).collect();
        let (starvation, waiting) = (starvation(recorder), self.waiting(recorder));
        let workers = self.left_by_workers();
        Unfinished { running, starvation, waiting, awaits, reactions, streams, delays, workers }
    }

    fn waiting(&self, recorder: &Recorder) -> Vec<Waiting> {
        let mut groups = IndexMap::new();
        self.state.event_loop.visit_pending(|pending| {
            let Some(work) = recorder.live.get(&pending.id).map(|live| &*live.work) else { return };
            let referenced = pending.referenced;
            let status = pending.callback.and_then(|callback| callback.status());
            let stage = status.clone().map(|status| (status.request, status.state));
            let first = || Waiting { work: work.clone(), count: 0, referenced, next: None, status };
            let group =
                groups.entry((&work.site, &work.callers, work.kind, work.api, referenced, stage));
            let group = group.or_insert_with(first);
            group.count += 1;
            let timer =
                pending.timer.map(|timer| (timer.duration, millis(timer.deadline().since_zero())));
            group.next = group.next.into_iter().chain(timer).min_by(|a, b| a.1.total_cmp(&b.1));
        });
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(|group| {
            let site = group.work.site.as_ref().map(|site| site.own().unwrap_or(site));
            site.map(|site| (site.file.clone(), site.line))
        });
        groups
    }

    pub(crate) fn suspended(&self) -> Vec<Await> {
        self.awaits(&mut Places::new(), Vec::new())
    }

    /// `seen` has the places of `await`s as they were reached, with the user's line behind a package's.
    fn awaits(&self, places: &mut Places, mut seen: Vec<(NonZeroU64, &Place)>) -> Vec<Await> {
        seen.sort_by_key(|&(ticket, _)| Reverse(ticket));
        let mut causes = FxHashMap::<_, Vec<_>>::default();
        for (_, place) in seen {
            causes.entry((place.file.clone(), place.line)).or_default().push(place);
        }
        let mut counts = IndexMap::<_, usize>::new();
        for location in self.context.suspended_awaits() {
            if let Some(place) = places.of_await(location) {
                let cause = causes.get_mut(&(place.file.clone(), place.line)).and_then(Vec::pop);
                let place = place.caused_by(cause);
                let function = names::awaiter(&location.function_name.to_std_string_lossy());
                *counts.entry((function, place)).or_default() += 1;
            }
        }
        let group = |((function, place), count)| Await { function, place, count };
        counts.into_iter().map(group).collect()
    }
}

fn starvation(recorder: &Recorder) -> Option<Starvation> {
    let tallies = recorder.history.checkpoint.values();
    let mut functions: Vec<_> = tallies.map(|(work, runs)| (Work::clone(work), *runs)).collect();
    functions.sort_by_key(|(work, runs)| {
        (work.start.is_none(), Reverse(*runs), work.kind == Kind::Microtask, work.name.clone())
    });
    let runs = functions.iter().map(|function| function.1).sum();
    (runs >= STARVING).then_some(Starvation { runs, functions })
}
