//! What one run tells the search.

use std::collections::BTreeMap;

use jsrun_loop::{Event, Id, Kind, Phase, Time};
use rustc_hash::{FxHashMap, FxHashSet};

use super::causes::{Causes, Moment, Site};
use super::shadow::Shadow;
use super::{Choice, Deviation, Point};

/// Steps of analysis after which a run is too large to search further.
const MOST_EFFORT: usize = 4_000_000;
/// The turn of the year is tried after so many readings of the date.
const MOST_TURNS: usize = 16;

/// What a run depended on, and no search can vary in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unvaried {
    /// Random numbers, of which a few seeds are tried.
    Randomness,
    /// More readings of a clock in one callback than get a choice.
    ManyReadings,
    /// More readings of the date than the year is made to turn after.
    ManyDates,
    /// The date, whose turn changed the outcome.
    Date,
    /// A clock's fraction of a millisecond, which changed the outcome.
    Fraction,
}

/// The record of one run.
#[derive(Default)]
pub struct Trail {
    /// The callbacks in the order they ran, ticks aside.
    pub order: Vec<(Id, Kind)>,
    /// The deviations that it met.
    pub taken: Vec<Taken>,
    /// What it depended on, each with how many callbacks had begun when it first did.
    pub unvaried: Vec<(Unvaried, usize)>,
    /// The options of [`Choice::Turn`] that fall right after a reading of the date.
    pub(super) turns: Vec<u32>,
    /// The choices after its last deviation, each with its site if it is one of time.
    pub(super) offers: Vec<(Offer, Option<Site>)>,
    /// The states that it passed among those choices.
    pub(super) visits: Vec<Visit>,
    pub(super) contended: FxHashSet<Site>,
    /// Whether the record stops before the run did.
    pub(super) truncated: bool,
}

/// A deviation, with what it was about.
#[derive(Clone, Copy, Debug)]
pub struct Taken {
    /// The deviation.
    pub deviation: Deviation,
    /// The timer or file operation.
    pub subject: Option<Id>,
    /// How many callbacks of [`Trail::order`] had begun.
    pub after: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub point: Point,
    pub options: u32,
}

pub(super) struct Visit {
    pub state: u64,
    pub delay_left: u32,
    /// How many of the offers came before it.
    pub offers: usize,
}

