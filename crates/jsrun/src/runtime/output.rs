//! Where a script's output goes.

use std::io;

use jsrun_os::{Stdio, Stream};

/// A sink for a script's standard output and standard error.
pub trait Output {
    /// Takes all of `bytes`. An error on [`Stream::Out`] ends the program.
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// Sends on whatever is buffered.
    fn flush(&self) -> io::Result<()> {
        Ok(())
    }

    /// The columns and rows of the terminal behind `stream`, if there is one.
    fn terminal(&self, _stream: Stream) -> Option<(u16, u16)> {
        None
    }
}

/// The process's own standard output and error, which is the default.
#[derive(Default)]
pub struct StandardOutput(Stdio);

impl Output for StandardOutput {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.0.write(stream, bytes)
    }

    fn flush(&self) -> io::Result<()> {
        self.0.flush()
    }

    fn terminal(&self, stream: Stream) -> Option<(u16, u16)> {
        stream.terminal_size()
    }
}
