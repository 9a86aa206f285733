//! Learning from `SIGCHLD` that a child has ended.
//!
//! The signal's thread only looks. The owner reaps, so until it does, the id that it signals is
//! still its child's. The embedder's own children are left alone.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use jsrun_loop::{Id, Remote};
use jsrun_world::children::Exit;
use rustix::process::{Pid, WaitId, WaitIdOptions, WaitOptions, waitid, waitpid};

use crate::signals::{self, Rank, Subscription};

static RUNNING: Mutex<Running> =
    Mutex::new(Running { sequels: BTreeMap::new(), vigil: Weak::new() });

struct Running {
    /// What to do when each child ends.
    sequels: BTreeMap<i32, Box<dyn FnOnce() + Send>>,
    /// The signal is caught only while there is a child.
    vigil: Weak<Subscription>,
}

fn running() -> MutexGuard<'static, Running> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A child that is reaped in the end, whether or not this is still there.
pub(super) struct Process {
    pid: Pid,
    is_reaped: bool,
    vigil: Arc<Subscription>,
}

impl Process {
    /// Catches the signal first, since with it ignored the system would discard the exit code.
    pub fn start(command: &mut std::process::Command) -> io::Result<Self> {
        let mut running = running();
        let subscribe = || Subscription::new(libc::SIGCHLD, Rank::Listener, look).map(Arc::new);
        let vigil = running.vigil.upgrade().map_or_else(subscribe, Ok)?;
        running.vigil = Arc::downgrade(&vigil);
        drop(running);
        Ok(Self { pid: Pid::from_child(&command.spawn()?), is_reaped: false, vigil })
    }

    pub fn id(&self) -> i32 {
        self.pid.as_raw_pid()
    }

    pub fn watch(&self, handle: Id, remote: Arc<dyn Remote>) {
        self.when_ended(move || remote.post(handle, Box::new(())));
    }

    pub fn kill(&self, signal: i32) -> io::Result<()> {
        if self.is_reaped { Ok(()) } else { signals::send(self.id(), signal) }
    }

    pub fn reap(&mut self) -> Exit {
        self.is_reaped = true;
        reap(self.pid)
    }

    /// Replaces any earlier sequel.
    fn when_ended(&self, sequel: impl FnOnce() + Send + 'static) {
        let mut running = running();
        running.sequels.remove(&self.id());
        if has_ended(self.id()) {
            sequel();
        } else {
            running.sequels.insert(self.id(), Box::new(sequel));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.is_reaped {
            let (pid, vigil) = (self.pid, Arc::clone(&self.vigil));
            self.when_ended(move || _ = (reap(pid), vigil));
        }
    }
}

/// Signals merge, so one may stand for any number of children.
fn look() {
    running().sequels.extract_if(.., |&id, _| has_ended(id)).for_each(|(_, sequel)| sequel());
}

fn has_ended(id: i32) -> bool {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    match Pid::from_raw(id).map(|pid| waitid(WaitId::Pid(pid), peek)) {
        Some(Ok(status)) => status.is_some_and(|status| !status.stopped()),
        _ => true,
    }
}

fn reap(pid: Pid) -> Exit {
    match rustix::io::retry_on_intr(|| waitpid(Some(pid), WaitOptions::empty())) {
        Ok(Some((_, status))) => status
            .terminating_signal()
            .map_or(Exit::Code(status.exit_status().unwrap_or(0)), Exit::Signal),
        // Some other part of the process waits for any child.
        _ => Exit::Code(-libc::ECHILD),
    }
}
