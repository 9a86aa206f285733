//! Names, addresses and ports. Besides this machine, each host that is listened on is one of its own.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use jsrun_world::files::errno;
use jsrun_world::network::Address;
use jsrun_world::posix::{EADDRNOTAVAIL, ENETUNREACH};
use rustc_hash::{FxHashMap, FxHashSet};

/// This machine as other hosts see it. They get the addresses after it, in a block that is set
/// aside for tests of networks (RFC 2544).
const OWN: Ipv4Addr = Ipv4Addr::new(198, 18, 0, 1);
/// Linux's default range.
const EPHEMERAL: RangeInclusive<u16> = 32768..=60999;

/// Where a listener is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Ip(SocketAddr),
    /// A Unix socket's file, by its device and inode.
    File(u64, u64),
    Abstract(PathBuf),
}

impl Place {
    pub fn ip(&self) -> Option<SocketAddr> {
        if let Self::Ip(address) = self { Some(*address) } else { None }
    }
}

#[derive(Default)]
pub(super) struct Hosts {
    names: FxHashMap<String, IpAddr>,
    /// Every address that has been listened on. Its host stays up when the listener closes.
    known: FxHashSet<IpAddr>,
    /// How many sockets are bound to each port.
    ports: FxHashMap<u16, usize>,
    ports_tried: usize,
}

impl Hosts {
    /// Free ports start so far into their range.
    pub fn new(offset: u16) -> Self {
        Self { ports_tried: offset.into(), ..Self::default() }
    }

    pub fn claim(&mut self, host: &str) {
        if self.find(host).is_none() {
            let address = Ipv4Addr::from_bits(OWN.to_bits() + 1 + self.names.len() as u32).into();
            self.names.insert(canonical(host), address);
            self.known.insert(address);
        }
    }

    pub fn find(&self, host: &str) -> Option<IpAddr> {
        let name = canonical(host);
        let is_local = name.rsplit('.').next() == Some("localhost");
        let local = is_local.then_some(Ipv4Addr::LOCALHOST.into());
        local.or_else(|| name.parse().ok()).or_else(|| self.names.get(&name).copied())
    }

    /// An address in words, with its host's name if it has one.
    pub fn spell(&self, address: &Address) -> String {
        match address {
            Address::Path(path) => path.display().to_string(),
            Address::Ip(address) => match self.names.iter().find(|it| *it.1 == address.ip()) {
                Some((name, _)) => format!("{name}:{}", address.port()),
                None => address.to_string(),
            },
        }
    }

    /// The two ends of a connection to `to`, as its client knows them. The first has no port yet.
    pub fn route(&self, mut to: SocketAddr) -> io::Result<(SocketAddr, SocketAddr)> {
        let host = to.ip().to_canonical();
        let from: IpAddr = match host {
            _ if !is_this_machine(host) && !self.known.contains(&host) => {
                return Err(errno(ENETUNREACH));
            }
            IpAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
            _ if host.is_loopback() || host.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
            _ => OWN.into(),
        };
        let from = in_family_of(to, (from, 0).into());
        if host.is_unspecified() {
            to.set_ip(from.ip());
        }
        Ok((from, to))
    }

    /// Holds the port of `address`, or a free one in place of 0.
    pub fn bind(&mut self, mut address: SocketAddr) -> io::Result<SocketAddr> {
        if address.port() == 0 {
            address.set_port(self.free_port().ok_or_else(|| errno(EADDRNOTAVAIL))?);
        }
        *self.ports.entry(address.port()).or_default() += 1;
        self.known.insert(address.ip().to_canonical());
        Ok(address)
    }

    pub fn release(&mut self, address: SocketAddr) {
        if let Some(users @ 2..) = self.ports.remove(&address.port()) {
            self.ports.insert(address.port(), users - 1);
        }
    }

    /// Ports come in turn, so one that was just closed stays closed for long.
    fn free_port(&mut self) -> Option<u16> {
        let tried = std::iter::repeat_with(|| {
            self.ports_tried += 1;
            EPHEMERAL.start() + ((self.ports_tried - 1) % EPHEMERAL.len()) as u16
        });
        tried.take(EPHEMERAL.len()).find(|port| !self.ports.contains_key(port))
    }
}

fn canonical(host: &str) -> String {
    host.strip_suffix('.').unwrap_or(host).to_lowercase()
}

fn is_this_machine(host: IpAddr) -> bool {
    host.is_loopback() || host.is_unspecified() || host == OWN
}

/// Whether a listener at `own` takes what is sent to `to`.
pub(super) fn covers(own: &Place, ipv6_only: bool, to: &Place) -> bool {
    let (Place::Ip(own), Place::Ip(to)) = (own, to) else { return own == to };
    let (own_host, host) = (own.ip().to_canonical(), to.ip().to_canonical());
    let takes_family =
        if host.is_ipv6() { own_host.is_ipv6() } else { own_host.is_ipv4() || !ipv6_only };
    let takes_host = own_host.is_unspecified() && takes_family && is_this_machine(host);
    own.port() == to.port() && (own_host == host || takes_host)
}

/// `address` as a socket at `own` reports it: one of IPv6 shows IPv4 as `::ffff:a.b.c.d`.
pub(super) fn in_family_of(own: SocketAddr, mut address: SocketAddr) -> SocketAddr {
    address.set_ip(match address.ip().to_canonical() {
        IpAddr::V4(host) if own.is_ipv6() => host.to_ipv6_mapped().into(),
        host => host,
    });
    address
}
