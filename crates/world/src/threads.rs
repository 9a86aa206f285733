//! Other threads of the same program.

use std::io;

use jsrun_loop::{Id, Message, Wake};

use crate::Stream;

/// Where threads come from. Each gets a world like its parent's.
pub trait Threads {
    /// Starts the thread of this number on `work`, whose type the world's maker knows.
    fn spawn(&self, thread: u32, work: Message) -> io::Result<()>;

    /// Tells it to end, whatever it is doing.
    fn stop(&self, thread: u32);

    /// Waits for one that is ending, and frees it.
    fn join(&self, thread: u32);
}

/// Decides which thread runs, and when.
pub trait Scheduler {
    /// Blocks this thread until `wake`, or until its driver's remote is used. It may return early.
    fn block(&self, wake: Wake);

    /// Comes right before this thread does what another could tell, in its loop's `turn`.
    fn meet(&self, _contact: Contact, _turn: u64) {}

    /// Lets a thread that is ending get to its end.
    fn see_off(&self, _thread: u32) {}
}

/// What one thread does to others, or learns from them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Contact {
    /// It sends to a queue that only it sends to.
    Send,
    /// It sends to a queue that others send to, or takes a number that all draw from.
    Broadcast,
    /// It sends its parent some output.
    Print(Stream),
    /// It tells its parent that it has started, failed or ended.
    Report,
    /// It takes what has come for this handle, if anything has.
    Receive(Id),
    /// It has found nothing there.
    Miss,
    /// It sends memory that both sides can then change.
    Share,
}
