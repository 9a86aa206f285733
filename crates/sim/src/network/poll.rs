//! Which sockets the poll reports on, and in which order.
//!
//! A socket joins the queue when it becomes ready for what it is registered for, and is asked again
//! when it is reported. A change of registration takes effect just before the next poll.

use std::collections::VecDeque;

use jsrun_loop::{Id, Notice, Ready};
use jsrun_world::network::Wants;
use rustc_hash::FxHashMap;

use super::wire::Key;

struct Watch {
    thread: u32,
    handle: Id,
    wanted: Wants,
    registered: Wants,
    is_queued: bool,
}

impl Watch {
    fn news(&self, ready: Wants) -> Option<Ready> {
        let readable = ready.read && self.registered.read;
        let writable = ready.write && self.registered.write;
        let notice = Notice::Readiness { readable, writable };
        (readable || writable).then_some(Ready { id: self.handle, notice })
    }
}

#[derive(Default)]
pub(super) struct Poll {
    watches: FxHashMap<Key, Watch>,
    changed: Vec<Key>,
    queue: Vec<Key>,
    /// How many of each thread's sockets want to write.
    writers: FxHashMap<u32, usize>,
}

impl Poll {
    pub fn watch(&mut self, key: Key, (thread, handle): (u32, Id), wants: Wants) {
        let idle = Wants::default();
        let new = Watch { thread, handle, wanted: idle, registered: idle, is_queued: false };
        let watch = self.watches.entry(key).or_insert(new);
        let writers = self.writers.entry(thread).or_default();
        *writers = *writers + usize::from(wants.write) - usize::from(watch.wanted.write);
        if std::mem::replace(&mut watch.wanted, wants) != wants {
            self.changed.push(key);
        }
    }

    pub fn forget(&mut self, key: Key) {
        if let Some(watch) = self.watches.remove(&key).filter(|watch| watch.wanted.write) {
            self.writers.entry(watch.thread).and_modify(|writers| *writers -= 1);
        }
    }

    pub fn writers(&self, thread: u32) -> usize {
        self.writers.get(&thread).copied().unwrap_or(0)
    }

    /// Says what a socket is now ready for.
    pub fn touch(&mut self, key: Key, ready: Wants) {
        if let Some(watch) = self.watches.get_mut(&key)
            && watch.news(ready).is_some()
            && !std::mem::replace(&mut watch.is_queued, true)
        {
            self.queue.push(key);
        }
    }

    pub fn has_news(&mut self, thread: u32, readiness: impl Fn(Key) -> Wants) -> bool {
        self.apply_changes(&readiness);
        let own = |key| self.watches.get(&key).filter(|watch| watch.thread == thread);
        self.queue.iter().any(|&key| own(key).and_then(|it| it.news(readiness(key))).is_some())
    }

    pub fn report(
        &mut self,
        thread: u32,
        readiness: impl Fn(Key) -> Wants,
        ready: &mut VecDeque<Ready>,
    ) {
        self.apply_changes(&readiness);
        self.queue.retain(|&key| {
            let Some(watch) = self.watches.get_mut(&key) else { return false };
            if watch.thread == thread {
                watch.is_queued = false;
                ready.extend(watch.news(readiness(key)));
            }
            watch.is_queued
        });
    }

    fn apply_changes(&mut self, readiness: &impl Fn(Key) -> Wants) {
        for key in std::mem::take(&mut self.changed) {
            if let Some(watch) = self.watches.get_mut(&key) {
                watch.registered = watch.wanted;
                self.touch(key, readiness(key));
            }
        }
    }
}
