//! All that lies outside a script, as traits. A built-in asks its [`World`] to do a thing and never
//! asks which kind it is, so the same code runs on the real system, in a simulation, or on a mix.
//!
//! This crate knows nothing of JavaScript, and calls no system.

#![forbid(unsafe_code)]

pub mod children;
mod errno;
pub mod files;
pub mod machine;
pub mod network;
pub mod posix;
mod races;
mod signals;
mod streams;
pub mod threads;

use std::io;
use std::rc::Rc;
use std::sync::Arc;

use jsrun_loop::Driver;

pub use errno::Errno;
pub use races::{Footprint, Races, Unwatched};
pub use signals::{Signal, Signals};
pub use streams::{Input, NoInput, Output, Stream};

/// What one runtime can reach.
pub struct World {
    /// Time, and waiting.
    pub driver: Rc<dyn Driver>,
    /// Files and folders.
    pub files: Part<Arc<dyn files::FileSystem>>,
    /// News of changes to them.
    pub watcher: Part<Rc<dyn files::Watcher>>,
    /// Who decides the order of file operations that overlap.
    pub races: Rc<dyn Races>,
    /// Sockets and names.
    pub network: Part<Rc<dyn network::Network>>,
    /// Other programs.
    pub children: Part<Rc<dyn children::Children>>,
    /// Other threads of this program.
    pub threads: Part<Rc<dyn threads::Threads>>,
    /// Who decides which of them runs.
    pub scheduler: Rc<dyn threads::Scheduler>,
    /// Random bytes.
    pub entropy: Rc<dyn Entropy>,
    /// What a script is told of its own process.
    pub process: Process,
    /// Environment variables, and facts about the machine and its user.
    pub machine: Part<Rc<dyn machine::Machine>>,
    /// Signals to and from other processes.
    pub signals: Part<Rc<dyn Signals>>,
    /// Standard input.
    pub input: Part<Rc<dyn Input>>,
    /// Standard output and error.
    pub output: Box<dyn Output>,
}

impl World {
    /// The way to what this process's parent gave it, if scripts may use both the process and children.
    pub fn parent(&self) -> Option<&dyn children::Children> {
        self.children.as_deref().ok().filter(|_| self.machine.is_ok())
    }
}

/// A part that a world may refuse to give.
pub type Part<T> = Result<T, Refusal>;

/// Why a world does not do what it is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The embedder has not given access to this, such as "files".
    NotGranted(&'static str),
    /// It cannot be done on the virtual clock, for this reason.
    VirtualClock(&'static str),
    /// jsrun does not support this.
    Lacking(&'static str),
    /// A run that must be repeatable cannot go on once it does this, such as "sends a signal".
    Unmodelled(&'static str),
}

/// A source of random bytes.
pub trait Entropy {
    /// Overwrites all of `bytes`.
    fn fill(&self, bytes: &mut [u8]) -> io::Result<()>;
}

/// The process that a script runs in.
pub struct Process {
    /// Its id, and its parent's.
    pub identity: Identity,
    /// The program, the script and its arguments.
    pub arguments: Vec<String>,
    /// What it has used.
    pub usage: Rc<dyn machine::Usage>,
}

/// The ids of a process and of the one that started it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Identity {
    pub id: i32,
    pub parent: i32,
}
