//! Shows a view only part of a trace. A callback is shown whole or not at all.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use clap::ValueEnum;
use jsrun::trace::{Event, Id, Kind, Lateness, Record, Work};

use super::ancestry::Ancestry;
use super::words::millis;
use super::{Header, Turn, View};
use crate::ending::Ending;
use crate::units;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Filters, for text and json")]
pub(super) struct Filter {
    /// Shows only what starts at this loop time or later, such as 1.5s
    #[arg(long, value_name = "DURATION", value_parser = units::duration)]
    from: Option<Duration>,
    /// Shows only what starts at this loop time or earlier
    #[arg(long, value_name = "DURATION", value_parser = units::duration)]
    to: Option<Duration>,
    /// Shows only callbacks of these kinds
    #[arg(long, value_name = "KIND,…", value_enum, value_delimiter = ',')]
    kind: Vec<Sort>,
    /// Shows only timers that ran late, by 1ms or as in --late=50ms
    #[arg(long, value_name = "DURATION", value_parser = units::duration)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "1ms")]
    late: Option<Duration>,
    /// Shows only one callback, such as 12 for #12 or m3, and the chain of those that led to it
    #[arg(long, value_name = "ID", value_parser = id)]
    #[arg(conflicts_with_all = ["from", "to", "kind", "late"])]
    ancestry: Option<Id>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Sort {
    Script,
    Tick,
    Microtask,
    Timer,
    Immediate,
    Io,
    Task,
    Frame,
}

fn id(text: &str) -> Result<Id, &'static str> {
    let numbered = |prefix| text.strip_prefix(prefix)?.parse().ok();
    let of_loop = numbered("#").or(numbered("")).map(Id::Loop);
    (of_loop.or(numbered("m").map(Id::Microtask)).or(numbered("s").map(Id::Script)))
        .ok_or("expected an id as the trace shows it, such as 12, '#12' or m3")
}

impl Filter {
    pub fn is_set(&self) -> bool {
        self.picks_callbacks() || self.from.or(self.to).is_some() || self.ancestry.is_some()
    }

    pub fn around(&self, view: Box<dyn View>) -> io::Result<Box<dyn View>> {
        Ok(match self.ancestry {
            _ if self.from.zip(self.to).is_some_and(|(from, to)| from > to) => {
                return Err(io::Error::other("--from is later than --to"));
            }
            Some(id) => Box::new(Ancestry::new(id, view)),
            None if self.is_set() => {
                let (filter, shows) = (self.clone(), BTreeMap::new());
                Box::new(Filtered { filter, view, thread: 0, shows })
            }
            None => view,
        })
    }

    fn picks_callbacks(&self) -> bool {
        !self.kind.is_empty() || self.late.is_some()
    }

    /// Views show whole milliseconds, so the last one counts to its end.
    fn covers(&self, time: f64) -> bool {
        self.from.is_none_or(|from| millis(from) <= time)
            && self.to.is_none_or(|to| time.floor() <= millis(to))
    }

    fn picks(&self, work: &Work, lateness: Option<&Lateness>) -> bool {
        let sort = match work.kind {
            Kind::Script => Sort::Script,
            Kind::Tick => Sort::Tick,
            Kind::Microtask => Sort::Microtask,
            Kind::Timer => Sort::Timer,
            Kind::Immediate => Sort::Immediate,
            Kind::Task => Sort::Task,
            Kind::Frame => Sort::Frame,
            Kind::Request | Kind::Handle | Kind::Deferred | Kind::Close => Sort::Io,
        };
        (self.kind.is_empty() || self.kind.contains(&sort))
            && self.late.is_none_or(|least| lateness.is_some_and(|it| it.late >= millis(least)))
    }
}

struct Filtered {
    filter: Filter,
    view: Box<dyn View>,
    thread: u32,
    /// Whether each thread's running callback is shown.
    shows: BTreeMap<u32, bool>,
}

impl View for Filtered {
    fn begin(&mut self, header: &Header, out: &mut dyn Write) -> io::Result<()> {
        self.view.begin(header, out)
    }

    fn record(&mut self, record: &Record<'_>, out: &mut dyn Write) -> io::Result<()> {
        let is_covered = self.filter.covers(record.time);
        if let Event::Run { work, lateness } = record.event {
            self.shows.insert(self.thread, is_covered && self.filter.picks(work, lateness));
        }
        let shows = match record.event {
            Event::Done { .. } => self.shows.remove(&self.thread),
            _ => self.shows.get(&self.thread).copied(),
        };
        let shows = shows.unwrap_or(is_covered && !self.filter.picks_callbacks());
        match shows || matches!(record.event, Event::Source { .. }) {
            true => self.view.record(record, out),
            false => self.view.skip(record, out),
        }
    }

    fn turn(&mut self, turn: Turn<'_>, out: &mut dyn Write) -> io::Result<()> {
        if let Turn::To(thread) = turn {
            self.thread = thread;
        }
        self.view.turn(turn, out)
    }

    fn end(&mut self, ending: Ending, time: f64, out: &mut dyn Write) -> io::Result<()> {
        self.view.end(ending, time, out)
    }
}
