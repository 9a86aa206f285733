//! Makes a run's [`Trail`] from its choices and the loop's events.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::rc::Rc;

use jsrun_loop::{Event, Id, Kind, Phase, Priority, Time, Wake};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::causes::{Causes, Moment, Site};
use super::shadow::Shadow;
use super::trail::{Offer, Visit};
use super::turns::Turns;
use super::{Choice, Deviation, Fact, Point, Step, Trail, Unvaried};
use crate::network::Snapshot;

/// Steps of analysis after which a run is too large to search further.
const MOST_EFFORT: usize = 8_000_000;
/// The turn of the year is tried after so many readings of the date.
const MOST_DATES: usize = 16;
/// With more than this waiting, a state takes longer to recognise than that can save.
const LARGEST_STATE: usize = 64;

/// The moments that decide the order of the timers which are nearly due.
#[derive(Clone)]
struct Near {
    /// The deadline from which timers are out of reach.
    end: u64,
    starts: Rc<[Moment]>,
    has_several_lists: bool,
}

pub(super) struct Recorder {
    trail: Trail,
    shadow: Shadow,
    causes: Causes,
    pub turns: Turns,
    /// What would have to be contended for each turn, should it prove to matter.
    rivalries: Vec<(usize, Moment, Rc<[Moment]>)>,
    near: Option<Near>,
    /// The options of [`Choice::Turn`] that fall right after a reading of the date.
    dates: Vec<u32>,
    /// Where the length of the start-up was chosen.
    start_up: Option<Site>,
    /// Where that of each worker's was.
    launches: Vec<Site>,
    /// The threads' part of the state.
    pub threads: u64,
    unvaried: Vec<Unvaried>,
    is_drained: bool,
    jitter: u64,
    horizon: Option<u64>,
    /// How far the delays that are possible by now could move one moment against another.
    reach: u64,
    /// When each timer last started.
    starts: FxHashMap<Id, Moment>,
    /// When each operation in flight started.
    flights: FxHashMap<Id, Moment>,
    /// The duration of each timer by deadline and start, until a pass has gone by it. Cleared
    /// timers stay, as their deadlines do in their list's expiry and in the alarm.
    deadlines: BTreeMap<(u64, Moment), Option<u32>>,
    /// Timers that the loop may not wait for.
    unreferenced: FxHashSet<Id>,
    /// A browser's tasks that have not run, other than plain timers.
    tasks: FxHashSet<Id>,
    /// What waits in its task queue.
    ready: FxHashSet<Id>,
    last_pass: Option<u64>,
    /// When a script last read a clock.
    last_reading: Option<(Moment, u64)>,
    /// The network's part of the state, and when a poll last found segments on their way.
    network: u64,
    last_traffic: Moment,
    /// Queued callbacks other than timers and ticks.
    others: usize,
    /// Check phases until the work that a skipped checkpoint left behind has surely run.
    leftovers: u8,
    effort: usize,
}

impl Recorder {
    pub fn new(jitter: u32, horizon: Option<Time>) -> Self {
        let horizon = horizon.map(Time::millis);
        Self {
            trail: Trail::default(),
            shadow: Shadow::default(),
            causes: Causes::new(),
            turns: Turns::new(),
            rivalries: Vec::new(),
            near: None,
            dates: Vec::new(),
            start_up: None,
            launches: Vec::new(),
            threads: 0,
            unvaried: Vec::new(),
            is_drained: false,
            jitter: jitter.into(),
            horizon,
            reach: jitter.into(),
            starts: FxHashMap::default(),
            flights: FxHashMap::default(),
            deadlines: horizon.map(|end| ((end, Moment::default()), None)).into_iter().collect(),
            unreferenced: FxHashSet::default(),
            tasks: FxHashSet::default(),
            ready: FxHashSet::default(),
            last_pass: None,
            last_reading: None,
            network: 0,
            last_traffic: Moment::default(),
            others: 0,
            leftovers: 0,
            effort: 0,
        }
    }

