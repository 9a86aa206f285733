//! Standard input, whatever it is.
//!
//! It cannot join the poll: files are refused there, and making a pipe or terminal non-blocking
//! would affect the other programs that share it. A thread waits for it instead.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use jsrun_loop::{Id, Remote};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::stdio::stdin;

/// The outcome of one read. No bytes means the end.
pub type Input = io::Result<Vec<u8>>;

const READ_SIZE: usize = 64 * 1024;

/// Reads standard input, if that would not block.
pub fn read_if_ready() -> Option<Input> {
    let mut input = [PollFd::from_borrowed_fd(stdin(), PollFlags::IN)];
    match poll(&mut input, Some(&Timespec::default())) {
        Ok(1) => read(),
        _ => None,
    }
}

fn read() -> Option<Input> {
    let mut space = [MaybeUninit::uninit(); READ_SIZE];
    match rustix::io::read(stdin(), &mut space) {
        Ok((bytes, _)) => Some(Ok(bytes.to_vec())),
        Err(Errno::AGAIN | Errno::INTR) => None,
        Err(Errno::BADF) => Some(Ok(Vec::new())),
        Err(error) => Some(Err(error.into())),
    }
}

/// A thread that waits for standard input. Dropping this ends it, with no more input taken.
pub struct Reader {
    requests: Sender<Id>,
    _keeps_running: io::PipeWriter,
}

impl Reader {
    /// Starts the thread.
    pub fn start(remote: Arc<dyn Remote>) -> io::Result<Self> {
        let (requests, queue) = channel();
        let (stop, _keeps_running) = io::pipe()?;
        let thread = thread::Builder::new().name("jsrun-input".into());
        thread.spawn(move || serve(&queue, &stop, &*remote))?;
        Ok(Self { requests, _keeps_running })
    }

    /// Has the next [`Input`] posted to `request`.
    pub fn read(&self, request: Id) {
        // The thread lasts as long as `self`.
        self.requests.send(request).ok();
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
