//! The real network.

use std::cell::Cell;
use std::io::{self, ErrorKind};
use std::mem::MaybeUninit;
use std::net::{Shutdown, SocketAddr, ToSocketAddrs};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;
use std::{fs, path};

use dns_lookup::{LookupError, LookupErrorKind};
use jsrun_loop::Id;
use jsrun_world::network::{
    Address, Connection, ListenOptions, Listener, LookUp, LookUpError, Network, READ_SIZE,
    Received, Socket, Wants,
};
use socket2::{SockAddr, TcpKeepalive, Type};

use crate::{LastChore, OsDriver};

/// The system's sockets, which report to this driver's poll.
pub struct OsNetwork(pub Rc<OsDriver>);

impl OsNetwork {
    /// A new socket of this address's family, and the address in the system's form.
    fn open(&self, address: &Address) -> io::Result<(OsSocket, SockAddr)> {
        let address = match address {
            Address::Ip(address) => (*address).into(),
            Address::Path(path) => SockAddr::unix(path)?,
        };
        let socket = socket2::Socket::new(address.domain(), Type::STREAM, None)?;
        Ok((OsSocket::new(socket, &self.0)?, address))
    }
}

impl Network for OsNetwork {
    fn listen(&self, address: &Address, options: ListenOptions) -> io::Result<Box<dyn Listener>> {
        let (own, native) = self.open(address)?;
        let socket = &own.socket;
        if let Address::Ip(ip) = address {
            socket.set_reuse_address(true)?;
            if options.reuse_port {
                socket.set_reuse_port(true)?;
            }
            if ip.is_ipv6() {
                socket.set_only_v6(options.ipv6_only)?;
            }
        }
        socket.bind(&native)?;
        let _file = native.as_pathname().and_then(SocketFile::adopt);
        socket.listen(options.backlog)?;
        Ok(Box::new(OsListener { reserve: socket.try_clone().ok(), own, _file }))
    }

    fn connect(&self, to: &Address, from: Option<SocketAddr>) -> io::Result<Box<dyn Connection>> {
        let (own, native) = self.open(to)?;
        if let Some(from) = from {
            own.socket.set_reuse_address(true)?;
            own.socket.bind(&from.into())?;
        }
        match own.socket.connect(&native) {
            Err(error) if error.raw_os_error() != Some(libc::EINPROGRESS) => Err(error),
            _ => Ok(Box::new(own)),
        }
    }

    fn look_up(&self, host: String) -> LookUp {
        let cause = |error: LookupError| match error.kind() {
            LookupErrorKind::Again => LookUpError::TryAgain,
            LookupErrorKind::NoData => LookUpError::NoAddress,
            LookupErrorKind::NoName | LookupErrorKind::IO => LookUpError::NoName,
            _ => LookUpError::Failed,
        };
        Box::new(move || dns_lookup::lookup_host(&host).map(Vec::from_iter).map_err(cause))
    }

    #[cfg(feature = "tls")]
    fn root_certificates(&self) -> Vec<Vec<u8>> {
        // One that cannot be read is not trusted, and the others still serve.
        rustls_native_certs::load_native_certs().certs.iter().map(|der| der.to_vec()).collect()
    }

    fn zone_index(&self, zone: &str) -> Option<u32> {
        // The address is in numbers, so this asks no name server.
        match (format!("fe80::1%{zone}"), 0).to_socket_addrs().ok()?.next()? {
            SocketAddr::V6(address) => Some(address.scope_id()),
            SocketAddr::V4(_) => None,
        }
    }
}

/// A socket that leaves the poll before it closes.
pub(crate) struct OsSocket {
    socket: socket2::Socket,
    driver: Rc<OsDriver>,
    handle: Cell<Option<Id>>,
}

impl OsSocket {
    pub fn new(socket: socket2::Socket, driver: &Rc<OsDriver>) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self { socket, driver: Rc::clone(driver), handle: Cell::new(None) })
    }
}

impl Drop for OsSocket {
    fn drop(&mut self) {
        if let Some(handle) = self.handle.get() {
            self.driver.watching(|watches, registry| watches.remove(handle, registry));
        }
    }
}

impl Socket for OsSocket {
    fn watch(&self, handle: Id, wants: Wants) {
        self.handle.set(Some(handle));
        self.driver.watching(|watches, _| watches.set(handle, self.socket.as_raw_fd(), wants));
    }

    fn rearm(&self) -> io::Result<()> {
        let Some(handle) = self.handle.get() else { return Ok(()) };
        self.driver.watching(|watches, registry| watches.rearm(handle, registry))
    }

    fn local_address(&self) -> Option<SocketAddr> {
        self.socket.local_addr().ok()?.as_socket()
    }

