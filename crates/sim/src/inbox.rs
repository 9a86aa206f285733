//! What other threads have sent to a loop on the virtual clock.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::Waker;

use jsrun_loop::{Id, Message, Notice, Ready, Remote};
use rustc_hash::FxBuildHasher;

#[derive(Default)]
pub(crate) struct Inbox {
    mail: Mutex<Mail>,
    arrived: Condvar,
    /// That of the thread which waits for all, if this is another's.
    first: Option<Arc<Inbox>>,
}

#[derive(Default)]
struct Mail {
    messages: Vec<Ready>,
    /// Whether a message or a bare wake-up has come since the last poll.
    is_woken: bool,
    /// The same, since the script last blocked.
    is_nudged: bool,
    /// The same for any of the threads, since the last look at them.
    is_stirred: bool,
    waker: Option<Waker>,
}

impl Inbox {
    /// The inbox of a new thread.
    pub fn beside(self: &Arc<Self>) -> Arc<Self> {
        let first = self.first.as_ref().unwrap_or(self).clone();
        Arc::new(Self { first: Some(first), ..Self::default() })
    }

    fn lock(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_woken(&self) -> bool {
        self.lock().is_woken
    }

    pub fn is_nudged(&self) -> bool {
        self.lock().is_nudged
    }

    pub fn forget_nudge(&self) {
        self.lock().is_nudged = false;
    }

    pub fn calm(&self) {
        self.lock().is_stirred = false;
    }

    pub fn await_wake(&self) {
        drop(self.arrived.wait_while(self.lock(), |mail| !mail.is_woken));
    }

    pub fn await_stir(&self) {
        drop(self.arrived.wait_while(self.lock(), |mail| !mail.is_stirred));
    }

    /// Wakes `waker` once any of the threads has had mail since the last look at them.
    pub fn wake_on_stir(&self, waker: &Waker) {
        let mut mail = self.lock();
        if !mail.is_stirred {
            return mail.waker = Some(waker.clone());
        }
        drop(mail);
        waker.wake_by_ref();
    }

    pub fn take(&self, ready: &mut VecDeque<Ready>) {
        let mut mail = self.lock();
        mail.is_woken = false;
        ready.extend(mail.messages.drain(..));
    }

    /// Of the handles that have mail, in any order.
    pub fn fingerprint(&self) -> u64 {
        let add = |sum: u64, it: &Ready| sum.wrapping_add(FxBuildHasher.hash_one(it.id));
        self.lock().messages.iter().fold(0, add)
    }

    fn deliver(&self, message: Option<Ready>) {
        let mut mail = self.lock();
        mail.messages.extend(message);
        (mail.is_woken, mail.is_nudged) = (true, true);
        drop(mail);
        self.first.as_deref().unwrap_or(self).stir();
    }

    fn stir(&self) {
        let mut mail = self.lock();
        mail.is_stirred = true;
        let waker = mail.waker.take();
        drop(mail);
        self.arrived.notify_one();
        waker.into_iter().for_each(Waker::wake);
    }
}

impl Remote for Inbox {
    fn post(&self, id: Id, message: Message) {
        self.deliver(Some(Ready { id, notice: Notice::Message(message) }));
    }

    fn wake(&self) {
        self.deliver(None);
    }
}