    pub fn finish(mut self, now: Time) -> Trail {
        if !self.is_drained {
            self.turns.touch_anything();
        }
        self.turns.stopped(self.horizon);
        self.contend(now);
        for (turn, moment, rivals) in std::mem::take(&mut self.rivalries) {
            if self.turns.all[turn].matters && !self.is_spent() {
                self.effort += self.causes.contend(rivals.iter().copied().chain([moment]));
            }
        }
        // For a run's last few waits to end late, each can do so by itself.
        let is_drift = |offer: &&mut Offer| offer.point.choice == Choice::Drift;
        for offer in self.trail.offers.iter_mut().rev().filter(is_drift).take(2) {
            offer.options = 1..2;
        }
        // The year turns only where that puts it between two readings.
        let offers = &mut self.trail.offers;
        if let Some(at) = offers.iter().position(|offer| offer.point.choice == Choice::Turn) {
            let offer = offers[at].clone();
            let each = self.dates.iter().map(|&it| Offer { options: it..it + 1, ..offer.clone() });
            offers.splice(at..=at, each);
            for visit in self.trail.visits.iter_mut().filter(|visit| visit.offers > at) {
                visit.offers = visit.offers + self.dates.len() - 1;
            }
        }
        if self.unvaried.contains(&Unvaried::WorkerSpeed) {
            self.causes.contended.extend(&self.launches);
        }
        let (truncated, contended) = (self.is_spent(), self.causes.contended);
        let Turns { all: turns, conflicts, .. } = self.turns;
        Trail { truncated, contended, turns, conflicts, ..self.trail }
    }

    pub fn steps(&self) -> usize {
        self.trail.steps.len()
    }

    pub fn output(&mut self, bytes: &[u8]) {
        self.shadow.remember(bytes);
    }

    pub fn skip_first_timers(&mut self) {
        self.trail.skips_first_timers = true;
    }

    /// Whether anything could show that time has passed.
    pub fn is_timed(&self) -> bool {
        self.shadow.size() > 0 || self.last_reading.is_some() || self.horizon.is_some()
    }

    pub fn choice(&mut self, point: Point, options: u32, option: u32, subject: Option<Id>) {
        let choice = point.choice;
        let site = || self.shadow.history_with((choice, subject));
        let site = match choice {
            Choice::Work | Choice::Bulk if options <= 1 => return,
            Choice::StartUp => Some(*self.start_up.insert(site())),
            Choice::Launch => {
                let site = self.shadow.history_with((choice, point.index));
                self.launches.push(site);
                Some(site)
            }
            _ => choice.delays().then(site),
        };
        if let Some(site) = site.filter(|_| choice.delays()) {
            let slack = match choice {
                Choice::Drift => 1,
                Choice::Work => options - 1,
                _ => 0,
            };
            let moment = self.causes.pass(site, slack.into());
            match (choice, subject) {
                (Choice::TimerStart, Some(id)) => _ = self.starts.insert(id, moment),
                (Choice::Submit, Some(id)) => _ = self.flights.insert(id, moment),
                (Choice::Work, _) => self.turns.touch_anything(),
                _ => {}
            }
        }
        match choice {
            _ if option == 0 || choice.delays() && (choice, option) != (Choice::Drift, 2) => {}
            Choice::Completion | Choice::Thread => {}
            Choice::Fraction | Choice::Turn | Choice::Drift | Choice::Pause | Choice::Seed => {
                self.shadow.remember((choice, option, subject));
            }
            _ => self.shadow.remember((choice, point.index, option, subject)),
        }
        if option > 0 {
            // What came before is the business of the run that this one branched from.
            self.trail.offers.clear();
            self.trail.visits.clear();
            self.step(Fact::Taken(Deviation { point, option }, subject));
        } else if options > 1 && !self.is_spent() {
            self.trail.offers.push(Offer { point, options: 1..options, site });
        }
    }

    /// A script can compare a reading with anything, so every delay since the last one matters.
    pub fn read(&mut self, now: Time) {
        self.shadow.remember(("read", now));
        // The first reading shows how long the run has taken so far.
        for visit in self.trail.visits.iter_mut().take_while(|_| self.last_reading.is_none()) {
            visit.state = FxBuildHasher.hash_one((visit.state, visit.time));
        }
        if !self.is_spent() {
            let earlier = self.last_reading.map(|it| it.0).unwrap_or_default();
            self.effort += 4 + self.causes.contend([earlier, self.causes.now()].into_iter());
            self.turns.mark(self.turns.current());
            self.step(Fact::Read(now));
        }
        self.last_reading = Some((self.causes.now(), now.millis()));
    }

    /// A segment's arrival is fixed as it is sent, so any delay may move something against it.
    pub fn traffic(&mut self, Snapshot { fingerprint, is_busy }: Snapshot) {
        self.network = fingerprint;
        if is_busy && !self.is_spent() {
            let since = std::mem::replace(&mut self.last_traffic, self.causes.now());
            self.effort += self.causes.contend([since, self.causes.now()].into_iter());
        }
    }

    /// The threads, whose fingerprint this is, are about to be chosen among.
    pub fn switch(&mut self, threads: u64, now: Time, delay_left: u32) {
        if self.shadow.size() <= LARGEST_STATE && !self.is_spent() {
            let marks = [Some(threads), self.horizon, Some(now.millis())];
            let state = self.shadow.state(now, Wake::Never, marks) ^ self.network;
            self.trail.visits.push(Visit {
                state,
                time: now,
                delay_left,
                offers: self.trail.offers.len(),
            });
            self.effort += 16;
        }
    }

