//! The command line.

use std::io;

use clap::{Parser, Subcommand};

use crate::explore::ExploreArgs;
use crate::node_flags::{Watch, refusal, unknown_flag};
use crate::options::Options;
use crate::script::{Script, is_command};
use crate::test::TestArgs;
use crate::trace::TraceArgs;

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
  jsrun test --virtual               # runs a project's tests without waiting
  jsrun test --explore               # says which of them are flaky";

/// Runs JavaScript in exactly Node's order.
#[derive(Parser, Default)]
#[command(name = "jsrun", version, disable_help_subcommand = true, disable_version_flag = true)]
#[command(long_version = LONG_VERSION, after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub watch: Watch,
    #[command(flatten)]
    pub script: Script,
    /// Opens the REPL even if standard input is a pipe, after running any FILE or CODE
    #[arg(short, long)]
    pub interactive: bool,
    /// Prints the licences of jsrun and of the crates in it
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
    /// Runs test files, and compares what scripts print with their .out files
    ///
    /// Test files may be written for node:test, Mocha, Jest, vitest or ava. The options for running a
    /// script are passed on to each, except --timeout, which limits each test [default: 60s], the
    /// search of each test, and each script with a .out file [default: 20s].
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

impl Args {
    /// Reads a command line, or ends the process with help or a usage error.
    pub fn read(arguments: Vec<String>) -> io::Result<Self> {
        // All that follows FILE is the script's, so `jsrun FILE` need not build a parser.
        let mut args = match arguments.get(1) {
            Some(first) if !first.starts_with('-') && !is_command(first) => {
                let script = Script { file_and_args: arguments[1..].to_vec(), ..Script::default() };
                Self { script, ..Self::default() }
            }
            _ => Self::try_parse_from(with_plain_print(with_test_as_command(arguments.clone())))
                .or_else(|error| {
                    let flag = unknown_flag(&error).filter(|flag| jsrun::is_flag_of_node(flag));
                    flag.map_or_else(|| error.exit(), |flag| Err(io::Error::other(refusal(&flag))))
                })?,
        };
        let own = arguments.len() - args.any_script().file_and_args.len();
        args.options.node.complete(arguments.get(1..own).unwrap_or_default())?;
        Ok(args)
    }

    fn any_script(&self) -> &Script {
        match &self.command {
            Some(Command::Trace(args)) => &args.script,
            Some(Command::Explore(args)) => &args.script,
            _ => &self.script,
        }
    }
}

/// Node also spells `-p` as `-pe` and `-p -e`, where clap would take the `e` for the code.
fn with_plain_print(mut arguments: Vec<String>) -> Vec<String> {
    let found =
        arguments.windows(2).enumerate().find_map(|(at, pair)| match [&*pair[0], &*pair[1]] {
            ["-pe", _] => Some(at..at + 1),
            ["-p" | "--print", "-e" | "--eval"] => Some(at..at + 2),
            _ => None,
        });
    if let Some(words) = found
        && Args::try_parse_from(&arguments[..words.start])
            .is_ok_and(|it| it.any_script().is_absent())
    {
        arguments.splice(words, ["-p".into()]);
    }
    arguments
}

/// Node's `--test` is our `test`, unless it comes after a script and so is the script's.
fn with_test_as_command(mut arguments: Vec<String>) -> Vec<String> {
    if let Some(at) = arguments.iter().position(|argument| argument == "--test")
        && let Ok(before) = Args::try_parse_from(&arguments[..at])
        && before.script.is_absent()
        && before.command.is_none()
    {
        arguments[at] = "test".into();
    }
    arguments
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn no_command_is_taken_for_a_file() {
        assert!(Args::command().get_subcommands().all(|command| is_command(command.get_name())));
    }

    #[test]
    fn a_plain_run_is_read_as_the_parser_would_read_it() {
        let meaning = |Args { options, script, interactive, licenses, command, .. }| {
            let script = (script.eval, script.print, script.file_and_args);
            (options.for_child(), options.timeout, script, interactive, licenses, command.is_some())
        };
        for line in ["a.js", "a.js --virtual -e 1 -h", "a.js -- b", "a.js test", "help", "", "test"]
        {
            let arguments: Vec<_> =
                ["jsrun"].into_iter().chain(line.split(' ')).map(String::from).collect();
            assert_eq!(
                meaning(Args::parse_from(&arguments)),
                meaning(Args::read(arguments).unwrap())
            );
        }
    }
}
