//! Catching and sending signals, and ending the process.

mod chores;
mod relay;
mod subscriptions;

use std::any::Any;
use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{Arc, mpsc};
use std::{mem, thread};

use jsrun_loop::{Id, Remote};
use jsrun_world::{Identity, Part, Signal, Signals};
use rustix::process::{getpgrp, getpid};

pub use chores::{LastChore, without_stopping};
pub(crate) use subscriptions::{Rank, Subscription};

/// A handler that returned from one of these would only meet the same fault again.
const FAULTS: [i32; 3] = [libc::SIGILL, libc::SIGFPE, libc::SIGSEGV];

/// The signals of the real process.
#[derive(Clone, Copy, Debug)]
pub struct ThisProcess;

impl ThisProcess {
    /// Its id, and its parent's.
    #[must_use]
    pub fn identity() -> Identity {
        let parent = std::os::unix::process::parent_id().cast_signed();
        Identity { id: getpid().as_raw_pid(), parent }
    }
}

impl Signals for ThisProcess {
    fn catch(&self, signal: i32, handle: Id, remote: Arc<dyn Remote>) -> io::Result<Box<dyn Any>> {
        if FAULTS.contains(&signal) {
            return Err(io::Error::from_raw_os_error(libc::EINVAL));
        }
        let post = move || remote.post(handle, Box::new(()));
        Ok(Box::new(Subscription::new(signal, Rank::Listener, post)?))
    }

    fn raise(&self, signal: i32) -> io::Result<()> {
        send(getpid().as_raw_pid(), signal)
    }

    fn send(&self, process: i32, signal: i32) -> Part<io::Result<()>> {
        Ok(send(process, signal))
    }
}

/// Sends a signal to a process or, for a number below 1, a group. Signal 0 only checks.
pub fn send(process: i32, signal: i32) -> io::Result<()> {
    let is_own = [getpid().as_raw_pid(), 0, -getpgrp().as_raw_pid()].contains(&process);
    // SAFETY: `kill` takes any numbers.
    if unsafe { libc::kill(process, signal) } != 0 {
        return Err(io::Error::last_os_error());
    }
    // The relay would get there too, but only after the script had gone on for a moment.
    if is_own && process != -1 && relay::is_unclaimed(signal) && !subscriptions::is_heard(signal) {
        chores::succumb_to(signal);
    }
    Ok(())
}

/// From now on, `SIGINT`, `SIGTERM` and `SIGHUP` no longer end the process. Each that arrives while
/// no script listens for it goes to `react`, on a thread of its own. Under `nohup`, a hang-up stays
/// ignored.
pub fn on_stop_request(react: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    let hang_up = Some(Signal::HANG_UP).filter(|signal| !relay::is_ignored(signal.number));
    react_to(
        [Signal::INTERRUPT, Signal::TERMINATE].into_iter().chain(hang_up),
        Rank::Fallback,
        react,
    )
}

/// From now on, Ctrl-C no longer ends the process. It calls `react` on a thread of its own,
/// whether or not a script listens for it too.
pub fn on_ctrl_c(mut react: impl FnMut() + Send + 'static) -> io::Result<()> {
    react_to([Signal::INTERRUPT], Rank::Listener, move |_| react())
}

fn react_to(
    signals: impl IntoIterator<Item = Signal>,
    rank: Rank,
    react: impl FnMut(Signal) + Send + 'static,
) -> io::Result<()> {
    let (sender, arrivals) = mpsc::channel();
    thread::Builder::new()
        .name("jsrun-stop".into())
        .spawn(|| arrivals.into_iter().for_each(react))?;
    signals.into_iter().try_for_each(|signal| {
        let sender = sender.clone();
        Subscription::new(signal.number, rank, move || _ = sender.send(signal)).map(mem::forget)
    })
}

/// From now on, a write past `ulimit -f` fails with `EFBIG`, as in Node, and does not kill the process.
pub fn survive_file_size_limit() {
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// Gives back its default action to each fatal signal that the parent left ignored, as Node does. A
/// shell ignores `SIGINT` in the background. A hang-up stays ignored, for `nohup`.
pub fn heed_ignored_signals() {
    let is_kept = |signal| [libc::SIGHUP, libc::SIGPIPE, libc::SIGXFSZ].contains(&signal);
    let ignored = chores::FATAL.iter().filter(|&&it| !is_kept(it) && relay::is_ignored(it));
    ignored.copied().for_each(relay::give_default_action);
}

/// The number of the signal that killed a child process, if one did.
#[must_use]
pub fn fatal_signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}

/// Ends the process without the destructors and exit handlers that would free its memory first.
/// It flushes [`io::stdout`], and does each [`LastChore`].
pub fn exit_at_once(code: u8) -> ! {
    io::stdout().flush().ok();
    let _ending = chores::do_chores();
    // SAFETY: `_exit` runs nothing more in this process.
    unsafe { libc::_exit(code.into()) }
}