    pub fn read_uptime(&mut self) {
        self.causes.contended.extend(self.start_up);
    }

    /// The date was read so many milliseconds after it first was.
    pub fn read_date(&mut self, since_first: u32) {
        let option = since_first.saturating_add(1);
        match self.dates.last() {
            Some(&last) if last == option => {}
            _ if self.dates.len() < MOST_DATES => self.dates.push(option),
            _ => self.depends_on(Unvaried::ManyDates),
        }
    }

    pub fn depends_on(&mut self, what: Unvaried) {
        if !self.unvaried.contains(&what) {
            self.unvaried.push(what);
            self.step(Fact::DependsOn(what));
        }
    }

    fn step(&mut self, fact: Fact) {
        self.trail.steps.push(Step { turn: self.turns.current(), fact });
    }

    pub fn submitted(&mut self, id: Id, time: Time) {
        self.turns.touch_anything();
        self.shadow.start(id, time);
        self.reach += self.jitter;
    }

    /// After a long sleep, the time depends only on what set the alarm.
    pub fn slept(&mut self, from: Time, to: Time) {
        if self.is_spent() {
            return;
        }
        let (to, now) = (to.millis(), self.causes.now());
        let alarms = self.deadlines.range((to, Moment::default())..=(to, now));
        let follows = alarms.map(|(&(_, start), _)| start).collect();
        self.causes.join(follows, to - from.millis(), self.reach());
    }

    pub fn event(&mut self, event: Event, now: Time, delay_left: u32) {
        if self.is_spent() {
            return;
        }
        let event = self.as_of_timer(event);
        match event {
            Event::Queued { kind: Kind::Tick | Kind::Timer, .. }
            | Event::Cancelled { kind: Kind::Tick | Kind::Timer, .. }
            | Event::Started { kind: Kind::Tick, .. } => {}
            Event::Queued { .. } => self.others += 1,
            Event::Cancelled { .. } => self.others = self.others.saturating_sub(1),
            Event::Started { id, kind: Kind::Timer } => self.timer_fires(id, now),
            Event::Started { id, kind } => {
                if kind == Kind::Immediate {
                    self.rival(now)
                } else {
                    self.contend(now)
                }
                self.flights.remove(&id);
                // A handle stays until it is cancelled.
                self.others = self.others.saturating_sub(usize::from(kind != Kind::Handle));
            }
            Event::Armed { id, start, duration } => {
                // Rule 19: whether a refresh is in time depends on where the passes fall.
                if self.shadow.is_waiting(id) {
                    self.contend(now);
                }
                let moment = self.starts.get(&id).copied().unwrap_or_default();
                self.near = None;
                self.deadlines
                    .insert((start.after_millis(duration).millis(), moment), Some(duration));
            }
            Event::Referenced { id, referenced: false } => _ = self.unreferenced.insert(id),
            Event::Pass { now } => self.last_pass = Some(now),
            Event::Iteration => self.forget_passed(),
            Event::Waiting { wake, alarm } => {
                if !self.flights.is_empty() {
                    self.contend(now);
                }
                if self.shadow.size() <= LARGEST_STATE {
                    let marks = [alarm, self.horizon, self.last_reading.map(|it| it.1)];
                    let (state, offers) = (
                        self.shadow.state(now, wake, marks) ^ self.network ^ self.threads,
                        self.trail.offers.len(),
                    );
                    self.trail.visits.push(Visit { state, time: now, delay_left, offers });
                }
            }
            Event::Drained => {
                self.forget_passed();
                self.contend(now);
                // Had the last timer run in the first pass, a whole iteration would have followed.
                if now.millis() <= self.reach() && (self.others > 0 || self.rivals(now).is_some()) {
                    let whole_run = [Moment::default(), self.causes.now()];
                    self.effort += self.causes.contend(whole_run.into_iter());
                }
            }
            Event::CheckpointSkipped => {
                self.leftovers = 2;
                self.contend(now);
            }
            Event::Phase(Phase::Close) if self.leftovers > 0 => {
                self.leftovers -= 1;
                self.contend(now);
            }
            _ => {}
        }
        self.follow_turns(event, now.millis());
        self.shadow.follow(event);
    }

