//! Finding every output that a program can give, by running it under every schedule that matters.

mod costs;
mod difference;
mod explain;
mod natives;
mod notes;
mod outcomes;
mod pool;
mod run;
mod witness;

use std::sync::Arc;
use std::time::{Duration, Instant};

use jsrun_sim::{Schedule, Search};

use crate::{Builder, Entry, Error};
use outcomes::{FIRST_TIMERS, Outcomes};
use pool::Pool;
pub use pool::Workers;
use run::Purpose;

/// The most runs learned from at a time. It is fixed so that results do not depend on the number
/// of cores.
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
    /// The milliseconds of delay that the machine may add in all, and that one file operation or
    /// hop of the network may take. The default is 5.
    pub jitter: u32,
    /// How many refusals, resets and stalls the network may have in a run. The default is none.
    pub faults: u32,
    /// The loop time at which each run stops.
    pub until: Option<Duration>,
    /// The search stops after this many runs. The default is 100,000.
    pub max_runs: usize,
    /// The search stops after this much real time. The default is 15 seconds.
    pub timeout: Duration,
    /// Whether an outcome is the exit code alone, as for a test. The search then stops at two.
    pub verdict_only: bool,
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
    /// Each distinct output and exit code: that of the plain virtual clock, and then simplest
    /// schedule first.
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
        let builder = Arc::new(builder);
        Self {
            entry,
            builder,
            jitter: 5,
            faults: 0,
            until: None,
            max_runs,
            timeout,
            verdict_only: false,
        }
    }

    /// Searches on all cores, and shows `progress` what it has so far every few runs.
    ///
    /// # Errors
    ///
    /// If the program cannot be loaded, or uses input that is not modelled, such as a signal.
    pub fn run(&self, progress: impl FnMut(&Report)) -> Result<Report, Error> {
        self.run_on(&Workers::start()?, progress)
    }

    /// The same on threads that serve many searches, and so compile each file once for all.
    pub fn run_on(
        &self,
        workers: &Workers,
        mut progress: impl FnMut(&Report),
    ) -> Result<Report, Error> {
        let (started, pool) = (Instant::now(), Pool { explorer: Arc::new(self.clone()), workers });
        let mut outcomes = self.search(&pool, &mut progress)?;
        if !outcomes.report.exhausted {
            outcomes.shrink(&pool, after(started, self.timeout))?;
        }
        let report = outcomes.explain(&pool)?;
        Ok(Report { complete: report.exhausted && report.unvaried.is_empty(), ..report })
    }

    fn search(&self, pool: &Pool, progress: &mut dyn FnMut(&Report)) -> Result<Outcomes, Error> {
        let started = Instant::now();
        let (mut search, mut outcomes) =
            (Search::new(self.jitter), Outcomes::new(self.verdict_only));
        loop {
            let (runs, found) = (outcomes.report.runs, outcomes.report.outcomes.len());
            // Time is left over to shrink the outcomes, and to explain each.
            let share = if found > 1 { 0.9 * runs as f64 / (runs + found) as f64 } else { 1.0 };
            let deadline = (runs > 0).then(|| after(started, self.timeout.mul_f64(share)));
            let room = WAVE.min(2 * runs + 1).min(self.max_runs.max(1) - runs);
            let is_decided = self.verdict_only && found > 1;
            let schedules = std::iter::from_fn(|| search.next_schedule());
            let schedules: Vec<_> = schedules.take(if is_decided { 0 } else { room }).collect();
            let wanted = schedules.len();
            for run in pool.run_all(schedules, Purpose::Search, deadline)? {
                if runs == 0 && run.trail.skips_first_timers {
                    let plain = Schedule::prompt(self.jitter).with(FIRST_TIMERS);
                    pool.run_all([plain], Purpose::Search, None)?
                        .into_iter()
                        .for_each(|run| outcomes.add(run));
                }
                search.record(run.found.schedule.clone(), &run.trail);
                outcomes.add(run);
                outcomes.report.runs += 1;
            }
            if wanted == 0 || outcomes.report.runs < runs + wanted {
                outcomes.report.exhausted = wanted == 0 && search.is_complete();
                return Ok(outcomes);
            }
            progress(&outcomes.report);
        }
    }
}

fn after(start: Instant, time: Duration) -> Instant {
    // An instant cannot be as far off as a duration can be long.
    start + time.min(Duration::from_secs(u32::MAX.into()))
}
