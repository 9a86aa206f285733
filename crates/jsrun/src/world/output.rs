//! Where a script's output goes.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use jsrun_os::{Stdio, Stream};
use jsrun_world::files::File;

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
    /// Takes all of `bytes`. An error on [`Stream::Out`] ends the program, unless the sink has
    /// a [`file`](Self::file).
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// Sends on whatever is buffered.
    fn flush(&self) -> io::Result<()> {
        Ok(())
    }

    /// The columns and rows of the terminal behind `stream`, if there is one.
    fn terminal(&self, _stream: Stream) -> Option<(u16, u16)> {
        None
    }

    /// The file, pipe or device behind `stream`, if there is one. `fs.fstat` describes it, and a
    /// write that fails is an `error` event for the script, as in Node.
    fn file(&self, _stream: Stream) -> Option<Arc<dyn File>> {
        None
    }
}

/// An embedder's sink as part of a world.
pub(super) struct Sink {
    pub output: Box<dyn Output>,
    pub shows_terminal: bool,
}

impl jsrun_world::Output for Sink {
    fn write(&self, stream: jsrun_world::Stream, bytes: &[u8]) -> io::Result<()> {
        self.output.write(stream.into(), bytes)
    }

    fn flush(&self) -> io::Result<()> {
        self.output.flush()
    }

    fn terminal(&self, stream: jsrun_world::Stream) -> Option<(u16, u16)> {
        self.output.terminal(stream.into()).filter(|_| self.shows_terminal)
    }

    fn file(&self, stream: jsrun_world::Stream) -> Option<Arc<dyn File>> {
        self.output.file(stream.into())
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

    fn file(&self, stream: Stream) -> Option<Arc<dyn File>> {
        self.0.file(stream)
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
