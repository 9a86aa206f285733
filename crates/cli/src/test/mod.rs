//! `jsrun test`: finds golden scripts and test files, runs them in parallel and reports them.
//!
//! Each test file gets a `worker` process, which runs it or does its `search`, and whose `record`s
//! the `supervisor` reads.

mod batch;
mod find;
mod pool;
mod project;
mod record;
mod report;
mod search;
mod supervisor;
mod worker;

use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;

use jsrun::Builder;

use crate::explore::Bounds;
use crate::golden::{Check, Subject};
use crate::options::Options;
use crate::script::Script;
use report::{Format, Report};
use supervisor::Supervisor;

/// The arguments of `jsrun test`.
#[derive(Debug, clap::Args)]
pub(crate) struct TestArgs {
    /// Files, globs, or folders to search for test files and for scripts that have a .out file
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// Runs only the tests whose name matches this regular expression
    #[arg(short = 't', long, value_name = "PATTERN", aliases = ["grep", "test-name-pattern"])]
    #[arg(allow_hyphen_values = true, conflicts_with_all = ["update", "against"])]
    name: Option<String>,

    /// Runs only the test of this full name, such as 'cache > loads once'
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["name", "update", "against"])]
    only: Option<String>,

    /// Also loads the other files of a Mocha project, without running their tests
    #[arg(long)]
    all_files: bool,

    /// Says which tests are flaky, and checks every output of each script that has a .out file
    #[arg(long, conflicts_with = "replay")]
    explore: bool,

    /// The form of the report
    #[arg(long, value_enum, default_value_t, alias = "test-reporter", value_name = "FORMAT")]
    reporter: Format,

    /// Prints one JSON object for each test, as --reporter json does
    #[arg(long, conflicts_with = "reporter")]
    json: bool,

    /// Lists the tests that pass too, with what they print
    #[arg(long)]
    verbose: bool,

    /// How many files run at once [default: one for each core]
    #[arg(short, long, value_name = "N", alias = "test-concurrency")]
    jobs: Option<NonZeroUsize>,

    /// Rewrites the .out files, keeping the wildcards and alternatives that still match
    #[arg(short, long)]
    update: bool,

    /// Expects what this program prints, such as `node`; with --update, records it
    #[arg(long, value_name = "PROGRAM", value_parser = Subject::parse)]
    against: Option<Subject>,

    /// Makes this process the worker of one file
    #[arg(long, hide = true)]
    worker: bool,

    #[command(flatten, next_help_heading = "With --explore")]
    bounds: Bounds,
}

/// Runs `jsrun test`. An error means that it could not start or could not print. A worker runs its
/// file with `run_script`.
pub(crate) fn run(
    args: TestArgs,
    options: &Options,
    run_script: impl FnOnce(Builder, &Script) -> u8,
) -> io::Result<u8> {
    let search = args.explore.then_some(&args.bounds);
    if args.worker {
        return worker::run(&args.paths[0], search, options, run_script);
    }
    if args.explore && options.why {
        return Err(io::Error::other("--why needs one run, so it does not go with --explore"));
    }
    if !args.explore && args.bounds.for_child().next().is_some() {
        return Err(io::Error::other("--jitter and --max-runs bound a search; add --explore"));
    }
    let filter = args.only.as_ref().or(args.name.as_ref());
    let mut tests = find::tests(&args.paths, args.update || args.against.is_some())?;
    tests.scripts.retain(|_| filter.is_none());
    if tests.scripts.is_empty() && tests.files.is_empty() {
        return Err(io::Error::other(
            "no test file and no script with a .out file found; `jsrun test --update SCRIPT` records one",
        ));
    }

    let (program, bounds) = (std::env::current_exe()?, args.bounds.for_child());
    let check = Check {
        subject: match args.explore {
            true => Subject::exploring(&program, bounds.chain(options.for_child())),
            false => Subject::new(&program, options.for_child()),
        },
        reference: args.against,
        limit: options.timeout.unwrap_or(Check::DEFAULT_LIMIT),
    };
    let judge = if args.update { Check::update } else { Check::compare };
    let (pattern, only) = (args.name.clone(), args.only.clone());
    let supervisor = Supervisor { program, options, search, pattern, only };
    let jobs = args.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);

    let mut report = Report::new(if args.json { Format::Json } else { args.reporter });
    report.text.explores = args.explore;
    report.text.updates = args.update;
    report.text.is_verbose = args.verbose;
    report.text.is_narrow = tests.files.len() == 1 || filter.is_some();
    pool::in_order(
        &tests.scripts,
        jobs,
        |case| judge(&check, case),
        |case, verdict| report.script(case.script(), verdict),
    )?;
    let progress = report::Progress::new(tests.files.len());
    let apart = args.explore || args.jobs.is_some_and(|jobs| jobs.get() > 1);
    let batches = batch::batches(&tests.files, apart, args.all_files || args.explore)?;
    let run_batch = |batch: &_| supervisor.run(batch, &progress);
    pool::in_order(&batches, jobs, run_batch, |batch, results| {
        let mut files = batch.files.iter().zip(results);
        progress.pause(|| files.try_for_each(|(file, tests)| report.file(&file.path, tests)))
    })?;
    drop(progress);
    match filter {
        _ if !report.is_empty() => report.finish(),
        Some(filter) => Err(io::Error::other(format!("no test's name matches {filter:?}"))),
        None => Err(io::Error::other("the test files define no tests")),
    }
}
