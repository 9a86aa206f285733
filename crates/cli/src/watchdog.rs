//! Stops a script from outside, since one that never returns to the loop cannot stop itself.

use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

use jsrun::MemoryLimit;

/// How long an interrupted runtime gets to report before the process ends without it. Only a
/// built-in that cannot be interrupted, such as a runaway regular expression, needs this.
const GRACE: Duration = Duration::from_secs(2);

/// Interrupts the runtime after `delay`, and exits with `code` if it does not respond.
pub fn start(handle: jsrun::Handle, delay: Duration, code: u8) {
    thread::spawn(move || {
        thread::sleep(delay);
        handle.interrupt();
        thread::sleep(GRACE);
        eprintln!("jsrun: stopped inside a built-in that did not return");
        std::process::exit(code.into());
    });
}

/// The process's one limit on memory, unless the system has no thread to watch it with.
pub fn memory_limit(bytes: Option<u64>) -> Option<MemoryLimit> {
    static LIMIT: OnceLock<Option<MemoryLimit>> = OnceLock::new();
    let give_up = |limit| {
        let error = jsrun::Error::MemoryLimit { limit, frames: Vec::new() };
        std::process::exit(crate::run::failed(&error).into());
    };
    LIMIT.get_or_init(|| MemoryLimit::new(bytes, give_up).ok()).clone()
}
