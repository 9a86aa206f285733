//! The runtime: one Boa context bound to one loop.

mod crew;
mod entry;
mod error;
mod handle;
mod memory;
mod posts;
mod testing;

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use boa_engine::{Context, JsResult};
use jsrun_host::{BoaHost, Ending, Frame, State, Stop, modules, uncaught};
use jsrun_loop::{End, Host, Limit, Reading, Wake};
use jsrun_sim::ScheduledDriver;
use jsrun_world::Stream;

pub use crew::Thread;
pub(crate) use crew::{Crew, Hook, Member, Switch};
pub use entry::{Entry, read_source};
pub use error::Error;
pub use handle::Handle;
pub use memory::MemoryLimit;
pub(crate) use posts::Posts;
pub use testing::{TestGlobals, TestSettings};

/// Node's exit code for a top-level `await` that can never settle.
const UNSETTLED_AWAIT: i32 = 13;

/// A JavaScript program and its event loop. It stays on the thread that built it.
pub struct Runtime {
    pub(crate) context: Context,
    pub(crate) state: Rc<State>,
    pub(crate) posts: Posts,
    pub(crate) crew: Rc<Crew>,
    /// The loop's driver, when it follows a schedule.
    pub(crate) scheduled: Option<Rc<ScheduledDriver>>,
    pub(crate) is_virtual: bool,
    pub(crate) tests: Option<TestSettings>,
    memory: Option<Arc<memory::Guard>>,
}

/// Where a program stands when the runtime returns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Nothing keeps the loop alive. The program can still be given more to do.
    Idle,
    /// Work is pending.
    Pending {
        /// How long from now until some is due, or `None` if all of it waits for I/O.
        next: Option<Duration>,
    },
    /// A [`Handle`] stopped it in these frames, innermost first, or in none if no script was
    /// running. The callback that was stopped is abandoned, and the rest can go on.
    Interrupted(Vec<Frame>),
    /// The program ended with this exit code, by `process.exit` or at its natural end.
    Exited(i32),
}

impl Outcome {
    /// For a caller that needs a value from the program.
    pub(crate) fn go_on(self) -> Result<(), Error> {
        match self {
            Self::Idle | Self::Pending { .. } => Ok(()),
            Self::Interrupted(frames) => Err(Error::Interrupted(frames)),
            Self::Exited(code) => Err(Error::Exited(code)),
        }
    }
}

impl Runtime {
    pub(crate) fn new(
        context: Context,
        crew: Rc<Crew>,
        scheduled: Option<Rc<ScheduledDriver>>,
        is_virtual: bool,
        memory_limit: Option<MemoryLimit>,
    ) -> Self {
        let (state, posts) = (State::of(&context), Posts::default());
        let mut runtime =
            Self { context, state, posts, crew, scheduled, is_virtual, tests: None, memory: None };
        runtime.memory = memory_limit.map(|limit| limit.guard(runtime.handle()));
        runtime
    }

    /// A way to reach this runtime from other threads.
    pub fn handle(&self) -> Handle {
        let remote = self.state.event_loop.driver().remote();
        let posts = Arc::downgrade(&self.posts.0);
        Handle { interrupt: self.state.interrupt.clone(), remote, posts }
    }

    /// The time on the loop's clock.
    pub fn now(&self) -> Duration {
        self.state.event_loop.driver().now(Reading::Peek).since_zero()
    }

    /// Runs a whole program as `node` does: the entry script, the loop, then the events
    /// `beforeExit` and `exit`. With `until`, it stops at that loop time if work is still pending.
    ///
    /// ```
    /// use jsrun::{Entry, Outcome, Runtime};
    ///
    /// let entry = Entry::Eval("process.on('exit', () => process.exitCode = 3)".into());
    /// assert_eq!(Runtime::builder().build()?.run_main(&entry, None)?, Outcome::Exited(3));
    /// # Ok::<(), jsrun::Error>(())
    /// ```
    pub fn run_main(&mut self, entry: &Entry, until: Option<Duration>) -> Result<Outcome, Error> {
        match self.tests.take() {
            Some(tests) => self.run_program(until, |context| tests.run(entry, context)),
            None => self.run_program(until, |context| entry.run(context)),
        }
    }

