//! Ending runaway programs before the system does.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;

use jsrun_os::memory;

use super::Handle;

/// A limit on the resident memory of the whole process. When it is passed, each runtime that was
/// built with it ends with [`Error::MemoryLimit`](crate::Error::MemoryLimit).
///
/// Clones share one thread, which looks at the process only while that is busy.
#[derive(Clone)]
pub struct MemoryLimit(Arc<Watch>);

struct Watch {
    runtimes: Mutex<Vec<Weak<Handle>>>,
    /// The limit in bytes once it has been passed, and zero until then.
    passed: AtomicU64,
}

/// One runtime's place under a limit.
pub(super) struct Guard {
    limit: MemoryLimit,
    _handle: Arc<Handle>,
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
        let watch = Arc::new(Watch { runtimes: Mutex::default(), passed: AtomicU64::new(0) });
        let watched = Arc::downgrade(&watch);
        thread::Builder::new().name("jsrun-memory".into()).spawn(move || {
            memory::await_activity();
            let limit =
                bytes.unwrap_or_else(|| LARGEST_DEFAULT.min(memory::allowed() / 4 * 3)).max(1);
            while let Some(watch) = watched.upgrade() {
                let resident = memory::resident();
                if resident > limit && watch.stop_all(limit) && resident - limit > limit / 4 {
                    last_resort(limit);
                }
                drop(watch);
                memory::await_activity();
            }
        })?;
        Ok(Self(watch))
    }

    pub(super) fn guard(self, handle: Handle) -> Guard {
        let handle = Arc::new(handle);
        let mut runtimes = self.0.runtimes.lock().unwrap_or_else(PoisonError::into_inner);
        runtimes.retain(|runtime| runtime.strong_count() > 0);
        runtimes.push(Arc::downgrade(&handle));
        drop(runtimes);
        Guard { limit: self, _handle: handle }
    }
}

impl Watch {
    /// Says whether they had been told before.
    fn stop_all(&self, limit: u64) -> bool {
        let told = self.passed.swap(limit, Ordering::SeqCst) > 0;
        let runtimes = self.runtimes.lock().unwrap_or_else(PoisonError::into_inner);
        runtimes.iter().filter_map(Weak::upgrade).for_each(|runtime| runtime.interrupt());
        told
    }
}

impl Guard {
    /// The limit in bytes, if it has been passed.
    pub fn passed(&self) -> Option<u64> {
        Some(self.limit.0.passed.load(Ordering::SeqCst)).filter(|&limit| limit > 0)
    }
}
