//! The REPL. This thread runs the session and its loop, while another reads input and sends it here.

mod commands;
mod editor;
mod highlight;
mod indent;
mod link;
mod plain;
mod screen;
mod views;
mod wrap;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anstream::AutoStream;
use jsrun::interactive::{Evaluated, Halt, Interruption, Queue, Session, read_source};
use jsrun::{Clock, Error, Model, Output, Stream};

use crate::ending::{Ending, report_error, report_timeout};
use crate::options::Options;
use crate::script::Script;
use crate::text::{DIM, RED, count, paint, printable, time};
use crate::trace::Timeline;
use crate::watchdog::Watchdog;
use commands::{Command, Entry};
use editor::Editor;
use link::{Link, Request};
use screen::Screen;

const LONG_WAIT: Duration = Duration::from_secs(1);

struct Repl {
    session: Session,
    screen: Screen,
    clock: Clock,
    model: Model,
    paused: bool,
    is_tracing: bool,
    inputs: usize,
    /// When `--timeout` ends it.
    deadline: Option<Instant>,
}

/// Runs the REPL to its end, after the file or code of `script` if there is any.
#[inline(never)]
pub fn run(script: &Script, options: &Options) -> io::Result<u8> {
    if options.until.is_some() {
        return Err(io::Error::other("--until needs a script; in the REPL, use .advance"));
    }
    if options.why {
        return Err(io::Error::other("--why needs a script; in the REPL, use .timers and .queues"));
    }
    let screen = Screen::default();
    let runtime = options.builder().argv(script.argv()).output(screen.clone()).build();
    let session = runtime.and_then(Session::new).map_err(io::Error::other)?;
    let deadline = options.timeout.map(|timeout| Instant::now() + timeout);
    if let Some(timeout) = options.timeout {
        let watchdog = Watchdog { handle: session.runtime().handle(), tracer: None };
        watchdog.stop_after(timeout, Ending::TimedOut)?;
    }

    let model = options.model.map(Into::into).unwrap_or_default();
    let (link, requests) = Link::new(&session)?;
    let mut repl = Repl {
        session,
        screen,
        clock: options.clock(),
        model,
        paused: false,
        is_tracing: false,
        inputs: 0,
        deadline,
    };
    let halt = repl.start(script, link).and_then(|()| repl.serve(&requests));
    repl.screen.restore();
    let code = match (halt, options.timeout) {
        (Err(Halt::Interrupted(stopped)), Some(timeout)) => {
            report_timeout(timeout, &stopped.frames)
        }
        (Err(Halt::Exited(code)), _) => code as u8,
        (Err(Halt::Failed(error)), _) => report_error(&error),
        _ => repl.session.exit().map_or_else(|error| report_error(&error), |code| code as u8),
    };
    // The process is about to end, and freeing a large heap first would only delay it.
    std::mem::forget(repl);
    Ok(code)
}

impl Repl {
    fn start(&mut self, script: &Script, link: Link) -> Result<(), Halt> {
        if io::stdin().is_terminal() {
            let clock = if self.clock == Clock::Real { "" } else { " on the virtual clock" };
            let version = env!("CARGO_PKG_VERSION");
            self.note(&format!("jsrun {version}{clock}. Type .help for the commands."));
        }
        let started = self.session.preload().and_then(|()| {
            self.session.advance(Duration::ZERO)?;
            match (script.code(), script.file()) {
                (Some(code), _) => self.evaluate(code, None),
                (None, Some(file)) => self.load(file),
                (None, None) => Ok(()),
            }
        });
        self.survive(started)?;

        let screen = self.screen.clone();
        std::thread::spawn(move || match Editor::open(&link, &screen) {
            Some(editor) => editor.read(),
            None => plain::read(&link),
        });
        Ok(())
    }

