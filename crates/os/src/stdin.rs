//! Standard input, whatever it is.
//!
//! It cannot join the poll: files are refused there, and making a pipe or terminal non-blocking
//! would affect the other programs that share it. A thread waits for it instead.

use std::cell::{Cell, RefCell};
use std::io::{self, IsTerminal};
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use jsrun_loop::{Id, Remote};
use jsrun_world::Input;
use jsrun_world::files::File;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::stdio::stdin;

use crate::{disk, terminal};

/// The outcome of one read. No bytes means the end.
type Chunk = io::Result<Vec<u8>>;

const READ_SIZE: usize = 64 * 1024;

/// The process's own standard input. Dropping it restores a terminal that it made raw.
#[derive(Default)]
pub struct StandardInput {
    /// Started when a read first has to wait.
    reader: RefCell<Option<Reader>>,
    is_raw: Cell<bool>,
}

impl Input for StandardInput {
    fn read(&self, request: Id, remote: Arc<dyn Remote>) -> Option<Chunk> {
        let wait = || {
            let reader = self.reader.take().map_or_else(|| Reader::start(remote), Ok)?;
            // The thread lasts as long as the reader.
            reader.requests.send(request).ok();
            self.reader.replace(Some(reader));
            Ok(())
        };
        read_if_ready().or_else(|| wait().err().map(Err))
    }

    fn file(&self) -> Option<Arc<dyn File>> {
        disk::share(stdin())
    }

    fn is_terminal(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn set_raw(&self, raw: bool) -> io::Result<()> {
        let changed = if raw { terminal::make_raw() } else { terminal::restore() };
        self.is_raw.set(raw && changed.is_ok());
        changed
    }
}

impl Drop for StandardInput {
    fn drop(&mut self) {
        if self.is_raw.get() {
            terminal::restore().ok();
        }
    }
}

/// Reads that wait, even if a program that shares standard input has made it non-blocking.
impl io::Read for StandardInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match rustix::io::read(stdin(), &mut *buffer) {
                Err(Errno::AGAIN) => {
                    poll(&mut [PollFd::from_borrowed_fd(stdin(), PollFlags::IN)], None)?;
                }
                Err(Errno::BADF) => return Ok(0),
                outcome => return Ok(outcome?),
            }
        }
    }
}

fn read_if_ready() -> Option<Chunk> {
    let mut input = [PollFd::from_borrowed_fd(stdin(), PollFlags::IN)];
    match poll(&mut input, Some(&Timespec::default())) {
        Ok(1) => read(),
        _ => None,
    }
}

fn read() -> Option<Chunk> {
    let mut space = [MaybeUninit::uninit(); READ_SIZE];
    match rustix::io::read(stdin(), &mut space) {
        Ok((bytes, _)) => Some(Ok(bytes.to_vec())),
        Err(Errno::AGAIN | Errno::INTR) => None,
        Err(Errno::BADF) => Some(Ok(Vec::new())),
        Err(error) => Some(Err(error.into())),
    }
}

/// A thread that waits for standard input. Dropping this ends it, with no more input taken.
struct Reader {
    requests: Sender<Id>,
    _keeps_running: io::PipeWriter,
}

impl Reader {
    fn start(remote: Arc<dyn Remote>) -> io::Result<Self> {
        let (requests, queue) = channel();
        let (stop, _keeps_running) = io::pipe()?;
        let thread = thread::Builder::new().name("jsrun-input".into());
        thread.spawn(move || serve(&queue, &stop, &*remote))?;
        Ok(Self { requests, _keeps_running })
    }
}

fn serve(queue: &Receiver<Id>, stop: &io::PipeReader, remote: &dyn Remote) {
    for request in queue {
        let input = loop {
            let mut either = [stdin(), stop.as_fd()]
                .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
            if let Err(error) = retry_on_intr(|| poll(&mut either, None)) {
                break Err(error.into());
            }
            if !either[1].revents().is_empty() {
                return;
            }
            if let Some(input) = read() {
                break input;
            }
        };
        remote.post(request, Box::new(input));
    }
}
