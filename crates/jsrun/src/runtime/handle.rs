//! Reaching a runtime from other threads.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Weak};

use boa_engine::InterruptHandle;
use jsrun_loop::Remote;

/// Wakes, posts to or interrupts a runtime from any thread. It does not keep the loop alive, and does
/// nothing once the runtime is dropped.
///
/// ```
/// let mut runtime = jsrun::Runtime::builder().build()?;
/// let handle = runtime.handle();
/// std::thread::spawn(move || handle.interrupt());
/// assert!(matches!(runtime.exec("spin.js", "while (true) {}"), Err(jsrun::Error::Interrupted(_))));
/// # Ok::<(), jsrun::Error>(())
/// ```
#[derive(Clone)]
pub struct Handle {
    pub(crate) interrupt: InterruptHandle,
    pub(crate) remote: Arc<dyn Remote>,
    pub(crate) posts: Weak<AtomicUsize>,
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
