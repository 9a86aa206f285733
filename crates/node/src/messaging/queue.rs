//! The part of a channel that any thread can reach.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use boa_engine::Context;
use jsrun_host::State;
use jsrun_loop::{Id, Message, Remote};
use jsrun_world::threads::Contact;

use super::form::Serialised;

pub(crate) enum Envelope {
    Value(Serialised),
    /// What a worker tells its parent of itself.
    Report(Message),
    /// The other end has closed.
    Close,
}

/// The messages for one port.
#[derive(Default)]
pub(crate) struct Queue(Mutex<Inner>);

#[derive(Default)]
struct Inner {
    envelopes: VecDeque<Envelope>,
    /// The port's loop and handle. It has none while it is itself on its way.
    owner: Option<(Arc<dyn Remote>, Id)>,
    /// Whether the owner will look again without being rung.
    is_rung: bool,
    is_closed: bool,
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, Inner> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sends from the runtime of `context`.
    pub fn send(self: &Arc<Self>, envelope: Envelope, contact: Contact, context: &Context) {
        let state = State::of(context);
        if let Envelope::Value(form) = &envelope {
            form.announce_sharing(&state);
        }
        let was_stopped = state.interrupt.is_set();
        state.meet(contact);
        // A thread that ran meanwhile has terminated this one, just before it spoke.
        let is_speech =
            matches!(envelope, Envelope::Value(_)) || matches!(contact, Contact::Print(_));
        if is_speech && !was_stopped && state.interrupt.is_set() {
            return;
        }
        match self.push(envelope) {
            Some((owner, port)) if Arc::ptr_eq(&owner, &state.world.driver.remote()) => {
                super::port::ring(port, context);
            }
            None => {}
            owner => {
                // The other thread may write to the same stream.
                state.flush().ok();
                ring(owner);
            }
        }
    }

    /// Sends from anywhere.
    pub fn post(&self, envelope: Envelope) {
        ring(self.push(envelope));
    }

    /// Gives the owner, if that must be rung.
    fn push(&self, envelope: Envelope) -> Option<(Arc<dyn Remote>, Id)> {
        let mut inner = self.lock();
        if inner.is_closed {
            // Ports in the envelope close as it is dropped, and one may tell this very queue.
            drop(inner);
            return None;
        }
        inner.envelopes.push_back(envelope);
        (!std::mem::replace(&mut inner.is_rung, true)).then(|| inner.owner.clone())?
    }

    /// Moves all that has come into `held`, which is empty. If nothing has, the next message rings.
    pub(super) fn collect(&self, held: &mut VecDeque<Envelope>) {
        let mut inner = self.lock();
        std::mem::swap(&mut inner.envelopes, held);
        inner.is_rung = !held.is_empty();
    }

    /// Changes the owner, and takes back what the last one `held`. Says whether messages wait.
    pub(super) fn hand_to(
        &self,
        owner: Option<(Arc<dyn Remote>, Id)>,
        mut held: VecDeque<Envelope>,
    ) -> bool {
        let mut inner = self.lock();
        held.append(&mut inner.envelopes);
        *inner = Inner { envelopes: held, owner, is_rung: false, is_closed: false };
        !inner.envelopes.is_empty()
    }
}

fn ring(owner: Option<(Arc<dyn Remote>, Id)>) {
    if let Some((owner, port)) = owner {
        owner.post(port, Box::new(()));
    }
}

/// One end of a channel. It closes as it is dropped.
#[derive(Default)]
pub(crate) struct End {
    pub own: Arc<Queue>,
    /// A broadcast channel has none.
    pub peer: Option<Arc<Queue>>,
}

impl End {
    pub fn pair() -> [Self; 2] {
        let [one, other] = <[Arc<Queue>; 2]>::default();
        [Self { own: one.clone(), peer: Some(other.clone()) }, Self { own: other, peer: Some(one) }]
    }
}

impl Drop for End {
    fn drop(&mut self) {
        let closed = Inner { is_closed: true, ..Inner::default() };
        let lost = std::mem::replace(&mut *self.own.lock(), closed);
        drop(lost);
        self.peer.take().inspect(|peer| peer.post(Envelope::Close));
    }
}
