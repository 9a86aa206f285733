//! Messages from other threads, on their way to the poll phase.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Thread};

use jsrun_loop::{Id, Message, Notice, Ready, Remote};
use mio::Waker;

pub(crate) struct Inbox {
    messages: Mutex<Vec<Ready>>,
    /// Set from a wake-up until the next `take`, so that a burst costs one system call.
    woken: AtomicBool,
    waker: Waker,
    /// The loop's thread, which is parked while its script blocks.
    thread: Thread,
}

impl Inbox {
    pub fn new(waker: Waker) -> Self {
        Self {
            messages: Mutex::default(),
            woken: AtomicBool::new(false),
            waker,
            thread: thread::current(),
        }
    }

    pub fn was_woken(&self) -> bool {
        self.woken.load(Ordering::SeqCst)
    }

    pub fn take(&self, ready: &mut VecDeque<Ready>) {
        if self.was_woken() {
            self.woken.store(false, Ordering::SeqCst);
            ready.extend(self.messages.lock().unwrap_or_else(PoisonError::into_inner).drain(..));
        }
    }
}

impl Remote for Inbox {
    fn post(&self, id: Id, message: Message) {
        let ready = Ready { id, notice: Notice::Message(message) };
        self.messages.lock().unwrap_or_else(PoisonError::into_inner).push(ready);
        self.wake();
    }

    fn wake(&self) {
        self.thread.unpark();
        if !self.woken.swap(true, Ordering::SeqCst) {
            self.waker.wake().expect("the waker's descriptor is open");
        }
    }
}
