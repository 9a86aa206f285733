//! Catching and sending signals.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use jsrun_loop::{Id, Remote};
use libc::{c_int, sigaction};
use signal_hook::iterator::{Handle, Signals};

/// A signal and its name.
#[derive(Clone, Copy, Debug)]
pub struct Signal {
    /// Such as `SIGINT`.
    pub name: &'static str,
    /// The system's number.
    pub number: c_int,
}

macro_rules! table {
    ($($(#[$only:meta])? $name:ident)*) => {
        &[$($(#[$only])? Signal { name: stringify!($name), number: libc::$name }),*]
    };
}

impl Signal {
    /// Every signal that Node names, in its order. Some numbers have two names.
    pub const ALL: &[Self] = table! {
        SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGIOT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV
        SIGUSR2 SIGPIPE SIGALRM SIGTERM SIGCHLD #[cfg(target_os = "linux")] SIGSTKFLT SIGCONT
        SIGSTOP SIGTSTP SIGTTIN SIGTTOU SIGURG SIGXCPU SIGXFSZ SIGVTALRM SIGPROF SIGWINCH SIGIO
        #[cfg(target_os = "linux")] SIGPOLL #[cfg(target_os = "linux")] SIGPWR SIGSYS
    };
}

/// How each signal that was ever caught is handled. A process has one action for a signal,
/// however many runtimes it holds.
static ACTIONS: Mutex<BTreeMap<c_int, Action>> = Mutex::new(BTreeMap::new());

/// signal-hook never takes its handler back, so that is done here.
struct Action {
    catchers: usize,
    /// The earlier action while there are catchers, and signal-hook's while there are none.
    dormant: sigaction,
}

/// Catches one signal. When the last is dropped, the signal does what it did before.
pub struct Catcher {
    signal: c_int,
    thread: Handle,
}

impl Catcher {
    /// Posts `()` to `handle` whenever `signal` arrives.
    pub fn start(signal: c_int, handle: Id, remote: Arc<dyn Remote>) -> io::Result<Self> {
        if signal_hook::consts::FORBIDDEN.contains(&signal) {
            return Err(io::Error::from_raw_os_error(libc::EINVAL));
        }
        let mut actions = ACTIONS.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = exchange(signal, actions.get(&signal).and_then(Action::if_uncaught));
        let started = Signals::new([signal]).and_then(|mut signals| {
            let thread = signals.handle();
            let relay = move || signals.forever().for_each(|_| remote.post(handle, Box::new(())));
            thread::Builder::new().name("jsrun-signal".into()).spawn(relay).map(|_| thread)
        });
        let action = actions.entry(signal).or_insert(Action { catchers: 0, dormant: earlier });
        if action.catchers == 0 {
            action.dormant = earlier;
        }
        action.catchers += 1;
        started.map(|thread| Self { signal, thread }).inspect_err(|_| action.release(signal))
    }
}

impl Action {
    fn if_uncaught(&self) -> Option<&sigaction> {
        (self.catchers == 0).then_some(&self.dormant)
    }

    fn release(&mut self, signal: c_int) {
        self.catchers -= 1;
        if self.catchers == 0 {
            self.dormant = exchange(signal, Some(&self.dormant));
        }
    }
}

impl Drop for Catcher {
    fn drop(&mut self) {
        self.thread.close();
        let mut actions = ACTIONS.lock().unwrap_or_else(PoisonError::into_inner);
        actions.entry(self.signal).and_modify(|action| action.release(self.signal));
    }
}

/// Gives the action for `signal`, and installs `new` in its place.
fn exchange(signal: c_int, new: Option<&sigaction>) -> sigaction {
    // SAFETY: all zeros is a valid `sigaction`, and `new` is one that this same call gave.
    unsafe {
        let mut old = std::mem::zeroed();
        sigaction(signal, new.map_or(std::ptr::null(), std::ptr::from_ref), &mut old);
        old
    }
}

/// Sends a signal to a process or, for a negative number, a group. Signal 0 only checks.
pub fn send(process: i32, signal: c_int) -> io::Result<()> {
    // SAFETY: `kill` takes any numbers.
    match unsafe { libc::kill(process, signal) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
