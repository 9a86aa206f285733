//! Ending runaway programs before the system does.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::thread;

use jsrun_os::memory;

use super::Handle;

/// A limit on the resident memory of the whole process. When it is passed, each runtime that was
/// built with it and is there at the time ends with [`Error::MemoryLimit`](crate::Error::MemoryLimit).
///
/// Clones share one thread, which looks at the process only while that is busy.
#[derive(Clone)]
pub struct MemoryLimit(Arc<Watch>);

struct Watch {
    /// The default takes system calls to find, so it waits for the first look.
    bytes: OnceLock<u64>,
    runtimes: Mutex<Vec<Weak<Guard>>>,
}

/// One runtime's place under a limit.
pub(super) struct Guard {
    /// Keeps the limit's thread watching.
    _limit: MemoryLimit,
    handle: Handle,
    /// The limit in bytes, once it has been passed in this runtime's life.
    passed: OnceLock<u64>,
}

/// What V8 allows a heap on a large machine.
const LARGEST_DEFAULT: u64 = 4 << 30;

impl MemoryLimit {
    /// A limit of `bytes`. Without a number it is 4 GiB, or three quarters of what the system
    /// allows this process if that is less.
    ///
    /// A built-in that allocates without pause cannot be stopped, so `last_resort` is called with
    /// the limit if memory still grows a quarter beyond it. It may end the process.
    pub fn new(
        bytes: Option<u64>,
        last_resort: impl Fn(u64) + Send + 'static,
    ) -> std::io::Result<Self> {
        let limit = Self::unwatched(bytes);
        let watched = Arc::downgrade(&limit.0);
        thread::Builder::new().name("jsrun-memory".into()).spawn(move || {
            memory::await_activity();
            while watched.upgrade().map(|watch| watch.look(&last_resort)).is_some() {
                memory::await_activity();
            }
        })?;
        Ok(limit)
    }

    /// The same limit with no thread of its own, for a program that has one to spare. It is in
    /// force once that thread calls [`watch`](Self::watch).
    pub fn unwatched(bytes: Option<u64>) -> Self {
        let bytes = bytes.map(OnceLock::from).unwrap_or_default();
        Self(Arc::new(Watch { bytes, runtimes: Mutex::default() }))
    }

    /// Enforces the limit on this thread, with a `last_resort` as in [`new`](Self::new).
    pub fn watch(&self, last_resort: impl Fn(u64)) -> ! {
        loop {
            self.0.look(&last_resort);
            memory::await_activity();
        }
    }

    pub(super) fn guard(self, handle: Handle) -> Arc<Guard> {
        let guard = Arc::new(Guard { _limit: self.clone(), handle, passed: OnceLock::new() });
        let mut runtimes = self.0.runtimes.lock().unwrap_or_else(PoisonError::into_inner);
        runtimes.retain(|runtime| runtime.strong_count() > 0);
        runtimes.push(Arc::downgrade(&guard));
        guard
    }
}

impl Watch {
    fn look(&self, last_resort: impl Fn(u64)) {
        let limit = *self.bytes.get_or_init(|| LARGEST_DEFAULT.min(memory::allowed() / 4 * 3));
        let (limit, resident) = (limit.max(1), memory::resident());
        if resident > limit && self.stop_all(limit) && resident - limit > limit / 4 {
            last_resort(limit);
        }
    }

    /// Says whether one of them had been told before, and is still there.
    fn stop_all(&self, limit: u64) -> bool {
        let runtimes = self.runtimes.lock().unwrap_or_else(PoisonError::into_inner);
        runtimes.iter().filter_map(Weak::upgrade).fold(false, |any_told, runtime| {
            let told = runtime.passed.set(limit).is_err();
            runtime.handle.interrupt();
            any_told || told
        })
    }
}

impl Guard {
    /// The limit in bytes, if it has been passed.
    pub fn passed(&self) -> Option<u64> {
        self.passed.get().copied()
    }
}
