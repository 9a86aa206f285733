//! Every socket of a run, and what becomes of a segment when it arrives.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use jsrun_world::files::errno;
use jsrun_world::network::{ListenOptions, Received, Wants};
use jsrun_world::posix::{EADDRINUSE, ECONNREFUSED, EPIPE};
use rustc_hash::FxHashMap;

use super::end::{End, Stage};
use super::hosts::{Hosts, Place, covers, in_family_of};
use super::poll::Poll;
use super::wire::{Key, Lane, Segment, Wire};

/// A call that finds the backlog full is dropped, and TCP repeats it after this long.
const REDIAL: Duration = Duration::from_secs(1);

/// The network, as one thread uses it.
pub(super) struct Stack<'a> {
    pub hosts: &'a mut Hosts,
    pub poll: &'a mut Poll,
    pub sockets: &'a mut Sockets,
    pub wire: Wire<'a>,
}

#[derive(Default)]
pub(super) struct Sockets {
    ends: FxHashMap<Key, End>,
    listeners: BTreeMap<Key, Listener>,
    /// The size of every read so far.
    pub reads: DefaultHasher,
    keys: u64,
}

struct Listener {
    place: Place,
    options: ListenOptions,
    backlog: VecDeque<Key>,
}

impl Sockets {
    pub fn readiness(&self, key: Key) -> Wants {
        match self.listeners.get(&key) {
            Some(listener) => Wants { read: !listener.backlog.is_empty(), write: false },
            None => self.ends.get(&key).map(End::readiness).unwrap_or_default(),
        }
    }

    /// Listeners that share a port take calls in turn.
    fn listener_for(&self, place: &Place, call: Key) -> Option<(&Key, &Listener)> {
        let covering =
            self.listeners.iter().filter(|(_, it)| covers(&it.place, it.options.ipv6_only, place));
        covering.clone().nth((call.0 / 2).checked_rem(covering.count() as u64)? as usize)
    }
}

impl<'a> Stack<'a> {
    pub fn listen(&mut self, mut place: Place, options: ListenOptions) -> io::Result<Key> {
        let is_rival = |other: &Listener| {
            let overlaps = covers(&other.place, other.options.ipv6_only, &place)
                || covers(&place, options.ipv6_only, &other.place);
            overlaps && !(options.reuse_port && other.options.reuse_port && place.ip().is_some())
        };
        if self.sockets.listeners.values().any(is_rival) {
            return Err(errno(EADDRINUSE));
        }
        if let Place::Ip(address) = &mut place {
            *address = self.hosts.bind(*address)?;
        }
        let key = self.new_key();
        self.sockets.listeners.insert(key, Listener { place, options, backlog: VecDeque::new() });
        Ok(key)
    }

    pub fn connect(
        &mut self,
        mut place: Place,
        from: Option<SocketAddr>,
        server: Arc<str>,
    ) -> io::Result<Key> {
        let key = self.new_key();
        let addresses = match &mut place {
            Place::Ip(to) => {
                let (mut own, peer) = self.hosts.route(*to)?;
                if let Some(from) = from {
                    if self.sockets.listener_for(&Place::Ip(from), key).is_some() {
                        return Err(errno(EADDRINUSE));
                    }
                    own = if from.ip().is_unspecified() {
                        (own.ip(), from.port()).into()
                    } else {
                        from
                    };
                }
                *to = peer;
                Some((self.hosts.bind(own)?, peer))
            }
            unix if self.sockets.listener_for(unix, key).is_some() => None,
            _ => return Err(errno(ECONNREFUSED)),
        };
        let mut end = End::new(Lane::new(key.peer(), server), Stage::Calling, addresses);
        self.wire.send(&mut end.lane, Segment::Call(place));
        self.sockets.ends.insert(key, end);
        Ok(key)
    }

    pub fn accept(&mut self, listener: Key) -> Option<Key> {
        self.sockets.listeners.get_mut(&listener)?.backlog.pop_front()
    }

    /// The end that a connection's owner holds the key of.
    pub fn end(&mut self, key: Key) -> (&mut End, &mut Wire<'a>) {
        (self.sockets.ends.get_mut(&key).expect("an end lasts until it is closed"), &mut self.wire)
    }

