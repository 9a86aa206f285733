//! What one runtime's built-ins share.

use std::cell::{Cell, RefCell};
use std::io;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::{Context, InterruptHandle, JsError, JsResult};
use jsrun_fs::FileSystem;
use jsrun_loop::EventLoop;
use jsrun_os::{OsDriver, Stream};
use rustc_hash::FxHashMap;

use super::jobs::Jobs;
use super::network::NetworkGrant;
use super::rejections::Rejections;
use super::{Callback, Error, Output};
use crate::embed::Posts;
use crate::trace::Probe;

pub(crate) struct State {
    pub event_loop: EventLoop<Callback>,
    /// The loop's driver, when it runs on real time.
    pub os: Option<Rc<OsDriver>>,
    /// The loop's driver, when it follows a schedule.
    pub scheduled: Option<Rc<jsrun_sim::ScheduledDriver>>,
    pub jobs: Rc<Jobs>,
    pub posts: Posts,
    pub probe: Rc<Probe>,
    pub rejections: Rc<Rejections>,
    pub output: Box<dyn Output>,
    pub settings: Settings,
    /// The text of each script that was loaded, to quote in reports.
    pub sources: RefCell<FxHashMap<PathBuf, Rc<str>>>,
    /// `process.exitCode`.
    pub exit_code: Cell<Option<i32>>,
    /// Whether the `exit` event has begun.
    pub exiting: Cell<bool>,
    /// How the program ended, once it has. No script runs after that.
    pub ending: RefCell<Option<Result<i32, Error>>>,
    pub interrupt: InterruptHandle,
    /// Takes the exceptions that would end the program, which then goes on.
    pub survivor: Cell<Option<Survivor>>,
}

type Survivor = fn(JsError, &mut Context) -> JsResult<()>;

/// What the embedder gives scripts.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub argv: Vec<String>,
    /// Whether scripts see the process's environment variables, and may signal and read from it.
    pub environment: bool,
    pub files: Option<Arc<dyn FileSystem>>,
    pub network: NetworkGrant,
}

impl State {
    #[inline]
    pub fn of(context: &Context) -> Rc<Self> {
        crate::bind::existing(context).expect("a runtime's context holds its state")
    }

    /// Whether a REPL runs this program.
    pub fn is_interactive(&self) -> bool {
        self.survivor.get().is_some()
    }

    /// Ends the program, and gives the error that unwinds whatever script is running.
    pub fn end(&self, ending: Result<i32, Error>) -> JsError {
        self.ending.borrow_mut().get_or_insert(ending);
        self.interrupt.interrupt();
        JsError::interrupt()
    }

    /// Ends a program that follows a schedule, which could not repeat what it is about to do.
    pub fn refuse_if_scheduled(&self, action: &'static str) -> JsResult<()> {
        self.scheduled.as_ref().map_or(Ok(()), |_| Err(self.end(Err(Error::Unmodelled(action)))))
    }

    /// Writes the script's output. If standard output fails, the program ends.
    pub fn write(&self, stream: Stream, bytes: &[u8]) -> JsResult<()> {
        self.probe.wrote(stream, bytes);
        match self.output.write(stream, bytes) {
            Err(error) if stream == Stream::Out => Err(self.end(Err(output_failure(error)))),
            _ => Ok(()),
        }
    }

    /// The same, for output that a line of the script asked for.
    #[inline]
    pub fn print(&self, stream: Stream, bytes: &[u8], context: &Context) -> JsResult<()> {
        self.probe.calling("", context);
        self.write(stream, bytes)
    }

    /// Sends any buffered output, before an effect that another program could see.
    pub fn flush(&self) -> JsResult<()> {
        self.output.flush().map_err(|error| self.end(Err(output_failure(error))))
    }
}

pub(super) fn output_failure(error: io::Error) -> Error {
    Error::Output(error.into())
}
