//! Which callbacks could give another result in another order.
//!
//! A *turn* is a callback with its ticks and microtasks. Two turns *conflict* if one changes what
//! the other uses, and *race* if delays could also swap them. A turn *matters* if it races, reads a
//! clock, or leads to one that matters. The order of the rest makes no difference, so no delay is
//! tried for their sake.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use jsrun_loop::{Id, Kind};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// How a callback uses a place, which is any number that stands for a piece of the program's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It looks.
    Read,
    /// It changes the place.
    Write,
    /// It changes it in a way that commutes with other such changes.
    Add,
    /// The same, but a later read can tell their order.
    Append,
    /// As the last thing that it does, it counts itself among several that are awaited together.
    Arrive,
    /// It is the last of those. What follows would have followed whichever came last.
    Join,
}

/// A callback with its ticks and microtasks. The first is the entry script.
#[derive(Clone, Debug, Default)]
pub struct Turn {
    /// What the loop called, if it called anything.
    pub work: Option<(Id, Kind)>,
    /// Names it in every run in which the same turns led to it, whatever the order of the others.
    pub key: u64,
    /// The earlier turns without which it would not run, in order.
    pub parents: Vec<usize>,
    /// The duration of its list, or 0 for the queue of immediates.
    queue: Option<u32>,
    /// The milliseconds between which other delays could have it begin.
    earliest: u64,
    latest: u64,
    /// How long after `earliest` it did.
    lateness: u64,
    pub(super) matters: bool,
    /// The latest turn that is known to come from it.
    descendant: usize,
}

/// Two turns, the earlier first, of which one changes what the other uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// Their indices.
    pub turns: [usize; 2],
    /// Whether a place that they share is known, and not only assumed.
    pub is_certain: bool,
}

/// Work that may yet run.
struct Waiting {
    key: u64,
    parent: usize,
    queue: Option<u32>,
    earliest: u64,
}

/// The turns that last used a place in one way, and those that used it before them in another.
struct Uses {
    access: Access,
    latest: Vec<usize>,
    before: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Turns {
    pub all: Vec<Turn>,
    pub conflicts: Vec<Conflict>,
    pub effort: usize,
    waiting: FxHashMap<Id, Waiting>,
    places: FxHashMap<u64, Uses>,
    /// Pairs of turns that conflict once their place is read.
    appended: FxHashMap<u64, Vec<[usize; 2]>>,
    /// The latest turn that may have touched anything.
    opaque: usize,
    /// How much work the current turn has made.
    made: u64,
    ticks: usize,
}

fn mix(key: u64, with: u64) -> u64 {
    FxBuildHasher.hash_one((key, with))
}

impl Turns {
    pub fn new() -> Self {
        Self { all: vec![Turn::default()], ..Self::default() }
    }

    pub fn current(&self) -> usize {
        self.all.len() - 1
    }

    pub fn queued(&mut self, id: Id, kind: Kind) {
        if kind == Kind::Tick {
            return self.ticks += 1;
        }
        self.made += 1;
        let (parent, turn) = (self.current(), &self.all[self.current()]);
        let (key, queue) = (mix(turn.key, self.made), (kind == Kind::Immediate).then_some(0));
        self.waiting.insert(id, Waiting { key, parent, queue, earliest: turn.earliest });
    }

    pub fn armed(&mut self, id: Id, duration: u32, deadline: u64) {
        if self.waiting.get(&id).is_some_and(|timer| timer.queue.is_some()) {
            self.cancelled(id);
        }
        self.made += 1;
        let (parent, turn) = (self.current(), &self.all[self.current()]);
        let (key, earliest) = (mix(turn.key, self.made), deadline.saturating_sub(turn.lateness));
        self.waiting.insert(id, Waiting { key, parent, queue: Some(duration), earliest });
    }

    /// Nobody knows what the work would have touched, had it run first.
    pub fn cancelled(&mut self, id: Id) {
        let latest = self.all[self.current()].latest;
        if let Some(work) = self.waiting.remove(&id).filter(|work| work.earliest <= latest) {
            self.mark(work.parent);
            self.mark(self.current());
        }
    }

    /// A callback begins at `now`, and could have begun up to `reach` milliseconds later.
    pub fn started(&mut self, id: Id, kind: Kind, now: u64, reach: u64) {
        if kind == Kind::Tick {
            return self.ticks = self.ticks.saturating_sub(1);
        }
        let unknown = Waiting { key: id.0, parent: 0, queue: None, earliest: 0 };
        let Waiting { key, parent, queue, earliest } = self.waiting.remove(&id).unwrap_or(unknown);
        if kind == Kind::Handle {
            let again = Waiting { key: mix(key, 0), parent: self.all.len(), queue, earliest: now };
            self.waiting.insert(id, again);
        }
        let (work, parents, latest) = (Some((id, kind)), vec![parent], now.saturating_add(reach));
        self.begin(Turn { work, key, parents, queue, earliest, latest, ..Turn::default() }, now);
        // What the world does for a callback has no places.
        if queue.is_none() {
            self.touch_anything();
            self.mark(self.current());
        }
    }

