//! What a REPL needs of a runtime: evaluating input, running the loop in pieces, and looking in.
//!
//! A [`Session`] prints results and uncaught errors to its runtime's output, in order with what
//! scripts print, and goes on after an error. It reads nothing and knows no terminal.

mod completion;
mod display;
mod evaluation;
mod imports;
mod input;
mod pace;
mod scope;
mod syntax;
mod views;

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use boa_engine::{Context, JsResult};
use jsrun_host::{BoaHost, Stop, bind, modules, uncaught};
use jsrun_loop::{End, Remote};

pub use crate::runtime::read_source;
use crate::{Error, Frame, Outcome, Runtime};
pub use completion::Completions;
pub use evaluation::Evaluated;
pub use input::is_incomplete;
pub use jsrun_loop::Phase;
use scope::Scope;
pub use views::{Listing, Queue, TimerList, Work};

/// A runtime that takes its program a piece at a time.
pub struct Session {
    runtime: Runtime,
    scope: Rc<Scope>,
    woken: Arc<AtomicBool>,
    /// The latest input, if it stopped at an `await`.
    awaiting: Option<Rc<evaluation::Evaluation>>,
}

/// Ends [`Session::run_until_woken`] from another thread, without disturbing any callback.
#[derive(Clone)]
pub struct Waker {
    woken: Arc<AtomicBool>,
    remote: Arc<dyn Remote>,
}

/// Why a session did not finish what it was asked.
#[derive(Debug)]
pub enum Halt {
    /// A [`Handle`](crate::Handle) stopped it. The session can go on.
    Interrupted(Interruption),
    /// The program ended with this exit code.
    Exited(i32),
    /// The program ended because its output failed.
    Failed(Error),
}

/// What an interrupt stopped, and what was dropped so that it does not start again at once.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Interruption {
    /// The JavaScript stack, innermost first. It is empty if no script was running.
    pub frames: Vec<Frame>,
    /// How many ticks and microtasks were dropped, if it struck while they were being drained.
    pub dropped: usize,
    /// How many immediates were cleared, if it struck while they kept the loop turning.
    pub immediates: usize,
    /// The id of the interval that was cleared, if it struck in its callback.
    pub interval: Option<u64>,
}

impl Session {
    /// Takes over a runtime, and gives it `require` and each built-in module as globals.
    pub fn new(mut runtime: Runtime) -> Result<Self, Error> {
        let context = &mut runtime.context;
        let set_up = |context: &mut Context| {
            let scope = bind::local(context, Scope::new)?;
            modules::install_eval_globals("<repl>", context)?;
            JsResult::Ok(scope)
        };
        let scope = set_up(context).map_err(|error| Error::Start(error.to_string()))?;
        context.track_suspended_awaits();
        runtime.state.survivor.set(Some(display::uncaught));
        Ok(Self { runtime, scope, woken: Arc::default(), awaiting: None })
    }

    /// Starts the modules of `--require` and `--import`.
    pub fn preload(&mut self) -> Result<(), Halt> {
        self.enter(|host| {
            let result = modules::preload::then(|_| Ok(()), host.context);
            host.conclude_own(result)
        })
    }

    /// The runtime, for its clock and its handle.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// A way to say from another thread that input has come.
    pub fn waker(&self) -> Waker {
        let remote = self.runtime.state.event_loop.driver().remote();
        Waker { woken: self.woken.clone(), remote }
    }

    /// Drops an interrupt that came while nothing was running.
    pub fn forget_interrupt(&mut self) {
        self.runtime.context.forget_interrupt();
    }

    /// Ends the program at once, as `process.exit()` does, and gives its exit code.
    pub fn exit(&mut self) -> Result<i32, Error> {
        let emitted = self.enter(|host| {
            let result = uncaught::emit_exit(host.context);
            host.conclude_own(result)
        });
        match emitted {
            Err(Halt::Failed(error)) => Err(error),
            _ => Ok(self.runtime.state.exit_code.get().unwrap_or(0)),
        }
    }

    /// Lets `run` use the engine, and flushes what it printed.
    fn enter(
        &mut self,
        run: impl FnOnce(&mut BoaHost<'_>) -> Result<(), Stop>,
    ) -> Result<(), Halt> {
        match self.runtime.drive(|host| run(host).map(|()| End::Limit)).map_err(Halt::Failed)? {
            Outcome::Exited(code) => Err(Halt::Exited(code)),
            Outcome::Interrupted(frames) => {
                Err(Halt::Interrupted(Interruption { frames, ..Interruption::default() }))
            }
            Outcome::Idle | Outcome::Pending { .. } => Ok(()),
        }
    }
}

impl Waker {
    /// Ends the current run, or else the next.
    pub fn wake(&self) {
        self.woken.store(true, Ordering::SeqCst);
        self.remote.wake();
    }
}
