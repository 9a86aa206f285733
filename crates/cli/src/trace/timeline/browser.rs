//! The timeline of the browser model. Its columns count tasks and name the step of the loop.

use std::collections::HashMap;

use jsrun::Model;
use jsrun::trace::{Event, Id, Kind, Work};

use super::{Timeline, label};
use crate::text::{DIM, paint};
use crate::trace::words::{self, time};

const USUAL: &str = "user-visible";

#[derive(Default)]
pub(super) struct Tasks {
    /// How many have run, where a frame counts as one.
    count: u64,
    /// Whether the last to run was a frame's, and the loop has done nothing since.
    is_rendering: bool,
    /// The task that has just been posted with no delay, and has no line yet.
    posted: Option<Id>,
    /// The work in the task queue, and whether it waits for idleness.
    queued: HashMap<Id, bool>,
}

impl Tasks {
    /// The columns from this event on, if it changes them.
    pub fn step_after(&mut self, event: Event<'_>) -> Option<(Option<u64>, &'static str)> {
        let step = match event {
            Event::Run { work, .. }
                if work.kind.is_of_checkpoint() || work.kind == Kind::Script =>
            {
                return None;
            }
            Event::Run { work, .. } => match (self.queued.remove(&work.id), work.kind) {
                (_, Kind::Frame) => "render",
                (Some(true), _) => "idle",
                _ => "task",
            },
            Event::Ready { work, priority } => {
                self.is_rendering &= priority != "rendering";
                self.queued.insert(work.id, priority == "idle");
                return None;
            }
            Event::Cancel { work, .. } => return self.queued.remove(&work.id).and(None),
            Event::Wait { .. } => return Some((None, "wait")),
            Event::Drained => return Some((None, "exit")),
            _ => return None,
        };
        let was_rendering = std::mem::replace(&mut self.is_rendering, step == "render");
        self.count += u64::from(!(was_rendering && self.is_rendering));
        Some((Some(self.count), step))
    }
}

impl Timeline {
    /// Has it draw the picture of this model.
    pub fn set_model(&mut self, model: Model) {
        if model == Model::Browser {
            self.browser = Some(Tasks::default());
            self.phase = "script";
        }
    }

    /// Says whether the event needs no more telling.
    pub(super) fn tell_as_browser(&mut self, event: Event<'_>) -> bool {
        let Some(tasks) = &mut self.browser else { return false };
        let posted = tasks.posted.take();
        let was_queued =
            matches!(event, Event::Ready { work, .. } if tasks.queued.contains_key(&work.id));
        if !(self.at_prompt && matches!(event, Event::Wait { .. })) {
            self.move_on(event);
        }
        match event {
            Event::Queue(work) if work.kind.is_timed() => self.new_timer = Some(work.id),
            Event::Arm { work, due, .. } if work.kind == Kind::Frame => {
                self.post("requests", work, &format!(", for the frame at {}", time(due)));
            }
            Event::Arm { work, duration: 0, .. } if work.kind == Kind::Task => {
                self.browser.iter_mut().for_each(|tasks| tasks.posted = Some(work.id));
            }
            Event::Ready { work, .. } if work.kind == Kind::Frame => {}
            Event::Ready { work, priority } => {
                let rank = if priority == USUAL { String::new() } else { format!(" ({priority})") };
                if posted == Some(work.id) {
                    let is_plain = matches!(priority, "idle" | "user-visible continuation");
                    self.post("queues", work, if is_plain { "" } else { &rank });
                } else if was_queued {
                    self.row(&format!("{} is now {priority}", label(work)), None);
                } else {
                    self.row(&format!("{} joins the task queue{rank}", label(work)), None);
                }
            }
            Event::Wait { until: Some(until) } if !self.at_prompt => {
                if !self.waiting && until > self.now {
                    self.row(&paint(DIM, format!("no task is ready until {}", time(until))), None);
                    self.waiting = true;
                }
            }
            Event::Drained => self.row(&paint(DIM, "no task, timer or frame is left"), None),
            other => return words::is_of_libuv(other),
        }
        true
    }

    fn post(&mut self, verb: &str, work: &Work, detail: &str) {
        self.row_naming(work, [&format!("{verb} {}", label(work)), detail], work.site.as_ref());
    }
}
