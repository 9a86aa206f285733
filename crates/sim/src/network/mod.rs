//! A network on which connections reach the listeners of the same run, and nothing else.
//!
//! It does what Linux does on loopback, so a script sees the same events in the same phases:
//!
//! - `hosts` gives out names, addresses and ports, and `socket_file` the names of Unix sockets.
//! - `wire` carries segments, each direction of a connection in order, under its `conditions`.
//! - `end` is one side of a connection, and `stack` joins the ends, the listeners and the wire.
//! - `poll` says which sockets are ready, in epoll's order.

mod conditions;
mod end;
mod hosts;
mod poll;
mod shared;
mod socket_file;
mod sockets;
mod stack;
mod wire;

use std::io;
use std::net::SocketAddr;

use jsrun_world::network::{
    Address, Connection, ListenOptions, Listener, LookUp, LookUpError, Network,
};

pub(crate) use conditions::{Cargo, Conditions, Loss, Trip};
pub(crate) use shared::{Access, SharedStack, Snapshot};
pub use socket_file::SocketFiles;
use sockets::SimSocket;

/// The simulated network of one virtual driver.
pub struct SimNetwork {
    pub(crate) stack: SharedStack,
    pub(crate) files: SocketFiles,
}

impl Network for SimNetwork {
    fn listen(&self, address: &Address, options: ListenOptions) -> io::Result<Box<dyn Listener>> {
        let (place, file) = self.files.occupy(address)?;
        let key = self.stack.act(|stack| stack.listen(place, options))?;
        Ok(Box::new(SimSocket { stack: self.stack.clone(), key, _file: file }))
    }

    fn connect(&self, to: &Address, from: Option<SocketAddr>) -> io::Result<Box<dyn Connection>> {
        let place = self.files.find(to)?;
        let key = self.stack.act(|stack| {
            let server = stack.hosts.spell(to);
            stack.connect(place, from, server.into())
        })?;
        Ok(Box::new(SimSocket { stack: self.stack.clone(), key, _file: None }))
    }

    fn claim(&self, host: &str) {
        self.stack.act(|stack| stack.hosts.claim(host));
    }

    fn look_up(&self, host: String) -> LookUp {
        let found = self.stack.act(|stack| stack.hosts.find(&host));
        Box::new(move || found.map(|address| vec![address]).ok_or(LookUpError::NoName))
    }

    fn why_unreachable(&self) -> Option<&'static str> {
        Some("the network is simulated, and no server of this run listens on that host")
    }

    fn zone_index(&self, zone: &str) -> Option<u32> {
        if zone == "lo" { Some(1) } else { zone.parse().ok() }
    }
}
