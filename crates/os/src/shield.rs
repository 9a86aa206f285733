//! Short work that a request to stop must not cut in two.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};

use signal_hook::{flag, low_level};

#[derive(Default)]
struct Shield {
    lowered: Arc<AtomicBool>,
    /// The signal that has come, or 0.
    pending: Arc<AtomicUsize>,
}

/// Runs `work`, on one thread at a time. A `SIGINT` or `SIGTERM` that comes meanwhile ends the
/// process when it is done, and at any other time at once.
pub fn without_stopping<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    static SHIELD: Mutex<Option<Shield>> = Mutex::new(None);
    let mut slot = SHIELD.lock().unwrap_or_else(PoisonError::into_inner);
    let is_new = slot.is_none();
    let Shield { lowered, pending } = slot.get_or_insert_default();
    for signal in [libc::SIGINT, libc::SIGTERM].into_iter().filter(|_| is_new) {
        // In this order, so that either the handler sees the shield or this thread sees the signal.
        flag::register_usize(signal, Arc::clone(pending), signal as usize)?;
        flag::register_conditional_default(signal, Arc::clone(lowered))?;
    }
    let set_lowered = |value| {
        lowered.store(value, SeqCst);
        match pending.load(SeqCst) {
            0 => Ok(()),
            signal => low_level::emulate_default_handler(signal as i32),
        }
    };
    set_lowered(false)?;
    let result = work();
    set_lowered(true).and(result)
}
