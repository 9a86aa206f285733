//! The process's one signal handler, which hands each signal to an ordinary thread.
//!
//! Crates such as signal-hook can never take their handler back. A library must, because a signal
//! that no script listens for any more belongs to the embedder again.

use std::ffi::c_void;
use std::io::{self, Read};
use std::os::fd::IntoRawFd;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};
use std::{mem, ptr, thread};

use libc::{SIG_DFL, SIG_IGN, c_int, sigaction, siginfo_t};

type DetailedHandler = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

/// More than the number of any signal that has a name.
const SIGNALS: usize = 32;

/// Where the handler writes, once the thread runs.
static PIPE: AtomicI32 = AtomicI32::new(-1);
static SLOTS: [Slot; SIGNALS] = [const { Slot::new() }; SIGNALS];

/// What the handler knows of one signal.
struct Slot {
    /// The handler that ours replaced, which still gets the signal. It has one of two signatures,
    /// and is in the field for that one.
    plain: AtomicUsize,
    detailed: AtomicUsize,
    /// Stops a circle, if that handler passes the signal on to ours.
    is_handling: AtomicBool,
}

impl Slot {
    const fn new() -> Self {
        let is_handling = AtomicBool::new(false);
        Self { plain: AtomicUsize::new(SIG_DFL), detailed: AtomicUsize::new(SIG_DFL), is_handling }
    }

    fn earlier(&self) -> [usize; 2] {
        [self.plain.load(SeqCst), self.detailed.load(SeqCst)]
    }
}

/// Starts the thread, unless it runs. It gives `deliver` each signal, and whether that
/// [was unclaimed](is_unclaimed) when it came. Callers take turns.
pub(super) fn start(deliver: fn(c_int, bool)) -> io::Result<()> {
    if PIPE.load(SeqCst) < 0 {
        let (mut reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        thread::Builder::new().name("jsrun-signal".into()).spawn(move || {
            let mut note = [0; 2];
            while reader.read_exact(&mut note).is_ok() {
                deliver(note[0].into(), note[1] == 1);
            }
        })?;
        PIPE.store(writer.into_raw_fd(), SeqCst);
    }
    Ok(())
}

/// Our handler's hold on one signal. Dropping it puts the earlier action back, unless the embedder
/// has set another since.
pub(super) struct Installed {
    signal: c_int,
    earlier: Option<sigaction>,
}

impl Installed {
    pub fn new(signal: c_int) -> io::Result<Self> {
        let slot = usize::try_from(signal).ok().and_then(|signal| SLOTS.get(signal));
        let slot = slot.ok_or_else(|| io::Error::from_raw_os_error(libc::EINVAL))?;
        let earlier = exchange(signal, None)?;
        // Others that borrow a signal for a while, as line editors do, may have put ours back.
        if earlier.sa_sigaction == ours() {
            return Ok(Self { signal, earlier: None });
        }
        let is_detailed = earlier.sa_flags & libc::SA_SIGINFO != 0;
        let handler_if = |fits: bool| if fits { earlier.sa_sigaction } else { SIG_DFL };
        slot.plain.store(handler_if(!is_detailed), SeqCst);
        slot.detailed.store(handler_if(is_detailed), SeqCst);
        let mut action = earlier;
        (action.sa_sigaction, action.sa_flags) = (ours(), libc::SA_SIGINFO | libc::SA_RESTART);
        exchange(signal, Some(&action)).map(|_| Self { signal, earlier: Some(earlier) })
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        if handler_of(self.signal) == ours() {
            exchange(self.signal, self.earlier.as_ref()).ok();
        }
    }
}

/// Whether `signal` would have its default action, but for our handler.
pub(super) fn is_unclaimed(signal: c_int) -> bool {
    let handler = handler_of(signal);
    handler == SIG_DFL || handler == ours() && SLOTS[signal as usize].earlier() == [SIG_DFL; 2]
}

pub(super) fn give_default_action(signal: c_int) {
    // SAFETY: this installs no handler.
    unsafe { libc::signal(signal, SIG_DFL) };
}

pub(super) fn is_ignored(signal: c_int) -> bool {
    handler_of(signal) == SIG_IGN
}

fn ours() -> usize {
    handle as DetailedHandler as usize
}

fn handler_of(signal: c_int) -> usize {
    exchange(signal, None).map_or(SIG_IGN, |action| action.sa_sigaction)
}

/// Gives the action for `signal`, and installs `new` in its place.
fn exchange(signal: c_int, new: Option<&sigaction>) -> io::Result<sigaction> {
    // SAFETY: all zeros is a valid `sigaction`, and `new` has our handler or one that this gave.
    unsafe {
        let mut old = mem::zeroed();
        match sigaction(signal, new.map_or(ptr::null(), ptr::from_ref), &raw mut old) {
            0 => Ok(old),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

/// Uses only atomics, `sigaction` and `write`, as a handler may.
extern "C" fn handle(signal: c_int, details: *mut siginfo_t, context: *mut c_void) {
    let slot = &SLOTS[signal as usize];
    // This may also be the same signal again, on another thread. No child's end may be missed, and
    // one that is told twice does no harm.
    let is_nested = slot.is_handling.swap(true, SeqCst);
    if is_nested && signal != libc::SIGCHLD {
        return;
    }
    let interrupted = errno::errno();
    let note = [signal as u8, is_unclaimed(signal).into()];
    // SAFETY: the pipe is never closed, and each address is that of a handler with this signature.
    unsafe {
        libc::write(PIPE.load(SeqCst), note.as_ptr().cast(), note.len());
        match slot.earlier() {
            _ if is_nested => return errno::set_errno(interrupted),
            [SIG_DFL | SIG_IGN, SIG_DFL | SIG_IGN] => {}
            [SIG_DFL, detailed] => {
                mem::transmute::<usize, DetailedHandler>(detailed)(signal, details, context);
            }
            [plain, _] => mem::transmute::<usize, extern "C" fn(c_int)>(plain)(signal),
        }
    }
    errno::set_errno(interrupted);
    slot.is_handling.store(false, SeqCst);
}
