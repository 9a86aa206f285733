//! Who hears each signal. A process has one action for a signal, however many runtimes it holds.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::relay::{self, Installed};

/// When a subscriber hears a signal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rank {
    /// Always.
    Listener,
    /// If there is no listener.
    Fallback,
    /// Never. It only has the signal caught, so that the process can tidy up before it dies.
    Bystander,
}

type Reaction = Arc<dyn Fn() + Send + Sync>;

/// One signal's subscribers, for whom it is caught.
struct Audience {
    members: Vec<(Rank, Reaction)>,
    _handler: Installed,
}

static AUDIENCES: Mutex<BTreeMap<i32, Audience>> = Mutex::new(BTreeMap::new());

fn audiences() -> MutexGuard<'static, BTreeMap<i32, Audience>> {
    AUDIENCES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Has `react` called on the relay's thread. When the last is dropped, the signal does what it did before.
pub(crate) struct Subscription {
    signal: i32,
    react: Reaction,
}

impl Subscription {
    pub fn new(
        signal: i32,
        rank: Rank,
        react: impl Fn() + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let (mut audiences, react) = (audiences(), Arc::new(react) as Reaction);
        let mut audience = match audiences.remove(&signal) {
            Some(audience) => audience,
            None => {
                relay::start(deliver)?;
                Audience { members: Vec::new(), _handler: Installed::new(signal)? }
            }
        };
        audience.members.push((rank, Arc::clone(&react)));
        audiences.insert(signal, audience);
        Ok(Self { signal, react })
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut audiences = audiences();
        if let Some(Audience { members, .. }) = audiences.get_mut(&self.signal) {
            members.retain(|(_, react)| !Arc::ptr_eq(react, &self.react));
            if members.is_empty() {
                audiences.remove(&self.signal);
            }
        }
    }
}

fn hearers(signal: i32) -> Vec<Reaction> {
    let audiences = audiences();
    let members = audiences.get(&signal).map_or(&[][..], |audience| &audience.members);
    let has_listener = members.iter().any(|member| member.0 == Rank::Listener);
    let rank = if has_listener { Rank::Listener } else { Rank::Fallback };
    members.iter().filter(|member| member.0 == rank).map(|member| Arc::clone(&member.1)).collect()
}

pub(super) fn is_heard(signal: i32) -> bool {
    !hearers(signal).is_empty()
}

fn deliver(signal: i32, is_unclaimed: bool) {
    match &hearers(signal)[..] {
        [] if is_unclaimed => super::chores::succumb_to(signal),
        hearers => hearers.iter().for_each(|react| react()),
    }
}
