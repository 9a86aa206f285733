//! Which schedules to try, simplest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::causes::Site;
use super::{Choice, Deviation, Point, Schedule, Trail};

/// Branches held at once. More than this could never be run, so the rest are let go.
const MOST_BRANCHES: usize = 2_000_000;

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
    serial: u64,
    lost: bool,
    prunes: bool,
}

/// A schedule with one more deviation, and then with each later option there.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Branch {
    complexity: (usize, u64),
    serial: u64,
    deviation: Deviation,
    options: u32,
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
            serial: 0,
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

    /// Takes the simplest schedule that is known so far.
    pub fn next_schedule(&mut self) -> Option<Schedule> {
        if let Some(first) = self.first.take() {
            return Some(first);
        }
        let Reverse(mut branch) = self.open.pop()?;
        let mut schedule = Schedule::clone(&branch.parent);
        schedule.deviations.push(branch.deviation);
        branch.deviation.option += 1;
        branch.complexity.1 += 1;
        if branch.deviation.option < branch.options {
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
        let parent = Arc::new(schedule);
        for &(offer, site) in &trail.offers[..self.offers_before_known_state(trail)] {
            if offer.point.choice == Choice::Turn {
                trail
                    .turns
                    .iter()
                    .for_each(|&it| self.branch(&parent, offer.point, it..it + 1, site));
            } else {
                self.branch(&parent, offer.point, 1..offer.options, site);
            }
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

    fn branch(
        &mut self,
        parent: &Arc<Schedule>,
        point: Point,
        options: Range<u32>,
        site: Option<Site>,
    ) {
        if self.open.len() + self.parked_count >= MOST_BRANCHES {
            self.lost = true;
            return;
        }
        self.serial += 1;
        let (deviations, size) = parent.complexity();
        let branch = Branch {
            complexity: (deviations + 1, size + 1),
            serial: self.serial,
            deviation: Deviation { point, option: options.start },
            options: options.end,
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