    /// Answers requests until the input ends.
    fn serve(&mut self, requests: &Receiver<Request>) -> Result<(), Halt> {
        loop {
            match self.next_request(requests)? {
                Request::Prompt(reply) => {
                    _ = reply.send(if self.paused { "paused> " } else { "> " })
                }
                Request::Complete(text, reply) => _ = reply.send(self.session.complete(&text)),
                Request::Run(text) => {
                    self.session.forget_interrupt();
                    let result = commands::split(&text).try_for_each(|entry| self.run(entry));
                    self.survive(result)?;
                }
                Request::BreakChain(reply) => {
                    // Unless the loop is held, one that still waits was queued by another.
                    let cleared = if self.paused { 0 } else { self.session.clear_immediates() };
                    if cleared > 0 {
                        self.note(&format!("cleared {}", count(cleared, "immediate")));
                    }
                    reply.send(cleared > 0).ok();
                }
                Request::Leave => return Ok(()),
            }
        }
    }

    /// Runs the loop meanwhile, if time passes by itself.
    fn next_request(&mut self, requests: &Receiver<Request>) -> Result<Request, Halt> {
        while self.clock == Clock::Real && !self.paused {
            if let Ok(request) = requests.try_recv() {
                return Ok(request);
            }
            let result = self.session.run_until_woken();
            self.survive(result)?;
        }
        let left = self
            .deadline
            .map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
        match requests.recv_timeout(left) {
            Err(RecvTimeoutError::Timeout) => Err(Halt::Interrupted(Interruption::default())),
            received => Ok(received.unwrap_or(Request::Leave)),
        }
    }

    fn run(&mut self, entry: Entry<'_>) -> Result<(), Halt> {
        match entry {
            Entry::Code(code) => self.evaluate(code, None),
            Entry::Command(line) => match Command::parse(line) {
                Ok(command) => self.obey(command),
                Err(mistake) => {
                    self.complain(&mistake);
                    Ok(())
                }
            },
        }
    }

    fn obey(&mut self, command: Command<'_>) -> Result<(), Halt> {
        let now = self.session.runtime().now();
        match command {
            Command::Timers if self.model == Model::Browser => {
                let timers = self.session.timers_by_deadline(views::ENTRIES_SHOWN);
                self.say(Stream::Out, &views::browser::timers(&timers, now));
            }
            Command::Timers => {
                let lists = self.session.timers(views::ENTRIES_SHOWN);
                self.say(Stream::Out, &views::timers(&lists, now, self.columns()));
            }
            Command::Queues => {
                let queues = self.session.queues(views::ENTRIES_SHOWN);
                self.say(Stream::Out, &views::queues(&queues, &self.session.awaits()));
            }
            Command::TraceOn => self.trace(),
            Command::TraceOff => {
                self.is_tracing = false;
                self.session.runtime().stop_tracing();
            }
            Command::Pause => self.paused = true,
            Command::Resume => {
                self.paused = false;
                self.catch_up()?;
            }
            Command::Step(callbacks) => self.step(callbacks)?,
            Command::Advance(duration) => {
                self.session.advance(duration)?;
                self.tell_time();
            }
            Command::Block(duration) => {
                self.session.block(duration)?;
                self.tell_time();
                self.catch_up()?;
            }
            Command::ClearTimers => {
                let cleared = self.session.clear_timers();
                let immediates = match self.session.clear_immediates() {
                    0 => String::new(),
                    cleared => format!(" and {}", count(cleared, "immediate")),
                };
                self.note(&format!("cleared {}{immediates}", count(cleared, "timer")));
            }
            Command::Load(file) => match self.load(file) {
                Err(Halt::Failed(Error::Load(reason))) => self.complain(&reason),
                result => result?,
            },
            Command::Help => self.say(Stream::Out, &commands::help()),
            Command::Exit => {
                return Err(self.session.exit().map_or_else(Halt::Failed, Halt::Exited));
            }
        }
        Ok(())
    }

    fn evaluate(&mut self, code: &str, file: Option<&Path>) -> Result<(), Halt> {
        self.inputs += 1;
        let name = file.map_or_else(|| format!("REPL{}", self.inputs).into(), PathBuf::from);
        if self.session.evaluate(code, &name)? == Evaluated::Awaiting {
            if self.paused {
                self.note("awaiting; the result comes as the loop runs");
            } else if self.session.finish_input()? == Evaluated::Awaiting {
                self.note("still awaiting, but nothing is pending that could end it");
            }
        }
        self.catch_up()
    }

