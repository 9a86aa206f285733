//! `jsrun explore`.

mod json;
mod replay;
mod text;

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use jsrun::{Explorer, Found, Report};

use crate::options::Options;
use crate::script::Script;
use crate::units;
pub(crate) use json::JsonReport;

/// Several outcomes, or a crash.
const FAULTY: u8 = 1;
/// One outcome was found, but the search was cut short.
const UNDECIDED: u8 = 3;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// The arguments of `jsrun explore`.
#[derive(clap::Args)]
pub struct ExploreArgs {
    /// Prints the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    bounds: Bounds,
    #[command(flatten)]
    pub script: Script,
}

/// How far a search goes.
#[derive(Debug, clap::Args)]
pub struct Bounds {
    /// The delay that the machine may add in all, and the most that a file operation or a hop
    /// of the network takes [default: 5ms]
    #[arg(long, value_name = "DURATION", value_parser = units::whole_millis)]
    jitter: Option<u32>,
    /// Also tries up to this many refusals, resets and stalls of the network in a run
    #[arg(long, value_name = "N")]
    faults: Option<u32>,
    /// Stops the search after this many runs [default: 100000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_runs: Option<u32>,
}

impl Bounds {
    /// Sets these bounds, and those among `options`.
    pub fn apply(&self, options: &Options, explorer: &mut Explorer) {
        explorer.until = options.until;
        explorer.jitter = self.jitter.unwrap_or(explorer.jitter);
        explorer.faults = self.faults.unwrap_or(explorer.faults);
        explorer.max_runs = self.max_runs.map_or(explorer.max_runs, |runs| runs as usize);
        explorer.timeout = options.timeout.unwrap_or(explorer.timeout);
    }

    /// The arguments that give these bounds to another jsrun.
    pub fn for_child(&self) -> impl Iterator<Item = String> {
        let jitter = self.jitter.map(|jitter| format!("--jitter={jitter}ms"));
        let faults = self.faults.map(|faults| format!("--faults={faults}"));
        jitter
            .into_iter()
            .chain(faults)
            .chain(self.max_runs.map(|runs| format!("--max-runs={runs}")))
    }
}

pub fn run(args: &ExploreArgs, options: &Options) -> io::Result<u8> {
    if options.replay.is_some() {
        return Err(io::Error::other("--replay repeats one run, so it does not go with explore"));
    }
    let entry = args.script.entry(options.timeout).map_err(io::Error::other)?;
    let (each_run, argv) = (options.clone(), args.script.argv());
    let mut explorer = Explorer::new(entry, move || each_run.builder().argv(&argv));
    args.bounds.apply(options, &mut explorer);

    let report = with_progress(&explorer).map_err(io::Error::other)?;
    if args.json {
        writeln!(io::stdout(), "{}", serde_json::to_string(&JsonReport::from(&report))?)?;
    } else {
        let replay = |schedule| replay::command(schedule, &args.script, options);
        write!(anstream::stdout(), "{}", text::render(&report, &explorer, &replay))?;
    }
    Ok(match &report.outcomes[..] {
        [_, _, ..] | [Found { crashed: true, .. }] => FAULTY,
        _ if report.complete => 0,
        _ => UNDECIDED,
    })
}

fn with_progress(explorer: &Explorer) -> Result<Report, jsrun::Error> {
    if !io::stderr().is_terminal() {
        return explorer.run(|_| {});
    }
    let show = |line: &str| write!(io::stderr(), "\r{line}\x1b[K").ok();
    let mut shown = Instant::now();
    let report = explorer.run(|report| {
        if shown.elapsed() > PROGRESS_INTERVAL {
            shown = Instant::now();
            show(&format!("exploring: {}", text::tally(report)));
        }
    });
    show("");
    report
}
