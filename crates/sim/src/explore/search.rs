//! Which schedules to try, with the fewest deviations first, and of those the most extreme.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::causes::Site;
use super::trail::Offer;
use super::walks::Walks;
use super::{Deviation, Schedule, Trail};

/// Branches held at once. More than this could never be run, so the rest are let go.
const MOST_BRANCHES: usize = 2_000_000;
/// With more than this many open, the search may never get deep.
const CROWD: usize = 1000;
/// Then one run in this many is a random one.
const WALK_EVERY: u64 = 4;

/// The schedules of one program that are still to be run. The same records in the same order
/// give the same search.
pub struct Search {
    first: Option<Schedule>,
    open: BinaryHeap<Reverse<Branch>>,
    /// Delays that no run has yet shown to matter.
    parked: FxHashMap<Site, Vec<Branch>>,
    parked_count: usize,
    contended: FxHashSet<Site>,
    /// The most delay that any run had left in each state.
    visited: FxHashMap<u64, u32>,
    walks: Walks,
    serial: u64,
    taken: u64,
    lost: bool,
    prunes: bool,
}

/// A schedule with one more deviation, at its last option and then at each from the first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Branch {
    /// How many deviations, and whether the last is no fault.
    rank: (usize, bool),
    /// That of the last, unless it is the extreme one.
    size: u32,
    /// A program on a network has far more timers than segments, and they matter less.
    is_local: bool,
    serial: u64,
    deviation: Deviation,
    /// The options still to come.
    rest: (u32, u32),
    parent: Arc<Schedule>,
}

impl Search {
    /// A search in which the machine may add `jitter` milliseconds.
    pub fn new(jitter: u32) -> Self {
        Self {
            first: Some(Schedule::prompt(jitter)),
            open: BinaryHeap::new(),
            parked: FxHashMap::default(),
            parked_count: 0,
            contended: FxHashSet::default(),
            visited: FxHashMap::default(),
            walks: Walks::new(jitter),
            serial: 0,
            taken: 0,
            lost: false,
            prunes: true,
        }
    }

    /// The same, trying every option of every choice: the yardstick for pruning.
    pub fn brute_force(jitter: u32) -> Self {
        Self { prunes: false, ..Self::new(jitter) }
    }

    /// Whether every order has been seen, given that each schedule taken has been recorded.
    pub fn is_complete(&self) -> bool {
        self.first.is_none() && self.open.is_empty() && !self.lost
    }

    /// Takes the next schedule of those that are known so far.
    pub fn next_schedule(&mut self) -> Option<Schedule> {
        if let Some(first) = self.first.take() {
            return Some(first);
        }
        self.taken += 1;
        let is_crowded = self.prunes && self.open.len() > CROWD;
        if is_crowded
            && self.taken.is_multiple_of(WALK_EVERY)
            && let Some(schedule) = self.walks.next(&self.contended)
        {
            return Some(schedule);
        }
        let Reverse(mut branch) = self.open.pop()?;
        let schedule = branch.parent.with(branch.deviation);
        if let (option, end) = branch.rest
            && option < end
        {
            (branch.deviation.option, branch.size, branch.rest.0) = (option, option, option + 1);
            self.open.push(Reverse(branch));
        }
        Some(schedule)
    }

    /// Learns from the run of `schedule`.
    pub fn record(&mut self, schedule: Schedule, trail: &Trail) {
        self.lost |= trail.truncated;
        for &site in &trail.contended {
            if self.contended.insert(site) {
                let released = self.parked.remove(&site).unwrap_or_default();
                self.parked_count -= released.len();
                self.open.extend(released.into_iter().map(Reverse));
            }
        }
        if self.walks.record(&schedule, trail, &self.contended) {
            return;
        }
        let parent = Arc::new(schedule);
        for offer in &trail.offers[..self.offers_before_known_state(trail)] {
            self.branch(&parent, offer);
        }
    }

    fn offers_before_known_state(&mut self, trail: &Trail) -> usize {
        let known = |state| self.visited.get(&state).copied().filter(|_| self.prunes);
        let fresh =
            trail.visits.iter().take_while(|visit| known(visit.state) < Some(visit.delay_left));
        let (fresh, rest) = trail.visits.split_at(fresh.count());
        if self.visited.len() < MOST_BRANCHES {
            self.visited.extend(fresh.iter().map(|visit| (visit.state, visit.delay_left)));
        }
        rest.first().map_or(trail.offers.len(), |visit| visit.offers)
    }

    fn branch(&mut self, parent: &Arc<Schedule>, Offer { point, options, site }: &Offer) {
        if self.open.len() + self.parked_count >= MOST_BRANCHES {
            self.lost = true;
            return;
        }
        self.serial += 1;
        let branch = Branch {
            rank: (parent.deviations.len(), !point.choice.is_fault()),
            size: 0,
            is_local: !point.choice.is_network(),
            serial: self.serial,
            deviation: Deviation { point: *point, option: options.end - 1 },
            rest: (options.start, options.end - 1),
            parent: Arc::clone(parent),
        };
        match site.filter(|site| self.prunes && !self.contended.contains(site)) {
            Some(site) => {
                self.parked_count += 1;
                self.parked.entry(site).or_default().push(branch);
            }
            None => self.open.push(Reverse(branch)),
        }
    }
}
