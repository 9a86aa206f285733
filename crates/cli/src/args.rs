//! The command line.

use std::time::Duration;

use clap::Parser;

use crate::units;

/// Runs JavaScript in exactly Node's order.
#[derive(Parser)]
#[command(name = "jsrun", version)]
pub struct Args {
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub script: Script,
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
    #[arg(long = "virtual")]
    pub virtual_clock: bool,
    /// Starts the virtual clock at this date, such as 2030-01-01 (implies --virtual)
    #[arg(long, value_name = "DATE", value_parser = units::date)]
    pub now: Option<i64>,
    /// Seeds Math.random
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Stops at this loop time, such as 2h, with exit code 0
    #[arg(long, value_name = "DURATION", value_parser = units::duration)]
    pub until: Option<Duration>,
    /// Stops after this much real time, such as 5s, with exit code 124
    #[arg(long, value_name = "DURATION", value_parser = units::duration)]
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

    /// A runtime with all that `node` would give a script.
    pub fn builder(&self) -> jsrun::Builder {
        let builder = jsrun::Runtime::builder().clock(self.clock());
        let builder = builder.allow_files().allow_network().allow_environment();
        self.seed.into_iter().fold(builder, jsrun::Builder::seed)
    }
}
