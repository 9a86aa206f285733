//! Standard input, output and error.

use std::io;
use std::sync::Arc;

use jsrun_loop::{Id, Remote};

use crate::files::{File, errno};
use crate::posix;

/// One of a script's two output streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stream {
    /// Standard output.
    Out,
    /// Standard error.
    Err,
}

/// Where a script's output goes.
pub trait Output {
    /// Takes all of `bytes`, after all that was written to either stream.
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// Sends on whatever is buffered. An error is that of standard output.
    fn flush(&self) -> io::Result<()>;

    /// The columns and rows of the terminal behind `stream`, if there is one.
    fn terminal(&self, stream: Stream) -> Option<(u16, u16)>;

    /// The file, pipe or device behind `stream`, if there is one.
    fn file(&self, stream: Stream) -> Option<Arc<dyn File>>;
}

/// A script's standard input. By default it is empty.
pub trait Input {
    /// Reads once, where no bytes means the end. If that must wait, this gives nothing, and the
    /// outcome is posted to `request`.
    fn read(&self, _request: Id, _remote: Arc<dyn Remote>) -> Option<io::Result<Vec<u8>>> {
        Some(Ok(Vec::new()))
    }

    /// The same input as a file, whose reads block.
    fn file(&self) -> Option<Arc<dyn File>> {
        None
    }

    /// Whether it is a terminal.
    fn is_terminal(&self) -> bool {
        false
    }

    /// Sets whether keys arrive one by one, unechoed and without raising signals.
    fn set_raw(&self, _raw: bool) -> io::Result<()> {
        Err(errno(posix::ENOTTY))
    }
}

/// Standard input with nothing in it.
#[derive(Clone, Copy, Debug)]
pub struct NoInput;

impl Input for NoInput {}
