//! A limit in real time on code that never returns to the loop.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const BETWEEN_RINGS: Duration = Duration::from_millis(1);

/// Rings on a thread of its own, from its limit until it is dropped.
pub(crate) struct Bell(Option<(Sender<()>, JoinHandle<()>)>);

impl Bell {
    pub fn after(mut wait: Duration, ring: Box<dyn Fn() + Send>) -> io::Result<Self> {
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new().name("jsrun-bell".into()).spawn(move || {
            while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                ring();
                wait = BETWEEN_RINGS;
            }
        })?;
        Ok(Self(Some((stop, thread))))
    }
}

impl Drop for Bell {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}
