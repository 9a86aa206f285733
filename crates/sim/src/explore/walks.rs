//! Random schedules, for a search that is too wide to get deep.
//!
//! A walk starts with no deviation, and adds one at each run: at any of the `n` choices after the
//! last that could matter, with the extreme option half the time and otherwise any of the `m`. So it
//! finds an outcome that takes `d` deviations with a probability of at least `1 / (2nm)^d`.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::causes::Site;
use super::trail::Offer;
use super::{Deviation, Schedule, Trail};

const LONGEST: usize = 8;

pub(super) struct Walks {
    random: fastrand::Rng,
    start: Schedule,
    /// What the run with no deviation offered.
    first_offers: Vec<Offer>,
    /// The next step of each walk that is under way.
    steps: VecDeque<Schedule>,
    running: FxHashSet<Schedule>,
}

impl Walks {
    pub fn new(jitter: u32) -> Self {
        Self {
            random: fastrand::Rng::with_seed(0),
            start: Schedule::prompt(jitter),
            first_offers: Vec::new(),
            steps: VecDeque::new(),
            running: FxHashSet::default(),
        }
    }

    pub fn next(&mut self, contended: &FxHashSet<Site>) -> Option<Schedule> {
        let first =
            || Some(self.start.with(draw(&self.first_offers, contended, &mut self.random)?));
        self.steps.pop_front().or_else(first).filter(|step| self.running.insert(step.clone()))
    }

    /// Learns from a run, and says whether it was part of a walk.
    pub fn record(
        &mut self,
        schedule: &Schedule,
        trail: &Trail,
        contended: &FxHashSet<Site>,
    ) -> bool {
        if schedule.deviations.is_empty() {
            self.first_offers.clone_from(&trail.offers);
        }
        let is_step = self.running.remove(schedule);
        if is_step && schedule.deviations.len() < LONGEST {
            let next = draw(&trail.offers, contended, &mut self.random);
            self.steps.extend(next.map(|deviation| schedule.with(deviation)));
        }
        is_step
    }
}

fn draw(
    offers: &[Offer],
    contended: &FxHashSet<Site>,
    random: &mut fastrand::Rng,
) -> Option<Deviation> {
    let could_matter = |offer: &&Offer| offer.site.is_none_or(|site| contended.contains(&site));
    let Offer { point, options, .. } =
        random.choice(offers.iter().filter(could_matter).collect::<Vec<_>>())?;
    let option = if random.bool() { options.end - 1 } else { random.u32(options.clone()) };
    Some(Deviation { point: *point, option })
}
