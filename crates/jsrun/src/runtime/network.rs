//! Which sockets an embedder lets scripts have.

use std::io;
use std::rc::Rc;

use jsrun_os::socket::Address;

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

type Rule = dyn Fn(NetworkUse<'_>) -> bool;

/// By default it allows nothing.
#[derive(Clone, Default)]
pub(crate) struct NetworkGrant(pub Option<Rc<Rule>>);

impl NetworkGrant {
    /// Refuses as the system does a socket that it forbids.
    pub fn check(&self, wanted: NetworkUse<'_>) -> io::Result<()> {
        match &self.0 {
            Some(allows) if allows(wanted) => Ok(()),
            _ => Err(jsrun_fs::errno(jsrun_os::posix::EACCES)),
        }
    }
}