    /// The loop has nothing left that keeps it alive, whichever turn came last.
    pub fn drained(&mut self, now: u64, horizon: Option<u64>) {
        self.stopped(horizon);
        let earliest = self.all.iter().map(|turn| turn.earliest).max().unwrap_or(0);
        let parents = (0..self.all.len()).filter(|&turn| self.all[turn].latest >= earliest);
        self.meet(parents.collect(), None, now);
    }

    /// Work that never ran might have, had the turns near it come later.
    pub fn stopped(&mut self, horizon: Option<u64>) {
        let left = self.waiting.values().filter(|work| work.queue.is_some());
        let Some(end) = left.map(|work| work.earliest).chain(horizon).min() else { return };
        self.effort += self.all.len();
        for turn in 0..self.all.len() {
            if self.all[turn].latest >= end {
                self.mark(turn);
            }
        }
    }

    pub fn touch(&mut self, place: u64, access: Access, now: u64) {
        let turn = self.current();
        let class = match access {
            Access::Arrive | Access::Join if self.ticks > 0 => Access::Write,
            Access::Append | Access::Arrive | Access::Join => Access::Add,
            other => other,
        };
        let unused = || Uses { access: class, latest: Vec::new(), before: Vec::new() };
        let uses = self.places.entry(place).or_insert_with(unused);
        let is_repeated = class == uses.access && uses.latest.last() == Some(&turn);
        if !is_repeated {
            if class != uses.access || class == Access::Write {
                (uses.access, uses.before) = (class, std::mem::take(&mut uses.latest));
            }
            uses.latest.push(turn);
            for earlier in uses.before.clone() {
                self.conflict([earlier, turn], true);
            }
        }
        match access {
            Access::Append => {
                let pairs = self.appended.entry(place).or_default();
                pairs.push([pairs.last().map_or(turn, |last| last[1]), turn]);
            }
            Access::Read if let Some(pairs) = self.appended.remove(&place) => {
                pairs.into_iter().for_each(|pair| self.conflict(pair, true));
            }
            Access::Join if class == Access::Add => {
                let arrived = self.places.remove(&place).map(|uses| uses.latest);
                self.meet(arrived.unwrap_or_default(), self.all[turn].work, now);
            }
            _ => {}
        }
    }

    pub fn touch_anything(&mut self) {
        let turn = self.current();
        for earlier in std::mem::replace(&mut self.opaque, turn)..turn {
            self.conflict([earlier, turn], false);
        }
        for pair in std::mem::take(&mut self.appended).into_values().flatten() {
            self.conflict(pair, false);
        }
    }

    /// Notes that a turn matters.
    pub fn mark(&mut self, turn: usize) {
        let mut open = vec![turn];
        while let Some(turn) = open.pop().map(|index| &mut self.all[index]) {
            if !std::mem::replace(&mut turn.matters, true) {
                open.extend(&turn.parents);
            }
        }
    }

    /// Begins a turn that comes after the last of `parents`.
    fn meet(&mut self, parents: Vec<usize>, work: Option<(Id, Kind)>, now: u64) {
        let mut turn = Turn { work, ..Turn::default() };
        for parent in parents.iter().map(|&parent| &self.all[parent]) {
            turn.key = turn.key.max(mix(parent.key, u64::MAX));
            turn.earliest = turn.earliest.max(parent.earliest);
            turn.latest = turn.latest.max(parent.latest);
        }
        // The last of them may have blocked.
        let last = &self.all[self.current()];
        turn.latest = turn.latest.saturating_add(now.saturating_sub(last.earliest + last.lateness));
        self.begin(Turn { parents, ..turn }, now);
    }

    fn begin(&mut self, turn: Turn, now: u64) {
        self.effort += 16;
        self.made = 0;
        self.all.push(Turn { lateness: now.saturating_sub(turn.earliest), ..turn });
        self.conflict([self.opaque, self.current()], false);
    }

    fn conflict(&mut self, turns @ [earlier, later]: [usize; 2], is_certain: bool) {
        let conflict = Conflict { turns, is_certain };
        if earlier == later || earlier == 0 || self.conflicts.last() == Some(&conflict) {
            return;
        }
        self.effort += 1;
        self.conflicts.push(conflict);
        let (one, other) = (&self.all[earlier], &self.all[later]);
        let is_in_line =
            one.queue.is_some() && (one.queue, &one.parents) == (other.queue, &other.parents);
        let is_known = one.matters && other.matters;
        if !is_known
            && !is_in_line
            && other.earliest <= one.latest
            && !self.leads_to(earlier, later)
        {
            self.mark(earlier);
            self.mark(later);
        }
    }

    fn leads_to(&mut self, ancestor: usize, turn: usize) -> bool {
        let known = [ancestor, self.all[ancestor].descendant];
        let mut open = BTreeSet::from([turn]);
        while let Some(parents) = open.pop_last().map(|turn| &self.all[turn].parents) {
            if known.iter().any(|it| *it >= ancestor && parents.binary_search(it).is_ok()) {
                self.all[ancestor].descendant = turn;
                return true;
            }
            self.effort += parents.len();
            open.extend(parents.iter().filter(|&&parent| parent > ancestor));
        }
        false
    }
}
