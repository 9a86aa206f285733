//! Timers, their one alarm, and the timers phase (rules 6 to 16 and 19).

use super::frames::Frames;
use super::tasks::Tasks;
use super::{EventLoop, Limit, set_counted};
use crate::event::Events;
use crate::{
    Event, Host, Id, Kind, Model, Pass, Priority, Reading, Time, TimerInfo, TimerKey, TimerStore,
    Turn, Wake,
};

pub(super) struct Timers<T> {
    pub store: TimerStore<Timer<T>>,
    pub referenced: usize,
    /// The millisecond of the next pass.
    pub alarm: Option<u64>,
    /// The millisecond at which the loop last read its clock.
    pub loop_time: u64,
    pub pass: Option<Pass>,
    /// The timer that fires after the checkpoint now running.
    chosen: Option<TimerKey>,
    pub tasks: Tasks,
    pub frames: Frames,
}

pub(super) struct Timer<T> {
    /// Absent while it runs.
    pub callback: Option<T>,
    pub referenced: bool,
    pub repeats: bool,
    /// The duration of its next start.
    pub duration: u32,
    pub kind: Kind,
    /// Its place in a browser's task queue.
    pub priority: Priority,
}

impl<T> Timer<T> {
    pub fn new(duration: u32, callback: T) -> Self {
        let (callback, kind, priority) = (Some(callback), Kind::Timer, Priority::Visible);
        Self { callback, referenced: true, repeats: false, duration, kind, priority }
    }
}

impl<T> Timers<T> {
    pub fn new(events: Events) -> Self {
        let store = TimerStore::reporting_to(events);
        let (tasks, frames) = Default::default();
        Self {
            store,
            referenced: 0,
            alarm: None,
            loop_time: 0,
            pass: None,
            chosen: None,
            tasks,
            frames,
        }
    }

    #[inline]
    pub fn add(&mut self, id: Id, start: Time, timer: Timer<T>) -> TimerKey {
        self.referenced += 1;
        self.advance_alarm(start, timer.duration);
        self.store.insert(id, start, timer.duration, timer)
    }

    pub fn is_due(&self, now: u64) -> bool {
        self.alarm.is_some_and(|alarm| alarm <= now)
    }

    /// A timer that joins an existing list is due no sooner than that list, and changes nothing.
    fn advance_alarm(&mut self, start: Time, duration: u32) {
        let expiry = start.after_millis(duration).millis();
        self.alarm = Some(self.alarm.map_or(expiry, |alarm| alarm.min(expiry)));
    }

    fn restart(&mut self, key: TimerKey, start: Time) {
        if let Some(&Timer { duration, .. }) = self.store.get(key) {
            self.store.restart(key, start, duration);
            self.advance_alarm(start, duration);
        }
    }

    fn forget(&mut self, removed: Option<Timer<T>>) -> Option<T> {
        let timer = removed?;
        self.referenced -= usize::from(timer.referenced);
        timer.callback
    }

    /// Rule 25: after a throw the pass starts over at the same `now`, with no checkpoint first.
    pub fn restart_pass(&mut self) {
        (self.pass, self.chosen) = (self.pass.map(Pass::restarted), None);
    }

    pub fn end_pass(&mut self, model: Model) {
        self.pass = None;
        let earliest = self.store.earliest();
        self.alarm = earliest
            .map(|list| list.expiry.max(self.loop_time + u64::from(model.shortest_delay())));
    }
}

impl<T> EventLoop<T> {
    /// Starts a referenced timer that fires once, after `duration` milliseconds.
    pub fn set_timeout(&self, duration: u32, callback: T) -> TimerKey {
        self.start_timer(Timer::new(duration, callback))
    }

    /// Starts a referenced timer that fires every `duration` milliseconds.
    pub fn set_interval(&self, duration: u32, callback: T) -> TimerKey {
        self.start_timer(Timer { repeats: true, ..Timer::new(duration, callback) })
    }

    /// Cancels a timer and gives back its callback, unless that is running.
    pub fn clear_timer(&self, key: TimerKey) -> Option<T> {
        let timers = &mut *self.timers.borrow_mut();
        let &Timer { referenced, kind, .. } = timers.store.get(key)?;
        self.events.emit(Event::Cancelled { id: key.id(), kind });
        // Rule 16: an unreferenced timer leaves its empty list for reuse.
        let removed = if referenced { timers.store.cancel(key) } else { timers.store.remove(key) };
        timers.forget(removed)
    }

    /// Starts a timer's delay again, and says whether the timer was still there.
    pub fn refresh_timer(&self, key: TimerKey) -> bool {
        let present = self.timers.borrow().store.get(key).is_some();
        if present {
            let start = self.read_clock(Reading::TimerStart(key.id()));
            self.timers.borrow_mut().restart(key, start);
        }
        present
    }

    /// Sets whether a timer keeps the loop alive.
    pub fn set_timer_ref(&self, key: TimerKey, referenced: bool) {
        let referenced = referenced || !self.model.has_references();
        let timers = &mut *self.timers.borrow_mut();
        if let Some(timer) =
            timers.store.get_mut(key).filter(|timer| timer.referenced != referenced)
        {
            self.events.emit(Event::Referenced { id: key.id(), referenced });
            set_counted(&mut timer.referenced, referenced, &mut timers.referenced);
        }
    }

