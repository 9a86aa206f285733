//! The command line.

use std::time::Duration;

use clap::{Parser, Subcommand, ValueEnum};

use crate::explore::ExploreArgs;
use crate::golden::TestArgs;
use crate::trace::TraceArgs;
use crate::{units, watchdog};

const LONG_VERSION: &str = concat!(
    env!("CARGO_PKG_VERSION"),
    "\nBuilt on the Boa JavaScript engine; --licenses shows its notice."
);
const EXAMPLES: &str = "\
Examples:
  jsrun app.js one two               # runs a script with two arguments
  jsrun -p '6 * 7'                   # prints a value
  jsrun --virtual --until 1h app.js  # runs an hour of timers without waiting
  jsrun explore app.js               # lists every output that it can give
  jsrun test --update app.js         # records its output in app.out
  jsrun test                         # compares each script with its .out file";

/// Runs JavaScript in exactly Node's order.
#[derive(Parser, Default)]
#[command(name = "jsrun", version, disable_help_subcommand = true, disable_version_flag = true)]
#[command(long_version = LONG_VERSION, after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub script: Script,
    /// Opens the REPL even if standard input is a pipe, after running any FILE or CODE
    #[arg(short, long)]
    pub interactive: bool,
    /// Prints the licences of jsrun and of its engine
    #[arg(long, exclusive = true)]
    pub licenses: bool,
    /// Prints the version
    #[arg(short, short_alias = 'V', long, action = clap::ArgAction::Version)]
    pub version: (),
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compares what scripts print with their .out files
    ///
    /// The options for running a script are passed on to each, except --timeout, which is the time
    /// limit of each script here [default: 20s].
    Test(TestArgs),
    /// Runs a script and shows what the event loop did
    ///
    /// Without -o the trace goes to standard output, and holds what the script printed.
    Trace(TraceArgs),
    /// Lists every output that a script can give
    ///
    /// Exits 0 for one outcome, 1 for several, and 3 for one in an incomplete search. --timeout
    /// limits the whole search [default: 15s].
    Explore(ExploreArgs),
    /// Prints a script that makes a shell complete jsrun's options
    Completions { shell: clap_complete::Shell },
}

/// Which script to run.
#[derive(clap::Args, Clone, Default)]
pub struct Script {
    /// Runs CODE instead of a file
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    pub eval: Option<String>,
    /// Runs CODE and prints its value
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true, conflicts_with = "eval")]
    pub print: Option<String>,
    /// The script, or - for standard input, and then its own arguments
    #[arg(value_name = "FILE", trailing_var_arg = true)]
    pub file_and_args: Vec<String>,
}

/// How to run a script.
#[derive(clap::Args, Clone, Default)]
pub struct Options {
    /// Uses a clock that jumps whenever the loop would sleep
    #[arg(global = true, long = "virtual")]
    pub virtual_clock: bool,
    /// Starts the virtual clock at this date, such as 2030-01-01 (implies --virtual)
    #[arg(global = true, long, value_name = "DATE", value_parser = units::date)]
    pub now: Option<i64>,
    /// Seeds Math.random
    #[arg(global = true, long, value_name = "N")]
    pub seed: Option<u64>,
    /// Whose rules of order apply
    #[arg(global = true, long, value_enum)]
    pub model: Option<Model>,
    /// Repeats a run that `explore` found, on the virtual clock and leaving files as they are
    #[arg(global = true, long, value_name = "SCHEDULE")]
    pub replay: Option<jsrun::Schedule>,
    /// Stops at this loop time, such as 2h, with exit code 0
    #[arg(global = true, long, value_name = "DURATION", value_parser = units::duration)]
    pub until: Option<Duration>,
    /// Stops after this much real time, such as 5s, with exit code 124
    #[arg(global = true, long, value_name = "DURATION", value_parser = units::duration)]
    pub timeout: Option<Duration>,
    /// Ends the script if the process grows past this, such as 512MB [default: 4GB, or three
    /// quarters of what the system allows]
    #[arg(global = true, long, value_name = "SIZE", value_parser = units::size)]
    pub max_memory: Option<u64>,
    /// Says what was still pending at exit, at --until or --timeout, or on Ctrl-C
    #[arg(global = true, long)]
    pub why: bool,
}

#[derive(Clone, Copy, ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// Node 26 (the default)
    Node,
    /// Node 10: no ticks or microtasks between timers of one list, or between immediates
    Node10,
    /// The HTML standard's timers, in a classic script
    Browser,
}

impl Args {
    /// Reads a command line, or ends the process with help or a usage error.
    pub fn read(mut arguments: Vec<String>) -> Self {
        // All that follows FILE is the script's, so `jsrun FILE` need not build a parser.
        match arguments.get(1) {
            Some(first) if !first.starts_with('-') && !Command::has_subcommand(first) => {
                let script = Script { file_and_args: arguments.split_off(1), ..Script::default() };
                Self { script, ..Self::default() }
            }
            _ => Self::parse_from(arguments),
        }
    }
}

impl From<Model> for jsrun::Model {
    fn from(model: Model) -> Self {
        match model {
            Model::Node => Self::Node,
            Model::Node10 => Self::Node10,
            Model::Browser => Self::Browser,
        }
    }
}

impl Options {
    pub fn clock(&self) -> jsrun::Clock {
        match self.now {
            Some(start) => jsrun::Clock::Virtual { start },
            None if self.virtual_clock || self.replay.is_some() => jsrun::Clock::VIRTUAL,
            None => jsrun::Clock::Real,
        }
    }

    /// The arguments that give these options to another jsrun, whose time the caller limits.
    pub fn for_child(&self) -> Vec<String> {
        let Self { virtual_clock, now, seed, model, replay, until, max_memory, timeout: _, why } =
            self;
        let now = now.and_then(|now| jiff::Timestamp::from_millisecond(now).ok());
        let arguments = [
            virtual_clock.then(|| "--virtual".into()),
            why.then(|| "--why".into()),
            now.map(|now| format!("--now={now}")),
            seed.map(|seed| format!("--seed={seed}")),
            model.and_then(|model| {
                Some(format!("--model={}", model.to_possible_value()?.get_name()))
            }),
            replay.as_ref().map(|schedule| format!("--replay={schedule}")),
            max_memory.map(|bytes| format!("--max-memory={bytes}B")),
            until.map(|until| format!("--until={}", humantime::format_duration(until))),
        ];
        arguments.into_iter().flatten().collect()
    }

    /// A runtime with all that `node` would give a script.
    pub fn builder(&self) -> jsrun::Builder {
        let builder = jsrun::Runtime::builder().clock(self.clock());
        let builder = builder.allow_files().allow_network().allow_environment();
        let builder = builder.model(self.model.map(Into::into).unwrap_or_default());
        let builder = self.replay.iter().cloned().fold(builder, jsrun::Builder::replay);
        let builder = builder.memory_limit(watchdog::memory_limit(self.max_memory));
        self.seed.into_iter().fold(builder, jsrun::Builder::seed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_run_is_read_as_the_parser_would_read_it() {
        let meaning = |Args { options, script, interactive, licenses, command, version: () }| {
            let script = (script.eval, script.print, script.file_and_args);
            (options.for_child(), options.timeout, script, interactive, licenses, command.is_some())
        };
        for line in ["a.js", "a.js --virtual -e 1 -h", "a.js -- b", "a.js test", "help", "", "test"]
        {
            let arguments: Vec<_> =
                ["jsrun"].into_iter().chain(line.split(' ')).map(String::from).collect();
            assert_eq!(meaning(Args::parse_from(&arguments)), meaning(Args::read(arguments)));
        }
    }
}
