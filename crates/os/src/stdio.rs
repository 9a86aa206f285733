//! Standard output and error, written in order and never lost.
//!
//! A write normally goes straight out. In a burst, writes gather in a buffer instead, and a thread
//! sends what has waited a moment, so output stays prompt even if the script then loops for ever.
//! The buffer also goes out before a fatal signal takes effect.

use std::os::fd::BorrowedFd;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use jsrun_world::files::File;
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use crate::LastChore;

/// So many writes within `PATIENCE` make a burst.
const BURST: u32 = 32;
/// The longest that output waits in the buffer.
const PATIENCE: Duration = Duration::from_millis(2);
const BUFFER_SIZE: usize = 64 * 1024;

/// For a program without Rust's `main`, which does the same. A write to a closed pipe then fails and
/// does not kill it, and no file that it opens takes the place of a closed standard stream.
pub fn secure_standard_streams() {
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    for stream in [rustix::stdio::stdin(), rustix::stdio::stdout(), rustix::stdio::stderr()] {
        if rustix::io::fcntl_getfd(stream).is_err() {
            // It gets the lowest free number, and keeps it for good.
            rustix::fs::open("/dev/null", OFlags::RDWR, Mode::empty()).map(mem::forget).ok();
        }
    }
}

/// One of a program's two output streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Out,
    /// Standard error.
    Err,
}

impl Stream {
    /// Whether this stream of the process is a terminal.
    pub fn is_terminal(self) -> bool {
        rustix::termios::isatty(self.descriptor())
    }

    /// The columns and rows of that terminal.
    pub fn terminal_size(self) -> Option<(u16, u16)> {
        let size = rustix::termios::tcgetwinsize(self.descriptor()).ok()?;
        Some((size.ws_col, size.ws_row))
    }

    /// Whether a write would have to wait for the stream's reader.
    pub fn is_backed_up(self) -> bool {
        let mut room = [PollFd::from_borrowed_fd(self.descriptor(), PollFlags::OUT)];
        rustix::event::poll(&mut room, Some(&Timespec::default())) == Ok(0)
    }

    fn descriptor(self) -> BorrowedFd<'static> {
        match self {
            Self::Out => rustix::stdio::stdout(),
            Self::Err => rustix::stdio::stderr(),
        }
    }

    fn write_all(self, mut bytes: &[u8]) -> rustix::io::Result<()> {
        while !bytes.is_empty() {
            match rustix::io::write(self.descriptor(), bytes) {
                Ok(written) => bytes = &bytes[written..],
                Err(Errno::INTR) => {}
                // Another program may have made a descriptor that it shares with us non-blocking.
                Err(Errno::AGAIN) => {
                    let room = PollFd::from_borrowed_fd(self.descriptor(), PollFlags::OUT);
                    rustix::io::retry_on_intr(|| rustix::event::poll(&mut [room.clone()], None))?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl From<jsrun_world::Stream> for Stream {
    fn from(stream: jsrun_world::Stream) -> Self {
        if stream == jsrun_world::Stream::Out { Self::Out } else { Self::Err }
    }
}

impl From<Stream> for jsrun_world::Stream {
    fn from(stream: Stream) -> Self {
        if stream == Stream::Out { Self::Out } else { Self::Err }
    }
}

/// The process's two output streams. Dropping it writes what is left.
#[derive(Default)]
pub struct Stdio(Arc<Shared>);

#[derive(Default)]
struct Shared {
    buffer: Mutex<Buffer>,
    filled: Condvar,
    files: [OnceLock<Option<Arc<dyn File>>>; 2],
}

#[derive(Default)]
struct Buffer {
    /// Waiting for standard output. Standard error is never kept waiting.
    bytes: Vec<u8>,
    /// Why gathered bytes were lost, until a write has reported that.
    failure: Option<Errno>,
    /// When the latest run of direct writes began, and their number.
    run: Option<(Instant, u32)>,
    /// Present during a burst.
    burst: Option<LastChore>,
    has_thread: bool,
    closed: bool,
}

impl Stdio {
    /// Writes to one stream, after all that was written to either.
    pub fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let mut buffer = self.0.lock();
        if stream == Stream::Err {
            buffer.send();
            return Ok(stream.write_all(bytes)?);
        }
        if buffer.burst.is_none() && buffer.starts_burst() && self.start_thread(&mut buffer) {
            let shared = Arc::downgrade(&self.0);
            let send = move || shared.upgrade().iter().for_each(|shared| shared.lock().send());
            buffer.burst = Some(LastChore::new(send));
            self.0.filled.notify_one();
        }
        let fits = buffer.bytes.len() + bytes.len() <= BUFFER_SIZE;
        if buffer.burst.is_some() && buffer.failure.is_none() && fits {
            buffer.bytes.extend_from_slice(bytes);
            return Ok(());
        }
        buffer.send();
        let written = buffer.failure.take().map_or_else(|| stream.write_all(bytes), Err);
        // A stream that fails gathers nothing, so that each write learns its own fate.
        Ok(written.inspect_err(|_| (buffer.burst, buffer.run) = (None, None))?)
    }

    /// Writes what is waiting. If that fails, so does the next write.
    pub fn flush(&self) -> io::Result<()> {
        let mut buffer = self.0.lock();
        buffer.send();
        buffer.failure.map_or(Ok(()), |failure| Err(failure.into()))
    }

    /// The file, pipe or device that a stream is open on.
    pub fn file(&self, stream: Stream) -> Option<Arc<dyn File>> {
        self.0.files[stream as usize]
            .get_or_init(|| crate::disk::share(stream.descriptor()))
            .clone()
    }

    fn start_thread(&self, buffer: &mut Buffer) -> bool {
        if !buffer.has_thread {
            let shared = Arc::clone(&self.0);
            let sender = thread::Builder::new().name("jsrun-output".into());
            buffer.has_thread = sender.spawn(move || shared.send_bursts()).is_ok();
        }
        buffer.has_thread
    }
}

impl Drop for Stdio {
    fn drop(&mut self) {
        let mut buffer = self.0.lock();
        buffer.send();
        (buffer.burst, buffer.closed) = (None, true);
        self.0.filled.notify_one();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Buffer> {
        self.buffer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send_bursts(&self) {
        loop {
            let idle = |buffer: &mut Buffer| buffer.burst.is_none() && !buffer.closed;
            let woken = self.filled.wait_while(self.lock(), idle);
            if woken.unwrap_or_else(PoisonError::into_inner).closed {
                return;
            }
            thread::sleep(PATIENCE);
            let mut buffer = self.lock();
            if buffer.bytes.is_empty() {
                buffer.burst = None;
            }
            buffer.send();
        }
    }
}

impl Buffer {
    fn starts_burst(&mut self) -> bool {
        let now = Instant::now();
        let (since, writes) = self.run.filter(|run| now - run.0 < PATIENCE).unwrap_or((now, 0));
        self.run = Some((since, writes + 1));
        writes >= BURST
    }

    fn send(&mut self) {
        if let Err(error) = Stream::Out.write_all(&self.bytes) {
            self.failure = Some(error);
        }
        self.bytes.clear();
    }
}
