//! One object a line, as docs/trace.md describes.

use std::io::{self, Write};
use std::num::NonZeroU32;

use jsrun::trace::Record;
use serde::Serialize;

use super::{Header, Turn, View};
use crate::ending::Ending;

/// Goes up when a field is removed or changes its meaning.
const VERSION: u32 = 1;

/// Holds the thread whose records come.
#[derive(Default)]
pub(super) struct Json(u32);

/// A line, with the worker that it is of, if any.
#[derive(Serialize)]
pub(super) struct Line<T> {
    #[serde(flatten)]
    rest: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    thread: Option<NonZeroU32>,
}

/// The lines that are no records.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub(super) enum Bracket<'a> {
    Start {
        version: u32,
        #[serde(flatten)]
        header: &'a Header,
        time: f64,
    },
    Thread {
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<&'a str>,
        time: f64,
    },
    End {
        reason: &'static str,
        code: u8,
        time: f64,
    },
    /// Only in a page, which holds a limited number of events.
    Omitted {
        count: u64,
        time: f64,
    },
}

impl<'a> Bracket<'a> {
    pub fn start(header: &'a Header) -> Self {
        Self::Start { version: VERSION, header, time: 0.0 }
    }

    pub fn end(ending: Ending, time: f64) -> Self {
        let reason = match ending {
            Ending::Exited(_) => "exit",
            Ending::Failed(_) => "error",
            Ending::Until => "until",
            Ending::TimedOut => "timeout",
            Ending::Signal(_) => "signal",
        };
        Self::End { reason, code: ending.code(), time }
    }
}

impl Json {
    pub fn mark<T>(&self, rest: T) -> Line<T> {
        Line { rest, thread: NonZeroU32::new(self.0) }
    }

    /// Follows a turn, and gives its line if it has one.
    pub fn take<'a>(&mut self, turn: Turn<'a>) -> Option<Line<Bracket<'a>>> {
        match turn {
            Turn::To(thread) => self.0 = thread,
            Turn::Start(thread, time) => {
                return Some(self.mark(Bracket::Thread { name: thread.name.as_deref(), time }));
            }
            Turn::End => {}
        }
        None
    }
}

fn line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    out.write_all(&line)
}

impl View for Json {
    fn begin(&mut self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        line(&Bracket::start(header), out)
    }

    fn record(&mut self, record: &Record<'_>, out: &mut dyn Write) -> io::Result<()> {
        line(&self.mark(record), out)
    }

    fn turn(&mut self, turn: Turn<'_>, out: &mut dyn Write) -> io::Result<()> {
        self.take(turn).map_or(Ok(()), |start| line(&start, out))
    }

    fn end(&mut self, ending: Ending, time: f64, out: &mut dyn Write) -> io::Result<()> {
        line(&Bracket::end(ending, time), out)
    }
}
