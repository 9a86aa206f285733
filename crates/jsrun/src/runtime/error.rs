//! The errors of the public API.

use std::io;
use std::sync::Arc;

use jsrun_host::{Ending, Exception, Frame};

use super::Thread;

/// Why a runtime could not do what was asked.
///
/// ```
/// let mut runtime = jsrun::Runtime::builder().build()?;
/// let result = runtime.exec("app.js", "function load() { throw new RangeError('no') }\nload()");
/// let Err(jsrun::Error::Thrown(exception)) = result else { unreachable!() };
/// assert_eq!(exception.frames[0].function, "load");
/// # Ok::<(), jsrun::Error>(())
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing caught an exception, and the program has ended.
    #[error("{exception}")]
    Uncaught {
        /// What was thrown.
        exception: Box<Exception>,
        /// The code that Node would exit with.
        exit_code: i32,
    },
    /// Code that Rust called threw, or its promise was rejected. The runtime can go on.
    #[error("{0}")]
    Thrown(Box<Exception>),
    /// A value does not fit the Rust type asked for, or has no JSON form.
    #[error("cannot convert a value: {0}")]
    Conversion(String),
    /// The promise is still pending, and nothing is left that could settle it.
    #[error("the loop ended before the promise settled")]
    Unsettled,
    /// A [`Handle`](crate::Handle) stopped the code in these frames before it gave a value.
    #[error("the script was interrupted")]
    Interrupted(Vec<Frame>),
    /// The program ended with this exit code, so there is no value.
    #[error("the program has exited with code {0}")]
    Exited(i32),
    /// The process passed its [`MemoryLimit`](crate::MemoryLimit), and the program has ended.
    #[error("the process passed its memory limit of {} MiB", limit >> 20)]
    MemoryLimit {
        /// The limit in bytes.
        limit: u64,
        /// What was running, innermost first.
        frames: Vec<Frame>,
    },
    /// On the virtual clock, a script waited in `Atomics.wait` and no thread could ever wake it. The
    /// program has ended. These are its threads, the main one first.
    #[error("deadlock: every thread waits, and none can wake another{}", describe_waits(.0))]
    Deadlock(Vec<Thread>),
    /// The runtime that a [`Handle`](crate::Handle) belongs to is gone.
    #[error("the runtime has been dropped")]
    Dropped,
    /// The entry script could not be read.
    #[error("{0}")]
    Load(String),
    /// Standard output failed, and the program has ended.
    #[error("cannot write to standard output: {0}")]
    Output(Arc<io::Error>),
    /// The schedule being replayed is not one of this program.
    #[error(transparent)]
    Schedule(#[from] jsrun_sim::ScheduleError),
    /// A program being explored or replayed used input that no schedule describes.
    #[error("cannot explore or replay a script that {0}: only timers and files are modelled")]
    Unmodelled(&'static str),
    /// The system or the engine refused to set up a runtime.
    #[error("cannot start a runtime: {0}")]
    Start(String),
}

/// A line for each thread.
fn describe_waits(threads: &[Thread]) -> String {
    let describe = |thread: &Thread| {
        let wait = match (thread.frames.iter().find(|frame| !frame.is_builtin()), &thread.origin) {
            (Some(frame), _) => format!("in Atomics.wait at {frame}"),
            (None, Some(origin)) => format!("in its loop, and was started at {origin}"),
            (None, None) => {
                match threads.iter().find_map(|other| Some((other, other.origin.as_ref()?))) {
                    Some((worker, origin)) => {
                        format!("in its loop, having started {worker} at {origin}")
                    }
                    None => "in its loop".into(),
                }
            }
        };
        format!("\n  {thread} waits {wait}")
    };
    threads.iter().map(describe).collect()
}

impl Error {
    /// The exit code of a program that ended well.
    pub(super) fn unless_exited(ending: Ending, workers: Vec<Thread>) -> Result<i32, Self> {
        Err(match ending {
            Ending::Exited(code) => return Ok(code),
            Ending::Uncaught { exception, exit_code } => Self::Uncaught { exception, exit_code },
            Ending::Output(error) => Self::Output(error),
            Ending::Unmodelled(action) => Self::Unmodelled(action),
            Ending::Deadlock(frames) => {
                Self::Deadlock([vec![Thread { frames, ..Thread::default() }], workers].concat())
            }
            Ending::OutOfMemory(limit, frames) => {
                let mut all = [frames].into_iter().chain(workers.into_iter().map(|it| it.frames));
                Self::MemoryLimit {
                    limit,
                    frames: all.find(|it| !it.is_empty()).unwrap_or_default(),
                }
            }
        })
    }

    /// What a script threw, if that is the cause.
    pub fn exception(&self) -> Option<&Exception> {
        match self {
            Self::Uncaught { exception, .. } | Self::Thrown(exception) => Some(exception),
            _ => None,
        }
    }

    /// The JavaScript stack, innermost first. It is empty if no script was running.
    ///
    /// ```
    /// let mut runtime = jsrun::Runtime::builder().build()?;
    /// let error = runtime.exec("app.js", "function start() {\n  null.port\n}\nstart()").unwrap_err();
    /// assert_eq!(error.frames()[0].to_string(), "start (app.js:2:8)");
    /// # Ok::<(), jsrun::Error>(())
    /// ```
    pub fn frames(&self) -> &[Frame] {
        match self {
            Self::Interrupted(frames) | Self::MemoryLimit { frames, .. } => frames,
            _ => self.exception().map_or(&[], |exception| &exception.frames),
        }
    }
}
