//! Segments on their way.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use jsrun_loop::Time;

use super::conditions::{Cargo, Conditions, Loss, Trip};
use super::hosts::Place;
use crate::clock::Calendar;

/// Names a socket. A client's is even, and the other end of its connection has the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(pub u64);

impl Key {
    pub fn peer(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub fn is_accepted(self) -> bool {
        self > self.peer()
    }
}

pub(super) enum Segment {
    /// The three steps of a handshake: SYN, SYN-ACK and ACK.
    Call(Place),
    Answer,
    Confirm,
    Bytes(Vec<u8>),
    End,
    Reset,
}

/// One direction of a connection, in which nothing overtakes.
pub(super) struct Lane {
    to: Key,
    /// The server's address, as the client was given it.
    pub server: Arc<str>,
    latest: Time,
}

impl Lane {
    pub fn new(to: Key, server: Arc<str>) -> Self {
        Self { to, server, latest: Time::default() }
    }

    /// Holds back all that is sent from here on until `time`.
    pub fn hold(&mut self, time: Time) {
        self.latest = self.latest.max(time);
    }

    fn trip<'a>(&'a self, cargo: Cargo<'a>) -> Trip<'a> {
        Trip {
            cargo,
            connection: self.to.0 / 2,
            server: &self.server,
            is_to_server: self.to.is_accepted(),
        }
    }
}

/// What is on its way.
#[derive(Default)]
pub(super) struct Load {
    pub latency: Duration,
    /// By arrival, and then in the order sent.
    segments: BTreeMap<(Time, u64), (Key, Segment)>,
    sent: u64,
}

/// The wire, as one thread uses it.
pub(super) struct Wire<'a> {
    pub clock: &'a Calendar,
    pub conditions: Option<&'a dyn Conditions>,
    pub load: &'a mut Load,
}

impl Wire<'_> {
    pub fn send(&mut self, lane: &mut Lane, segment: Segment) {
        let due = self.clock.time() + self.load.latency;
        match self.conditions {
            Some(conditions) => self.send_under(conditions, lane, due, segment),
            None => self.carry(lane, due, segment),
        }
    }

    /// Sends a reset on behalf of no socket.
    pub fn reset(&mut self, to: Key) {
        self.put(to, self.clock.time() + self.load.latency, Segment::Reset);
    }

    fn send_under(
        &mut self,
        conditions: &dyn Conditions,
        lane: &mut Lane,
        mut due: Time,
        mut segment: Segment,
    ) {
        let (cargo, loss) = match &segment {
            Segment::Call(_) => (Cargo::Call, Some(Loss::Refusal)),
            Segment::Bytes(bytes) => (Cargo::Bytes(bytes), Some(Loss::Reset)),
            Segment::End => (Cargo::End, None),
            Segment::Reset => (Cargo::Reset, None),
            // A late call stands for a handshake that is late at any step.
            Segment::Answer | Segment::Confirm => return self.carry(lane, due, segment),
        };
        conditions.depart(lane.trip(cargo));
        loop {
            if loss.is_some_and(|loss| conditions.loses(loss)) {
                self.carry(lane, due, Segment::Reset);
                return self.put(lane.to.peer(), lane.latest + self.load.latency, Segment::Reset);
            }
            due = match loss.and_then(|_| conditions.stall()) {
                Some(stall) => due + stall,
                None => due.after_millis(conditions.lateness()),
            };
            let cut =
                if let Segment::Bytes(bytes) = &segment { conditions.cut(bytes) } else { None };
            let (Segment::Bytes(bytes), Some(cut)) = (&mut segment, cut) else {
                return self.carry(lane, due, segment);
            };
            self.carry(lane, due, Segment::Bytes(bytes.drain(..cut).collect()));
            due = lane.latest.after_millis(1);
        }
    }

    fn carry(&mut self, lane: &mut Lane, due: Time, segment: Segment) {
        lane.hold(due);
        self.put(lane.to, lane.latest, segment);
    }

    fn put(&mut self, to: Key, arrival: Time, segment: Segment) {
        self.load.sent += 1;
        self.load.segments.insert((arrival, self.load.sent), (to, segment));
    }

    pub fn next_arrival(&self) -> Option<Time> {
        self.load.segments.first_key_value().map(|(&(time, _), _)| time)
    }

    /// How long each segment has still to go, with its number.
    pub fn times_left(&self) -> impl Iterator<Item = (Duration, u64)> {
        let now = self.clock.time().since_zero();
        self.load.segments.keys().map(move |&(time, number)| (time.since_zero() - now, number))
    }

    pub fn take_arrived(&mut self) -> Option<(Key, Segment)> {
        let first = self.load.segments.first_entry()?;
        (first.key().0 <= self.clock.time()).then(|| first.remove())
    }
}
