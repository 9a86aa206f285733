//! One end of a connection.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::net::SocketAddr;

use jsrun_world::files::errno;
use jsrun_world::network::{READ_SIZE, Received, Wants};
use jsrun_world::posix::{ECONNREFUSED, ECONNRESET, ENOTCONN, EPIPE};

use super::wire::{Key, Lane, Segment, Wire};

/// The bytes that may be sent and not yet read: about what Linux takes on loopback.
const CAPACITY: usize = 2560 * 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Calling,
    /// This listener has answered, and awaits the handshake's last step.
    Answering(Key),
    Open,
    /// Refused or reset.
    Broken,
}

pub(super) struct End {
    pub stage: Stage,
    /// Its own address and its peer's, unless it is a Unix socket.
    pub addresses: Option<(SocketAddr, SocketAddr)>,
    pub lane: Lane,
    /// Bytes that it has sent and the peer has not read.
    pub unread: usize,
    pub resets_on_close: bool,
    received: VecDeque<u8>,
    has_ended: bool,
    peer_has_ended: bool,
    /// Why it broke, which is told once.
    error: Option<i32>,
}

impl End {
    pub fn new(lane: Lane, stage: Stage, addresses: Option<(SocketAddr, SocketAddr)>) -> Self {
        Self {
            stage,
            addresses,
            lane,
            unread: 0,
            resets_on_close: false,
            received: VecDeque::new(),
            has_ended: false,
            peer_has_ended: false,
            error: None,
        }
    }

    pub fn readiness(&self) -> Wants {
        let is_broken = self.stage == Stage::Broken;
        // As on Linux, a writer is woken only once there is a good deal of room.
        let has_room = self.stage == Stage::Open && self.unread <= CAPACITY / 3 * 2;
        Wants {
            read: is_broken || self.peer_has_ended || !self.received.is_empty(),
            write: is_broken || has_room,
        }
    }

    pub fn receive(&mut self, segment: Segment, wire: &mut Wire) {
        match segment {
            _ if self.stage == Stage::Broken => {}
            Segment::Call(_) => wire.send(&mut self.lane, Segment::Answer),
            Segment::Answer => {
                self.stage = Stage::Open;
                wire.send(&mut self.lane, Segment::Confirm);
            }
            Segment::Confirm => self.stage = Stage::Open,
            Segment::Bytes(bytes) if self.received.is_empty() => self.received = bytes.into(),
            Segment::Bytes(bytes) => self.received.extend(&bytes),
            Segment::End => self.peer_has_ended = true,
            Segment::Reset => {
                self.error = Some(match self.stage {
                    Stage::Calling => ECONNREFUSED,
                    _ if self.peer_has_ended => EPIPE,
                    _ => ECONNRESET,
                });
                self.stage = Stage::Broken;
            }
        }
    }

    pub fn take_error(&mut self) -> io::Result<()> {
        self.error.take().map_or(Ok(()), |number| Err(errno(number)))
    }

    /// What arrived before a reset can still be read.
    pub fn read(&mut self) -> io::Result<Received> {
        if !self.received.is_empty() {
            let mut bytes = vec![0; self.received.len().min(READ_SIZE)];
            self.received.read_exact(&mut bytes)?;
            return Ok(Received::Bytes(bytes));
        }
        if !self.peer_has_ended {
            self.take_error()?;
        }
        Ok(if self.readiness().read { Received::End } else { Received::Nothing })
    }

    pub fn send(&mut self, bytes: &[u8], wire: &mut Wire) -> io::Result<usize> {
        self.take_error()?;
        if self.has_ended || self.stage == Stage::Broken {
            return Err(errno(EPIPE));
        }
        let room = if self.stage == Stage::Open { CAPACITY - self.unread } else { 0 };
        let count = bytes.len().min(room);
        if count > 0 {
            self.unread += count;
            wire.send(&mut self.lane, Segment::Bytes(bytes[..count].to_vec()));
        }
        Ok(count)
    }

    pub fn shut_down(&mut self, wire: &mut Wire) -> io::Result<()> {
        if self.stage != Stage::Open {
            return Err(errno(ENOTCONN));
        }
        if !std::mem::replace(&mut self.has_ended, true) {
            wire.send(&mut self.lane, Segment::End);
        }
        Ok(())
    }

    /// Closing with bytes unread tells the peer that they were lost.
    pub fn close(mut self, wire: &mut Wire) {
        match self.stage {
            Stage::Broken => {}
            Stage::Open if !self.resets_on_close && self.received.is_empty() => {
                self.shut_down(wire).ok();
            }
            _ => wire.send(&mut self.lane, Segment::Reset),
        }
    }
}
