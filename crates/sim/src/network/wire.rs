//! Segments on their way.

use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

use jsrun_loop::Time;

use super::conditions::{Cargo, Conditions, Fault, STALL, Trip};
use super::hosts::Place;
use crate::clock::VirtualClock;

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
    pub server: Rc<str>,
    latest: Time,
}

impl Lane {
    pub fn new(to: Key, server: Rc<str>) -> Self {
        Self { to, server, latest: Time::default() }
    }

    /// Holds back all that is sent from here on until `time`.
    pub fn hold(&mut self, time: Time) {
        self.latest = self.latest.max(time);
    }

    fn trip<'a>(&'a self, cargo: Cargo<'a>) -> Trip<'a> {
        Trip { cargo, server: &self.server, is_to_server: self.to.is_accepted() }
    }
}

pub(super) struct Wire {
    pub clock: Rc<VirtualClock>,
    pub latency: Duration,
    pub conditions: Option<Weak<dyn Conditions>>,
    /// By arrival, and then in the order sent.
    segments: BTreeMap<(Time, u64), (Key, Segment)>,
    sent: u64,
}

impl Wire {
    pub fn new(clock: Rc<VirtualClock>) -> Self {
        let latency = Duration::ZERO;
        Self { clock, latency, conditions: None, segments: BTreeMap::new(), sent: 0 }
    }

    pub fn send(&mut self, lane: &mut Lane, segment: Segment) {
        let due = self.clock.now() + self.latency;
        match self.conditions.as_ref().and_then(Weak::upgrade) {
            Some(conditions) => self.send_under(&*conditions, lane, due, segment),
            None => self.carry(lane, due, segment),
        }
    }

    /// Sends a reset on behalf of no socket.
    pub fn reset(&mut self, to: Key) {
        self.put(to, self.clock.now() + self.latency, Segment::Reset);
    }

    fn send_under(
        &mut self,
        conditions: &dyn Conditions,
        lane: &mut Lane,
        mut due: Time,
        mut segment: Segment,
    ) {
        loop {
            let (cargo, loss) = match &segment {
                Segment::Call(_) => (Cargo::Other("the connection"), Some(Fault::Refusal)),
                Segment::Bytes(bytes) => (Cargo::Bytes(bytes), Some(Fault::Reset)),
                Segment::End => (Cargo::Other("the end of the stream"), None),
                Segment::Reset => (Cargo::Other("the reset"), None),
                // A late call stands for a handshake that is late at any step.
                Segment::Answer | Segment::Confirm => return self.carry(lane, due, segment),
            };
            let trip = lane.trip(cargo);
            if loss.is_some_and(|fault| conditions.strikes(fault, trip)) {
                self.carry(lane, due, Segment::Reset);
                return self.put(lane.to.peer(), lane.latest + self.latency, Segment::Reset);
            }
            due = match loss.is_some() && conditions.strikes(Fault::Stall, trip) {
                true => due + STALL,
                false => due.after_millis(conditions.lateness(trip)),
            };
            let cut =
                if let Cargo::Bytes(bytes) = cargo { conditions.cut(bytes, trip) } else { None };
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
        self.sent += 1;
        self.segments.insert((arrival, self.sent), (to, segment));
    }

    pub fn next_arrival(&self) -> Option<Time> {
        self.segments.first_key_value().map(|(&(time, _), _)| time)
    }

    /// How long each segment has still to go, with its number.
    pub fn times_left(&self) -> impl Iterator<Item = (Duration, u64)> {
        let now = self.clock.now().since_zero();
        self.segments.keys().map(move |&(time, number)| (time.since_zero() - now, number))
    }

    pub fn take_arrived(&mut self) -> Option<(Key, Segment)> {
        let first = self.segments.first_entry()?;
        (first.key().0 <= self.clock.now()).then(|| first.remove())
    }
}
