//! What one runtime's built-ins share.

mod callback;
mod exception;
mod flags;
mod hooks;
mod jobs;
mod library;
mod probe;
mod rejections;
mod status;

use std::cell::{Cell, RefCell};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::{Context, InterruptHandle, JsError, JsResult, Origins};
use jsrun_loop::{EventLoop, Id};
use jsrun_world::threads::Contact;
use jsrun_world::{Input, Part, Refusal, Stream, World};
use rustc_hash::FxHashMap;

pub use callback::{Call, Callback};
pub(crate) use exception::quote_line;
pub use exception::{Exception, Frame, quote};
pub use flags::{Flags, InputType};
pub use hooks::Guest;
pub(crate) use hooks::Hooks;
pub use jobs::Jobs;
pub use library::{Builtin, Definition, Holder, Library, is_builtin};
pub use probe::{Asked, Note, Observer, Probe, Progress, Site};
pub(crate) use rejections::Rejections;
pub use status::Status;

pub struct State {
    pub event_loop: EventLoop<Callback>,
    pub world: World,
    pub library: &'static Library,
    pub flags: Flags,
    pub jobs: Rc<Jobs>,
    pub probe: Rc<Probe>,
    pub(crate) hooks: Rc<Hooks>,
    pub(crate) rejections: Rc<Rejections>,
    /// The text of each script that was loaded, to quote in reports.
    pub sources: RefCell<FxHashMap<PathBuf, Rc<str>>>,
    /// Where the parts of each generated script came from.
    pub(crate) origins: RefCell<FxHashMap<PathBuf, Rc<dyn Origins>>>,
    /// Whether scripts that load from now on keep their own positions.
    pub ignores_source_maps: Cell<bool>,
    /// The loop's callback that is running, if one is.
    pub running: Cell<Option<Id>>,
    /// `process.exitCode`.
    pub exit_code: Cell<Option<i32>>,
    /// Whether the `exit` event has begun.
    pub exiting: Cell<bool>,
    /// How the program ended, once it has. No script runs after that.
    pub ending: RefCell<Option<Ending>>,
    pub interrupt: InterruptHandle,
    /// Takes the exceptions that would end the program, which then goes on.
    pub survivor: Cell<Option<Survivor>>,
}

type Survivor = fn(JsError, &mut Context) -> JsResult<()>;

/// How a program ended.
#[derive(Clone, Debug)]
pub enum Ending {
    Exited(i32),
    Uncaught {
        exception: Box<Exception>,
        exit_code: i32,
    },
    /// Its standard output failed, and it could not be told.
    Output(Arc<io::Error>),
    /// It did what its world could not repeat.
    Unmodelled(&'static str),
    /// Every thread waited for another, and this one in these frames.
    Deadlock(Vec<Frame>),
    /// It passed this many bytes, in these frames.
    OutOfMemory(u64, Vec<Frame>),
}

impl State {
    #[inline]
    pub fn of(context: &Context) -> Rc<Self> {
        context.get_data().cloned().expect("a runtime's context holds its state")
    }

    /// The text of a file that a frame names.
    pub fn source(&self, path: &Path) -> Option<Rc<str>> {
        let original = || self.origins.borrow().values().find_map(|it| it.text(path).map(Rc::from));
        self.sources.borrow().get(path).cloned().or_else(original)
    }

    /// Whether a REPL runs this program.
    pub(crate) fn is_interactive(&self) -> bool {
        self.survivor.get().is_some()
    }

    /// Standard input, which a REPL keeps for its prompt.
    pub fn input(&self) -> Part<Rc<dyn Input>> {
        let input = self.world.input.clone()?;
        if self.is_interactive() {
            Err(Refusal::Lacking("reading standard input in the REPL"))
        } else {
            Ok(input)
        }
    }

    /// Comes right before this thread does what another could tell.
    #[inline]
    pub fn meet(&self, contact: Contact) {
        self.world.scheduler.meet(contact, self.event_loop.turn());
    }

    /// Ends the program, and gives the error that unwinds whatever script is running.
    pub fn end(&self, ending: Ending) -> JsError {
        self.ending.borrow_mut().get_or_insert(ending);
        self.interrupt.interrupt();
        JsError::interrupt()
    }

    /// Writes on the runtime's own behalf, where a stream that fails can be told to nobody.
    pub fn write(&self, stream: Stream, bytes: &[u8]) -> JsResult<()> {
        self.send(stream, bytes).map(drop)
    }

    /// Writes what a line of the script asked for, and gives the outcome that is its to handle.
    #[inline]
    pub fn print(
        &self,
        stream: Stream,
        bytes: &[u8],
        context: &Context,
    ) -> JsResult<io::Result<()>> {
        self.probe.calling("", context);
        self.send(stream, bytes)
    }

    #[inline]
    fn send(&self, stream: Stream, bytes: &[u8]) -> JsResult<io::Result<()>> {
        self.probe.wrote(stream, bytes);
        self.blame(stream, self.world.output.write(stream, bytes))
    }

    /// Sends any buffered output, before an effect that another program could see. If that fails,
    /// the script learns of it from its next write.
    pub fn flush(&self) -> JsResult<()> {
        self.try_flush().map(drop)
    }

    /// The same, with the outcome.
    pub fn try_flush(&self) -> JsResult<io::Result<()>> {
        self.blame(Stream::Out, self.world.output.flush())
    }

    /// A real stream that fails is the script's affair, as in Node. A sink of the embedder's that
    /// fails to take standard output ends the program, and so does a prompt that nobody can see.
    #[inline]
    fn blame(&self, stream: Stream, outcome: io::Result<()>) -> JsResult<io::Result<()>> {
        match outcome {
            Err(error) if self.is_interactive() || self.world.output.file(stream).is_none() => {
                match stream {
                    Stream::Out => Err(self.end(Ending::Output(error.into()))),
                    Stream::Err => Ok(Ok(())),
                }
            }
            outcome => Ok(outcome),
        }
    }
}