    fn set_referenced(&self, referenced: bool) {
        let Some(handle) = self.handle.get() else { return };
        self.driver.watching(|watches, _| watches.set_referenced(handle, referenced));
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        Some(self.socket.as_fd())
    }
}

impl Connection for OsSocket {
    fn outcome(&self) -> io::Result<()> {
        self.socket.take_error()?.map_or(Ok(()), Err)
    }

    fn read(&self) -> io::Result<Received> {
        let mut space = [MaybeUninit::uninit(); READ_SIZE];
        // A socket that is shared with a child process has been made to block.
        match self.socket.recv_with_flags(&mut space, libc::MSG_DONTWAIT) {
            Ok(0) => Ok(Received::End),
            // SAFETY: the system has written that many bytes.
            Ok(count) => Ok(Received::Bytes(unsafe { space[..count].assume_init_ref() }.to_vec())),
            Err(error) if is_transient(&error) => Ok(Received::Nothing),
            Err(error) => Err(error),
        }
    }

    fn send(&self, bytes: &[u8]) -> io::Result<usize> {
        match self.socket.send_with_flags(bytes, libc::MSG_NOSIGNAL | libc::MSG_DONTWAIT) {
            Err(error) if is_transient(&error) => Ok(0),
            sent => sent,
        }
    }

    fn shut_down(&self) -> io::Result<()> {
        self.socket.shutdown(Shutdown::Write)
    }

    fn reset_on_close(&self) -> io::Result<()> {
        self.socket.set_linger(Some(Duration::ZERO))
    }

    fn set_no_delay(&self, no_delay: bool) -> io::Result<()> {
        self.socket.set_tcp_nodelay(no_delay)
    }

    fn set_type_of_service(&self, kind: u8) -> io::Result<()> {
        // An IPv6 socket may have an IPv4 peer, so it needs both.
        if self.socket.local_addr()?.is_ipv6() {
            self.socket.set_tclass_v6(kind.into())?;
        }
        self.socket.set_tos_v4(kind.into())
    }

    fn set_keep_alive(&self, idle: Option<Duration>) -> io::Result<()> {
        match idle.filter(|idle| !idle.is_zero()) {
            Some(idle) => {
                let probes = TcpKeepalive::new().with_interval(Duration::from_secs(1));
                self.socket.set_tcp_keepalive(&probes.with_time(idle).with_retries(10))
            }
            None => self.socket.set_keepalive(idle.is_some()),
        }
    }

    fn peer_address(&self) -> Option<SocketAddr> {
        self.socket.peer_addr().ok()?.as_socket()
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

struct OsListener {
    /// First, so that it goes while the socket still holds its inode's number.
    _file: Option<SocketFile>,
    own: OsSocket,
    /// A descriptor held in reserve, with which to turn peers away when there are no others.
    reserve: Option<socket2::Socket>,
}

impl Socket for OsListener {
    fn watch(&self, handle: Id, wants: Wants) {
        self.own.watch(handle, wants);
    }

    fn rearm(&self) -> io::Result<()> {
        self.own.rearm()
    }

    fn local_address(&self) -> Option<SocketAddr> {
        self.own.local_address()
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.own.descriptor()
    }
}

impl Listener for OsListener {
    /// With no descriptor left for them, all that wait are closed, or the poll would report them
    /// for ever.
    fn accept(&mut self) -> io::Result<Option<Box<dyn Connection>>> {
        let OsSocket { socket, driver, .. } = &self.own;
        match socket.accept() {
            Ok((accepted, _)) => Ok(Some(Box::new(OsSocket::new(accepted, driver)?))),
            Err(error) if is_transient(&error) => Ok(None),
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => Ok(None),
            Err(error) => {
                self.reserve = None;
                while socket.accept().is_ok() {}
                self.reserve = socket.try_clone().ok();
                Err(error)
            }
        }
    }
}

/// The file of a Unix socket, which goes with the socket or with the process.
struct SocketFile {
    path: PathBuf,
    inode: (u64, u64),
    _at_exit: LastChore,
}

impl SocketFile {
    fn adopt(path: &Path) -> Option<Self> {
        let (path, inode) = (path::absolute(path).ok()?, inode_at(path)?);
        let at_exit = path.clone();
        Some(Self { path, inode, _at_exit: LastChore::new(move || remove(&at_exit, inode)) })
    }
}

impl Drop for SocketFile {
    fn drop(&mut self) {
        remove(&self.path, self.inode);
    }
}

fn inode_at(path: &Path) -> Option<(u64, u64)> {
    fs::symlink_metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

/// The name may have passed to another file, such as the socket of a server that took over.
fn remove(path: &Path, inode: (u64, u64)) {
    if inode_at(path) == Some(inode) {
        fs::remove_file(path).ok();
    }
}
