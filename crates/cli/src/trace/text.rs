//! The timeline of a whole run, as a format.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstream::adapter::strip_str;
use jsrun::trace::Record;

use super::{Header, Timeline, Turn, View};
use crate::ending::Ending;

pub(super) struct Text {
    main: Timeline,
    workers: BTreeMap<u32, Timeline>,
    thread: u32,
    /// The thread of the last line.
    last: u32,
    colours: bool,
}

impl Text {
    pub fn new(colours: bool, terminal: Option<(u16, u16)>, unfolds: bool) -> Self {
        let main = Timeline::from_start(terminal, unfolds);
        Self { main, workers: BTreeMap::new(), thread: 0, last: 0, colours }
    }

    fn timeline(&mut self) -> &mut Timeline {
        let timeline = self.workers.get_mut(&self.thread).unwrap_or(&mut self.main);
        if self.last != self.thread {
            timeline.repeat_columns();
        }
        timeline
    }

    fn write(&mut self, text: &str, out: &mut dyn Write) -> io::Result<()> {
        if !text.is_empty() {
            self.last = self.thread;
        }
        match self.colours {
            true => out.write_all(text.as_bytes()),
            false => strip_str(text).try_for_each(|part| out.write_all(part.as_bytes())),
        }
    }
}

impl View for Text {
    fn begin(&mut self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        self.main.set_model(header.model.into());
        self.write(&(self.main.heading() + "\n"), out)
    }

    fn record(&mut self, record: &Record<'_>, out: &mut dyn Write) -> io::Result<()> {
        let lines = self.timeline().lines(record);
        self.write(&lines, out)
    }

    fn skip(&mut self, record: &Record<'_>, out: &mut dyn Write) -> io::Result<()> {
        let lines = self.timeline().skip(record);
        self.write(&lines, out)
    }

    fn turn(&mut self, turn: Turn<'_>, out: &mut dyn Write) -> io::Result<()> {
        match turn {
            Turn::To(thread) => self.thread = thread,
            Turn::Start(thread, _) => _ = self.workers.insert(thread.id, self.main.beside(thread)),
            Turn::End => {
                let lines = self.timeline().held_back();
                self.workers.remove(&self.thread);
                self.write(&lines, out)?;
            }
        }
        Ok(())
    }

    fn end(&mut self, ending: Ending, time: f64, out: &mut dyn Write) -> io::Result<()> {
        let line = self.timeline().last_line(ending, time);
        self.write(&line, out)
    }
}
