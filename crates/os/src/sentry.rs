//! Waits on the poll from a thread of its own, so that the loop can be a future.

use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{self, Receiver, Sender};
use std::task::Waker;
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};

type Order = (Waker, Option<Duration>);

pub(crate) struct Sentry {
    orders: Sender<Order>,
    /// Rung once for each order, and closed with the sentry, to end the thread's current wait.
    bell: UnixStream,
}

impl Sentry {
    /// `poll` is the poll's own descriptor, which is readable while events wait in it.
    pub fn start(poll: OwnedFd) -> io::Result<Self> {
        let ((orders, received), (bell, rung)) = (mpsc::channel(), UnixStream::pair()?);
        thread::Builder::new()
            .name("jsrun-sentry".into())
            .spawn(move || serve(&received, &poll, &rung))?;
        Ok(Self { orders, bell })
    }

    /// Wakes `waker` when the poll has events or after `timeout`, in place of any earlier order.
    pub fn watch(&self, waker: &Waker, timeout: Option<Duration>) -> io::Result<()> {
        (&self.bell).write_all(&[0])?;
        self.orders.send((waker.clone(), timeout)).map_err(io::Error::other)
    }
}

fn serve(orders: &Receiver<Order>, poll: &OwnedFd, mut rung: &UnixStream) -> io::Result<()> {
    for (waker, timeout) in orders {
        rung.read_exact(&mut [0])?;
        let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
        let mut sources = [PollFd::new(poll, PollFlags::IN), PollFd::new(&rung, PollFlags::IN)];
        // After a failure the loop merely looks for itself.
        rustix::event::poll(&mut sources, timeout.as_ref()).ok();
        if sources[1].revents().is_empty() {
            waker.wake();
        }
    }
    Ok(())
}
