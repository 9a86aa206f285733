//! `jsrun FILE`.

use std::fmt;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use jsrun::system::{self, Signal};
use jsrun::{Builder, Clock, Entry, Error, Frame, Outcome, Runtime};

use crate::args::{Options, Script};
use crate::trace::{Tracer, why};
use crate::watchdog::Watchdog;

/// As `timeout` exits.
const TIMED_OUT: u8 = 124;
/// A shell reports death by a signal as this plus its number.
const SIGNALLED: u8 = 128;
/// On the real clock, code that still blocks the loop this long after `--until` is interrupted.
const UNTIL_GRACE: Duration = Duration::from_millis(250);

/// How a run ended.
#[derive(Clone, Copy)]
pub enum Ending {
    Exited(u8),
    /// By an uncaught exception, or an error of jsrun's own.
    Failed(u8),
    Until,
    TimedOut,
    Signal(Signal),
}

pub fn run(script: &Script, options: &Options) -> ExitCode {
    run_with(options.builder(), script, options, None)
}

pub fn run_with(
    builder: Builder,
    script: &Script,
    options: &Options,
    tracer: Option<&Tracer>,
) -> ExitCode {
    let ending = script.entry().and_then(|(entry, argv)| {
        let mut runtime = builder.argv(argv).build()?;
        let ending = run_to_end(&mut runtime, &entry, options, tracer);
        // The process is about to end, and freeing a large heap first would only delay it.
        std::mem::forget(runtime);
        ending
    });
    let ending = ending.unwrap_or_else(|error| {
        let ending = Ending::Failed(failed(&error));
        tracer.inspect(|tracer| tracer.end(ending, Duration::ZERO));
        ending
    });
    ending.code().into()
}

fn run_to_end(
    runtime: &mut Runtime,
    entry: &Entry,
    options: &Options,
    tracer: Option<&Tracer>,
) -> Result<Ending, Error> {
    let started = Instant::now();
    tracer.inspect(|tracer| tracer.follow(runtime, options.clock()));
    if options.why {
        runtime.track_unfinished();
    }
    let signal =
        watch(runtime, options, tracer).map_err(|error| Error::Start(error.to_string()))?;
    let outcome = runtime.run_main(entry, options.until);

    let timeout = options.timeout.filter(|&timeout| started.elapsed() >= timeout);
    let ending = match (&outcome, signal.get()) {
        (Err(error), _) => Ending::Failed(code_of(error)),
        (_, Some(&signal)) => Ending::Signal(signal),
        (Ok(Outcome::Exited(code)), _) => Ending::Exited(*code as u8),
        (Ok(Outcome::Interrupted(_)), _) if timeout.is_some() => Ending::TimedOut,
        (Ok(_), _) => Ending::Until,
    };
    tracer.inspect(|tracer| tracer.end(ending, runtime.now()));
    let frames = if let Ok(Outcome::Interrupted(frames)) = &outcome { &frames[..] } else { &[] };
    match (&outcome, ending, timeout) {
        (Err(error), ..) => _ = failed(error),
        (_, Ending::TimedOut, Some(timeout)) if !options.why => _ = timed_out(timeout, frames),
        _ => {}
    }
    if options.why && !matches!(outcome, Err(Error::Load(_))) {
        let report = why::report(&runtime.unfinished(frames), ending, runtime.now());
        writeln!(anstream::stderr(), "{report}").ok();
    }
    Ok(ending)
}

/// Arranges to stop the script from outside, and gives the place where a signal that does is noted.
fn watch(
    runtime: &Runtime,
    options: &Options,
    tracer: Option<&Tracer>,
) -> io::Result<Arc<OnceLock<Signal>>> {
    let watchdog = || Watchdog { handle: runtime.handle(), tracer: tracer.cloned() };
    if let Some(timeout) = options.timeout {
        watchdog().stop_after(timeout, Ending::TimedOut);
    }
    if let Some(until) = options.until.filter(|_| options.clock() == Clock::Real) {
        watchdog().stop_after(until.saturating_sub(runtime.now()) + UNTIL_GRACE, Ending::Until);
    }
    let received = Arc::new(OnceLock::new());
    // With nothing left to write, a signal may as well end the process at once.
    if options.why || tracer.is_some() {
        let (watchdog, received) = (watchdog(), Arc::clone(&received));
        system::on_stop_request(move |signal| {
            watchdog.stop(Ending::Signal(*received.get_or_init(|| signal)));
        })?;
    }
    Ok(received)
}

impl Ending {
    pub fn code(self) -> u8 {
        match self {
            Self::Exited(code) | Self::Failed(code) => code,
            Self::Until => 0,
            Self::TimedOut => TIMED_OUT,
            Self::Signal(signal) => SIGNALLED + signal.number as u8,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(f, "exited with code {code}"),
            Self::Failed(code) => write!(f, "failed with code {code}"),
            Self::Until => f.write_str("stopped by --until"),
            Self::TimedOut => f.write_str("stopped by --timeout"),
            Self::Signal(Signal::INTERRUPT) => f.write_str("stopped by Ctrl-C"),
            Self::Signal(signal) => write!(f, "stopped by {}", signal.name),
        }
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

/// Reports an error and gives its exit code.
pub fn failed(error: &Error) -> u8 {
    match error {
        Error::Uncaught { exception, .. } => say(&exception.to_string()),
        Error::MemoryLimit { frames, .. } => {
            let place = place(frames).unwrap_or_default();
            say(&format!("jsrun: {error}{place}; --max-memory sets that limit"));
        }
        error if is_broken_pipe(error) => {}
        error => say(&format!("jsrun: {error}")),
    }
    code_of(error)
}

fn code_of(error: &Error) -> u8 {
    match error {
        Error::Uncaught { exit_code, .. } => *exit_code as u8,
        Error::Schedule(_) => crate::USAGE_ERROR,
        error => u8::from(!is_broken_pipe(error)),
    }
}

/// The reader has all that it wanted, as with `| head`.
fn is_broken_pipe(error: &Error) -> bool {
    matches!(error, Error::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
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

    /// The file to run, as it was typed.
    pub fn file(&self) -> Option<&str> {
        let runs_file = |file: &&str| *file != "-" && self.eval.is_none() && self.print.is_none();
        self.file_and_args.first().map(String::as_str).filter(runs_file)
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
