//! TCP and Unix sockets that never block. Each closes when it is dropped.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jsrun_loop::Id;

/// The most that one read gives.
pub const READ_SIZE: usize = 64 * 1024;

/// Where sockets come from.
pub trait Network {
    /// Starts to listen.
    fn listen(&self, address: &Address, options: ListenOptions) -> io::Result<Box<dyn Listener>>;

    /// Starts to connect. Once the socket is writable, [`Connection::outcome`] tells how it went.
    fn connect(&self, to: &Address, from: Option<SocketAddr>) -> io::Result<Box<dyn Connection>>;

    /// Says that the script is about to look this host up in order to listen on it. A simulated
    /// network then gives it an address.
    fn claim(&self, _host: &str) {}

    /// Why a name is unknown or an address out of reach, if the error's code would mislead.
    fn why_unreachable(&self) -> Option<&'static str> {
        None
    }

    /// The work of finding a host's addresses, for the loop's pool.
    fn look_up(&self, host: String) -> LookUp;

    /// The certificates of the authorities that this network's hosts are checked against, in DER.
    fn root_certificates(&self) -> Vec<Vec<u8>> {
        Vec::new()
    }

    /// The index of the interface that the zone of an IPv6 address names, as in `fe80::1%lo`.
    fn zone_index(&self, zone: &str) -> Option<u32>;
}

/// Blocks, and gives addresses in the resolver's order.
pub type LookUp = Box<dyn FnOnce() -> Result<Vec<IpAddr>, LookUpError> + Send>;

/// Why a look-up failed. Its number is the `errno` that Node gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LookUpError {
    /// No name server answered, so a later try may succeed.
    TryAgain = -3001,
    /// The resolver itself failed.
    Failed = -3004,
    /// The host is known, and has no address.
    NoAddress = -3007,
    /// There is no such host.
    NoName = -3008,
}

/// What listeners and connections share.
pub trait Socket {
    /// Has the loop tell `handle` when the socket is ready for what it wants: once, until `rearm`.
    /// If that cannot be arranged, the handle gets the `io::Error` as a message.
    fn watch(&self, handle: Id, wants: Wants);

    /// Has the handle told again, even if the socket has stayed ready.
    fn rearm(&self) -> io::Result<()>;

    /// This end's address, if it is a TCP one.
    fn local_address(&self) -> Option<SocketAddr>;

    /// Says whether the script waits for it, which a virtual clock must know of a real socket.
    fn set_referenced(&self, _referenced: bool) {}

    /// The system's descriptor, for a child process, if this is a real socket.
    fn descriptor(&self) -> Option<crate::posix::BorrowedDescriptor<'_>> {
        None
    }
}

/// A listening socket.
pub trait Listener: Socket {
    /// The next connection, if one waits.
    fn accept(&mut self) -> io::Result<Option<Box<dyn Connection>>>;
}

/// One end of a connection.
pub trait Connection: Socket {
    /// Whether connecting succeeded.
    fn outcome(&self) -> io::Result<()>;

    /// Reads once.
    fn read(&self) -> io::Result<Received>;

    /// Sends as many of `bytes` as there is room for, which may be none, and gives their number.
    fn send(&self, bytes: &[u8]) -> io::Result<usize>;

    /// Tells the peer that nothing more will be written.
    fn shut_down(&self) -> io::Result<()>;

    /// Has the peer get a reset when this is dropped.
    fn reset_on_close(&self) -> io::Result<()>;

    /// Sets whether small writes go out at once.
    fn set_no_delay(&self, no_delay: bool) -> io::Result<()>;

    /// Sets the byte of each IP packet that asks routers for a kind of service.
    fn set_type_of_service(&self, kind: u8) -> io::Result<()>;

    /// Probes a peer that has been silent for `idle`, or never. Zero leaves the system's default.
    fn set_keep_alive(&self, idle: Option<Duration>) -> io::Result<()>;

    /// The other end's address, if it is a TCP one.
    fn peer_address(&self) -> Option<SocketAddr>;

    /// Whether the bytes never leave the process. TLS then has nobody to keep out, so it asks for
    /// no certificate and passes them as they are.
    fn is_private(&self) -> bool {
        false
    }
}

/// Where a socket listens or connects.
#[derive(Clone, Debug)]
pub enum Address {
    /// A TCP address.
    Ip(SocketAddr),
    /// A Unix socket's file, or after a NUL byte its name in Linux's abstract space.
    Path(PathBuf),
}

impl Address {
    /// The file that it names, if it does.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Path(path) if !path.as_os_str().as_encoded_bytes().starts_with(b"\0") => {
                Some(path)
            }
            _ => None,
        }
    }
}

/// How a server listens.
#[derive(Clone, Copy, Debug)]
pub struct ListenOptions {
    /// How many connections may wait to be accepted.
    pub backlog: i32,
    /// Whether an IPv6 address turns IPv4 peers away.
    pub ipv6_only: bool,
    /// Whether other sockets may listen on the same port.
    pub reuse_port: bool,
}

/// What a socket waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wants {
    /// Bytes, a connection or the end.
    pub read: bool,
    /// Room to write, or the outcome of connecting. One request of the loop waits for this.
    pub write: bool,
}

/// What a read found.
#[derive(Debug)]
pub enum Received {
    /// At least one byte.
    Bytes(Vec<u8>),
    /// Nothing yet.
    Nothing,
    /// The peer will send no more.
    End,
}