    /// Follows a browser's task queue. To the rest of the record, all that is in it is timers.
    fn as_of_timer(&mut self, mut event: Event) -> Event {
        match event {
            Event::Queued { id, kind: kind @ (Kind::Task | Kind::Frame) } => {
                self.tasks.insert(id);
                if kind == Kind::Frame {
                    self.depends_on(Unvaried::Frames);
                }
            }
            Event::Ready { id, priority } => {
                self.ready.insert(id);
                if priority == Priority::Idle {
                    self.depends_on(Unvaried::Idleness);
                }
            }
            Event::Cancelled { id, .. } | Event::Finished { id, .. } => {
                self.tasks.remove(&id);
                self.ready.remove(&id);
            }
            _ => {}
        }
        if let Event::Queued { kind, .. }
        | Event::Started { kind, .. }
        | Event::Cancelled { kind, .. } = &mut event
            && matches!(kind, Kind::Task | Kind::Frame)
        {
            *kind = Kind::Timer;
        }
        event
    }

    fn follow_turns(&mut self, event: Event, now: u64) {
        match event {
            // Its priority may put it out of line with the timers of its duration.
            Event::Armed { id, start, duration: duration @ 1.. } if self.tasks.contains(&id) => {
                self.turns.armed(id, !(id.0 as u32), start.after_millis(duration).millis());
            }
            Event::Queued { id, kind } => self.turns.queued(id, kind),
            Event::Armed { id, start, duration } => {
                self.turns.armed(id, duration, start.after_millis(duration).millis());
            }
            Event::Cancelled { id, .. } => self.turns.cancelled(id),
            Event::Started { id, kind } => {
                self.is_drained &= kind == Kind::Tick;
                self.turns.started(id, kind, now, self.reach());
                // Whether it runs at all depends on every other, and so does what it finds left over.
                if self.unreferenced.contains(&id) || self.leftovers > 0 {
                    self.turns.touch_anything();
                    self.turns.mark(self.turns.current());
                }
            }
            Event::CheckpointSkipped => self.turns.touch_anything(),
            Event::Drained => {
                self.is_drained = true;
                self.turns.drained(now, self.horizon);
            }
            _ => {}
        }
    }

    fn forget_passed(&mut self) {
        // What waits in a task queue may have joined it at another place, had it been later.
        if let Some(now) = self.last_pass.take_if(|_| self.ready.is_empty()) {
            self.near = None;
            self.deadlines = self.deadlines.split_off(&(now + 1, Moment::default()));
            self.deadlines.extend(self.horizon.map(|end| ((end, Moment::default()), None)));
        }
    }

    /// Timers of one duration keep their order whatever the delays, so alone they are no race.
    fn timer_fires(&mut self, id: Id, now: Time) {
        self.causes.join(self.starts.get(&id).copied().into_iter().collect(), 0, 0);
        let has_company = self.others > 0 || !self.ready.is_empty();
        if self.near(now).has_several_lists || has_company || self.unreferenced.contains(&id) {
            self.rival(now);
        }
    }

    /// Notes that what happens now races the timers that are nearly due, if there are any.
    fn contend(&mut self, now: Time) {
        if let Some(rivals) = self.rivals(now).filter(|_| !self.is_spent()) {
            self.effort += self.causes.contend(rivals.iter().copied().chain([self.causes.now()]));
        }
    }

    /// The same, if the turn that is about to begin proves to matter.
    fn rival(&mut self, now: Time) {
        let (turn, moment, rivals) =
            (self.turns.current() + 1, self.causes.now(), self.rivals(now));
        self.rivalries.extend(rivals.map(|rivals| (turn, moment, rivals)));
    }

    fn rivals(&mut self, now: Time) -> Option<Rc<[Moment]>> {
        let starts = Some(self.near(now).starts).filter(|starts| !starts.is_empty())?;
        if self.flights.is_empty() {
            return Some(starts);
        }
        self.effort += starts.len() + self.flights.len();
        Some(starts.iter().chain(self.flights.values()).copied().collect())
    }

    fn near(&mut self, now: Time) -> Near {
        let end = now.millis().saturating_add(self.reach() + 1);
        if let Some(known) = self.near.as_ref().filter(|known| known.end == end) {
            return known.clone();
        }
        let near = self.deadlines.range(..(end, Moment::default()));
        let starts: Rc<[_]> = near.clone().map(|(&(_, start), _)| start).collect();
        let mut durations = near.map(|(_, duration)| duration);
        let first = durations.next();
        let has_several_lists = durations.any(|duration| Some(duration) != first);
        self.effort += starts.len();
        self.near.insert(Near { end, starts, has_several_lists }).clone()
    }

    fn reach(&self) -> u64 {
        self.reach + self.causes.drift()
    }

    pub fn is_spent(&self) -> bool {
        self.effort + self.turns.effort > MOST_EFFORT
    }
}
