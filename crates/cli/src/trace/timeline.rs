//! The timeline as text. A phase or an iteration is named only if something happens in it.
//!
//! Work inside a package is *folded*: it goes by the package's name and the user's line that led to
//! it, and its ticks and microtasks are only counted.

mod browser;

use std::collections::HashSet;
use std::fmt::Write;

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};
use jsrun::trace::{About, Event, Id, Kind, Lateness, Place, Reason, Record, Work};
use jsrun::{Stream, Thread};
use unicode_width::UnicodeWidthStr;

use super::fit;
use super::words::{self, time};
use crate::ending::Ending;
use crate::text::{BOLD, CYAN, DIM, GREEN, MAGENTA, RED, YELLOW, count, paint, printable};

/// The width of the column that says what happens. A longer entry pushes its place along.
const WIDTH: usize = 60;
/// In a narrow terminal, that column shrinks no further than this.
const LEAST_WIDTH: usize = 44;
/// The width of the columns before it, and the room that it tries to leave for a place.
const BEFORE: usize = 26;
const AFTER: usize = 16;
/// So many columns of a callback's source are shown however little room there is.
const LEAST_ROOM: usize = 16;
/// Calls are indented no deeper than this.
const DEEPEST: usize = 12;
const ITALIC: Style = Style::new().italic();

/// Turns events into styled lines.
pub struct Timeline {
    /// A REPL shows output itself, and waits whenever its user does.
    at_prompt: bool,
    unfolds: bool,
    /// How wide a line may be.
    columns: usize,
    lines: String,
    now: f64,
    iteration: Option<u64>,
    phase: &'static str,
    /// What the columns last showed.
    shown: (Option<u64>, Option<u64>, &'static str),
    /// The queue of the running callback.
    running: Option<Kind>,
    /// A timer that has been created and is about to be armed.
    new_timer: Option<Id>,
    /// A list's creation is told after the timer that it is for.
    new_list: Option<String>,
    /// Whether the last line was a wait, so that waking up for nothing stays unsaid.
    waiting: bool,
    /// How many calls are on the stack.
    depth: usize,
    /// The latest of a package's callbacks that have no line yet, and their ticks and microtasks.
    fold: Option<(Work, [usize; 2])>,
    /// A reason is given once for each line, whatever its numbers.
    explained: HashSet<(String, Option<Place>)>,
    /// In place of phases and lists.
    browser: Option<browser::Tasks>,
    /// What sets a worker's rows apart.
    lane: String,
}

impl Timeline {
    fn new(phase: &'static str, at_prompt: bool, terminal: Option<(u16, u16)>) -> Self {
        Self {
            at_prompt,
            unfolds: false,
            columns: terminal
                .map(|size| size.0.into())
                .filter(|&columns| columns > 0)
                .unwrap_or(usize::MAX),
            lines: String::new(),
            now: 0.0,
            iteration: None,
            phase,
            shown: (None, None, ""),
            running: None,
            new_timer: None,
            new_list: None,
            waiting: false,
            depth: 0,
            fold: None,
            explained: HashSet::new(),
            browser: None,
            lane: String::new(),
        }
    }

    /// For a whole run.
    pub fn from_start(terminal: Option<(u16, u16)>, unfolds: bool) -> Self {
        Self { unfolds, ..Self::new("start", false, terminal) }
    }

    /// For a REPL, which reads its input in the poll phase.
    pub fn at_prompt(terminal: Option<(u16, u16)>) -> Self {
        Self::new("poll", true, terminal)
    }

    /// For a worker, whose rows stand among this one's.
    pub fn beside(&self, thread: &Thread) -> Self {
        let lane = paint(DIM, format!("worker {} ┃ ", thread.id));
        Self {
            unfolds: self.unfolds,
            columns: self.columns,
            lane,
            ..Self::new("start", false, None)
        }
    }

    /// Has the next row fill all its columns, as it must after another thread's.
    pub fn repeat_columns(&mut self) {
        self.shown = (None, None, "");
    }

    /// Any line that was held back.
    pub fn held_back(&mut self) -> String {
        self.close_fold();
        std::mem::take(&mut self.lines)
    }

    fn width(&self) -> usize {
        self.columns.saturating_sub(BEFORE + AFTER).clamp(LEAST_WIDTH, WIDTH)
    }

    pub fn heading(&self) -> String {
        let width = self.width();
        let [count, stage] =
            if self.browser.is_some() { ["task", "step"] } else { ["loop", "phase"] };
        paint(DIM, format!("{:>9}  {count}  {:8} {:width$} where", "time", stage, "what happens"))
    }

