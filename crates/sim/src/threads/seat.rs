//! The two ends of the line between the roster and one of the other threads.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use jsrun_loop::Wake;

use super::Pause;
use crate::inbox::Inbox;
use crate::unvaried::Unvaried;

/// A thread's right to run. Dropping it ends the thread's last turn.
pub(crate) struct Seat {
    /// Whether a schedule decides the order, so that every contact is a pause.
    pub(crate) is_refereed: bool,
    pub(super) alarm: Cell<Wake>,
    noted: Cell<Option<Unvaried>>,
    turns: Receiver<Wake>,
    requests: Sender<Request>,
}

/// The roster's end.
pub(crate) struct Line {
    pub(super) thread: u32,
    pub(super) inbox: Arc<Inbox>,
    /// Each comes with the time at which another thread must run.
    pub(super) turns: Sender<Wake>,
    pub(super) requests: Receiver<Request>,
}

/// What a thread tells the roster in its turn.
pub(super) enum Request {
    Admit(Line),
    Note(Unvaried),
    /// This ends the turn.
    Pause(Pause),
}

impl Seat {
    pub(crate) fn with_line(thread: u32, inbox: Arc<Inbox>, is_refereed: bool) -> (Self, Line) {
        let ((giver, turns), (requests, hearer)) = (mpsc::channel(), mpsc::channel());
        let (alarm, noted) = (Cell::new(Wake::Never), Cell::new(None));
        let line = Line { thread, inbox, turns: giver, requests: hearer };
        (Self { is_refereed, alarm, noted, turns, requests }, line)
    }

    pub(crate) fn await_turn(&self) {
        self.alarm.set(self.turns.recv().unwrap_or(Wake::Never));
    }

    pub(crate) fn admit(&self, line: Line) {
        self.requests.send(Request::Admit(line)).ok();
    }

    pub(super) fn note(&self, what: Unvaried) {
        if self.is_refereed && self.noted.replace(Some(what)) != Some(what) {
            self.requests.send(Request::Note(what)).ok();
        }
    }

    pub(super) fn pause(&self, pause: Pause) {
        self.requests.send(Request::Pause(pause)).ok();
        self.await_turn();
    }
}
