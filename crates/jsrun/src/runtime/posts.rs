//! Posts from other threads keep the loop alive while they are on their way.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use jsrun_host::{Callback, State};
use jsrun_loop::{DOOR, End, Host, Limit};

/// How many have been sent and not yet delivered.
#[derive(Clone, Default)]
pub(crate) struct Posts(pub Arc<AtomicUsize>);

impl Posts {
    pub fn any(&self) -> bool {
        self.0.load(Ordering::SeqCst) > 0
    }

    /// Runs the loop, which does not drain before they have come.
    pub fn run_loop<H>(&self, state: &State, host: &mut H, limit: Limit) -> Result<End, H::Stop>
    where
        H: Host<Callback = Callback>,
    {
        loop {
            let end = state.event_loop.run(host, limit)?;
            if end == End::Limit || !self.any() {
                return Ok(end);
            }
            state.event_loop.set_io_ref(DOOR, true);
        }
    }
}
