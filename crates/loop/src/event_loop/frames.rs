//! A browser's frames, on a display of 60 Hz.
//!
//! Each callback is a timer that falls due with the next frame. When the first of them has its turn
//! in the task queue, the frame begins, and all that were requested by then run in a row.

use super::EventLoop;
use super::timers::Timer;
use crate::{Kind, Priority, Reading, TimerKey};

/// Three frames take this many milliseconds.
const THREE_FRAMES: u64 = 50;
/// After so many milliseconds without a frame, Chromium puts the next one before every task.
const STARVED: u64 = 100;

#[derive(Default)]
pub(super) struct Frames {
    /// The callbacks of the next frame, some of which may have been cancelled.
    requested: Vec<TimerKey>,
    /// The millisecond at which that is due.
    due: u64,
    /// A millisecond at which the display refreshed.
    origin: u64,
    /// When the last frame began.
    last: Option<u64>,
    begun: u64,
}

impl Frames {
    fn is_starved(&self, now: u64) -> bool {
        self.last.is_none_or(|last| now >= last + STARVED)
    }

    fn refresh_after(&self, now: u64) -> u64 {
        let count = now.saturating_sub(self.origin) * 3 / THREE_FRAMES + 1;
        self.origin + (count * THREE_FRAMES).div_ceil(3)
    }
}

impl<T> EventLoop<T> {
    /// Has `callback` run in the next frame of the browser model. [`EventLoop::clear_timer`] cancels it.
    pub fn request_frame(&self, callback: T) -> TimerKey {
        let id = self.announce(Kind::Frame);
        let start = self.read_clock(Reading::TimerStart(id));
        let (now, timers) = (start.millis(), &mut *self.timers.borrow_mut());
        let (frames, store) = (&mut timers.frames, &timers.store);
        while frames.requested.pop_if(|key| store.get(*key).is_none()).is_some() {}
        if frames.requested.is_empty() && frames.is_starved(now) {
            // A request that replaces a cancelled one must not put the frame off.
            if frames.due <= now {
                frames.origin = now + u64::from(self.driver.time_to_frame());
                frames.due = frames.origin;
            }
        } else if frames.requested.is_empty() {
            frames.due = frames.refresh_after(now);
        }
        let duration = frames.due.saturating_sub(now) as u32;
        let key =
            timers.add(id, start, Timer { kind: Kind::Frame, ..Timer::new(duration, callback) });
        timers.frames.requested.push(key);
        key
    }

    /// How many frames have begun.
    pub fn frames_begun(&self) -> u64 {
        self.timers.borrow().frames.begun
    }

    pub(super) fn begin_frame_if_next(&self) {
        let mut timers = self.timers.borrow_mut();
        let (now, frames) = (timers.loop_time, &timers.frames);
        let first = frames.requested.iter().copied().find(|&key| timers.store.get(key).is_some());
        let Some(first) = first.filter(|&key| timers.is_queued(key)) else { return };
        if !frames.is_starved(now) && timers.queued().next() != Some(first) {
            return;
        }
        timers.frames.last = Some(now);
        timers.frames.begun += 1;
        let requested = std::mem::take(&mut timers.frames.requested);
        drop(timers);
        for key in requested {
            self.set_priority(key, Priority::Rendering);
            let mut timers = self.timers.borrow_mut();
            if !timers.is_queued(key) {
                timers.enqueue(key, &self.events);
            }
        }
    }
}
