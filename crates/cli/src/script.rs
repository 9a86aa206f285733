//! Which script the command line names, and what it is told of its arguments.

use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use jsrun::{Entry, Error};

use crate::ending::Ending;
use crate::text::say;

pub const SCRIPT_EXTENSIONS: [&str; 7] = ["js", "mjs", "cjs", "ts", "mts", "cts", "tsx"];

pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|found| SCRIPT_EXTENSIONS.iter().any(|known| found == *known))
}

/// Whether a first argument names a command of jsrun's and not a file.
pub fn is_command(word: &str) -> bool {
    matches!(word, "test" | "trace" | "explore" | "completions")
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

impl Script {
    /// The script. If it is on standard input and that outlasts `timeout`, the process ends.
    pub fn entry(&self, timeout: Option<Duration>) -> Result<Entry, Error> {
        match (&self.eval, &self.print, self.file()) {
            (Some(code), ..) => Ok(Entry::Eval(code.clone())),
            (_, Some(code), _) => Ok(Entry::Print(code.clone())),
            (.., Some(file)) => Ok(Entry::File(file.into())),
            _ => timeout.map_or_else(Entry::from_stdin, read_stdin_within),
        }
    }

    /// The `process.argv` that Node would give it.
    pub fn argv(&self) -> Vec<String> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let mut arguments = self.file_and_args.clone();
        if let Some(Ok(path)) = self.file().map(std::path::absolute) {
            arguments[0] = text(&path);
        }
        arguments.insert(0, text(&std::env::current_exe().unwrap_or_else(|_| "jsrun".into())));
        arguments
    }

    /// The code given with `-e` or `-p`.
    pub fn code(&self) -> Option<&str> {
        self.eval.as_deref().or(self.print.as_deref())
    }

    /// The file to run, as it was typed.
    pub fn file(&self) -> Option<&str> {
        let first = self.file_and_args.first().map(String::as_str);
        first.filter(|&file| file != "-" && self.code().is_none())
    }

    pub fn is_absent(&self) -> bool {
        self.code().is_none() && self.file_and_args.is_empty()
    }
}

fn read_stdin_within(timeout: Duration) -> Result<Entry, Error> {
    let (sender, entry) = mpsc::channel();
    let reader = thread::Builder::new().spawn(move || sender.send(Entry::from_stdin()).ok());
    reader.map_err(|error| Error::Start(error.to_string()))?;
    entry.recv_timeout(timeout).unwrap_or_else(|_| {
        say("jsrun: timed out while waiting for the script on standard input");
        std::process::exit(Ending::TimedOut.code().into())
    })
}
