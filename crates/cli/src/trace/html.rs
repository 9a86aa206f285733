//! One page that holds the json trace and the files of `page/`, which show it.

use std::io::{self, Write};

use jsrun::trace::{Event, Record};
use serde::Serialize;

use super::json::{Bracket, Json};
use super::{Header, Turn, View};
use crate::ending::Ending;

/// A page holds no more events than this, nor more bytes of them.
const MOST_EVENTS: u64 = 200_000;
const MOST_BYTES: usize = 64 << 20;
/// A longer file is left out, and its lines are only named.
const LONGEST_SOURCE: usize = 4 << 20;

const PAGE: &str = include_str!("page/index.html");
const STYLE: &str = concat!(include_str!("page/style.css"), include_str!("page/browser.css"));
const SCRIPT: &str = concat!(
    include_str!("page/words.js"),
    include_str!("page/heap.js"),
    include_str!("page/timeline.js"),
    include_str!("page/explain.js"),
    include_str!("page/source.js"),
    include_str!("page/panels.js"),
    include_str!("page/tasks.js"),
    include_str!("page/browser.js"),
    include_str!("page/axis.js"),
    include_str!("page/search.js"),
    include_str!("page/threads.js"),
    include_str!("page/player.js"),
);

#[derive(Default)]
pub(super) struct Html {
    events: u64,
    bytes: usize,
    omitted: u64,
    json: Json,
}

/// The page before and after the events.
fn halves() -> (String, String) {
    let (head, tail) = PAGE.split_once("{{events}}").expect("the page has a place for events");
    (head.replace("/* style.css */", STYLE), tail.replace("/* scripts */", SCRIPT))
}

impl Html {
    fn is_full(&self) -> bool {
        self.events >= MOST_EVENTS || self.bytes >= MOST_BYTES
    }

    /// In JSON a `<` is always inside a string, where its escape cannot end the element.
    fn line(&mut self, value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
        let line = serde_json::to_string(value)?.replace('<', "\\u003c");
        self.events += 1;
        self.bytes += line.len();
        writeln!(out, "{line}")
    }
}

impl View for Html {
    fn begin(&mut self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(halves().0.as_bytes())?;
        self.line(&Bracket::start(header), out)
    }

    fn record(&mut self, record: &Record<'_>, out: &mut dyn Write) -> io::Result<()> {
        match record.event {
            _ if self.is_full() => self.omitted += 1,
            Event::Source { text, .. } if text.len() > LONGEST_SOURCE => {}
            _ => self.line(&self.json.mark(record), out)?,
        }
        Ok(())
    }

    fn turn(&mut self, turn: Turn<'_>, out: &mut dyn Write) -> io::Result<()> {
        let start = self.json.take(turn).filter(|_| !self.is_full());
        start.map_or(Ok(()), |start| self.line(&start, out))
    }

    fn end(&mut self, ending: Ending, time: f64, out: &mut dyn Write) -> io::Result<()> {
        if self.omitted > 0 {
            self.line(&Bracket::Omitted { count: self.omitted, time }, out)?;
        }
        self.line(&Bracket::end(ending, time), out)?;
        out.write_all(halves().1.as_bytes())
    }
}