    /// The outer error of `script` is a file that cannot be read, and the inner an exception.
    pub(crate) fn run_program(
        &mut self,
        until: Option<Duration>,
        script: impl FnOnce(&mut Context) -> Result<JsResult<()>, Error>,
    ) -> Result<Outcome, Error> {
        self.crew.take_over();
        self.state.probe.script_starts("the entry script");
        let result = script(&mut self.context).inspect_err(|_| self.state.probe.ended())?;
        let limit = until.map_or(Limit::None, |time| Limit::Time(time.into()));
        let posts = self.posts.clone();
        let outcome = self.drive(|host| {
            host.conclude_traced(result)?;
            host.state.event_loop.owe_checkpoint();
            run_to_exit(host, &posts, limit)
        });
        if let Some(driver) = &self.scheduled
            && matches!(outcome, Ok(Outcome::Exited(_)) | Err(Error::Uncaught { .. }))
        {
            driver.check_fit()?;
        }
        outcome
    }

    pub(crate) fn drive(
        &mut self,
        run: impl FnOnce(&mut BoaHost<'_>) -> Result<End, Stop>,
    ) -> Result<Outcome, Error> {
        self.crew.take_over();
        let end = run(&mut BoaHost { context: &mut self.context, state: &self.state });
        if let Some(limit) = self.memory.as_deref().and_then(memory::Guard::passed) {
            let frames = Frame::all(self.context.interrupted_at());
            self.state.end(Ending::OutOfMemory(limit, frames));
        }
        if self.crew.is_deadlocked.get() {
            self.state.end(Ending::Deadlock(Frame::all(self.context.interrupted_at())));
        }
        let has_ended = self.state.ending.borrow().is_some();
        let stopped = if has_ended { self.stop_workers() } else { Vec::new() };
        // A failure that ends the program is kept as its ending.
        self.state.flush().ok();
        Ok(match (self.state.ending.borrow().clone(), end) {
            (Some(ending), _) => Outcome::Exited(Error::unless_exited(ending, stopped)?),
            (None, Ok(End::Drained)) => Outcome::Idle,
            (None, Ok(End::Limit)) => Outcome::Pending {
                next: match self.state.event_loop.next_wake() {
                    Wake::Now => Some(Duration::ZERO),
                    Wake::At(time) => Some(time.since_zero().saturating_sub(self.now())),
                    Wake::Never => None,
                },
            },
            (None, Err(Stop::Interrupt)) => {
                let frames = Frame::all(self.context.interrupted_at());
                self.context.forget_interrupt();
                Outcome::Interrupted(frames)
            }
        })
    }
}

/// Rule 27.
fn run_to_exit(host: &mut BoaHost<'_>, posts: &Posts, limit: Limit) -> Result<End, Stop> {
    let (state, event_loop) = (host.state, &host.state.event_loop);
    loop {
        if posts.run_loop(state, host, limit)? == End::Limit {
            return Ok(End::Limit);
        }
        host.proceed()?;
        if state.try_flush()?.is_err() {
            let result = jsrun_node::report_lost_output(host.context);
            host.conclude_own(result)?;
            event_loop.checkpoint(host)?;
        }
        let code = state.exit_code.get().unwrap_or(0);
        state.probe.listeners_start("the beforeExit listeners");
        let result = (state.library.emit)("beforeExit", &[code.into()], host.context);
        host.conclude_traced(result.map(drop))?;
        event_loop.checkpoint(host)?;
        if !event_loop.is_alive() {
            break;
        }
    }
    if state.exit_code.get().is_none()
        && let Some(warning) = modules::unsettled_entry(host.context)
    {
        state.write(Stream::Err, warning.as_bytes())?;
        state.exit_code.set(Some(UNSETTLED_AWAIT));
    }
    state.probe.listeners_start("the exit listeners");
    let result = uncaught::emit_exit(host.context);
    host.conclude_traced(result)?;
    event_loop.checkpoint(host)?;
    Err(state.end(Ending::Exited(state.exit_code.get().unwrap_or(0))).into())
}
