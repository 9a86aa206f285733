//! Finding every output that a program can give, by running it under every schedule that matters.

mod explain;
mod run;
mod wave;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jsrun_sim::{Schedule, Search};

use crate::{Builder, Entry, Error};

/// Runs learned from at a time. It is fixed so that results do not depend on the number of cores.
const WAVE: usize = 64;

/// Searches the orders that a program can take on a machine that may delay it a little.
///
/// Each run has a fresh runtime on the virtual clock, and its writes to files stay in memory.
///
/// ```
/// use jsrun::{Entry, Explorer, Runtime};
///
/// let code = "setTimeout(() => console.log('timeout')); setImmediate(() => console.log('immediate'))";
/// let report = Explorer::new(Entry::Eval(code.into()), Runtime::builder).run(|_| {})?;
/// assert!(report.complete);
/// assert_eq!(report.outcomes.len(), 2);
/// # Ok::<(), jsrun::Error>(())
/// ```
#[derive(Clone)]
pub struct Explorer {
    entry: Entry,
    builder: Arc<dyn Fn() -> Builder + Send + Sync>,
    /// The milliseconds of delay that the machine may add in all, and that one file operation may
    /// take. The default is 5.
    pub jitter: u32,
    /// The loop time at which each run stops.
    pub until: Option<Duration>,
    /// The search stops after this many runs. The default is 100,000.
    pub max_runs: usize,
    /// The search stops after this much real time. The default is 15 seconds.
    pub timeout: Duration,
}

/// What a search has found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Whether every order was tried, and nothing is [`unvaried`](Self::unvaried).
    pub complete: bool,
    /// Whether the search tried every schedule that it can tell apart, and did not stop at a limit.
    pub exhausted: bool,
    /// What runs depended on and the search could not vary in full, a clause each.
    pub unvaried: Vec<String>,
    /// How many times the program ran.
    pub runs: usize,
    /// Each distinct output and exit code, simplest schedule first.
    pub outcomes: Vec<Found>,
}

/// One way in which a program can end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// Its standard output; only the start, if it never ends.
    pub stdout: String,
    /// Its standard error, with the report of any uncaught exception.
    pub stderr: String,
    /// Its exit code, or `None` if it never ends.
    pub exit: Option<i32>,
    /// Whether it ended with an uncaught exception.
    pub crashed: bool,
    /// The simplest schedule that gives it, for [`Builder::replay`].
    pub schedule: Schedule,
    /// One sentence on what that schedule does.
    pub reason: String,
}

impl Explorer {
    /// A search of `entry`. `builder` sets up each run, except for its schedule and its output.
    pub fn new(entry: Entry, builder: impl Fn() -> Builder + Send + Sync + 'static) -> Self {
        let (max_runs, timeout) = (100_000, Duration::from_secs(15));
        Self { entry, builder: Arc::new(builder), jitter: 5, until: None, max_runs, timeout }
    }

    /// Searches on all cores, and shows `progress` what it has so far every few runs.
    ///
    /// # Errors
    ///
    /// If the program cannot be loaded, or uses input that is not modelled, such as a socket.
    pub fn run(&self, mut progress: impl FnMut(&Report)) -> Result<Report, Error> {
        let started = Instant::now();
        let is_late = || started.elapsed() > self.timeout;
        let (mut search, mut report) = (Search::new(self.jitter), Report::default());
        let (mut positions, mut unvaried) = (HashMap::new(), BTreeMap::new());
        let (mut prompt, mut skipped) = (None, false);
        while report.runs == 0 || !is_late() {
            let room = WAVE.min(self.max_runs.max(1) - report.runs);
            let schedules: Vec<_> =
                std::iter::from_fn(|| search.next_schedule()).take(room).collect();
            if schedules.is_empty() {
                break;
            }
            let runs = wave::run_all(self, &schedules, &is_late)?;
            skipped |= runs.len() < schedules.len();
            for run in runs {
                report.runs += 1;
                search.record(run.found.schedule.clone(), &run.trail);
                let prompt = prompt.get_or_insert_with(|| run.trail.order.clone());
                let (found, count) = (&run.found, report.outcomes.len());
                let explained = || Found { reason: explain::reason(&run, prompt), ..found.clone() };
                let outcome = (found.stdout.clone(), found.stderr.clone(), found.exit);
                let position = *positions.entry(outcome).or_insert(count);
                for (what, clause) in explain::unvaried(&run, position == count) {
                    unvaried.entry(what).or_insert(clause);
                }
                match report.outcomes.get_mut(position) {
                    None => report.outcomes.push(explained()),
                    Some(known) if found.schedule.complexity() < known.schedule.complexity() => {
                        *known = explained()
                    }
                    Some(_) => {}
                }
            }
            progress(&report);
        }
        report.exhausted = search.is_complete() && !skipped;
        report.complete = report.exhausted && unvaried.is_empty();
        report.unvaried = unvaried.into_values().collect();
        report.outcomes.sort_by_key(|found| found.schedule.complexity());
        Ok(report)
    }
}
