//! One run under one schedule.

use std::cell::{Cell, OnceCell, RefCell};
use std::io;
use std::rc::Rc;

use boa_engine::watch;
use jsrun_host::modules::CodeCache;
use jsrun_sim::{Schedule, Trail, Unvaried};

use super::costs::Costs;
use super::notes::Notes;
use super::witness::Witness;
use super::{Explorer, Found};
use crate::{CapturedOutput, Error, Handle, Outcome, Output, Stream};

/// A run that writes this many bytes is taken never to end.
const MOST_OUTPUT: usize = 16 << 20;
/// Endless runs stop at different places, so only this much of their output tells them apart.
const ENDLESS_LINES: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Search,
    /// The run takes [`Notes`], which is slow.
    Explain,
}

pub(super) struct Run {
    /// Its schedule has only the deviations that the run met.
    pub found: Found,
    pub trail: Trail,
    pub notes: Notes,
}

#[derive(Default)]
struct Capture {
    kept: CapturedOutput,
    witness: OnceCell<Rc<Witness>>,
}

impl Output for Rc<Capture> {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.kept.write(stream, bytes)?;
        let length = self.kept.bytes(stream).borrow().len();
        match self.witness.get() {
            Some(witness) if length > MOST_OUTPUT => witness.handle.interrupt(),
            Some(witness) => witness.print(stream, bytes, length),
            None => {}
        }
        Ok(())
    }
}

/// `started` gets a handle with which to stop a run that blocks.
pub(super) fn run(
    explorer: &Explorer,
    schedule: &Schedule,
    purpose: Purpose,
    code: &CodeCache,
    started: impl FnOnce(Handle),
) -> Result<Run, Error> {
    let capture = Rc::new(Capture::default());
    let mut runtime =
        (explorer.builder)().replay(schedule.clone()).output(Rc::clone(&capture)).build()?;
    let driver = runtime.scheduled.clone().expect("a replaying runtime has that driver");
    driver.record(explorer.until.map(Into::into), watch::work);
    driver.limit_faults(explorer.faults);
    let witness = Rc::new(Witness {
        driver: Rc::clone(&driver),
        handle: runtime.handle(),
        state: Rc::downgrade(&runtime.state),
        heeds_output: !explorer.verdict_only,
        notes: (purpose == Purpose::Explain).then(RefCell::default),
        callbacks: Cell::new(0),
        accesses: Cell::new(0),
        dormant_waits: Cell::new(0),
        costs: Costs::default(),
    });
    let observer = Rc::clone(capture.witness.get_or_init(|| Rc::clone(&witness)));
    runtime.state.event_loop.observe(Some(Box::new(move |event| observer.observe(event))));
    started(runtime.handle());

    code.lend(&mut runtime.context);
    watch::set_watcher(Some(witness.clone()));
    let result = runtime.run_main(&explorer.entry, explorer.until);
    runtime.stop_workers();
    watch::set_watcher(None);
    code.take_back(&mut runtime.context);

    let [mut stdout, mut stderr] = [Stream::Out, Stream::Err].map(|it| capture.kept.take(it));
    let crashed = matches!(result, Err(Error::Uncaught { .. }));
    let exit = match result {
        Ok(Outcome::Exited(code)) => Some(code),
        Ok(Outcome::Idle | Outcome::Pending { .. }) => Some(0),
        Ok(Outcome::Interrupted(_)) => {
            if witness.dormant_waits.get() == 0 {
                driver.depends_on(Unvaried::Rest);
            }
            let start = |text: &str| text.split_inclusive('\n').take(ENDLESS_LINES).collect();
            (stdout, stderr) = (start(&stdout), start(&stderr));
            None
        }
        Err(Error::Uncaught { exception, exit_code }) => {
            stderr += &format!("{exception}\n");
            Some(exit_code)
        }
        Err(error @ Error::Deadlock(_)) => {
            stderr += &format!("jsrun: {error}\n");
            None
        }
        Err(error) => return Err(error),
    };
    // A process's exit code is one byte.
    let exit = exit.map(|code| code & 0xff);
    let mut notes = witness.notes.as_ref().map(RefCell::take).unwrap_or_default();
    notes.enter(None, driver.position().1);
    notes.notes.mishaps = driver.mishaps();
    let trail = driver.trail().unwrap_or_default();
    let schedule = Schedule { jitter: schedule.jitter, deviations: trail.deviations().collect() };
    let found = Found { stdout, stderr, exit, crashed, schedule, reason: String::new() };
    Ok(Run { found, trail, notes: notes.notes })
}
