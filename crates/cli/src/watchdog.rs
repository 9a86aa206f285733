//! Stops a script from outside, since one that never returns to the loop cannot stop itself.

use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

use jsrun::MemoryLimit;

use crate::run::Ending;
use crate::trace::Tracer;

/// How long an interrupted runtime gets to report before the process ends without it. Only a
/// built-in that cannot be interrupted, such as a runaway regular expression, needs this.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Watchdog {
    pub handle: jsrun::Handle,
    pub tracer: Option<Tracer>,
}

impl Watchdog {
    pub fn stop_after(&self, delay: Duration, ending: Ending) {
        let watchdog = self.clone();
        thread::spawn(move || {
            thread::sleep(delay);
            watchdog.stop(ending);
        });
    }

    /// Interrupts the runtime, and ends the process if it does not respond.
    pub fn stop(&self, ending: Ending) {
        self.handle.interrupt();
        thread::sleep(GRACE);
        if let Some(tracer) = &self.tracer {
            tracer.rescue(ending);
        }
        crate::run::say("jsrun: stopped inside a built-in that did not return");
        std::process::exit(ending.code().into());
    }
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
