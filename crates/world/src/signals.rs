//! Signals, by name and number.

use std::any::Any;
use std::io;
use std::sync::Arc;

use jsrun_loop::{Id, Remote};

use crate::Part;

/// The signals that a process catches and sends.
pub trait Signals {
    /// Posts `()` to `handle` whenever `signal` arrives, until the result is dropped.
    fn catch(&self, signal: i32, handle: Id, remote: Arc<dyn Remote>) -> io::Result<Box<dyn Any>>;

    /// Sends a signal to this very process.
    fn raise(&self, signal: i32) -> io::Result<()>;

    /// Sends a signal to a process or, for a number below 1, a group. Signal 0 only checks.
    fn send(&self, process: i32, signal: i32) -> Part<io::Result<()>>;
}

/// A signal and its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal {
    /// Such as `SIGINT`.
    pub name: &'static str,
    /// The system's number.
    pub number: i32,
}

macro_rules! table {
    ($($(#[$only:meta])? $name:ident)*) => {
        &[$($(#[$only])? Signal { name: stringify!($name), number: libc::$name }),*]
    };
}

impl Signal {
    /// `SIGINT`, which Ctrl-C sends.
    pub const INTERRUPT: Self = Self { name: "SIGINT", number: libc::SIGINT };
    /// `SIGTERM`, which `kill` sends unless told otherwise.
    pub const TERMINATE: Self = Self { name: "SIGTERM", number: libc::SIGTERM };
    /// `SIGHUP`, which a terminal sends as it closes.
    pub const HANG_UP: Self = Self { name: "SIGHUP", number: libc::SIGHUP };

    /// Every signal that Node names, in its order. Some numbers have two names.
    pub const ALL: &[Self] = table! {
        SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGIOT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV
        SIGUSR2 SIGPIPE SIGALRM SIGTERM SIGCHLD #[cfg(target_os = "linux")] SIGSTKFLT SIGCONT
        SIGSTOP SIGTSTP SIGTTIN SIGTTOU SIGURG SIGXCPU SIGXFSZ SIGVTALRM SIGPROF SIGWINCH SIGIO
        #[cfg(target_os = "linux")] SIGPOLL #[cfg(target_os = "linux")] SIGPWR SIGSYS
    };
}
