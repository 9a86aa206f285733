//! Which sockets an embedder lets scripts have.

use std::io;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::Arc;

use jsrun_world::files::{FileSystem, errno};
use jsrun_world::network::{
    Address, Connection, ListenOptions, Listener, LookUp, LookUpError, Network,
};
use jsrun_world::posix::EACCES;

/// What a script asks of the network, for [`Builder::allow_network_if`](crate::Builder::allow_network_if).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum NetworkUse<'a> {
    /// To listen at this address, or to connect from it.
    Bind(&'a Address),
    /// To connect to this address.
    Connect(&'a Address),
    /// To ask the system's resolver for this host.
    LookUp(&'a str),
}

pub(super) type Rule = Box<dyn Fn(NetworkUse<'_>) -> bool>;

/// A network that refuses what its rule does not allow, as the system does a socket that it forbids.
pub(super) struct Guarded {
    pub network: Rc<dyn Network>,
    pub rule: Rule,
    /// The script's files, among which its Unix sockets are.
    pub files: Option<Arc<dyn FileSystem>>,
}

impl Guarded {
    fn check(&self, wanted: NetworkUse<'_>) -> io::Result<()> {
        if (self.rule)(wanted) { Ok(()) } else { Err(errno(EACCES)) }
    }

    /// What the system calls `address`, unless that is a file out of the script's reach.
    fn located(&self, address: &Address) -> Option<Address> {
        match address {
            Address::Path(path) if !path.as_os_str().as_encoded_bytes().starts_with(b"\0") => {
                self.files.as_ref()?.path_on_disk(path).map(Address::Path)
            }
            other => Some(other.clone()),
        }
    }
}

impl Network for Guarded {
    fn listen(&self, address: &Address, options: ListenOptions) -> io::Result<Box<dyn Listener>> {
        self.check(NetworkUse::Bind(address))?;
        self.network.listen(&self.located(address).ok_or_else(|| errno(EACCES))?, options)
    }

    fn connect(&self, to: &Address, from: Option<SocketAddr>) -> io::Result<Box<dyn Connection>> {
        from.map_or(Ok(()), |from| self.check(NetworkUse::Bind(&Address::Ip(from))))?;
        self.check(NetworkUse::Connect(to))?;
        // Connecting makes no file, so it needs no grant of them.
        self.network.connect(self.located(to).as_ref().unwrap_or(to), from)
    }

    fn look_up(&self, host: String) -> LookUp {
        match self.check(NetworkUse::LookUp(&host)) {
            Ok(()) => self.network.look_up(host),
            Err(_) => Box::new(|| Err(LookUpError::NoName)),
        }
    }

    fn zone_index(&self, zone: &str) -> Option<u32> {
        self.network.zone_index(zone)
    }
}
