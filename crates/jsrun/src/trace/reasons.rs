//! Says why, where the events alone would puzzle a reader. It knows only what the trace has said.

use std::collections::{BTreeMap, VecDeque};

use jsrun_host::Asked;
use jsrun_loop::{Delay, Model};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{About, Event, Id, Kind, Place, Reason, Record, Work};

/// On the real clock, recording alone can make a timer this many milliseconds overdue.
const OVERHEAD: f64 = 5.0;

#[derive(Default)]
pub(super) struct Reasons {
    model: Model,
    is_virtual: bool,
    /// What the script asked of the timer that is armed next.
    pub asked: Option<Asked>,
    /// The waiting timers by microsecond due, and each one's key there.
    timers: BTreeMap<(u64, u64), Timer>,
    keys: FxHashMap<Id, (u64, u64)>,
    armed: u64,
    /// The immediates in order, of which only those in the set still wait.
    immediates: (VecDeque<Id>, FxHashSet<Id>),
    /// The millisecond that the running pass takes for the time.
    pass: Option<u64>,
    /// The time of the latest event, and what the loop was then doing.
    time: f64,
    activity: Activity,
    has_begun: bool,
    has_deviated: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Activity {
    #[default]
    Other,
    Polling,
    Waiting,
}

struct Timer {
    id: Id,
    duration: u32,
    due: f64,
    site: Option<Place>,
    /// Each is told once.
    told: Vec<About>,
}

impl Reasons {
    pub fn new(model: Model, is_virtual: bool) -> Self {
        Self { model, is_virtual, ..Self::default() }
    }

    /// What a reader should know before this event.
    pub fn before(&mut self, &Record { event, time }: &Record<'_>) -> [Option<Reason>; 2] {
        match event {
            _ if self.model == Model::Browser => [self.clock(time), None],
            Event::Phase { phase: "timers" } => [self.start_up(time), self.race()],
            Event::Phase { .. } | Event::Iteration { .. } | Event::Drained
                if let Some(pass) = self.pass.take() =>
            {
                let why = format!(
                    "this pass read the clock once, at {pass} ms, so it waits for the next pass"
                );
                [self.overdue(time, &why), None]
            }
            Event::Run { work, .. } if self.pass.is_none() && is_of_a_phase(work) => {
                [self.clock(time), self.overdue(time, "it waits for the next timers phase")]
            }
            Event::Deviation { .. } => [None, None],
            _ => [self.clock(time), None],
        }
    }

    /// Follows an event, and gives what a reader should know after it.
    pub fn after(&mut self, &Record { event, time }: &Record<'_>) -> Option<Reason> {
        self.time = time;
        self.activity = match event {
            Event::Wait { .. } => Activity::Waiting,
            Event::Phase { phase: "poll" } => Activity::Polling,
            _ => Activity::Other,
        };
        match event {
            Event::Pass { now } => self.pass = Some(now),
            Event::Deviation { .. } => self.has_deviated = true,
            Event::Queue(work) if work.kind == Kind::Immediate => {
                self.immediates.0.push_back(work.id);
                self.immediates.1.insert(work.id);
            }
            Event::Arm { work, duration, due, .. } => {
                self.forget(work.id);
                self.armed += 1;
                let (id, site, key) =
                    (work.id, work.site.clone(), ((due * 1e3) as u64, self.armed));
                self.keys.insert(id, key);
                self.timers.insert(key, Timer { id, duration, due, site, told: Vec::new() });
                let (about, text) = changed_delay(self.asked.take()?, duration)?;
                return Some(Reason { about, text, id: Some(id), site: work.site.clone() });
            }
            Event::Cancel { work, .. } => self.forget(work.id),
            Event::Run { work, .. } => {
                self.has_deviated = false;
                self.forget(work.id);
            }
            Event::Done { work, took } if self.is_virtual && took >= 1.0 && !self.has_deviated => {
                let text = "Computing takes no virtual time: the clock moved because this code \
                    kept reading it, or made a call that blocks.";
                let (id, site) = (Some(work.id), work.place().cloned());
                return Some(Reason { about: About::Busy, text: text.into(), id, site });
            }
            _ => {}
        }
        None
    }

