//! The `jsrun` command. It is a library only so that its tests can use its parts.

mod advice;
mod args;
mod ending;
mod explore;
pub mod golden;
mod memory;
mod node_flags;
mod options;
mod repl;
mod run;
mod script;
mod script_thread;
mod test;
mod text;
mod trace;
mod units;
mod watchdog;

use std::io::{self, IsTerminal, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use args::{Args, Command};
use ending::USAGE_ERROR;
use options::Options;

const LICENSES: &str = concat!(include_str!("../LICENSE"), "\n", include_str!("../NOTICE"));

/// Does what the process's arguments ask.
pub fn main() -> ! {
    jsrun::system::secure_standard_streams();
    jsrun::system::survive_file_size_limit();
    jsrun::system::heed_ignored_signals();
    let error = script_thread::run(|| dispatch().unwrap_or_else(|error| report(&error)));
    let problem = format!("cannot start a thread: {error}; see `ulimit -v` and `ulimit -u`");
    std::process::exit(report(&io::Error::other(problem)).into())
}

/// Gives the exit code.
fn dispatch() -> io::Result<u8> {
    // As in Node, bytes that are not UTF-8 become U+FFFD.
    let arguments = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned());
    let Args { options, watch, script, interactive, licenses, command, version: () } =
        Args::read(arguments.collect())?;
    match command {
        None if licenses => io::stdout().write_all(LICENSES.as_bytes()).map(|()| 0),
        Some(_) if !script.is_absent() => Err(io::Error::other(
            "a command cannot follow CODE; put it first, or put -- before CODE's own arguments",
        )),
        _ if watch.is_asked() && command.is_none() && (interactive || script.file().is_none()) => {
            Err(io::Error::other("--watch needs a FILE, and does not go with the REPL"))
        }
        _ if watch.is_asked() => watch.run(&options.node),
        None if interactive || script.is_absent() && io::stdin().is_terminal() => {
            repl::run(&script, &options)
        }
        None if advice::asks_for_help(&script) => advice::print_help(&script),
        None => Ok(run::run(&script, &options)),
        Some(command) => obey(command, &options),
    }
}

/// Kept apart, so that a plain run touches none of its code or stack.
#[inline(never)]
fn obey(command: Command, options: &Options) -> io::Result<u8> {
    match command {
        Command::Test(args) => test::run(args, options, |builder, script| {
            run::run_with(builder, script, options, None)
        }),
        Command::Trace(args) => trace::run(&args, options, run::run_with).inspect(|_| {
            let advice = advice::on_late_option(&args.script).filter(|_| args.output.is_none());
            advice.inspect(|advice| text::say(advice));
        }),
        Command::Explore(args) if args.script.is_absent() && io::stdin().is_terminal() => {
            Err(io::Error::other("explore needs a script, as in `jsrun explore app.js`"))
        }
        Command::Explore(_) if options.why => {
            Err(io::Error::other("--why needs one run; give it a schedule with --replay"))
        }
        Command::Explore(args) => explore::run(&args, options),
        Command::Completions { shell } => print_completions(shell),
    }
}

fn report(error: &io::Error) -> u8 {
    // After a broken pipe, as with `| head`, the reader has all that it wanted.
    if error.kind() != io::ErrorKind::BrokenPipe {
        text::say(&format!("jsrun: {error}"));
    }
    USAGE_ERROR
}

fn print_completions(shell: Shell) -> io::Result<u8> {
    // The generator panics if a write fails, so it gets memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "jsrun", &mut script);
    io::stdout().write_all(&script).map(|()| 0)
}
