//! TCP and Unix sockets that never block.

use std::io::{self, ErrorKind};
use std::mem::MaybeUninit;
use std::net::{IpAddr, Shutdown, SocketAddr, ToSocketAddrs};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use socket2::{SockAddr, Socket, TcpKeepalive, Type};

/// Where a socket listens or connects.
#[derive(Clone, Debug)]
pub enum Address {
    /// A TCP address.
    Ip(SocketAddr),
    /// A Unix socket's file, or after a NUL byte its name in Linux's abstract space.
    Path(PathBuf),
}

impl Address {
    /// A new socket of this address's family, and the address in the system's form.
    fn open(&self) -> io::Result<(Socket, SockAddr)> {
        let address = match self {
            Self::Ip(address) => (*address).into(),
            Self::Path(path) => SockAddr::unix(path)?,
        };
        let socket = Socket::new(address.domain(), Type::STREAM, None)?;
        socket.set_nonblocking(true)?;
        Ok((socket, address))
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

/// A listening socket. Dropping it removes its file, if it made one.
pub struct Listener {
    socket: Socket,
    /// A descriptor held in reserve, with which to turn peers away when there are no others.
    reserve: Option<Socket>,
    file: Option<PathBuf>,
}

impl Listener {
    /// Starts to listen.
    pub fn bind(address: &Address, options: ListenOptions) -> io::Result<Self> {
        let (socket, native) = address.open()?;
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
        let file = native.as_pathname().and_then(|path| std::path::absolute(path).ok());
        let listener = Self { reserve: socket.try_clone().ok(), socket, file };
        listener.socket.listen(options.backlog)?;
        Ok(listener)
    }

    /// The next connection, if one waits. With no descriptor left for them, all that wait are
    /// closed, or the poll would report them for ever.
    pub fn accept(&mut self) -> io::Result<Option<Connection>> {
        match self.socket.accept() {
            Ok((socket, _)) => {
                socket.set_nonblocking(true)?;
                Ok(Some(Connection::new(socket)))
            }
            Err(error) if is_transient(&error) => Ok(None),
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => Ok(None),
            Err(error) => {
                self.reserve = None;
                while self.socket.accept().is_ok() {}
                self.reserve = self.socket.try_clone().ok();
                Err(error)
            }
        }
    }

    /// The address, if it is a TCP one.
    pub fn local_address(&self) -> Option<SocketAddr> {
        self.socket.local_addr().ok()?.as_socket()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Some(file) = &self.file {
            std::fs::remove_file(file).ok();
        }
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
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

/// One end of a connection, with the bytes that the system has had no room for.
pub struct Connection {
    socket: Socket,
    backlog: Vec<u8>,
    /// How much of the backlog has gone out.
    sent: usize,
}

impl Connection {
    /// The most that one read gives.
    pub const READ_SIZE: usize = 64 * 1024;

    fn new(socket: Socket) -> Self {
        Self { socket, backlog: Vec::new(), sent: 0 }
    }

    /// Starts to connect. Once the socket is writable, [`Connection::outcome`] tells how it went.
    pub fn connect(address: &Address, from: Option<SocketAddr>) -> io::Result<Self> {
        let (socket, native) = address.open()?;
        if let Some(from) = from {
            socket.set_reuse_address(true)?;
            socket.bind(&from.into())?;
        }
        match socket.connect(&native) {
            Err(error) if error.raw_os_error() != Some(libc::EINPROGRESS) => Err(error),
            _ => Ok(Self::new(socket)),
        }
    }

    /// Whether connecting succeeded.
    pub fn outcome(&self) -> io::Result<()> {
        self.socket.take_error()?.map_or(Ok(()), Err)
    }

    /// Reads once. The result takes no more memory than its bytes.
    pub fn read(&self) -> io::Result<Received> {
        let mut space = [MaybeUninit::uninit(); Self::READ_SIZE];
        match rustix::io::read(&self.socket, &mut space).map_err(io::Error::from) {
            Ok(([], _)) => Ok(Received::End),
            Ok((bytes, _)) => Ok(Received::Bytes(bytes.to_vec())),
            Err(error) if is_transient(&error) => Ok(Received::Nothing),
            Err(error) => Err(error),
        }
    }

    /// Sends what fits, and keeps the rest for [`Connection::flush`].
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let sent = if self.unsent() == 0 && !bytes.is_empty() { self.send(bytes)? } else { 0 };
        self.backlog.extend_from_slice(&bytes[sent..]);
        Ok(())
    }

    /// Sends what now fits of the backlog. An error discards it.
    pub fn flush(&mut self) -> io::Result<()> {
        let sent = self.send(&self.backlog[self.sent..]);
        self.sent += *sent.as_ref().unwrap_or(&self.unsent());
        if self.unsent() == 0 {
            (self.backlog, self.sent) = (Vec::new(), 0);
        }
        sent.map(drop)
    }

    fn send(&self, bytes: &[u8]) -> io::Result<usize> {
        match self.socket.send_with_flags(bytes, libc::MSG_NOSIGNAL) {
            Err(error) if is_transient(&error) => Ok(0),
            sent => sent,
        }
    }

    /// The size of the backlog.
    pub fn unsent(&self) -> usize {
        self.backlog.len() - self.sent
    }

    /// Tells the peer that nothing more will be written.
    pub fn shut_down(&self) -> io::Result<()> {
        self.socket.shutdown(Shutdown::Write)
    }

    /// Has the peer get a reset when this is dropped.
    pub fn reset_on_close(&self) -> io::Result<()> {
        self.socket.set_linger(Some(Duration::ZERO))
    }

    /// Sets whether small writes go out at once.
    pub fn set_no_delay(&self, no_delay: bool) -> io::Result<()> {
        self.socket.set_tcp_nodelay(no_delay)
    }

    /// Probes a peer that has been silent for `idle`, or never. Zero leaves the system's default.
    pub fn set_keep_alive(&self, idle: Option<Duration>) -> io::Result<()> {
        match idle.filter(|idle| !idle.is_zero()) {
            Some(idle) => {
                let probes = TcpKeepalive::new().with_interval(Duration::from_secs(1));
                self.socket.set_tcp_keepalive(&probes.with_time(idle).with_retries(10))
            }
            None => self.socket.set_keepalive(idle.is_some()),
        }
    }

    /// This end's address, if it is a TCP one.
    pub fn local_address(&self) -> Option<SocketAddr> {
        self.socket.local_addr().ok()?.as_socket()
    }

    /// The other end's address, if it is a TCP one.
    pub fn peer_address(&self) -> Option<SocketAddr> {
        self.socket.peer_addr().ok()?.as_socket()
    }
}

impl AsFd for Connection {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// The addresses of a host, in the resolver's order. It blocks.
pub fn resolve(host: &str) -> io::Result<Vec<IpAddr>> {
    Ok((host, 0).to_socket_addrs()?.map(|address| address.ip()).collect())
}

/// Lets the process open as many descriptors as it is allowed to ask for, as Node does.
pub fn raise_descriptor_limit() {
    /// Where the ceiling is unlimited, systems refuse that as the limit.
    const PLENTY: u64 = 1 << 20;
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: maximum.or(Some(PLENTY)), maximum }).ok();
}