    fn forget(&mut self, id: Id) {
        if let Some(key) = self.keys.remove(&id) {
            self.timers.remove(&key);
        }
        let (order, waiting) = &mut self.immediates;
        waiting.remove(&id);
        while order.pop_front_if(|first| !waiting.contains(first)).is_some() {}
    }

    /// Why the virtual clock moved while no callback ran.
    fn clock(&self, now: f64) -> Option<Reason> {
        let (about, text) = match self.activity {
            _ if !self.is_virtual || now.floor() == self.time.floor() => return None,
            Activity::Waiting => (About::Jump, "Nothing comes sooner, so the virtual clock jumps."),
            Activity::Polling => (
                About::Creep,
                "The loop has turned thousands of times without sleeping, so the virtual clock \
                 creeps on and timers still fire.",
            ),
            Activity::Other => return None,
        };
        Some(Reason { about, text: text.into(), id: None, site: None })
    }

    fn start_up(&mut self, now: f64) -> Option<Reason> {
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let timer = self.timers.values().next().filter(|timer| timer.duration == 1)?;
        let text = "Node usually takes 1 ms to start its loop, so jsrun lets the script's 1 ms \
            timers fall due.";
        (is_first && self.time < timer.due && timer.due <= now).then(|| Reason {
            about: About::StartUp,
            text: text.into(),
            id: None,
            site: None,
        })
    }

    /// At the start of a timers phase, with the check phase still to come.
    fn race(&mut self) -> Option<Reason> {
        let immediate = *self.immediates.0.front()?;
        let earliest = self.time - if self.is_virtual { 0.0 } else { OVERHEAD };
        let timer = self.timers.values_mut().next()?;
        (timer.duration == 1 && timer.due > earliest).then_some(())?;
        timer.tell(About::Race, |id| {
            format!(
                "Timer {id} races immediate {immediate}: in Node it goes first only if its \
                 millisecond has passed by now. `jsrun explore` shows both orders."
            )
        })
    }

    fn overdue(&mut self, now: f64, why: &str) -> Option<Reason> {
        let timer = self.timers.values_mut().next().filter(|timer| now - timer.due >= 1.0)?;
        timer.tell(About::Overdue, |id| format!("Timer {id} is overdue, but {why}."))
    }
}

impl Timer {
    fn tell(&mut self, about: About, text: impl FnOnce(Id) -> String) -> Option<Reason> {
        (!self.told.contains(&about)).then(|| {
            self.told.push(about);
            Reason { about, text: text(self.id), id: Some(self.id), site: self.site.clone() }
        })
    }
}

fn is_of_a_phase(work: &Work) -> bool {
    !matches!(work.kind, Kind::Script | Kind::Tick | Kind::Microtask | Kind::Timer)
}

fn changed_delay(asked: Asked, duration: u32) -> Option<(About, String)> {
    let text = match asked {
        Asked::Millis(millis) if millis == f64::from(duration) => return None,
        Asked::Nested { millis, .. } if millis == duration => return None,
        Asked::Nested { millis, depth } => {
            let text = format!(
                "A delay of {millis} became {duration} ms: it was set {depth} timers deep, and \
                 past 5 a browser clamps it, so that a chain of timers cannot spin."
            );
            return Some((About::Clamp, text));
        }
        Asked::Nothing => "No delay was given, so it is 1 ms, the least in Node.".into(),
        Asked::Millis(millis) if millis.is_nan() => {
            "A delay that is not a number became 1 ms.".into()
        }
        Asked::Millis(millis) if millis > Delay::LONGEST.exact() => {
            "The delay became 1 ms, as it is past Node's limit of about 24.8 days.".into()
        }
        Asked::Millis(millis) if millis < 1.0 => {
            format!("A delay of {millis} became 1 ms, the least in Node.")
        }
        Asked::Millis(millis) => {
            format!("A delay of {millis} became {duration} ms: Node drops the fraction.")
        }
    };
    Some((About::Delay, text))
}
