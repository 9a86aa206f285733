//! What a new thread is to do, and what its parent hears of it.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use boa_engine::{Context, JsResult};
use jsrun_host::bind::{errors, system};
use jsrun_host::modules::entry::{run_code, run_file};
use jsrun_host::{Ending, Flags, Frame, State};
use jsrun_world::Stream;
use jsrun_world::threads::Contact;

use super::family::Family;
use super::own::Own;
use crate::messaging::{End, Envelope, Queue, Serialised};
use crate::process::Environment;

/// A worker that is about to start.
pub struct Assignment {
    /// Its `threadName`.
    pub name: String,
    /// The line that started it.
    pub origin: Option<Frame>,
    /// Its flags.
    pub flags: Flags,
    /// Its `process.argv`.
    pub arguments: Vec<String>,
    /// How many bytes its heap may hold.
    pub heap_limit: Option<usize>,
    pub(super) thread: u32,
    pub(super) program: Program,
    pub(super) environment: Environment,
    /// Its `workerData`, among other things by name.
    pub(super) given: Serialised,
    pub(super) end: End,
    /// Where other threads' requests come.
    pub(super) requests: End,
    pub(super) parent: Arc<Queue>,
    pub(super) family: Family,
}

pub(super) enum Program {
    File(PathBuf),
    Code(String),
}

/// What a worker tells its parent, besides messages.
pub(super) enum Report {
    Online,
    /// For `worker.stdout` or `worker.stderr`.
    Output(Stream, Vec<u8>),
    /// For the process's own stream.
    Written(Stream, Vec<u8>),
    Error(Serialised),
    OutOfMemory,
    NotStarted(String),
    /// This ends the whole program.
    Fatal(Ending),
    Exit(i32),
}

impl From<Report> for Envelope {
    fn from(report: Report) -> Self {
        Self::Report(Box::new(report))
    }
}

/// The way to tell a parent how its worker has ended.
pub struct Farewell {
    thread: u32,
    parent: Arc<Queue>,
    family: Family,
}

impl Assignment {
    /// The way to report its end, whether or not it starts.
    pub fn farewell(&self) -> Farewell {
        Farewell { thread: self.thread, parent: self.parent.clone(), family: self.family.clone() }
    }

    /// Writes to the process's streams by way of the parent, for a sink that no other thread can use.
    pub fn relay(&self) -> impl Fn(Stream, &[u8]) -> io::Result<()> + use<> {
        let parent = Arc::clone(&self.parent);
        move |stream, bytes| {
            parent.post(Report::Written(stream, bytes.into()).into());
            Ok(())
        }
    }

    /// Makes a new runtime this worker. The result runs its script.
    pub fn install(
        self,
        context: &mut Context,
    ) -> impl FnOnce(&mut Context) -> JsResult<()> + use<> {
        let (own, program) = Own::install(self, context);
        move |context| {
            own.parent.post(Report::Online.into());
            // The parent may hear that, and stop it, before its script begins.
            State::of(context).meet(Contact::Report);
            context.check_interrupt()?;
            match program {
                Program::Code(code) => run_code("[worker eval]", &code, None, context),
                Program::File(path) => {
                    let action = format_args!("load {}", path.display());
                    let files = system::granted(|world| &world.files, action, context)?;
                    run_file(&path, files, context).unwrap_or_else(|why| {
                        let message = format!("Cannot find module '{}'", path.display());
                        let message = if why.contains("no such") {
                            message
                        } else {
                            format!("{message}: {why}")
                        };
                        Err(errors::error("MODULE_NOT_FOUND", message, context))
                    })
                }
            }
        }
    }
}

impl Farewell {
    /// Closes the ports of the worker's runtime, which runs nothing more.
    pub fn close(&self, context: &mut Context) {
        State::of(context).meet(Contact::Broadcast);
        self.family.strike(self.thread);
        self.family.descriptors.close_kept();
        if crate::messaging::close_all(context).iter().any(|peer| !Arc::ptr_eq(peer, &self.parent))
        {
            // Their peers may hear of that before the parent does of the exit.
            State::of(context).meet(Contact::Report);
        }
        if let Some(ending @ Ending::Unmodelled(_)) = &*State::of(context).ending.borrow() {
            self.parent.post(Report::Fatal(ending.clone()).into());
        }
    }

    /// Says that its heap passed its limit.
    pub fn out_of_memory(&self) {
        self.parent.post(Report::OutOfMemory.into());
    }

    /// Says why it got no runtime.
    pub fn not_started(&self, why: String) {
        self.parent.post(Report::NotStarted(why).into());
    }

    /// Says that it has ended.
    pub fn exit(self, code: i32) {
        self.family.strike(self.thread);
        self.parent.post(Report::Exit(code).into());
    }
}