    /// The lines for one event, which may be none.
    pub fn lines(&mut self, record: &Record<'_>) -> String {
        self.now = record.time;
        match record.event {
            event if self.tell_as_browser(event) => {}
            Event::Iteration { .. } | Event::Phase { .. } => self.move_on(record.event),
            Event::Wait { .. } | Event::Output { .. } if self.at_prompt => {}
            Event::Wait { until } => self.wait(until),
            Event::Drained => {
                self.move_on(record.event);
                self.row(&paint(DIM, "nothing keeps the loop alive"), None);
            }
            Event::CheckpointSkipped => {
                self.row(&paint(DIM, "ticks and microtasks do not run here"), None);
            }
            Event::Deviation { choice, effect: Some(effect), .. } => {
                self.row(&paint(YELLOW, format!("» {} ({choice})", printable(effect))), None);
            }
            Event::Deviation { choice, delay, .. } => {
                let what =
                    if delay > 0.0 { format!("adds {}", time(delay)) } else { "deviates".into() };
                self.row(&paint(YELLOW, format!("» the schedule {what} here ({choice})")), None);
            }
            Event::Queue(work) if work.kind == Kind::Timer => self.new_timer = Some(work.id),
            Event::Queue(work) if self.is_counted(work) => {}
            Event::Queue(work) => {
                let verb = if matches!(work.kind, Kind::Request | Kind::Handle) {
                    "starts"
                } else {
                    "queues"
                };
                self.row_naming(work, [&format!("{verb} {}", label(work)), ""], work.site.as_ref());
            }
            Event::Arm { work, due, site, .. } => self.arm(work, due, site),
            Event::Ref { work, referenced, site } => {
                let change = if referenced {
                    "keeps the loop alive again"
                } else {
                    "no longer keeps the loop alive"
                };
                self.row(&format!("{} {change}", label(work)), site);
            }
            Event::Status { work, status } => {
                self.row(&format!("{}: {}", label(work), printable(&status.to_string())), None);
            }
            Event::Cancel { work, site } => {
                let verb = if work.kind == Kind::Handle { "closes" } else { "cancels" };
                self.row_naming(work, [&format!("{verb} {}", label(work)), ""], site);
            }
            Event::Run { work, lateness } => self.run(work, lateness),
            Event::Done { took, .. } => {
                self.depth = 0;
                if took >= 1.0 {
                    self.row(&paint(DIM, format!("took {}", time(took))), None);
                }
                self.running = None;
            }
            Event::ListCreate { .. } => self.new_list = words::list_change(record.event),
            Event::ListRekey { .. } | Event::ListDrop { .. } => {
                self.note(words::list_change(record.event))
            }
            Event::Output { stream, text, site } => {
                let style = if stream == Stream::Out { BOLD } else { RED };
                // What a worker writes is printed when the main thread gets to it.
                let verb = if self.lane.is_empty() { "prints" } else { "sends output:" };
                self.quote(verb, style, text, site);
            }
            Event::Throw { message, site } => {
                self.quote("throws", RED.bold(), message.lines().next().unwrap_or_default(), site)
            }
            Event::Exit { site } => self.row("calls process.exit", site),
            Event::Reason(reason) => self.explain(reason),
            Event::Call(call) => {
                let name = words::call(&call.name, call.arguments.as_deref());
                let name = fit::source(&name, self.room("calls "));
                self.row(&format!("calls {name}"), call.site.as_ref().or(call.start.as_ref()));
                self.depth += 1;
            }
            Event::Return(_) => self.depth -= 1,
            Event::Suspend { site, .. } if self.folded(Some(site)).is_some() => {}
            Event::Suspend { site, .. } => self.row("leaves the stack at an await", Some(site)),
            Event::Source { .. } | Event::Pass { .. } | Event::Ready { .. } => {}
        }
        std::mem::take(&mut self.lines)
    }

    /// Keeps up with an event that is not to be shown, and gives any line that was held back.
    pub fn skip(&mut self, record: &Record<'_>) -> String {
        self.move_on(record.event);
        std::mem::take(&mut self.lines)
    }

