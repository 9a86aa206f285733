//! Other programs, started by a script.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use jsrun_loop::{Driver, Id, Ready, Wait};

use crate::files::File;
use crate::network::Connection;
use crate::posix::Descriptor;

/// Where child processes come from.
pub trait Children {
    /// Starts a program.
    fn spawn(&self, command: Command) -> Spawned;

    /// Starts a program, and blocks until it has ended and its pipes are closed. Once
    /// `is_interrupted`, this kills it and returns.
    fn run(
        &self,
        command: Command,
        terms: Terms,
        is_interrupted: &dyn Fn() -> bool,
    ) -> io::Result<Finished>;

    /// Takes a socket that this process was started with, such as its parent's channel.
    fn inherited(&self, descriptor: i32) -> Option<Box<dyn Connection>>;

    /// The same for any kind of file, from any thread.
    fn inherited_files(&self) -> TakeFile;
}

/// Takes the file that this process was given under a descriptor.
pub type TakeFile = fn(i32) -> Option<Arc<dyn File>>;

/// A program to start. No shell sees any of it.
#[derive(Debug)]
pub struct Command {
    /// A path, or a name to look for in the `PATH` of `environment`.
    pub program: String,
    /// Its own name, and then its arguments.
    pub arguments: Vec<String>,
    /// All of its variables.
    pub environment: Vec<(String, String)>,
    /// Where it starts, if not where this process is.
    pub directory: Option<PathBuf>,
    /// Whether it leads a session of its own.
    pub is_detached: bool,
    /// The user that it runs as, if not this process's.
    pub user: Option<u32>,
    /// Its group, likewise.
    pub group: Option<u32>,
    /// Its descriptors from 0 on. It gets no others.
    pub stdio: Vec<Stdio>,
}

/// What one of a child's descriptors is open on.
#[derive(Debug)]
pub enum Stdio {
    /// Nothing, or for a standard stream the null device.
    Ignore,
    /// A socket whose other end is the script's.
    Pipe,
    /// A real file or socket.
    Share(Descriptor),
}

/// The outcome of starting a program.
pub struct Spawned {
    /// The process, or why there is none.
    pub child: io::Result<Box<dyn Child>>,
    /// The script's end of each [`Stdio::Pipe`], in its place. If only the program was at fault they
    /// are there, and their peers closed.
    pub pipes: Vec<Option<Box<dyn Connection>>>,
}

/// A child process. If this is dropped it runs on, and leaves no zombie.
pub trait Child {
    /// The system's id for it.
    fn id(&self) -> i32;

    /// Posts `()` to `handle` once it has ended.
    fn watch(&self, handle: Id);

    /// Sets whether the script waits for it.
    fn set_referenced(&self, referenced: bool);

    /// Sends it a signal.
    fn kill(&self, signal: i32) -> io::Result<()>;

    /// Learns how it ended, after `watch` has said that it has. Its id is then free for another.
    fn reap(self: Box<Self>) -> Exit;
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// By itself. The code is a negative error number if the system no longer knows.
    Code(i32),
    /// By this signal.
    Signal(i32),
}

/// What a program that is waited for is given, and when it is stopped.
#[derive(Debug)]
pub struct Terms {
    /// What to write to each pipe, in its place.
    pub input: Vec<Vec<u8>>,
    /// How much real time it may take.
    pub timeout: Option<Duration>,
    /// How many bytes it may write, to all pipes together.
    pub most_output: usize,
    /// What it gets for passing either.
    pub signal: i32,
}

/// What a program that was waited for did.
#[derive(Debug)]
pub struct Finished {
    /// The id that it had.
    pub id: i32,
    /// How it ended.
    pub exit: Exit,
    /// What it wrote to each pipe, in its place.
    pub output: Vec<Vec<u8>>,
    /// `ETIMEDOUT` or `ENOBUFS` if it passed its terms, or else the failure of a pipe.
    pub error: Option<io::Error>,
}

/// Real programs beside a simulated clock. While the script waits for one, that clock may get no
/// further than real time has.
pub trait Outside {
    /// Appends their news without waiting.
    fn collect(&self, ready: &mut VecDeque<Ready>);

    /// Gives the wait that `clock` is to make in place of `wait`, and wakes it when that is over.
    fn hold(&self, wait: Wait, clock: &dyn Driver) -> Wait;

    /// Moves `clock` as far as it may go, so that a timer which starts now has its whole delay.
    fn catch_up(&self, clock: &dyn Driver);
}
