//! The `jsrun` command.

mod args;
mod run;
mod units;
mod watchdog;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Room for Node's depth of recursion when each frame passes through a built-in. Only the pages
/// that a script touches cost memory.
const STACK_SIZE: usize = 256 << 20;

fn main() -> ExitCode {
    let args = args::Args::parse();
    stacker::grow(STACK_SIZE, || run::run(&args.script, &args.options))
}