pub(super) struct Recorder {
    trail: Trail,
    shadow: Shadow,
    causes: Causes,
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
    last_pass: Option<u64>,
    /// When a script last read a clock.
    last_reading: Option<(Moment, u64)>,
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
            jitter: jitter.into(),
            horizon,
            reach: jitter.into(),
            starts: FxHashMap::default(),
            flights: FxHashMap::default(),
            deadlines: horizon.map(|end| ((end, Moment::default()), None)).into_iter().collect(),
            unreferenced: FxHashSet::default(),
            last_pass: None,
            last_reading: None,
            others: 0,
            leftovers: 0,
            effort: 0,
        }
    }

    pub fn finish(mut self, now: Time) -> Trail {
        self.contend(now);
        Trail { truncated: self.is_spent(), contended: self.causes.contended, ..self.trail }
    }

    pub fn output(&mut self, bytes: &[u8]) {
        self.shadow.remember(bytes);
    }

    pub fn choice(&mut self, offer: Offer, option: u32, subject: Option<Id>) {
        let choice = offer.point.choice;
        let site = choice.delays().then(|| self.shadow.history_with((choice, subject)));
        match (
            choice,
            site.map(|site| self.causes.pass(site, choice == Choice::Drift)).zip(subject),
        ) {
            (Choice::TimerStart, start) => {
                self.starts.extend(start.map(|(moment, id)| (id, moment)))
            }
            (Choice::Submit, start) => self.flights.extend(start.map(|(moment, id)| (id, moment))),
            (Choice::Effect, _) if option > 0 => {
                self.shadow.remember(("overtook", offer.point.index, subject))
            }
            (Choice::Drift, _) if option < 2 => {}
            (Choice::Fraction | Choice::Turn | Choice::Drift | Choice::Pause | Choice::Seed, _)
                if option > 0 =>
            {
                self.shadow.remember((choice, option, subject))
            }
            _ => {}
        }
        if option > 0 {
            // What came before is the business of the run that this one branched from.
            self.trail.offers.clear();
            self.trail.visits.clear();
            let deviation = Deviation { point: offer.point, option };
            self.trail.taken.push(Taken { deviation, subject, after: self.trail.order.len() });
        } else if offer.options > 1 && !self.is_spent() {
            self.trail.offers.push((offer, site));
        }
    }

    /// A script can compare a reading with anything, so every delay since the last one matters.
    pub fn read(&mut self, now: Time) {
        self.shadow.remember(("read", now));
        if !self.is_spent() {
            let earlier = self.last_reading.map(|it| it.0).unwrap_or_default();
            self.effort += self.causes.contend([earlier].into_iter());
        }
        self.last_reading = Some((self.causes.now(), now.millis()));
    }

    /// The date was read so many milliseconds after it first was.
    pub fn read_date(&mut self, since_first: u32) {
        let (turns, turn) = (&mut self.trail.turns, since_first.saturating_add(1));
        if turns.last() != Some(&turn) && turns.len() < MOST_TURNS {
            turns.push(turn);
        } else if turns.last() != Some(&turn) {
            self.depends_on(Unvaried::ManyDates);
        }
    }

    pub fn depends_on(&mut self, what: Unvaried) {
        if self.trail.unvaried.iter().all(|known| known.0 != what) {
            self.trail.unvaried.push((what, self.trail.order.len()));
        }
    }

    pub fn submitted(&mut self, id: Id, time: Time) {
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
        if let Event::Started { id, kind } = event
            && kind != Kind::Tick
        {
            self.trail.order.push((id, kind));
        }
        if self.is_spent() {
            return;
        }
        match event {
            Event::Queued { kind: Kind::Tick | Kind::Timer, .. }
            | Event::Cancelled { kind: Kind::Tick | Kind::Timer, .. }
            | Event::Started { kind: Kind::Tick, .. } => {}
            Event::Queued { .. } => self.others += 1,
            Event::Cancelled { .. } => self.others = self.others.saturating_sub(1),
            Event::Started { id, kind: Kind::Timer } => self.timer_fires(id, now),
            Event::Started { id, .. } => {
                self.contend(now);
                self.flights.remove(&id);
                self.others = self.others.saturating_sub(1);
            }
            Event::Armed { id, start, duration } => {
                // Rule 19: whether a refresh is in time depends on where the passes fall.
                if self.shadow.is_waiting(id) {
                    self.contend(now);
                }
                let moment = self.starts.get(&id).copied().unwrap_or_default();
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
                self.effort += self.shadow.size();
                let state = self.shadow.state(
                    now,
                    wake,
                    [alarm, self.horizon, self.last_reading.map(|it| it.1)],
                );
                self.trail.visits.push(Visit {
                    state,
                    delay_left,
                    offers: self.trail.offers.len(),
                });
            }
            Event::Drained => {
                self.forget_passed();
                self.contend(now);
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
        self.shadow.follow(event);
    }

    fn forget_passed(&mut self) {
        if let Some(now) = self.last_pass.take() {
            self.deadlines = self.deadlines.split_off(&(now + 1, Moment::default()));
            self.deadlines.extend(self.horizon.map(|end| ((end, Moment::default()), None)));
        }
    }

    /// Timers of one duration keep their order whatever the delays, so alone they are no race.
    fn timer_fires(&mut self, id: Id, now: Time) {
        self.causes.join(self.starts.get(&id).copied().into_iter().collect(), 0, 0);
        let near = self.deadlines.range(..self.out_of_reach(now));
        let mut durations = near.map(|(_, duration)| duration).inspect(|_| self.effort += 1);
        let first = durations.next();
        if durations.any(|duration| Some(duration) != first)
            || self.others > 0
            || self.unreferenced.contains(&id)
        {
            self.contend(now);
        }
    }

    /// Notes that what happens now races the timers that are nearly due, if there are any.
    fn contend(&mut self, now: Time) {
        let near = self.deadlines.range(..self.out_of_reach(now)).map(|(&(_, start), _)| start);
        if near.clone().next().is_some() && !self.is_spent() {
            self.effort += self.causes.contend(near.chain(self.flights.values().copied()));
        }
    }

    fn out_of_reach(&self, now: Time) -> (u64, Moment) {
        (now.millis().saturating_add(self.reach() + 1), Moment::default())
    }

    fn reach(&self) -> u64 {
        self.reach + self.causes.drift()
    }

    fn is_spent(&self) -> bool {
        self.effort > MOST_EFFORT
    }
}