    /// Sets whether a timer starts again after its callback.
    pub fn set_timer_repeats(&self, key: TimerKey, repeats: bool) {
        if let Some(timer) = self.timers.borrow_mut().store.get_mut(key) {
            timer.repeats = repeats;
        }
    }

    /// Sets the duration that a timer takes when it next starts.
    pub fn set_timer_duration(&self, key: TimerKey, duration: u32) {
        if let Some(timer) = self.timers.borrow_mut().store.get_mut(key) {
            timer.duration = duration;
        }
    }

    /// A timer's start and duration, until it is cleared or its last callback returns.
    pub fn timer(&self, key: TimerKey) -> Option<TimerInfo> {
        self.timers.borrow().store.info(key)
    }

    pub(super) fn start_timer(&self, timer: Timer<T>) -> TimerKey {
        let id: Id = self.announce(timer.kind);
        let start = self.read_clock(Reading::TimerStart(id));
        let mut timers = self.timers.borrow_mut();
        let is_ready = timer.duration == 0 && self.model.has_task_queue();
        let key = timers.add(id, start, timer);
        if is_ready {
            timers.enqueue(key, &self.events);
        }
        key
    }

    pub(super) fn read_clock(&self, reading: Reading) -> Time {
        let now = self.driver.now(reading);
        self.timers.borrow_mut().loop_time = now.millis();
        now
    }

    /// The alarm's time, made exact when the first timer's deadline falls in that millisecond.
    pub(super) fn alarm(&self) -> Wake {
        let mut timers = self.timers.borrow_mut();
        let Some(alarm) = timers.alarm else { return Wake::Never };
        let first = timers.store.earliest().and_then(|list| list.head);
        let exact = first.map(|timer| timer.deadline()).filter(|time| time.millis() == alarm);
        Wake::At(exact.unwrap_or(Time::from_millis(alarm)))
    }

    pub(super) fn await_first_timers(&self, limit: Limit) {
        let Some(newest) = self.timers.borrow().store.newest(1) else { return };
        match limit {
            _ if self.model.has_task_queue() => {}
            Limit::None => self.driver.await_first_timers(newest.deadline()),
            Limit::Time(end) => self.driver.await_first_timers(newest.deadline().min(end)),
            Limit::Iteration => {}
        }
    }

    pub(super) fn run_timers<H: Host<Callback = T>>(
        &self,
        host: &mut H,
        limit: Limit,
    ) -> Result<(), H::Stop> {
        self.begin_pass(limit);
        while let Some(turn) = self.next_turn() {
            match turn {
                Turn::ListBegins => self.settle(host)?,
                Turn::Due(key) => self.fire(host, key)?,
                Turn::ListEnds | Turn::PassEnds => self.owe_checkpoint(),
            }
        }
        Ok(())
    }

    pub(super) fn begin_pass(&self, limit: Limit) {
        if !matches!(&*self.timers.borrow(), Timers { pass: None, alarm: Some(_), .. }) {
            return;
        }
        let now = match (self.read_clock(Reading::TimersPhase), limit) {
            (now, Limit::Time(end)) => now.min(end).millis(),
            (now, _) => now.millis(),
        };
        let mut timers = self.timers.borrow_mut();
        if timers.is_due(now) {
            timers.pass = Some(Pass::at(now));
            self.events.emit(Event::Pass { now });
        }
    }

    fn next_turn(&self) -> Option<Turn> {
        let timers = &mut *self.timers.borrow_mut();
        if let Some(key) = timers.chosen {
            return Some(Turn::Due(key));
        }
        let turn = timers.store.advance(timers.pass.as_mut()?);
        match turn {
            Turn::Due(key) => timers.chosen = Some(key),
            Turn::PassEnds => timers.end_pass(self.model),
            Turn::ListBegins | Turn::ListEnds => {}
        }
        Some(turn)
    }

    /// Rule 19: the timer was chosen before this checkpoint, which may clear it but not delay it.
    fn fire<H: Host<Callback = T>>(&self, host: &mut H, key: TimerKey) -> Result<(), H::Stop> {
        self.settle(host)?;
        host.proceed()?;
        let is_still_chosen = self.timers.borrow_mut().chosen.take().is_some();
        if is_still_chosen { self.run_timer(host, key) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn run_timer<H: Host<Callback = T>>(
        &self,
        host: &mut H,
        key: TimerKey,
    ) -> Result<(), H::Stop> {
        let take = |timer: &mut Timer<T>| (timer.callback.take(), timer.repeats, timer.kind);
        let taken = self.timers.borrow_mut().store.detach(key).map(take);
        let Some((Some(mut callback), repeats, kind)) = taken else { return Ok(()) };

        let read_start = || self.read_clock(Reading::TimerStart(key.id()));
        let next_start = repeats.then(read_start);
        let completion = self.call(host, &mut callback, (key.id(), kind, None)).map(drop);

        let mut timers = self.timers.borrow_mut();
        let refreshed = timers.store.info(key).is_some_and(|timer| timer.waiting);
        let Some(timer) = timers.store.get_mut(key) else { return completion };
        timer.callback = Some(callback);
        if timer.repeats {
            drop(timers);
            let start = next_start.unwrap_or_else(read_start);
            self.timers.borrow_mut().restart(key, start);
        } else if !refreshed {
            let removed = timers.store.remove(key);
            timers.forget(removed);
        }
        completion
    }
}
