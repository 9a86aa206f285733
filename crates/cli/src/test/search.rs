//! The verdict on each test of a file, from a search of that test alone.
//!
//! Every test gets a first look of a few runs, which finds most faults. Those that it leaves open
//! then share the rest of their file's time.

use std::cell::OnceCell;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use jsrun::{Builder, CapturedOutput, Entry, Error, Explorer, Found, Report};
use jsrun::{TestSettings, Workers};

use super::record::{Record, Search, Test, Transcript, Verdict};
use crate::explore::Bounds;
use crate::options::Options;
use crate::text::{count, time};

const FIRST_LOOK: Effort = Effort { runs: Some(100), time: Duration::from_secs(2) };
/// Unless `--timeout` or `--max-runs` say, no search goes past its first look after this time.
pub(super) const FILE_BUDGET: Duration = Duration::from_secs(6);

#[derive(Clone, Copy)]
struct Effort {
    runs: Option<usize>,
    time: Duration,
}

pub(super) struct Searcher<'a> {
    file: &'a Path,
    argv: Vec<String>,
    settings: TestSettings,
    bounds: &'a Bounds,
    options: &'a Options,
    workers: Workers,
    started: Instant,
    /// The results of one run of the whole file.
    in_company: OnceCell<Vec<Test>>,
}

fn send(record: Record) -> io::Result<()> {
    io::stdout().write_all(record.line()?.as_bytes())
}

fn passes(found: &&Found) -> bool {
    found.exit == Some(0)
}

/// A run of each kind settles it.
fn is_flaky(report: &Report) -> bool {
    report.outcomes.iter().any(|it| passes(&it)) && !report.outcomes.iter().all(|it| passes(&it))
}

impl<'a> Searcher<'a> {
    pub fn new(
        file: &'a Path,
        argv: Vec<String>,
        settings: TestSettings,
        bounds: &'a Bounds,
        options: &'a Options,
    ) -> io::Result<Self> {
        let (started, in_company) = (Instant::now(), OnceCell::new());
        let workers = Workers::start().map_err(io::Error::other)?;
        Ok(Self { file, argv, settings, bounds, options, workers, started, in_company })
    }

    pub fn run(mut self) -> io::Result<u8> {
        // Mocha's other files would load in every run, so they stay only if this one may need them.
        let drop_others = |settings: &mut TestSettings| settings.files.retain(|(_, runs)| *runs);
        if self.settings.files.len() > 1 && self.once(drop_others).is_ok_and(|it| passes(&&it)) {
            drop_others(&mut self.settings);
        }
        let listing = self.once(|settings| settings.lists = true);
        let mut listed = listing.as_ref().map(|it| Transcript::of(&it.stdout)).unwrap_or_default();
        let is_filtered = self.settings.only.is_some() || self.settings.pattern.is_some();
        match listing {
            Err(_) => listed.found.push(Test::default()),
            Ok(_) if listed.is_plain() && !is_filtered => listed.found.push(Test::default()),
            Ok(listing) if !listed.is_done && !passes(&&listing) => {
                // It failed while it loaded, which the supervisor reports as it would of any run.
                write!(io::stdout(), "{}{}", listing.stdout, listing.stderr)?;
                return Ok(1);
            }
            Ok(_) => {}
        }
        listed.ended.into_iter().try_for_each(|test| send(Record::End(test)))?;
        self.judge(listed.found)?;
        send(Record::Done { has_timers: false }).map(|()| 0)
    }

    fn judge(&self, tests: Vec<Test>) -> io::Result<()> {
        let mut open = Vec::new();
        for test in tests {
            if test.verdict == Verdict::Skip {
                send(Record::End(test))?;
                continue;
            }
            let start = Instant::now();
            match self.search(&test, FIRST_LOOK)? {
                Ok(report) if !report.exhausted && !is_flaky(&report) && !self.is_bounded() => {
                    open.push((test, report, start.elapsed()));
                }
                result => self.conclude(test, result)?,
            }
        }
        for (waiting, (test, first, took)) in (1..=open.len() as u32).rev().zip(open) {
            let time = FILE_BUDGET.saturating_sub(self.started.elapsed()) / waiting;
            // A second search starts over, so it is of use only if it can get further.
            let result = match time > 2 * took {
                true => self.search(&test, Effort { runs: None, time })?,
                false => Ok(first),
            };
            self.conclude(test, result)?;
        }
        Ok(())
    }

    /// Whether the command line says how far each search goes.
    fn is_bounded(&self) -> bool {
        self.options.timeout.is_some() || self.bounds.max_runs.is_some()
    }

