//! Reaching a runtime from other threads.

use std::sync::Arc;

use boa_engine::InterruptHandle;
use jsrun_loop::Remote;

/// Reaches a runtime from any thread. It does nothing once the runtime is dropped.
#[derive(Clone)]
pub struct Handle {
    pub(crate) interrupt: InterruptHandle,
    pub(crate) remote: Arc<dyn Remote>,
}

impl Handle {
    /// Ends the loop's wait, so that it turns once.
    pub fn wake(&self) {
        self.remote.wake();
    }

    /// Stops the running script, even inside `while (true) {}`, or ends the loop's wait.
    /// The runtime reports [`Outcome::Interrupted`](crate::Outcome::Interrupted) and can go on.
    pub fn interrupt(&self) {
        self.interrupt.interrupt();
        self.remote.wake();
    }
}