    fn move_on(&mut self, event: Event<'_>) {
        let next = match event {
            _ if let Some(tasks) = &mut self.browser => match tasks.step_after(event) {
                Some(next) => next,
                None => return,
            },
            Event::Iteration { number } => (Some(number), self.phase),
            Event::Phase { phase: "prepare" } => (self.iteration, "poll"),
            Event::Phase { phase } => (self.iteration, phase),
            Event::Drained => (None, "exit"),
            _ => return,
        };
        self.close_fold();
        (self.iteration, self.phase) = next;
    }

    /// The package of a place that is shown as the user's line.
    fn folded<'a>(&self, place: Option<&'a Place>) -> Option<&'a str> {
        place.filter(|place| !self.unfolds && place.from.is_some())?.called_package()
    }

    fn is_counted(&self, work: &Work) -> bool {
        work.kind.is_of_checkpoint() && self.folded(work.place()).is_some()
    }

    fn add_to_fold(&mut self, work: &Work) {
        let package = self.folded(work.place());
        if self.fold.as_ref().is_some_and(|fold| self.folded(fold.0.place()) != package) {
            self.close_fold();
        }
        let mut counts = self.fold.take().map_or([0, 0], |fold| fold.1);
        counts[usize::from(work.kind == Kind::Microtask)] += 1;
        self.fold = Some((work.clone(), counts));
        self.running = Some(work.kind);
    }

    /// Gives the fold its line, which comes before any that its last callback causes.
    fn close_fold(&mut self) {
        let Some((last, counts)) = self.fold.take() else { return };
        let what = match counts {
            [0, 1] | [1, 0] => words::label(&last),
            [ticks, 0] => count(ticks, "tick"),
            [0, microtasks] => count(microtasks, "microtask"),
            [ticks, others] => {
                format!("{} and {}", count(ticks, "tick"), count(others, "microtask"))
            }
        };
        let package = printable(self.folded(last.place()).unwrap_or_default());
        let head = paint(colour(last.kind).bold(), format!("▶ {what}"));
        let running = self.running.take();
        self.row(&format!("{}{head} in {package}", indent(last.kind)), last.place());
        self.running = running;
    }

    fn explain(&mut self, Reason { about, text, site, .. }: &Reason) {
        // At a prompt the user moves the clock.
        let is_of_clock =
            matches!(about, About::StartUp | About::Jump | About::Creep | About::Busy);
        let key = (text.replace(|it: char| !it.is_alphabetic(), ""), site.clone());
        if !(self.at_prompt && is_of_clock) && self.explained.insert(key) {
            for (number, line) in fit::lines(text, self.room("  ")).iter().enumerate() {
                self.row(&paint(ITALIC, format!("{} {line}", ["↳", " "][number.min(1)])), None);
            }
        }
    }

    pub fn last_line(&mut self, ending: Ending, time: f64) -> String {
        (self.now, self.running) = (time, None);
        self.row(&paint(BOLD, format!("■ {ending}")), None);
        std::mem::take(&mut self.lines)
    }

    fn wait(&mut self, until: Option<f64>) {
        let text = match until {
            _ if self.waiting => return,
            Some(until) if until <= self.now => return,
            Some(until) => format!("the loop waits until {}, or for I/O", time(until)),
            None => "the loop waits for I/O".into(),
        };
        self.row(&paint(DIM, text), None);
        self.waiting = true;
    }

    fn arm(&mut self, work: &Work, due: f64, site: Option<&Place>) {
        if self.new_timer.take() == Some(work.id) {
            let around = [&*format!("sets {}", label(work)), &format!(", due at {}", time(due))];
            self.row_naming(work, around, work.site.as_ref());
        } else {
            self.row(&format!("{} starts again, due at {}", label(work), time(due)), site);
        }
        let list = self.new_list.take();
        self.note(list);
    }

    fn run(&mut self, work: &Work, lateness: Option<&Lateness>) {
        if self.is_counted(work) {
            return self.add_to_fold(work);
        }
        let head = paint(colour(work.kind).bold(), format!("▶ {}", words::label(work)));
        self.row_naming(work, [&format!("{}{head}", indent(work.kind)), ""], work.place());
        self.running = Some(work.kind);

        let Some(Lateness { due, late, blocker }) = lateness.filter(|it| it.late >= 1.0) else {
            return;
        };
        let mut text = format!("due at {}, ran at {}", time(*due), time(self.now));
        if let Some(blocker) = blocker {
            let extent = if blocker.held * 2.0 < *late { "in part " } else { "" };
            let who = match blocker.runs {
                _ if let Some(package) = self.folded(blocker.work.place()) => printable(package),
                1 if is_source(&blocker.work.name) => words::label(&blocker.work),
                1 => words::title(&blocker.work),
                runs if words::name(&blocker.work).is_none() => {
                    format!("{runs} runs of {}", words::label(&blocker.work))
                }
                runs => format!("{runs} runs of {}", printable(&blocker.work.name)),
            };
            text += &format!(", blocked {extent}by {who}");
        }
        self.row(&paint(RED, text), blocker.as_ref().and_then(|it| it.work.place()));
    }

    fn quote(&mut self, verb: &str, style: Style, text: &str, mut place: Option<&Place>) {
        for line in strip_str(text).to_string().lines() {
            let line = paint(style, printable(&line.replace('\t', "    ")));
            self.row(&format!("{verb} {line}"), place.take());
        }
    }

    fn note(&mut self, text: Option<String>) {
        if let Some(text) = text {
            self.row(&paint(DIM, text), None);
        }
    }

    /// A row with a callback's name between two texts. Source and arguments are cut to fit the column.
    fn row_naming(&mut self, work: &Work, [before, after]: [&str; 2], place: Option<&Place>) {
        let name = match (self.folded(work.place()), words::name(work)) {
            (Some(package), _) => format!(" in {}", printable(package)),
            (_, Some(name)) if is_source(&name) || work.arguments.is_some() => {
                format!(" {}", fit::source(&name, self.room(&format!("{before} {after}"))))
            }
            (_, name) => name.map_or(String::new(), |name| format!(" {name}")),
        };
        self.row(&format!("{before}{name}{after}"), place);
    }

    /// The columns that a row has left beside this text.
    fn room(&self, text: &str) -> usize {
        self.width().saturating_sub(width(&self.margin()) + width(text)).max(LEAST_ROOM)
    }

    /// What ties a row to the callback that is running.
    fn margin(&self) -> String {
        let bar = |kind| format!("{}{} ", indent(kind), paint(colour(kind), "│"));
        let bar = self.running.map(bar).unwrap_or_default();
        format!("{}{bar}{}", self.lane, "  ".repeat(self.depth.min(DEEPEST)))
    }

    /// One line. A column is blank while it has nothing new to say.
    fn row(&mut self, text: &str, place: Option<&Place>) {
        self.close_fold();
        self.waiting = false;
        let current = (Some(self.now as u64), self.iteration, self.phase);
        let (millis, iteration, phase) = std::mem::replace(&mut self.shown, current);
        let moved_on = (iteration, phase) != (self.iteration, self.phase);
        let when = if moved_on || millis != current.0 { time(self.now) } else { String::new() };
        let iteration = self.iteration.filter(|&now| Some(now) != iteration);
        let iteration = iteration.map_or(String::new(), |number| number.to_string());
        let phase = if moved_on { self.phase } else { "" };
        let text = self.margin() + text;

        let (used, columns) = (self.width().max(width(&text)), self.columns);
        let place = if self.folded(place).is_some() { place.and_then(Place::own) } else { place };
        let line = &mut self.lines;
        _ = write!(line, "{when:>9}  {DIM}{iteration:>4}{DIM:#}  {phase:8} {text}");
        if let Some(place) = place {
            let gap = used - width(&text);
            let room = columns.saturating_sub(BEFORE + used + 1);
            let forms = [words::place(place), format!("line {}", place.line)];
            if let Some(place) = forms.iter().find(|form| form.width() <= room) {
                _ = write!(line, "{:gap$} {DIM}{place}{DIM:#}", "");
            }
        }
        line.push('\n');
    }
}

/// Ticks and microtasks stand under the callback that they follow.
fn indent(kind: Kind) -> &'static str {
    if matches!(kind, Kind::Tick | Kind::Microtask) { "  " } else { "" }
}

fn colour(kind: Kind) -> Style {
    match kind {
        Kind::Script => Style::new(),
        Kind::Tick | Kind::Frame => MAGENTA,
        Kind::Microtask => CYAN,
        Kind::Timer => YELLOW,
        Kind::Immediate | Kind::Task => GREEN,
        Kind::Request | Kind::Handle | Kind::Deferred | Kind::Close => {
            AnsiColor::BrightBlue.on_default()
        }
    }
}

fn label(work: &Work) -> String {
    paint(colour(work.kind), words::label(work))
}

fn width(styled: &str) -> usize {
    strip_str(styled).map(str::width).sum()
}

fn is_source(name: &str) -> bool {
    name.contains("=>") || name.contains('{')
}
