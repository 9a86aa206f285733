//! One run under one schedule.

use std::cell::{Cell, OnceCell, RefCell};
use std::io;
use std::path::PathBuf;
use std::rc::Rc;

use jsrun_loop::{Event, Id, Kind};
use jsrun_sim::{Schedule, ScheduledDriver, Trail};
use rustc_hash::FxHashMap;

use super::{Explorer, Found};
use crate::{CapturedOutput, Entry, Error, Frame, Handle, Outcome, Output, Stream};

/// A run that gets this far is taken never to end. Unlike a time limit, it cuts every run alike.
const MOST_CALLBACKS: u32 = 1_000_000;
/// The same, in bytes of output.
const MOST_OUTPUT: usize = 16 << 20;
/// Endless runs stop at different places, so only this much of their output tells them apart.
const ENDLESS_LINES: usize = 50;
/// Later work is named by its number, so that endless runs stay small.
const MOST_ORIGINS: usize = 4096;

pub(super) struct Run {
    pub found: Found,
    pub trail: Trail,
    /// The entry script, as its frames name it.
    pub entry: PathBuf,
    /// Where the script created each piece of work.
    pub origins: FxHashMap<Id, Frame>,
}

#[derive(Default)]
struct Capture {
    kept: CapturedOutput,
    run: OnceCell<(Rc<ScheduledDriver>, Handle)>,
}

impl Output for Rc<Capture> {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.kept.write(stream, bytes)?;
        let length = self.kept.bytes(stream).borrow().len();
        match self.run.get() {
            Some((_, handle)) if length > MOST_OUTPUT => handle.interrupt(),
            Some((driver, _)) => driver.observe_output(bytes),
            None => {}
        }
        Ok(())
    }
}

/// `started` gets a handle with which to stop a run that blocks.
pub(super) fn run(
    explorer: &Explorer,
    schedule: &Schedule,
    started: impl FnOnce(Handle),
) -> Result<Run, Error> {
    let capture = Rc::new(Capture::default());
    let mut runtime =
        (explorer.builder)().replay(schedule.clone()).output(Rc::clone(&capture)).build()?;
    let driver = runtime.scheduled.clone().expect("a replaying runtime has that driver");
    driver.record(explorer.until.map(Into::into));
    capture.run.get_or_init(|| (Rc::clone(&driver), runtime.handle()));
    let (observer, handle, callbacks) = (Rc::clone(&driver), runtime.handle(), Cell::new(0));
    let origins = Rc::new(RefCell::new(FxHashMap::default()));
    let (noted, probe) = (Rc::clone(&origins), Rc::clone(&runtime.state.probe));
    runtime.state.watch(true, None);
    runtime.state.event_loop.observe(Some(Box::new(move |event| {
        observer.observe(event);
        if let Event::Queued { id, kind } = event
            && kind != Kind::Tick
            && noted.borrow().len() < MOST_ORIGINS
        {
            noted.borrow_mut().extend(probe.take_origin().map(|origin| (id, origin)));
        }
        if matches!(event, Event::Started { .. })
            && callbacks.replace(callbacks.get() + 1) == MOST_CALLBACKS
        {
            handle.interrupt();
        }
    })));
    started(runtime.handle());

    let result = runtime.run_main(&explorer.entry, explorer.until);
    let [mut stdout, mut stderr] = [Stream::Out, Stream::Err].map(|it| capture.kept.take(it));
    let crashed = matches!(result, Err(Error::Uncaught { .. }));
    let exit = match result {
        Ok(Outcome::Exited(code)) => Some(code),
        Ok(Outcome::Idle | Outcome::Pending { .. }) => Some(0),
        Ok(Outcome::Interrupted(_)) => {
            let start = |text: &str| text.split_inclusive('\n').take(ENDLESS_LINES).collect();
            (stdout, stderr) = (start(&stdout), start(&stderr));
            None
        }
        Err(Error::Uncaught { exception, exit_code }) => {
            stderr += &format!("{exception}\n");
            Some(exit_code)
        }
        Err(error) => return Err(error),
    };
    // A process's exit code is one byte.
    let exit = exit.map(|code| code & 0xff);
    let found =
        Found { stdout, stderr, exit, crashed, schedule: schedule.clone(), reason: String::new() };
    let entry = match &explorer.entry {
        Entry::File(path) => path.canonicalize().unwrap_or_default(),
        Entry::Eval(_) | Entry::Print(_) => "[eval]".into(),
        Entry::Stdin(_) => "[stdin]".into(),
    };
    Ok(Run { found, entry, trail: driver.trail().unwrap_or_default(), origins: origins.take() })
}
