//! Where a script's output goes.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use jsrun_os::{Stdio, Stream};

/// A sink for a script's standard output and standard error. A closure like `write` is one.
///
/// ```
/// use std::sync::mpsc::{Sender, channel};
///
/// struct Pipe(Sender<Vec<u8>>);
///
/// impl jsrun::Output for Pipe {
///     fn write(&self, _: jsrun::Stream, bytes: &[u8]) -> std::io::Result<()> {
///         self.0.send(bytes.into()).map_err(std::io::Error::other)
///     }
/// }
///
/// let (sender, printed) = channel();
/// jsrun::Runtime::builder().output(Pipe(sender)).build()?.exec("hi.js", "console.log('hi')")?;
/// assert_eq!(printed.try_iter().flatten().collect::<Vec<_>>(), b"hi\n");
/// # Ok::<(), jsrun::Error>(())
/// ```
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

impl<F: Fn(Stream, &[u8]) -> io::Result<()>> Output for F {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self(stream, bytes)
    }
}

/// Keeps a script's output in memory. Clones share it.
///
/// ```
/// use jsrun::{CapturedOutput, Runtime, Stream};
///
/// let output = CapturedOutput::default();
/// Runtime::builder().output(output.clone()).build()?.exec("hello.js", "console.log('hello')")?;
/// assert_eq!(output.take(Stream::Out), "hello\n");
/// # Ok::<(), jsrun::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CapturedOutput {
    out: Rc<RefCell<Vec<u8>>>,
    err: Rc<RefCell<Vec<u8>>>,
}

impl CapturedOutput {
    /// What has been written to `stream` since it was last taken.
    pub fn take(&self, stream: Stream) -> String {
        String::from_utf8_lossy(&self.bytes(stream).take()).into_owned()
    }

    pub(crate) fn bytes(&self, stream: Stream) -> &RefCell<Vec<u8>> {
        if stream == Stream::Out { &self.out } else { &self.err }
    }
}

impl Output for CapturedOutput {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.bytes(stream).borrow_mut().extend_from_slice(bytes);
        Ok(())
    }
}
