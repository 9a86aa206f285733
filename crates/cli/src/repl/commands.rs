//! The commands that start with a dot.

use std::time::Duration;

use crate::text::{BOLD, paint};
use crate::units;

pub(super) enum Command<'a> {
    Timers,
    Queues,
    TraceOn,
    TraceOff,
    Pause,
    Resume,
    Step(usize),
    Advance(Duration),
    Block(Duration),
    ClearTimers,
    Load(&'a str),
    Help,
    Exit,
}

/// Each command's name, its argument and what it does.
pub(super) const COMMANDS: &[(&str, &str, &str)] = &[
    (".timers", "", "Draws the timers that wait, as the loop keeps them"),
    (".queues", "", "Shows each queue, and the functions at an await"),
    (".trace", "on|off", "Shows each callback as it is queued and as it runs"),
    (".pause", "", "Holds the loop: what you type only queues work"),
    (".resume", "", "Releases the loop"),
    (".step", "[N]", "Pauses, and runs the next callback or the next N"),
    (".advance", "DURATION", "Runs all that falls due in that time, such as 5s"),
    (".block", "DURATION", "Lets that time pass as blocking code would"),
    (".clear-timers", "", "Clears every timeout, interval and immediate"),
    (".load", "FILE", "Runs a file as if you had typed it"),
    (".help", "", "Shows this"),
    (".exit", "", "Leaves, as Ctrl-D does"),
];

/// A part of what was typed or pasted.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Entry<'a> {
    Code(&'a str),
    Command(&'a str),
}

impl<'a> Command<'a> {
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let (name, argument) = name_and_argument(line);
        let duration = || units::duration(argument).map_err(|reason| format!("{name}: {reason}"));
        Ok(match (name, argument) {
            (".timers", "") => Self::Timers,
            (".queues", "") => Self::Queues,
            (".trace", "on") => Self::TraceOn,
            (".trace", "off") => Self::TraceOff,
            (".trace", _) => return Err(".trace: expected on or off".into()),
            (".pause", "") => Self::Pause,
            (".resume", "") => Self::Resume,
            (".step", "") => Self::Step(1),
            (".step", count) => {
                Self::Step(count.parse().map_err(|_| ".step: expected a count, such as 3")?)
            }
            (".advance", _) => Self::Advance(duration()?),
            (".block", _) => Self::Block(duration()?),
            (".clear-timers", "") => Self::ClearTimers,
            (".load", "") => return Err(".load: expected the name of a file".into()),
            (".load", file) => Self::Load(file.trim_matches(['"', '\''])),
            (".help", "") => Self::Help,
            (".exit", "") => Self::Exit,
            _ if is_known(name) => return Err(format!("{name} takes no argument")),
            _ => return Err(format!("there is no command {name}; .help lists them")),
        })
    }
}

fn name_and_argument(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(name, rest)| (name, rest.trim()))
}

fn is_known(name: &str) -> bool {
    COMMANDS.iter().any(|&(known, ..)| known == name)
}

/// Whether this line is a command even in the middle of code.
pub(super) fn is_command(line: &str) -> bool {
    is_known(name_and_argument(line).0)
}

/// Cuts text at the lines that are commands. Within code, a line such as `.then(f)` is code.
pub(super) fn split(text: &str) -> impl Iterator<Item = Entry<'_>> {
    let mut rest = text.trim_start_matches('\u{feff}');
    std::iter::from_fn(move || {
        let is_blank = |line: &&str| line.trim().is_empty();
        rest = &rest[length(rest.split_inclusive('\n').take_while(is_blank))..];
        let first = rest.split_inclusive('\n').next()?;
        let after_dot = first.trim_start().strip_prefix('.');
        if after_dot.is_some_and(|name| name.starts_with(char::is_alphabetic)) {
            rest = &rest[first.len()..];
            return Some(Entry::Command(first));
        }
        let lines = rest.split_inclusive('\n');
        let code;
        (code, rest) = rest.split_at(length(lines.take_while(|line| !is_command(line))));
        Some(Entry::Code(code))
    })
}

fn length<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    lines.map(str::len).sum()
}

pub(super) fn is_incomplete(text: &str) -> bool {
    matches!(split(text).last(), Some(Entry::Code(code)) if jsrun::interactive::is_incomplete(code))
}

pub(super) fn help() -> String {
    let mut help = String::new();
    for (name, argument, purpose) in COMMANDS {
        help +=
            &format!("{} {purpose}\n", paint(BOLD, format!("{:18}", format!("{name} {argument}"))));
    }
    help + "\nTab completes, Alt-Enter adds a line, Ctrl-R searches the history.\n\
            Ctrl-C stops running code. _ is the last result and _error the last error."
}
