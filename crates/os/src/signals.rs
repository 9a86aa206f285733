//! Catching and sending signals.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::os::fd::IntoRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use jsrun_loop::{Id, Remote};
use libc::{c_int, sigaction};
use signal_hook::iterator::{Handle, Signals};

/// A signal and its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// How each signal that was ever caught is handled. A process has one action for a signal,
/// however many runtimes it holds.
static ACTIONS: Mutex<BTreeMap<c_int, Action>> = Mutex::new(BTreeMap::new());

/// One bit for each signal that has a catcher, in a form that a signal handler may read.
static CAUGHT: AtomicU64 = AtomicU64::new(0);

fn bit(signal: c_int) -> u64 {
    1u64.rotate_left(signal.cast_unsigned())
}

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
            spawn(relay).map(|()| thread)
        });
        let action = actions.entry(signal).or_insert(Action { catchers: 0, dormant: earlier });
        if action.catchers == 0 {
            action.dormant = earlier;
        }
        action.catchers += 1;
        CAUGHT.fetch_or(bit(signal), Ordering::SeqCst);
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
            CAUGHT.fetch_and(!bit(signal), Ordering::SeqCst);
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

/// From now on, `SIGINT`, `SIGTERM` and `SIGHUP` no longer end the process. Each that arrives while
/// no script listens for it goes to `react`, on a thread of its own. Under `nohup`, a hang-up stays
/// ignored.
pub fn on_stop_request(mut react: impl FnMut(Signal) + Send + 'static) -> io::Result<()> {
    const REQUESTS: [Signal; 3] = [Signal::INTERRUPT, Signal::TERMINATE, Signal::HANG_UP];
    let (mut reader, writer) = io::pipe()?;
    let writer = writer.into_raw_fd();
    let is_nohup = exchange(libc::SIGHUP, None).sa_sigaction == libc::SIG_IGN;
    for (index, signal) in (0u8..).zip(REQUESTS) {
        if signal == Signal::HANG_UP && is_nohup {
            continue;
        }
        // The handler decides: by the time a thread looked, a `once` listener could be gone.
        let relay = move || {
            if CAUGHT.load(Ordering::SeqCst) & bit(signal.number) == 0 {
                // SAFETY: the descriptor is never closed, and the buffer holds one byte.
                unsafe { libc::write(writer, [index].as_ptr().cast(), 1) };
            }
        };
        // SAFETY: `relay` only reads an atomic and calls `write`, which a handler may.
        unsafe { signal_hook::low_level::register(signal.number, relay) }?;
    }
    spawn(move || {
        let mut index = [0];
        while reader.read_exact(&mut index).is_ok() {
            react(REQUESTS[usize::from(index[0])]);
        }
    })
}

/// From now on, Ctrl-C no longer ends the process. It calls `react` on a thread of its own,
/// whether or not a script listens for it too.
pub fn on_ctrl_c(mut react: impl FnMut() + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new([libc::SIGINT])?;
    spawn(move || signals.forever().for_each(|_| react()))
}

/// From now on, a write past `ulimit -f` fails with `EFBIG`, as in Node, and does not kill the process.
pub fn survive_file_size_limit() {
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// The number of the signal that killed a child process, if one did.
#[must_use]
pub fn fatal_signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}

fn spawn(listen: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name("jsrun-signal".into()).spawn(listen).map(drop)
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
