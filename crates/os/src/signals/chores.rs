//! What must be done before the process ends, even if a signal ends it: sending gathered output,
//! restoring the terminal, removing a socket's file.

use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak, mpsc};
use std::thread;
use std::time::Duration;

use super::relay;
use super::subscriptions::{Rank, Subscription};

/// The signals that end a process from outside, and that it can catch.
pub(super) const FATAL: &[i32] = &[
    libc::SIGHUP,
    libc::SIGINT,
    libc::SIGQUIT,
    libc::SIGABRT,
    libc::SIGUSR1,
    libc::SIGUSR2,
    libc::SIGPIPE,
    libc::SIGALRM,
    libc::SIGTERM,
    libc::SIGXCPU,
    libc::SIGXFSZ,
    libc::SIGVTALRM,
    libc::SIGPROF,
    libc::SIGSYS,
    #[cfg(target_os = "linux")]
    libc::SIGIO,
    #[cfg(target_os = "linux")]
    libc::SIGPWR,
];
/// A reader that takes no output must not keep the process alive for longer than this.
const PATIENCE: Duration = Duration::from_secs(1);

type Work = dyn Fn() + Send + Sync;

static LIST: Mutex<List> = Mutex::new(List { chores: Vec::new(), vigil: Weak::new() });
/// Held by the thread that is ending the process.
static ENDING: Mutex<()> = Mutex::new(());

struct List {
    chores: Vec<Weak<Work>>,
    vigil: Weak<Vec<Subscription>>,
}

fn lock<T>(mutex: &'static Mutex<T>) -> MutexGuard<'static, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Work to do if the process exits or is ended by a signal. Dropping this calls it off.
pub struct LastChore {
    _work: Arc<Work>,
    /// Fatal signals are caught only while there is a chore.
    _vigil: Arc<Vec<Subscription>>,
}

impl LastChore {
    /// `work` will run on another thread, and has a second to finish.
    pub fn new(work: impl Fn() + Send + Sync + 'static) -> Self {
        static AT_EXIT: Once = Once::new();
        extern "C" fn at_exit() {
            drop(do_chores());
        }
        // SAFETY: the function takes nothing and does not unwind.
        AT_EXIT.call_once(|| _ = unsafe { libc::atexit(at_exit) });

        let (mut list, work) = (lock(&LIST), Arc::new(work) as Arc<Work>);
        let vigil = list.vigil.upgrade().unwrap_or_else(|| {
            let unclaimed = FATAL.iter().filter(|&&signal| relay::is_unclaimed(signal));
            let catch = |&signal| Subscription::new(signal, Rank::Bystander, || ()).ok();
            Arc::new(unclaimed.filter_map(catch).collect())
        });
        list.vigil = Arc::downgrade(&vigil);
        list.chores.retain(|chore| chore.strong_count() > 0);
        list.chores.push(Arc::downgrade(&work));
        Self { _work: work, _vigil: vigil }
    }
}

/// Runs short work, on one thread at a time. A fatal signal that comes meanwhile ends the process
/// when it is done.
pub fn without_stopping<T>(work: impl FnOnce() -> T) -> T {
    let (_catches_signals, _ending) = (LastChore::new(|| ()), lock(&ENDING));
    work()
}

/// Does every chore, side by side. No other thread can end the process while the result is held.
pub(crate) fn do_chores() -> MutexGuard<'static, ()> {
    let ending = lock(&ENDING);
    let (busy, all_done) = mpsc::channel::<()>();
    for work in lock(&LIST).chores.iter().filter_map(Weak::upgrade) {
        let busy = busy.clone();
        thread::Builder::new().spawn(move || (work(), drop(busy))).ok();
    }
    drop(busy);
    all_done.recv_timeout(PATIENCE).ok();
    ending
}

/// Lets `signal` end the process, if that is its default action.
pub(super) fn succumb_to(signal: i32) {
    if FATAL.contains(&signal) {
        let _ending = do_chores();
        relay::give_default_action(signal);
        // `kill` may return while the signal still waits for another thread, and `raise` does
        // nothing if this thread blocks it.
        // SAFETY: both take any numbers.
        unsafe { (libc::kill(libc::getpid(), signal), libc::raise(signal)) };
    }
}