    fn load(&mut self, file: &str) -> Result<(), Halt> {
        let code = read_source(file.as_ref()).map_err(Halt::Failed)?;
        self.evaluate(&code, Some(&std::path::absolute(file).unwrap_or_else(|_| file.into())))
    }

    /// Runs what is ready now, so that its output comes before the next prompt.
    fn catch_up(&mut self) -> Result<(), Halt> {
        if self.paused { Ok(()) } else { self.session.advance(Duration::ZERO) }
    }

    fn trace(&mut self) {
        self.is_tracing = true;
        let screen = self.screen.clone();
        let mut timeline = Timeline::at_prompt(screen.terminal(Stream::Out));
        timeline.set_model(self.model);
        self.say(Stream::Out, &timeline.heading());
        self.session.runtime().trace(move |record| {
            if let Some(lines) = timeline.lines(record).strip_suffix('\n') {
                say(&screen, Stream::Out, lines);
            }
        });
    }

    fn step(&mut self, callbacks: usize) -> Result<(), Halt> {
        self.paused = true;
        let (screen, is_tracing) = (self.screen.clone(), self.is_tracing);
        let has_phases = self.model != Model::Browser;
        for _ in 0..callbacks {
            self.tell_of_wait();
            let announce = |phase, now, work| {
                // A trace tells of it already.
                if !is_tracing {
                    say(
                        &screen,
                        Stream::Out,
                        &views::step(has_phases.then_some(phase), now, &work),
                    );
                }
            };
            if !self.session.step(announce)? {
                self.note("nothing is left to run");
                break;
            }
        }
        Ok(())
    }

    /// Says what the next step waits for, if that may take long in real time.
    fn tell_of_wait(&mut self) {
        let mut has_io = false;
        for (queue, listing) in self.session.queues(views::ENTRIES_SHOWN) {
            match queue {
                Queue::Io => {
                    has_io =
                        listing.first.iter().any(|work| work.status.is_some() && work.referenced)
                }
                _ if listing.total > 0 => return,
                _ => {}
            }
        }
        let (lists, now) = (self.session.timers(1), self.session.runtime().now());
        let first = lists.iter().filter_map(|list| list.timers.first.first()?.deadline).min();
        let awaited = match first.map(|deadline| deadline.saturating_sub(now)) {
            Some(left) if left >= LONG_WAIT && self.clock == Clock::Real => {
                format!(
                    "{} for the next timer{}",
                    time(left),
                    if has_io { ", or for I/O" } else { "" }
                )
            }
            None if has_io && self.clock == Clock::Real => "for I/O".into(),
            _ => return,
        };
        self.note(&format!("waiting {awaited}; Ctrl-C stops waiting"));
    }

    /// Reports an interrupt and goes on, unless it was `--timeout`.
    fn survive(&self, result: Result<(), Halt>) -> Result<(), Halt> {
        match result {
            Err(Halt::Interrupted(stopped))
                if self.deadline.is_none_or(|end| Instant::now() < end) =>
            {
                self.screen.erase_echo();
                self.say(Stream::Out, &views::interruption(&stopped));
                Ok(())
            }
            result => result,
        }
    }

    fn columns(&self) -> usize {
        let size = self.screen.terminal(Stream::Out).filter(|size| size.0 > 0);
        size.map_or(usize::MAX, |size| size.0.into())
    }

    fn tell_time(&self) {
        self.note(&format!("the loop's time is {}", time(self.session.runtime().now())));
    }

    fn note(&self, text: &str) {
        self.say(Stream::Out, &paint(DIM, text));
    }

    fn complain(&self, text: &str) {
        self.say(Stream::Err, &paint(RED, printable(text)));
    }

    fn say(&self, stream: Stream, text: &str) {
        say(&self.screen, stream, text);
    }
}

/// Prints styled lines, in order with the script's output.
fn say(screen: &Screen, stream: Stream, text: &str) {
    let choice = match stream {
        Stream::Out => AutoStream::choice(&io::stdout()),
        Stream::Err => AutoStream::choice(&io::stderr()),
    };
    let mut line = AutoStream::new(Vec::new(), choice);
    // If the output has failed, the session finds out at its next write and ends.
    writeln!(line, "{text}").and_then(|()| screen.write(stream, &line.into_inner())).ok();
}
