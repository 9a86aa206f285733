//! The thread that scripts run on, and what the process does about its memory.

use std::sync::mpsc;
use std::time::Duration;
use std::{io, panic, thread};

/// Freed pages are kept this long for reuse.
const PURGE_DELAY: Duration = Duration::from_millis(500);

/// Runs `command` with room for deep recursion. The thread never ends, because ending it would
/// free the engine's heap object by object, only for the process to exit.
pub fn run<T: Send + 'static>(
    command: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    let (sender, result) = mpsc::channel();
    let script_thread = thread::Builder::new().stack_size(jsrun::STACK_SIZE).spawn(move || {
        sender.send(command()).ok();
        loop {
            thread::park();
        }
    })?;
    let result = result.recv_timeout(PURGE_DELAY).or_else(|_| {
        thread::Builder::new().spawn(purge_after_activity).ok();
        result.recv()
    });
    result.unwrap_or_else(|_| panic::resume_unwind(script_thread.join().unwrap_err()))
}

/// The allocator gives pages back only in the course of later work, which an idle server never does.
fn purge_after_activity() {
    loop {
        mimalloc::collect(true);
        jsrun::system::await_activity();
        thread::sleep(PURGE_DELAY);
    }
}
