//! The distinct outcomes of a search, each with the simplest schedule known and its reason.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use jsrun_sim::{Choice, Deviation, Fact, Point, Schedule, Unvaried};

use super::pool::Pool;
use super::run::{Purpose, Run};
use super::{Found, Report, explain};
use crate::Error;

/// What the plain virtual clock does for the entry script's 1 ms timers.
pub(super) const FIRST_TIMERS: Deviation =
    Deviation { point: Point { choice: Choice::TimersPhase, index: 0 }, option: 1 };

pub(super) struct Outcomes {
    /// Its first outcome is the plain one.
    pub report: Report,
    verdict_only: bool,
    positions: HashMap<(String, String, Option<i32>), usize>,
    /// The first run that depended on each.
    unvaried: BTreeMap<Unvaried, Schedule>,
}

/// Lower is better. An outcome that needs no sample leaves the search complete, and a late
/// segment explains more than a late timer.
fn rank(schedule: &Schedule) -> impl Ord + use<> {
    let local = schedule.deviations.iter().filter(|it| !it.point.choice.is_network()).count();
    (has_sample(schedule), schedule.complexity(), local)
}

fn has_sample(schedule: &Schedule) -> bool {
    schedule.deviations.iter().any(|deviation| deviation.point.choice.is_sample())
}

impl Outcomes {
    pub fn new(verdict_only: bool) -> Self {
        let (positions, unvaried) = Default::default();
        Self { report: Report::default(), verdict_only, positions, unvaried }
    }

    pub fn add(&mut self, Run { found, trail, .. }: Run) {
        for step in &trail.steps {
            if let Fact::DependsOn(what) = step.fact {
                self.unvaried.entry(what).or_insert_with(|| found.schedule.clone());
            }
        }
        let text = |text: &String| if self.verdict_only { String::new() } else { text.clone() };
        let key = (text(&found.stdout), text(&found.stderr), found.exit);
        let outcomes = &mut self.report.outcomes;
        let count = outcomes.len();
        match outcomes.get_mut(*self.positions.entry(key).or_insert(count)) {
            None => outcomes.push(found),
            Some(known) if rank(&found.schedule) < rank(&known.schedule) => *known = found,
            Some(_) => {}
        }
    }

    /// Drops and lessens the deviations of each outcome's schedule for as long as it still gives that.
    pub fn shrink(&mut self, pool: &Pool, deadline: Instant) -> Result<(), Error> {
        for index in 1..self.report.outcomes.len() {
            let mut tried = None;
            while let Found { schedule, .. } = &self.report.outcomes[index]
                && tried.replace(schedule.clone()).as_ref() != Some(schedule)
                && Instant::now() < deadline
            {
                let runs = pool.run_all(simpler(schedule), Purpose::Search, Some(deadline))?;
                runs.into_iter().for_each(|run| self.add(run));
            }
        }
        Ok(())
    }

    /// Runs each outcome again, to say why it came about and what was left unvaried.
    pub fn explain(mut self, pool: &Pool) -> Result<Report, Error> {
        let again = |schedules: Vec<Schedule>| pool.run_all(schedules, Purpose::Explain, None);
        let mut unvaried = BTreeMap::new();
        let mut name = |run: &Run, is_simplest| {
            for (what, clause) in explain::unvaried(run, is_simplest) {
                unvaried.entry(what).or_insert(clause);
            }
        };
        again(self.unvaried.into_values().collect())?.iter().for_each(|run| name(run, false));
        if let [first, others @ ..] = &mut self.report.outcomes[..] {
            first.reason = explain::PLAIN.into();
            others.sort_by_key(|found| rank(&found.schedule));
            let plain =
                again(others.first().map(|_| first.schedule.clone()).into_iter().collect())?;
            for others in others.chunks_mut(super::WAVE) {
                let runs = again(others.iter().map(|found| found.schedule.clone()).collect())?;
                for (found, run) in others.iter_mut().zip(runs) {
                    found.reason = explain::reason(&run, &plain[0]);
                    name(&run, true);
                }
            }
        }
        self.report.unvaried = unvaried.into_values().collect();
        Ok(self.report)
    }
}

/// The schedule without each deviation, and with less of each.
fn simpler(schedule: &Schedule) -> Vec<Schedule> {
    let mut simpler = Vec::new();
    for (index, &Deviation { option, .. }) in schedule.deviations.iter().enumerate() {
        let halvings = std::iter::successors(Some(option), |&less| (less > 1).then_some(less / 2));
        for less in halvings {
            let mut candidate = schedule.clone();
            candidate.deviations[index].option -= less;
            candidate.deviations.retain(|deviation| deviation.option > 0);
            simpler.push(candidate);
        }
    }
    simpler
}