    pub fn read(&mut self, key: Key) -> io::Result<Received> {
        let received = self.end(key).0.read()?;
        let Received::Bytes(bytes) = &received else { return Ok(received) };
        self.sockets.reads.write_usize(bytes.len());
        if let Some(sender) = self.sockets.ends.get_mut(&key.peer()) {
            sender.unread -= bytes.len();
            self.poll.touch(key.peer(), Wants { read: false, ..sender.readiness() });
        }
        Ok(received)
    }

    pub fn send(&mut self, key: Key, bytes: &[u8]) -> io::Result<usize> {
        let has_peer = self.sockets.ends.contains_key(&key.peer());
        let (end, wire) = self.end(key);
        // TCP learns that its peer is gone only from the answer to what it sends.
        if has_peer || end.addresses.is_some() { end.send(bytes, wire) } else { Err(errno(EPIPE)) }
    }

    pub fn local_address(&self, key: Key) -> Option<SocketAddr> {
        match self.sockets.listeners.get(&key) {
            Some(listener) => listener.place.ip(),
            None => Some(self.sockets.ends.get(&key)?.addresses?.0),
        }
    }

    pub fn touch(&mut self, key: Key) {
        self.poll.touch(key, self.sockets.readiness(key));
    }

    pub fn close(&mut self, key: Key) {
        self.poll.forget(key);
        // An accepted end shares its listener's port.
        if let Some(address) = self.local_address(key).filter(|_| !key.is_accepted()) {
            self.hosts.release(address);
        }
        if let Some(end) = self.sockets.ends.remove(&key) {
            end.close(&mut self.wire);
        }
        for waiting in self.sockets.listeners.remove(&key).into_iter().flat_map(|it| it.backlog) {
            self.turn_away(waiting);
        }
    }

    fn turn_away(&mut self, key: Key) {
        self.end(key).0.resets_on_close = true;
        self.close(key);
    }

    fn new_key(&mut self) -> Key {
        self.sockets.keys += 2;
        Key(self.sockets.keys)
    }

    pub fn deliver(&mut self) {
        while let Some((key, segment)) = self.wire.take_arrived() {
            match (self.sockets.ends.get_mut(&key), segment) {
                (None, Segment::Call(place)) => self.answer(key, place),
                (None, Segment::Bytes(_)) => self.wire.reset(key.peer()),
                (None, _) => {}
                (Some(end), segment) => {
                    let before = end.stage;
                    end.receive(segment, &mut self.wire);
                    match before {
                        Stage::Answering(listener) => self.admit(key, listener),
                        _ => self.touch(key),
                    }
                }
            }
        }
    }

    fn answer(&mut self, key: Key, place: Place) {
        let Some(caller) = self.sockets.ends.get(&key.peer()) else { return };
        let Some((&listener_key, listener)) = self.sockets.listener_for(&place, key) else {
            return self.wire.reset(key.peer());
        };
        if listener.backlog.len() > listener.options.backlog as usize {
            let (caller, wire) = self.end(key.peer());
            caller.lane.hold(wire.clock.time() + REDIAL);
            return wire.send(&mut caller.lane, Segment::Call(place));
        }
        let addresses = listener.place.ip().zip(caller.addresses);
        let addresses =
            addresses.map(|(own, (from, to))| (in_family_of(own, to), in_family_of(own, from)));
        let lane = Lane::new(key.peer(), Arc::clone(&caller.lane.server));
        let mut end = End::new(lane, Stage::Answering(listener_key), addresses);
        end.receive(Segment::Call(place), &mut self.wire);
        self.sockets.ends.insert(key, end);
    }

    /// Ends a handshake, which the caller has confirmed or called off.
    fn admit(&mut self, key: Key, listener: Key) {
        let is_open = self.end(key).0.stage == Stage::Open;
        match self.sockets.listeners.get_mut(&listener).filter(|_| is_open) {
            Some(Listener { backlog, .. }) => backlog.push_back(key),
            None => self.turn_away(key),
        }
        self.touch(listener);
    }
}
