//! The command line.

use clap::{Parser, Subcommand};

use crate::explore::ExploreArgs;
use crate::golden::TestArgs;
use crate::options::Options;
use crate::script::{Script, is_command};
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

impl Args {
    /// Reads a command line, or ends the process with help or a usage error.
    pub fn read(mut arguments: Vec<String>) -> Self {
        // All that follows FILE is the script's, so `jsrun FILE` need not build a parser.
        match arguments.get(1) {
            Some(first) if !first.starts_with('-') && !is_command(first) => {
                let script = Script { file_and_args: arguments.split_off(1), ..Script::default() };
                Self { script, ..Self::default() }
            }
            _ => Self::parse_from(arguments),
        }
    }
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
