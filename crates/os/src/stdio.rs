//! Standard output and error, written in order and never lost.
//!
//! A write normally goes straight out. In a burst, writes gather in a buffer instead, and a thread
//! sends what has waited a moment, so output stays prompt even if the script then loops for ever.

use std::io;
use std::os::fd::BorrowedFd;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::Errno;

/// So many writes within `PATIENCE` make a burst.
const BURST: u32 = 32;
/// The longest that output waits in the buffer.
const PATIENCE: Duration = Duration::from_millis(2);
const BUFFER_SIZE: usize = 64 * 1024;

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

    fn write_all(self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match rustix::io::write(self.descriptor(), bytes) {
                Ok(written) => bytes = &bytes[written..],
                Err(Errno::INTR) => {}
                // Another program may have made a descriptor that it shares with us non-blocking.
                Err(Errno::AGAIN) => {
                    let room = PollFd::from_borrowed_fd(self.descriptor(), PollFlags::OUT);
                    rustix::io::retry_on_intr(|| rustix::event::poll(&mut [room.clone()], None))?;
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}

/// The process's two output streams. Dropping it writes what is left.
#[derive(Default)]
pub struct Stdio(Arc<Shared>);

#[derive(Default)]
struct Shared {
    buffer: Mutex<Buffer>,
    filled: Condvar,
}

#[derive(Default)]
struct Buffer {
    /// Waiting for standard output. Standard error is never kept waiting.
    bytes: Vec<u8>,
    /// A failure that the thread met, for the next write to report.
    failure: Option<io::Error>,
    /// When the latest run of direct writes began, and their number.
    run: Option<(Instant, u32)>,
    in_burst: bool,
    has_thread: bool,
    closed: bool,
}

impl Stdio {
    /// Writes to one stream, after all that was written to either.
    pub fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let mut buffer = self.0.lock();
        if stream == Stream::Err {
            buffer.send();
            return stream.write_all(bytes);
        }
        if !buffer.in_burst && buffer.starts_burst() && self.start_thread(&mut buffer) {
            buffer.in_burst = true;
            self.0.filled.notify_one();
        }
        if buffer.in_burst && buffer.bytes.len() + bytes.len() <= BUFFER_SIZE {
            buffer.bytes.extend_from_slice(bytes);
            return buffer.failure.take().map_or(Ok(()), Err);
        }
        buffer.flush()?;
        stream.write_all(bytes)
    }

    /// Writes what is waiting.
    pub fn flush(&self) -> io::Result<()> {
        self.0.lock().flush()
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
        buffer.closed = true;
        self.0.filled.notify_one();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Buffer> {
        self.buffer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send_bursts(&self) {
        loop {
            let idle = |buffer: &mut Buffer| !buffer.in_burst && !buffer.closed;
            let woken = self.filled.wait_while(self.lock(), idle);
            if woken.unwrap_or_else(PoisonError::into_inner).closed {
                return;
            }
            thread::sleep(PATIENCE);
            let mut buffer = self.lock();
            buffer.in_burst = !buffer.bytes.is_empty();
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

    fn flush(&mut self) -> io::Result<()> {
        self.send();
        self.failure.take().map_or(Ok(()), Err)
    }
}
