//! Which descriptors the poll reports on.
//!
//! Changes take effect just before the next poll, in the order made, as in libuv. A socket that
//! pauses and resumes in between costs nothing, and events come in Node's order.

use std::collections::VecDeque;
use std::io;
use std::os::fd::RawFd;

use jsrun_loop::{Id, Notice, Ready};
use jsrun_world::network::Wants;
use mio::unix::SourceFd;
use mio::{Interest, Registry, Token};
use rustc_hash::FxHashMap;

fn interest(wants: Wants) -> Option<Interest> {
    match (wants.read, wants.write) {
        (true, true) => Some(Interest::READABLE | Interest::WRITABLE),
        (true, false) => Some(Interest::READABLE),
        (false, true) => Some(Interest::WRITABLE),
        (false, false) => None,
    }
}

struct Watch {
    descriptor: RawFd,
    wanted: Wants,
    registered: Wants,
    is_referenced: bool,
}

impl Watch {
    fn register(&mut self, wants: Wants, handle: Id, registry: &Registry) -> io::Result<()> {
        let (source, token) = (&mut SourceFd(&self.descriptor), Token(handle.0 as usize));
        match (interest(self.registered), interest(wants)) {
            (None, Some(interest)) => registry.register(source, token, interest)?,
            (Some(_), Some(interest)) => registry.reregister(source, token, interest)?,
            (Some(_), None) => registry.deregister(source)?,
            (None, None) => {}
        }
        self.registered = wants;
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Watches {
    all: FxHashMap<Id, Watch>,
    changed: Vec<Id>,
}

impl Watches {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether the script waits for any of them.
    pub fn is_any_awaited(&self) -> bool {
        self.all.values().any(|it| it.wanted.write || it.wanted.read && it.is_referenced)
    }

    pub fn set_referenced(&mut self, handle: Id, referenced: bool) {
        self.all.entry(handle).and_modify(|watch| watch.is_referenced = referenced);
    }

    pub fn set(&mut self, handle: Id, descriptor: RawFd, wanted: Wants) {
        let idle = Wants::default();
        let new = Watch { descriptor, wanted: idle, registered: idle, is_referenced: true };
        let watch = self.all.entry(handle).or_insert(new);
        if watch.wanted != wanted {
            watch.wanted = wanted;
            self.changed.push(handle);
        }
    }

    /// Registering anew makes an edge-triggered poll report a state that still holds, ahead of
    /// later events, as libuv's level-triggered one does.
    pub fn rearm(&mut self, handle: Id, registry: &Registry) -> io::Result<()> {
        self.all
            .get_mut(&handle)
            .map_or(Ok(()), |watch| watch.register(watch.registered, handle, registry))
    }

    pub fn remove(&mut self, handle: Id, registry: &Registry) {
        if let Some(mut watch) = self.all.remove(&handle) {
            // If this fails, closing the descriptor does the same.
            watch.register(Wants::default(), handle, registry).ok();
        }
    }

    /// Applies the changes. A handle whose change fails gets the error as a message.
    pub fn apply(&mut self, registry: &Registry, ready: &mut VecDeque<Ready>) {
        for id in self.changed.drain(..) {
            if let Some(watch) = self.all.get_mut(&id)
                && watch.wanted != watch.registered
                && let Err(error) = watch.register(watch.wanted, id, registry)
            {
                ready.push_back(Ready { id, notice: Notice::Message(Box::new(error)) });
            }
        }
    }
}
