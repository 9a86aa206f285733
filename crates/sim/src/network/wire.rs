//! Segments on their way.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use jsrun_loop::Time;

use super::hosts::Place;
use crate::clock::VirtualClock;

/// Names a socket. The two ends of a connection differ in the last bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(pub u64);

impl Key {
    pub fn peer(self) -> Self {
        Self(self.0 ^ 1)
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
    latest: Time,
}

impl Lane {
    pub fn to(to: Key) -> Self {
        Self { to, latest: Time::default() }
    }

    /// Holds back all that is sent from here on until `time`.
    pub fn hold(&mut self, time: Time) {
        self.latest = self.latest.max(time);
    }
}

pub(super) struct Wire {
    pub clock: Rc<VirtualClock>,
    pub latency: Duration,
    /// By arrival, and then in the order sent.
    segments: BTreeMap<(Time, u64), (Key, Segment)>,
    sent: u64,
}

impl Wire {
    pub fn new(clock: Rc<VirtualClock>) -> Self {
        Self { clock, latency: Duration::ZERO, segments: BTreeMap::new(), sent: 0 }
    }

    pub fn send(&mut self, lane: &mut Lane, segment: Segment) {
        lane.hold(self.clock.now() + self.latency);
        self.sent += 1;
        self.segments.insert((lane.latest, self.sent), (lane.to, segment));
    }

    pub fn next_arrival(&self) -> Option<Time> {
        self.segments.first_key_value().map(|(&(time, _), _)| time)
    }

    pub fn take_arrived(&mut self) -> Option<(Key, Segment)> {
        let first = self.segments.first_entry()?;
        (first.key().0 <= self.clock.now()).then(|| first.remove())
    }
}
