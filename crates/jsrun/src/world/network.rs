//! Which sockets an embedder lets scripts have.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jsrun_os::OsNetwork;
use jsrun_sim::SimNetwork;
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
/// One that any thread can ask.
pub(super) type SharedRule = Arc<dyn Fn(NetworkUse<'_>) -> bool + Send + Sync>;

/// A network that refuses what its rule does not allow, as the system does a socket that it forbids.
pub(super) struct Guarded {
    network: Box<dyn Network>,
    rule: Rule,
    locate: Locate,
}

/// What the network calls a Unix socket's file, unless that is out of the script's reach.
type Locate = Box<dyn Fn(&Path) -> Option<PathBuf>>;

impl Guarded {
    /// The system's network. `files` are the script's, among which its Unix sockets are.
    pub fn real(network: OsNetwork, rule: Rule, files: Option<Arc<dyn FileSystem>>) -> Self {
        let locate = Box::new(move |path: &Path| files.as_ref()?.path_on_disk(path));
        Self { network: Box::new(network), rule, locate }
    }

    /// A simulated network, which goes through the script's files by itself.
    pub fn simulated(network: SimNetwork, rule: Rule) -> Self {
        Self { network: Box::new(network), rule, locate: Box::new(|path| Some(path.into())) }
    }

    fn check(&self, wanted: NetworkUse<'_>) -> io::Result<()> {
        if (self.rule)(wanted) { Ok(()) } else { Err(errno(EACCES)) }
    }

    fn located(&self, address: &Address) -> Option<Address> {
        address.file().map_or(Some(address.clone()), |path| (self.locate)(path).map(Address::Path))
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

    fn claim(&self, host: &str) {
        self.network.claim(host);
    }

    fn why_unreachable(&self) -> Option<&'static str> {
        self.network.why_unreachable()
    }

    fn look_up(&self, host: String) -> LookUp {
        match self.check(NetworkUse::LookUp(&host)) {
            Ok(()) => self.network.look_up(host),
            Err(_) => Box::new(|| Err(LookUpError::NoName)),
        }
    }

    fn root_certificates(&self) -> Vec<Vec<u8>> {
        self.network.root_certificates()
    }

    fn zone_index(&self, zone: &str) -> Option<u32> {
        self.network.zone_index(zone)
    }
}
