//! The part of a file operation that may run on the pool, and so holds no JavaScript value.

use std::io;
use std::path::{Path, PathBuf};

use jsrun_world::files::{Capacity, Kind, Stat};

use super::files::Files;
use crate::buffer::Encoding;

/// What happens in one round trip through the loop.
pub(super) type Work = Box<dyn FnOnce(&Files) -> Result<Step, Failure> + Send>;

pub(super) enum Step {
    Done(Outcome),
    /// Node takes another round trip here, which lets other callbacks in.
    Next(Work),
    /// Another call in the same trip, before which only other threads get in.
    Then(Work),
}

pub(super) enum Outcome {
    Nothing,
    /// A result that no error comes with.
    Answer(bool),
    Number(usize),
    /// A file's content or a path.
    Data(Vec<u8>, Spelling),
    /// Bytes for the caller's buffer.
    Read(Vec<u8>),
    Stat(Stat, Precision),
    Capacity(Capacity, Precision),
    Names(Vec<Entry>, Spelling),
    Entries(PathBuf, Vec<Entry>, Spelling),
}

/// How bytes reach the script.
#[derive(Clone, Copy)]
pub(super) enum Spelling {
    Buffer,
    Text(Encoding),
}

impl Spelling {
    pub const UTF8: Self = Self::Text(Encoding::Utf8);
}

#[derive(Clone, Copy)]
pub(super) enum Precision {
    Number,
    BigInt,
}

/// A file found under a directory, by its path from there.
pub(super) struct Entry {
    pub path: PathBuf,
    pub kind: Kind,
}

pub(super) enum Failure {
    System {
        error: io::Error,
        syscall: &'static str,
        paths: Vec<PathBuf>,
    },
    /// `rm` met a directory without being told to recurse.
    Directory(PathBuf),
    TooLarge(u64),
}

/// Names the call that failed, as its JavaScript error will.
pub(super) trait During<T> {
    fn during(self, syscall: &'static str, paths: &[&Path]) -> Result<T, Failure>;
}

impl<T> During<T> for io::Result<T> {
    fn during(self, syscall: &'static str, paths: &[&Path]) -> Result<T, Failure> {
        let paths = || paths.iter().map(PathBuf::from).collect();
        self.map_err(|error| Failure::System { error, syscall, paths: paths() })
    }
}

impl From<Outcome> for Step {
    fn from(outcome: Outcome) -> Self {
        Self::Done(outcome)
    }
}

impl From<()> for Step {
    fn from((): ()) -> Self {
        Self::Done(Outcome::Nothing)
    }
}

pub(super) fn work<T: Into<Step>>(
    run: impl FnOnce(&Files) -> Result<T, Failure> + Send + 'static,
) -> Work {
    Box::new(|files| run(files).map(Into::into))
}

/// Takes `step` only after more round trips, which stand for calls that Node makes and we need not.
pub(super) fn delayed(trips: usize, step: Step) -> Step {
    if trips == 0 { step } else { Step::Next(work(move |_| Ok(delayed(trips - 1, step)))) }
}
