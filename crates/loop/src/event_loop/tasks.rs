//! A browser's task queue, which takes the place of the timers phase.
//!
//! Every task is a timer of the store. One with no delay joins the queue as it is made. Any other
//! joins when the loop finds it due, which it looks for before each task. The queue runs by priority,
//! and then in order of joining.

use std::collections::BTreeMap;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::timers::{Timer, Timers};
use super::{EventLoop, Limit};
use crate::event::Events;
use crate::{Event, Host, Id, Kind, Priority, Reading, Time, TimerKey, Turn};

#[derive(Default)]
pub(super) struct Tasks {
    /// A timer that is cleared or refreshed leaves its entry behind, to be skipped.
    queue: BTreeMap<(Priority, u64), TimerKey>,
    /// When each task in the queue joined it.
    orders: FxHashMap<Id, u64>,
    last_order: u64,
    /// How many more may run before the loop polls again.
    left: Option<usize>,
}

impl Tasks {
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    fn is_rendering(&self) -> bool {
        self.queue.keys().next().is_some_and(|first| first.0 == Priority::Rendering)
    }
}

impl<T> Timers<T> {
    /// Moves a timer to the back of the queue.
    pub fn enqueue(&mut self, key: TimerKey, events: &Events) {
        let Some(&mut Timer { priority, .. }) = self.store.detach(key) else { return };
        self.tasks.last_order += 1;
        self.tasks.orders.insert(key.id(), self.tasks.last_order);
        self.tasks.queue.insert((priority, self.tasks.last_order), key);
        events.emit(Event::Ready { id: key.id(), priority });
    }

    pub fn is_queued(&self, key: TimerKey) -> bool {
        self.tasks.orders.get(&key.id()).is_some_and(|&order| self.stands_at(key, order))
    }

    fn stands_at(&self, key: TimerKey, order: u64) -> bool {
        self.tasks.orders.get(&key.id()) == Some(&order)
            && self.store.info(key).is_some_and(|timer| !timer.waiting)
    }

    /// The tasks in the order in which they would run.
    pub fn queued(&self) -> impl Iterator<Item = TimerKey> {
        let entries = self.tasks.queue.iter();
        entries.filter(|&(&(_, order), &key)| self.stands_at(key, order)).map(|(_, &key)| key)
    }

    fn take_first(&mut self) -> Option<TimerKey> {
        loop {
            let ((_, order), key) = self.tasks.queue.pop_first()?;
            let stands = self.stands_at(key, order);
            if self.tasks.orders.get(&key.id()) == Some(&order) {
                self.tasks.orders.remove(&key.id());
            }
            if stands {
                return Some(key);
            }
        }
    }
}

impl<T> EventLoop<T> {
    /// Posts a task of the browser model, which waits out `delay` milliseconds first.
    /// [`EventLoop::clear_timer`] cancels it.
    pub fn post_task(&self, priority: Priority, delay: u32, callback: T) -> TimerKey {
        self.start_timer(Timer { kind: Kind::Task, priority, ..Timer::new(delay, callback) })
    }

    /// Changes a task's priority. Among those of the new one, it stands by when it joined the queue.
    pub fn set_priority(&self, key: TimerKey, priority: Priority) {
        let timers = &mut *self.timers.borrow_mut();
        let is_queued = timers.is_queued(key);
        let Some(timer) = timers.store.get_mut(key) else { return };
        let old = std::mem::replace(&mut timer.priority, priority);
        if let Some(&order) = timers.tasks.orders.get(&key.id()).filter(|_| is_queued) {
            timers.tasks.queue.remove(&(old, order));
            timers.tasks.queue.insert((priority, order), key);
            self.events.emit(Event::Ready { id: key.id(), priority });
        }
    }

    /// How long the loop could stay idle before a timer or a frame needs it.
    pub fn time_to_spare(&self) -> Option<Duration> {
        let next = Time::from_millis(self.timers.borrow_mut().store.earliest()?.expiry);
        Some(next.since_zero().saturating_sub(self.driver.now(Reading::Peek).since_zero()))
    }

    /// Runs as many tasks as were waiting, and never stops within a frame.
    pub(super) fn run_tasks<H: Host<Callback = T>>(
        &self,
        host: &mut H,
        limit: Limit,
    ) -> Result<(), H::Stop> {
        loop {
            self.settle(host)?;
            if !self.timers.borrow().tasks.is_rendering() {
                if self.timers.borrow().tasks.left == Some(0) {
                    break;
                }
                self.enqueue_due(limit);
                self.begin_frame_if_next();
            }
            if self.timers.borrow().tasks.is_empty() {
                break;
            }
            host.proceed()?;
            let mut timers = self.timers.borrow_mut();
            let Tasks { left, queue, .. } = &mut timers.tasks;
            *left = Some(left.unwrap_or(queue.len()).saturating_sub(1));
            let Some(key) = timers.take_first() else { break };
            drop(timers);
            self.run_timer(host, key)?;
        }
        self.timers.borrow_mut().tasks.left = None;
        Ok(())
    }

    fn enqueue_due(&self, limit: Limit) {
        self.begin_pass(limit);
        let timers = &mut *self.timers.borrow_mut();
        while let Some(pass) = timers.pass {
            match timers.store.advance_by_deadline(&pass) {
                Turn::Due(key) => timers.enqueue(key, &self.events),
                Turn::PassEnds => timers.end_pass(self.model),
                Turn::ListBegins | Turn::ListEnds => {}
            }
        }
    }
}
