//! `jsrun test`: runs cases in parallel and reports them in order.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use super::{Case, Check, Selection, Subject, Verdict};
use crate::explore::Bounds;
use crate::options::Options;
use crate::text::{BOLD, GREEN, RED, YELLOW, paint, printable};

/// The arguments of `jsrun test`.
#[derive(Debug, clap::Args)]
pub(crate) struct TestArgs {
    /// Scripts, or folders to search for scripts that have a .out file
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// Rewrites the .out files, keeping the wildcards and alternatives that still match
    #[arg(short, long)]
    update: bool,

    /// Expects what this program prints, such as `node`; with --update, records it
    #[arg(long, value_name = "PROGRAM", value_parser = Subject::parse)]
    against: Option<Subject>,

    /// Checks every output that each script can give, not only one run's
    #[arg(long, conflicts_with = "replay")]
    explore: bool,

    #[command(flatten, next_help_heading = "With --explore")]
    bounds: Bounds,

    /// How many scripts run at once [default: one for each core]
    #[arg(short, long, value_name = "N", help_heading = None)]
    jobs: Option<NonZeroUsize>,
}

/// Runs `jsrun test`. An error means that it could not start or could not print.
pub(crate) fn run(args: TestArgs, options: &Options) -> io::Result<u8> {
    if args.explore && options.why {
        return Err(io::Error::other("--why needs one run, so it does not go with --explore"));
    }
    if !args.explore && args.bounds.for_child().next().is_some() {
        return Err(io::Error::other("--jitter and --max-runs bound a search; add --explore"));
    }
    let needs_golden_files = !args.update && args.against.is_none();
    let selection = if needs_golden_files { Selection::Recorded } else { Selection::RecordedOrNew };
    let cases = Case::find(&args.paths, selection)?;
    if cases.is_empty() {
        return Err(io::Error::other(
            "no script with a .out file found; `jsrun test --update SCRIPT` records one",
        ));
    }
    let (program, bounds) = (std::env::current_exe()?, args.bounds.for_child());
    let check = Check {
        subject: match args.explore {
            true => Subject::exploring(program, bounds.chain(options.for_child())),
            false => Subject::new(program, options.for_child()),
        },
        reference: args.against,
        limit: options.timeout.unwrap_or(Check::DEFAULT_LIMIT),
    };
    let jobs = args.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let judge = if args.update { Check::update } else { Check::compare };

    let mut out = anstream::stdout().lock();
    let (mut passed, mut updated, mut failed) = (0, 0, 0);
    for_each_verdict(&cases, jobs, &|case| judge(&check, case), |case, verdict| {
        let (count, label, details) = match verdict {
            Verdict::Passed => (&mut passed, paint(GREEN, "ok     "), String::new()),
            Verdict::Updated(details) => (&mut updated, paint(YELLOW, "updated"), details),
            Verdict::Failed(details) => (&mut failed, paint(RED, "FAIL   "), details),
        };
        *count += 1;
        write!(out, "{label} {}\n{details}", printable(&case.script().to_string_lossy()))
    })?;

    let summary = if args.update {
        format!("{updated} updated, {passed} unchanged, {failed} failed")
    } else {
        format!("{passed} passed, {failed} failed")
    };
    let (style, code) = if failed == 0 { (GREEN, 0) } else { (RED, 1) };
    writeln!(out, "\n{}", paint(style | BOLD.get_effects(), summary))?;
    Ok(code)
}

fn for_each_verdict(
    cases: &[Case],
    jobs: usize,
    judge: &(dyn Fn(&Case) -> Verdict + Sync),
    mut report: impl FnMut(&Case, Verdict) -> io::Result<()>,
) -> io::Result<()> {
    let next = &AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, verdicts) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, jobs.min(cases.len())) {
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(case) = cases.get(index) else { break };
                    if sender.send((index, judge(case))).is_err() {
                        break;
                    }
                }
            });
        }
        let (mut early, mut reported) = (BTreeMap::new(), 0);
        for (index, verdict) in verdicts {
            early.insert(index, verdict);
            while let Some(verdict) = early.remove(&reported) {
                report(&cases[reported], verdict)?;
                reported += 1;
            }
        }
        Ok(())
    })
}