    fn builder(&self, change: impl FnOnce(&mut TestSettings)) -> impl Fn() -> Builder + 'static {
        let mut settings = self.settings.clone();
        change(&mut settings);
        let (options, argv) = (self.options.clone(), self.argv.clone());
        move || options.builder().argv(&argv).tests(settings.clone())
    }

    fn explorer(&self, change: impl FnOnce(&mut TestSettings)) -> Explorer {
        let mut explorer = Explorer::new(Entry::File(self.file.into()), self.builder(change));
        explorer.verdict_only = true;
        self.bounds.apply(self.options, &mut explorer);
        explorer
    }

    /// The run in which nothing is delayed.
    fn once(&self, change: impl FnOnce(&mut TestSettings)) -> Result<Found, Error> {
        let mut explorer = self.explorer(change);
        explorer.max_runs = 1;
        Ok(explorer.run_on(&self.workers, |_| {})?.outcomes.swap_remove(0))
    }

    fn search(&self, test: &Test, effort: Effort) -> io::Result<Result<Report, Error>> {
        send(Record::Start(test.clone()))?;
        let mut explorer = self.explorer(|settings| settings.only = test.key.clone());
        if !self.is_bounded() {
            explorer.max_runs = effort.runs.unwrap_or(explorer.max_runs);
            explorer.timeout = effort.time;
        }
        Ok(explorer.run_on(&self.workers, |_| {}))
    }

    /// Reports a test, with any subtests.
    fn conclude(&self, mut test: Test, result: Result<Report, Error>) -> io::Result<()> {
        test.needs_all_files = self.settings.files.len() > 1;
        match result {
            Ok(report) => {
                let run = self.describe(&mut test, &report);
                self.judge_subtests(&test, &run)?;
            }
            Err(error @ Error::Unmodelled(_)) => {
                (test.verdict, test.notes) = (Verdict::Skip, vec![error.to_string()]);
            }
            Err(error) => test.error = Some(error.to_string().into()),
        }
        send(Record::End(test))
    }

    /// Fills in what the search has found, and gives the results of the run that shows it.
    fn describe(&self, test: &mut Test, report: &Report) -> Vec<Test> {
        let failing = report.outcomes.iter().find(|it| !passes(it));
        let shown = failing.unwrap_or(&report.outcomes[0]);
        let run = Transcript::of(&shown.stdout);
        let own = run.ended.iter().find(|it| it.key == test.key);
        test.notes = own.map(|own| own.notes.clone()).unwrap_or_default();
        test.millis = own.map_or(0.0, |own| own.millis);
        test.search = Some(self.summary(report, failing));
        test.verdict = match failing {
            Some(_) if is_flaky(report) => Verdict::Flaky,
            Some(_) => Verdict::Fail,
            None if own.is_some_and(|own| own.verdict == Verdict::Skip) => Verdict::Skip,
            None => Verdict::Pass,
        };
        if let Some(failing) = failing {
            let error = own.into_iter().chain(&run.ended).find_map(|it| it.error.clone());
            test.error = error.or_else(|| Some(ending(failing).into()));
            let outputs = run.ended.iter().map(|it| &it.output);
            test.output =
                outputs.chain([&run.output, &failing.stderr]).map(String::as_str).collect();
        } else if run.has_timers {
            test.notes.extend(self.timers_left(test, shown));
        }
        if test.verdict == Verdict::Fail && test.key.is_some() {
            let whole = || self.once(|_| {}).map(|it| Transcript::of(&it.stdout).ended);
            let mut results = self.in_company.get_or_init(|| whole().unwrap_or_default()).iter();
            if results.any(|it| it.key == test.key && it.verdict == Verdict::Pass) {
                test.notes.push("it passes with the other tests, so it depends on them".into());
            }
        }
        run.ended
    }

    /// Subtests pass with their parent. If it does not pass, each gets a search of its own.
    fn judge_subtests(&self, parent: &Test, run: &[Test]) -> io::Result<()> {
        let is_within = |test: &Test, outer: &Test| match (&test.key, &outer.key) {
            (Some(key), Some(outer)) => key.starts_with(&format!("{outer} > ")),
            _ => false,
        };
        let within: Vec<_> = run.iter().filter(|test| is_within(test, parent)).collect();
        let mut doubtful = Vec::new();
        for &test in &within {
            if !parent.verdict.is_bad() {
                send(Record::End(Test { search: parent.search.clone(), ..test.clone() }))?;
            } else if !within.iter().any(|outer| is_within(test, outer)) {
                doubtful.push(Test { error: None, ..test.clone() });
            }
        }
        self.judge(doubtful)
    }

    /// Repeats a run to learn which lines started the timers that outlast it.
    fn timers_left(&self, test: &Test, found: &Found) -> Vec<String> {
        let builder = self.builder(|settings| settings.only = test.key.clone())();
        let builder = builder.replay(found.schedule.clone()).output(CapturedOutput::default());
        let Ok(mut runtime) = builder.build() else { return Vec::new() };
        runtime.track_unfinished();
        runtime.run_main(&Entry::File(self.file.into()), self.options.until).ok();
        let waiting = runtime.unfinished(&[]).waiting.into_iter().filter(|it| it.referenced);
        let notes = waiting.filter_map(|timers| {
            let (site, delay) = (timers.work.site?, Duration::from_millis(timers.next?.0.into()));
            let site = site.from.as_deref().unwrap_or(&site);
            let noun = if timers.work.api == "setInterval" { "interval" } else { "timer" };
            let (what, delay) = (count(timers.count, noun), time(delay));
            Some(format!("it leaves behind {what} of {delay}, from {}:{}", site.file, site.line))
        });
        notes.collect()
    }

    fn summary(&self, report: &Report, failing: Option<&Found>) -> Search {
        let passing = report.outcomes.iter().find(passes);
        let reason =
            passing.zip(failing).map(|(passing, failing)| match passes(&&report.outcomes[0]) {
                true => failing.reason.clone(),
                false => format!("{} It passes like this: {}", failing.reason, passing.reason),
            });
        let is_at_limit = self.bounds.max_runs.is_some_and(|most| report.runs >= most as usize);
        let stop = (!report.exhausted).then(|| match is_at_limit {
            true => "the search stopped at --max-runs".into(),
            false => "the search ran out of time; --timeout gives it more".into(),
        });
        let gaps = stop.into_iter().chain(report.unvaried.clone());
        Search {
            runs: report.runs,
            complete: report.complete || is_flaky(report),
            gaps: gaps.filter(|_| !is_flaky(report)).collect(),
            schedule: failing.map(|failing| failing.schedule.to_string()),
            reason,
        }
    }
}

/// For a run that failed and did not say why.
fn ending(found: &Found) -> String {
    found.exit.map_or("it never ends".into(), |code| format!("the process exited with code {code}"))
}
