//! Stops a script from outside, since one that never returns to the loop cannot stop itself.

use std::time::{Duration, Instant};
use std::{io, thread};

use jsrun::Stream;

use crate::ending::{Ending, abandon};
use crate::trace::Tracer;

/// How long an interrupted runtime gets to report before the process ends without it. Only a
/// built-in that cannot be interrupted, such as a runaway regular expression, needs this.
pub const GRACE: Duration = Duration::from_secs(2);
const GLANCE: Duration = Duration::from_millis(100);

pub struct Watchdog {
    pub handle: jsrun::Handle,
    pub tracer: Option<Tracer>,
}

impl Watchdog {
    pub fn stop_after(self, delay: Duration, ending: Ending) -> io::Result<()> {
        let watch = move || {
            thread::sleep(delay);
            self.stop(ending);
        };
        thread::Builder::new().name("jsrun-watchdog".into()).spawn(watch).map(drop)
    }

    /// Interrupts the runtime, and ends the process if it does not respond.
    pub fn stop(&self, ending: Ending) {
        self.handle.interrupt();
        let mut deadline = Instant::now() + GRACE;
        while Instant::now() < deadline {
            thread::sleep(GLANCE);
            // `--until` ends in success, so a slow reader must get all that was printed.
            if ending == Ending::Until && (Stream::Out.is_backed_up() || Stream::Err.is_backed_up())
            {
                deadline = Instant::now() + GRACE;
            }
        }
        if let Some(tracer) = &self.tracer {
            tracer.rescue(ending);
        }
        abandon(ending);
    }
}
