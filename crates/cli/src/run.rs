//! `jsrun FILE`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use jsrun::{Clock, Entry, Error, Frame, Outcome, Runtime};

use crate::args::{Options, Script};
use crate::watchdog;

/// As `timeout` exits.
pub const TIMED_OUT: u8 = 124;
/// On the real clock, code that still blocks the loop this long after `--until` is interrupted.
const UNTIL_GRACE: Duration = Duration::from_millis(250);

pub fn run(script: &Script, options: &Options) -> ExitCode {
    let started = Instant::now();
    let result = script.entry().and_then(|(entry, argv)| {
        let mut runtime = options.builder().argv(argv).build()?;
        watch(&runtime, options);
        let outcome = runtime.run_main(&entry, options.until);
        // The process is about to end, and freeing a large heap first would only delay it.
        std::mem::forget(runtime);
        outcome
    });
    let timeout = options.timeout.filter(|&timeout| started.elapsed() >= timeout);
    ExitCode::from(match (result, timeout) {
        (Ok(Outcome::Exited(code)), _) => code as u8,
        (Ok(Outcome::Interrupted(frames)), Some(timeout)) => timed_out(timeout, &frames),
        (Ok(_), _) => 0,
        (Err(error), _) => failed(&error),
    })
}

fn watch(runtime: &Runtime, options: &Options) {
    if let Some(timeout) = options.timeout {
        watchdog::start(runtime.handle(), timeout, TIMED_OUT);
    }
    if let Some(until) = options.until.filter(|_| options.clock() == Clock::Real) {
        let left = until.saturating_sub(runtime.now());
        watchdog::start(runtime.handle(), left + UNTIL_GRACE, 0);
    }
}

pub fn timed_out(timeout: Duration, frames: &[Frame]) -> u8 {
    let place = place(frames).unwrap_or(" between callbacks".into());
    say(&format!("jsrun: timed out after {}{place}", humantime::format_duration(timeout)));
    TIMED_OUT
}

fn place(frames: &[Frame]) -> Option<String> {
    frames.iter().find(|frame| !frame.is_builtin()).map(|frame| format!(" while running {frame}"))
}

pub fn failed(error: &Error) -> u8 {
    match error {
        Error::Uncaught { exception, exit_code } => {
            say(&exception.to_string());
            *exit_code as u8
        }
        Error::MemoryLimit { frames, .. } => {
            let place = place(frames).unwrap_or_default();
            say(&format!("jsrun: {error}{place}; --max-memory sets that limit"));
            1
        }
        // The reader has all that it wanted, as with `| head`.
        Error::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => 0,
        error => {
            say(&format!("jsrun: {error}"));
            if matches!(error, Error::Schedule(_)) { crate::USAGE_ERROR } else { 1 }
        }
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn say(line: &str) {
    writeln!(io::stderr(), "{line}").ok();
}

impl Script {
    /// The script, and the `process.argv` that Node would give it.
    pub fn entry(&self) -> Result<(Entry, Vec<String>), Error> {
        let mut argv = self.file_and_args.clone();
        let entry = match (&self.eval, &self.print, argv.first_mut()) {
            (Some(code), ..) => Entry::Eval(code.clone()),
            (_, Some(code), _) => Entry::Print(code.clone()),
            (.., Some(file)) if file != "-" => {
                let entry = Entry::File(file.as_str().into());
                if let Ok(path) = std::path::absolute(&file) {
                    *file = path.to_string_lossy().into();
                }
                entry
            }
            _ => Entry::from_stdin()?,
        };
        Ok((entry, with_program(argv)))
    }

    pub fn is_absent(&self) -> bool {
        self.eval.is_none() && self.print.is_none() && self.file_and_args.is_empty()
    }
}

/// `process.argv` for these arguments.
pub fn with_program(mut arguments: Vec<String>) -> Vec<String> {
    let program = std::env::current_exe().unwrap_or_else(|_| "jsrun".into());
    arguments.insert(0, program.to_string_lossy().into());
    arguments
}
