//! One object a line, as docs/trace.md describes.

use std::io::{self, Write};

use jsrun::trace::Record;
use serde::Serialize;

use super::{Header, View};
use crate::ending::Ending;

/// Goes up when a field is removed or changes its meaning.
const VERSION: u32 = 1;

pub(super) struct Json;

/// The first and last lines.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub(super) enum Bracket<'a> {
    Start {
        version: u32,
        #[serde(flatten)]
        header: &'a Header,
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
        line(record, out)
    }

    fn end(&mut self, ending: Ending, time: f64, out: &mut dyn Write) -> io::Result<()> {
        line(&Bracket::end(ending, time), out)
    }
}
