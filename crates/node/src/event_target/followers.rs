//! The signals that `AbortSignal.any` makes follow their sources.
//!
//! A source may outlive millions of followers, so it keeps only those alive that have a listener.

use std::cell::Cell;
use std::collections::BTreeMap;

use boa_engine::{Context, Finalize, JsObject, JsResult, Trace};
use boa_gc::{Gc, WeakGc};
use jsrun_host::bind;

use super::abort::{ABORT, with_state};
use super::target::Target;

const FIRST_SWEEP: usize = 64;

/// A follower's tie to its sources, which lives as long as the follower.
#[derive(Trace, Finalize)]
pub(super) struct Following {
    /// Followers abort in the order in which they were made.
    number: u64,
    follower: JsObject<Target>,
    /// None of these is itself a follower.
    pub sources: Vec<JsObject<Target>>,
    is_kept: Cell<bool>,
}

#[derive(Default, Trace, Finalize)]
pub(super) struct Followers {
    all: BTreeMap<u64, Hold>,
    sweep_at: usize,
}

#[derive(Trace, Finalize)]
enum Hold {
    Strong(Gc<Following>),
    Weak(WeakGc<Following>),
}

impl Hold {
    fn get(&self) -> Option<Gc<Following>> {
        match self {
            Self::Strong(following) => Some(following.clone()),
            Self::Weak(following) => following.upgrade(),
        }
    }
}

impl Followers {
    pub fn living(&self) -> impl Iterator<Item = JsObject<Target>> {
        self.all.values().filter_map(Hold::get).map(|following| following.follower.clone())
    }

    fn hold(&mut self, number: u64, hold: Hold) {
        self.all.insert(number, hold);
        if self.all.len() >= self.sweep_at + FIRST_SWEEP {
            self.all.retain(|_, hold| hold.get().is_some());
            self.sweep_at = 2 * self.all.len();
        }
    }
}

#[derive(Default)]
struct Made(Cell<u64>);

pub(super) fn follow(
    follower: &JsObject<Target>,
    sources: Vec<JsObject<Target>>,
    context: &mut Context,
) -> JsResult<()> {
    let made = bind::local(context, |_| Ok(Made::default()))?;
    let number = made.0.replace(made.0.get() + 1);
    let following =
        Gc::new(Following { number, follower: follower.clone(), sources, is_kept: false.into() });
    with_state(follower, |state| state.following = Some(following.clone()));
    tell_sources(&following);
    Ok(())
}

/// Called when a target's listeners have changed.
#[inline]
pub(super) fn review(target: &JsObject<Target>) {
    let Some(following) = with_state(target, |state| state.following.clone()).flatten() else {
        return;
    };
    let is_heard = target.borrow().data().table.count(&ABORT) > 0;
    if following.is_kept.replace(is_heard) != is_heard {
        tell_sources(&following);
    }
}

fn tell_sources(following: &Gc<Following>) {
    for source in &following.sources {
        let hold = match following.is_kept.get() {
            true => Hold::Strong(following.clone()),
            false => Hold::Weak(WeakGc::new(following)),
        };
        with_state(source, |state| {
            state.followers.get_or_insert_default().hold(following.number, hold)
        });
    }
}

/// Called once the follower has aborted.
pub(super) fn leave(following: &Following) {
    for source in &following.sources {
        with_state(source, |state| state.followers.as_mut()?.all.remove(&following.number));
    }
}
