//! Read-only views of what is waiting.

use super::EventLoop;
use super::immediates::Work;
use crate::{Id, Kind, ListInfo, Priority, Reading, TimerInfo};

/// One piece of waiting work.
#[derive(Debug)]
pub struct Pending<'a, T> {
    /// Its id.
    pub id: Id,
    /// Its queue.
    pub kind: Kind,
    /// Whether it keeps the loop alive.
    pub referenced: bool,
    /// Whether it is a referenced handle that awaits nothing, and so does not.
    pub idle: bool,
    /// What a request or handle was opened as.
    pub label: Option<&'static str>,
    /// A timer's start and duration.
    pub timer: Option<TimerInfo>,
    /// Its priority, if it is in a browser's task queue.
    pub priority: Option<Priority>,
    /// Whether it is an interval.
    pub repeats: bool,
    /// Its callback, unless that is running.
    pub callback: Option<&'a T>,
}

impl<'a, T> Pending<'a, T> {
    fn new(id: Id, kind: Kind, referenced: bool, callback: Option<&'a T>) -> Self {
        Self {
            id,
            kind,
            referenced,
            idle: false,
            label: None,
            timer: None,
            priority: None,
            repeats: false,
            callback,
        }
    }
}

impl<T> EventLoop<T> {
    /// The duration lists, laid out as in [`TimerStore::lists`](crate::TimerStore::lists).
    pub fn lists(&self) -> Vec<ListInfo> {
        self.timers.borrow().store.lists().collect()
    }

    /// Whether a timers phase would now begin a pass.
    pub fn is_timer_due(&self) -> bool {
        self.timers.borrow().is_due(self.driver.now(Reading::Peek).millis())
    }

    /// The label of an open request or handle.
    pub fn label(&self, id: Id) -> Option<&'static str> {
        self.io.borrow().sources.get(&id).map(|source| source.label)
    }

    /// How many timers keep the loop alive, the running one included.
    pub fn referenced_timers(&self) -> usize {
        self.timers.borrow().referenced
    }

    /// Shows `visit` all waiting work, each queue in its order. `visit` must not change the loop.
    pub fn visit_pending(&self, mut visit: impl FnMut(Pending<'_, T>)) {
        for tick in self.ticks.borrow().iter() {
            visit(Pending::new(tick.id, Kind::Tick, true, Some(&tick.callback)));
        }

        let io = self.io.borrow();
        let mut sources: Vec<_> = io.sources.iter().filter(|&(&id, _)| id != super::DOOR).collect();
        sources.sort_unstable_by_key(|&(id, _)| id);
        for (&id, source) in sources {
            let work =
                Pending::new(id, source.kind, source.keeps_alive(), source.callback.as_ref());
            visit(Pending { label: Some(source.label), idle: source.is_idle(), ..work });
        }
        let batch = io.batch.iter().rev().map(|(kind, task)| (*kind, task));
        let deferred = io.deferred.iter().map(|task| (Kind::Deferred, task));
        let closing = io.closing.iter().rev().map(|task| (Kind::Close, task));
        for (kind, task) in batch.chain(deferred).chain(closing) {
            visit(Pending::new(task.id, kind, true, Some(&task.callback)));
        }

        let timers = self.timers.borrow();
        let store = &timers.store;
        let queued = timers.queued().filter_map(|key| store.info(key).zip(store.get(key)));
        for (info, timer) in
            queued.chain(store.lists().flat_map(|list| store.timers(list.duration)))
        {
            let callback = timer.callback.as_ref();
            let work = Pending::new(info.key.id(), timer.kind, timer.referenced, callback);
            let priority = (!info.waiting).then_some(timer.priority);
            visit(Pending { timer: Some(info), priority, repeats: timer.repeats, ..work });
        }

        for immediate in &self.immediates.borrow().queue {
            if let Work::Call(callback) = &immediate.work {
                visit(Pending::new(
                    immediate.id,
                    Kind::Immediate,
                    immediate.referenced,
                    Some(callback),
                ));
            }
        }
    }
}
