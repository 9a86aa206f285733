//! The thread that scripts run on, and what the main thread does meanwhile.

use std::time::Duration;
use std::{io, panic, thread};

use jsrun::system;

use crate::memory;

/// Freed pages are kept this long for reuse.
const PURGE_DELAY: Duration = Duration::from_millis(500);
/// What Rust's own `main` gives after a panic.
const PANICKED: u8 = 101;

/// Runs `command` with room for deep recursion, and ends the process with the code that it gives.
/// Returns only if there is no thread to be had.
pub fn run(command: fn() -> u8) -> io::Error {
    exit_on_panic();
    // An ordinary exit would free the engine's heap object by object.
    let script = move || system::exit_at_once(command());
    if let Err(error) = thread::Builder::new().stack_size(jsrun::STACK_SIZE).spawn(script) {
        return error;
    }
    // A short script is over before its memory needs any care.
    system::await_activity();
    thread::Builder::new().name("jsrun-purge".into()).spawn(purge_after_activity).ok();
    memory::watch_memory()
}

/// The command is built without unwinding, which makes the engine quicker. So a panic would abort,
/// with the terminal raw and output still gathered.
fn exit_on_panic() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        report(panic);
        system::exit_at_once(PANICKED)
    }));
}

/// The allocator gives pages back only in the course of later work, which an idle server never does.
fn purge_after_activity() {
    loop {
        thread::sleep(PURGE_DELAY);
        mimalloc::collect(true);
        system::await_activity();
    }
}
