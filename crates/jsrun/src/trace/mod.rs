//! Records what the loop does, and says what a stopped program was waiting for.
//!
//! A trace is the loop's own event stream, with what only the engine knows added: microtasks,
//! function names, lines and output. Recording runs no script and keeps only the work that waits.
//!
//! ```
//! use jsrun::trace::Event;
//! use jsrun::{Clock, Entry, Runtime};
//!
//! let mut runtime = Runtime::builder().clock(Clock::VIRTUAL).build()?;
//! let (sender, started) = std::sync::mpsc::channel();
//! runtime.trace(move |record| {
//!     if let Event::Run { work, .. } = record.event {
//!         sender.send(format!("{} ms: {}", record.time, work.name)).ok();
//!     }
//! });
//! runtime.run_main(&Entry::Eval("setTimeout(function ring() {}, 50)".into()), None)?;
//! assert_eq!(started.try_iter().collect::<Vec<_>>(), ["0 ms: the entry script", "50 ms: ring"]);
//! # Ok::<(), jsrun::Error>(())
//! ```

mod delays;
mod event;
mod history;
mod loose_ends;
pub(crate) mod names;
mod places;
mod reasons;
mod recorder;
mod stack;
mod unfinished;

use std::rc::Rc;

use boa_engine::{Context, Tracker};
use jsrun_host::State;

use crate::Runtime;
pub use delays::Delay;
pub use event::{About, Blocker, Call, Event, Id, Kind, Lateness, Place, Reason, Record, Work};
pub use jsrun_host::Status;
use recorder::Recorder;
pub use unfinished::{Await, LooseEnd, Starvation, Unfinished, Waiting};

impl Runtime {
    /// Shows `sink` all that happens from now on, in place of any earlier sink.
    pub fn trace(&self, sink: impl FnMut(&Record<'_>) + 'static) {
        self.record(Recorder::new(&self.state, self.is_virtual, Box::new(sink)), None);
    }

    /// The same, with the call stack: [`Event::Call`], [`Event::Return`] and [`Event::Suspend`].
    pub fn trace_with_calls(&self, sink: impl FnMut(&Record<'_>) + 'static) {
        let recorder = Recorder::new(&self.state, self.is_virtual, Box::new(sink)).with_calls();
        self.record(
            recorder,
            Some(|height, context| tell(context, |recorder| recorder.moved(height, context))),
        );
    }

    fn record(&self, recorder: Recorder, moved: Option<fn(usize, &Context)>) {
        let suspends = |ticket, context: &Context| tell(context, |it| it.suspend(ticket, context));
        self.context.track_stack(Tracker { moved, suspends: Some(suspends) });
        let probe = Rc::clone(&self.state.probe);
        self.state.watch(Some(Box::new(recorder)));
        self.state.event_loop.observe(Some(Box::new(move |event| probe.observe(event))));
        if let Some(driver) = &self.scheduled {
            let (probe, asked) = (Rc::downgrade(&self.state.probe), Rc::downgrade(driver));
            driver.listen(move |deviation, delay| {
                let Some((probe, driver)) = probe.upgrade().zip(asked.upgrade()) else { return };
                if let Some(mut recorder) = probe.observer::<Recorder>() {
                    recorder.deviation(
                        deviation,
                        delay,
                        driver.mishaps().remove(&deviation).as_deref(),
                    );
                }
            });
        }
    }

    /// Drops the sink that [`Runtime::trace`] was given.
    pub fn stop_tracing(&self) {
        self.state.event_loop.observe(None);
        self.state.watch(None);
        self.context.track_stack(Tracker::default());
    }
}

fn tell(context: &Context, tell: impl FnOnce(&mut Recorder)) {
    if let Some(mut recorder) = State::of(context).probe.observer::<Recorder>() {
        tell(&mut recorder);
    }
}
