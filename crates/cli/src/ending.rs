//! How a run ends: its exit code, and what jsrun says of it.

use std::time::Duration;
use std::{fmt, io};

use jsrun::system::Signal;
use jsrun::{Error, Frame, Stream};

use crate::text::say;

pub const USAGE_ERROR: u8 = 2;

/// As `timeout` exits.
const TIMED_OUT: u8 = 124;
/// A shell reports death by a signal as this plus its number.
const SIGNALLED: u8 = 128;

/// How a run ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(u8),
    /// By an uncaught exception, or an error of jsrun's own.
    Failed(u8),
    Until,
    TimedOut,
    Signal(Signal),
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

/// Reports that `--timeout` has passed, and gives its exit code.
pub fn report_timeout(timeout: Duration, frames: &[Frame]) -> u8 {
    let place = place(frames).unwrap_or(" between callbacks".into());
    say(&format!("jsrun: timed out after {}{place}", humantime::format_duration(timeout)));
    TIMED_OUT
}

fn place(frames: &[Frame]) -> Option<String> {
    frames.iter().find(|frame| !frame.is_builtin()).map(|frame| format!(" while running {frame}"))
}

/// Reports an error and gives its exit code.
pub fn report_error(error: &Error) -> u8 {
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

/// Ends the process without the runtime, which does not answer an interrupt.
pub fn abandon(ending: Ending) -> ! {
    say(if Stream::Out.is_backed_up() {
        "jsrun: stopped while waiting for standard output to be read"
    } else {
        "jsrun: stopped inside a built-in that did not return"
    });
    std::process::exit(ending.code().into())
}

pub fn code_of(error: &Error) -> u8 {
    match error {
        Error::Uncaught { exit_code, .. } => *exit_code as u8,
        Error::Schedule(_) => USAGE_ERROR,
        error => u8::from(!is_broken_pipe(error)),
    }
}

/// The reader has all that it wanted, as with `| head`.
fn is_broken_pipe(error: &Error) -> bool {
    matches!(error, Error::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
}
