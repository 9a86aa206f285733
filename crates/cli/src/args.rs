//! The command line.

use std::time::Duration;

use clap::Parser;

use crate::golden::TestArgs;
use crate::units;

/// Runs JavaScript in exactly Node's order.
#[derive(Parser)]
#[command(name = "jsrun", version, disable_help_subcommand = true)]
pub struct Args {
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub script: Script,
    /// Opens the REPL even if standard input is a pipe, after running any FILE or CODE
    #[arg(short, long)]
    pub interactive: bool,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Compares what scripts print with their .out files
    ///
    /// The options for running a script are passed on to each, except --timeout, which is the time
    /// limit of each script here [default: 20s].
    Test(TestArgs),
    /// Prints a script that makes a shell complete jsrun's options
    Completions { shell: clap_complete::Shell },
}

/// Which script to run.
#[derive(clap::Args, Clone)]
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
#[derive(clap::Args, Clone)]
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
    /// Stops at this loop time, such as 2h, with exit code 0
    #[arg(global = true, long, value_name = "DURATION", value_parser = units::duration)]
    pub until: Option<Duration>,
    /// Stops after this much real time, such as 5s, with exit code 124
    #[arg(global = true, long, value_name = "DURATION", value_parser = units::duration)]
    pub timeout: Option<Duration>,
}

impl Options {
    pub fn clock(&self) -> jsrun::Clock {
        match self.now {
            Some(start) => jsrun::Clock::Virtual { start },
            None if self.virtual_clock => jsrun::Clock::VIRTUAL,
            None => jsrun::Clock::Real,
        }
    }

    /// The arguments that give these options to another jsrun, whose time the caller limits.
    pub fn for_child(&self) -> Vec<String> {
        let Self { virtual_clock, now, seed, until, timeout: _ } = self;
        let now = now.and_then(|now| jiff::Timestamp::from_millisecond(now).ok());
        let arguments = [
            virtual_clock.then(|| "--virtual".into()),
            now.map(|now| format!("--now={now}")),
            seed.map(|seed| format!("--seed={seed}")),
            until.map(|until| format!("--until={}", humantime::format_duration(until))),
        ];
        arguments.into_iter().flatten().collect()
    }

    /// A runtime with all that `node` would give a script.
    pub fn builder(&self) -> jsrun::Builder {
        let builder = jsrun::Runtime::builder().clock(self.clock());
        let builder = builder.allow_files().allow_network().allow_environment();
        self.seed.into_iter().fold(builder, jsrun::Builder::seed)
    }
}
