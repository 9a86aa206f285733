//! The timeline of a whole run, as a format.

use std::io::{self, Write};

use anstream::adapter::strip_str;
use jsrun::trace::Record;

use super::{Header, Timeline, View};
use crate::ending::Ending;

pub(super) struct Text {
    timeline: Timeline,
    colours: bool,
}

impl Text {
    pub fn new(colours: bool, terminal: Option<(u16, u16)>, unfolds: bool) -> Self {
        Self { timeline: Timeline::from_start(terminal, unfolds), colours }
    }

    fn write(&self, text: &str, out: &mut dyn Write) -> io::Result<()> {
        match self.colours {
            true => out.write_all(text.as_bytes()),
            false => strip_str(text).try_for_each(|part| out.write_all(part.as_bytes())),
        }
    }
}

impl View for Text {
    fn begin(&mut self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        self.timeline.set_model(header.model.into());
        self.write(&(self.timeline.heading() + "\n"), out)
    }

    fn record(&mut self, record: &Record<'_>, out: &mut dyn Write) -> io::Result<()> {
        let lines = self.timeline.lines(record);
        self.write(&lines, out)
    }

    fn skip(&mut self, record: &Record<'_>, out: &mut dyn Write) -> io::Result<()> {
        let lines = self.timeline.skip(record);
        self.write(&lines, out)
    }

    fn end(&mut self, ending: Ending, time: f64, out: &mut dyn Write) -> io::Result<()> {
        let line = self.timeline.last_line(ending, time);
        self.write(&line, out)
    }
}
