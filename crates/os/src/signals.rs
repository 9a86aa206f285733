//! Catching and sending signals.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::os::fd::IntoRawFd;
use std::sync::atomic::{AtomicU64, Ordering};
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
            thread::Builder::new().name("jsrun-signal".into()).spawn(relay).map(|_| thread)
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

/// From now on calls `react`, on a thread of its own, with each of `signals` that arrives while no
/// script listens for it. Such a signal no longer ends the process. Under `nohup`, a hang-up stays
/// ignored.
pub fn on_unheard(
    signals: &[c_int],
    mut react: impl FnMut(c_int) + Send + 'static,
) -> io::Result<()> {
    let (mut reader, writer) = io::pipe()?;
    let writer = writer.into_raw_fd();
    let is_nohup = exchange(libc::SIGHUP, None).sa_sigaction == libc::SIG_IGN;
    for &signal in signals.iter().filter(|&&signal| signal != libc::SIGHUP || !is_nohup) {
        // The handler decides: by the time a thread looked, a `once` listener could be gone.
        let relay = move || {
            if CAUGHT.load(Ordering::SeqCst) & bit(signal) == 0 {
                // SAFETY: the descriptor is never closed, and the buffer holds one byte.
                unsafe { libc::write(writer, [signal as u8].as_ptr().cast(), 1) };
            }
        };
        // SAFETY: `relay` only reads an atomic and calls `write`, which a handler may.
        unsafe { signal_hook::low_level::register(signal, relay) }?;
    }
    let listen = move || {
        let mut signal = [0];
        while reader.read_exact(&mut signal).is_ok() {
            react(signal[0].into());
        }
    };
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
