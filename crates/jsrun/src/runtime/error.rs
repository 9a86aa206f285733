//! The errors of the public API.

use std::io;
use std::sync::Arc;

use super::Exception;

/// Why a runtime could not do what was asked.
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
