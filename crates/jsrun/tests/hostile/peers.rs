//! The only sockets that the attacker can reach: this test's own.

use std::collections::VecDeque;
use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::LazyLock;
use std::thread;

use jsrun::{Address, NetworkUse};
use tempfile::TempDir;

/// A server that greets each client, reads nothing, and hangs up a few clients later.
static GREETER: LazyLock<SocketAddr> = LazyLock::new(|| {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        let mut clients = VecDeque::new();
        for mut client in listener.incoming().flatten() {
            client.write_all("héllo\n".as_bytes()).ok();
            clients.truncate(4);
            clients.push_front(client);
        }
    });
    address
});

/// The greeter, and a folder for the Unix sockets of the script's own servers.
pub struct Peers(TempDir);

impl Peers {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// What values.js reads as `peers`.
    pub fn describe(&self) -> serde_json::Value {
        serde_json::json!({ "port": GREETER.port(), "folder": self.0.path() })
    }

    /// The script aims only at these. This holds it to them while its prototypes are tampered with.
    pub fn include(&self, wanted: NetworkUse<'_>) -> bool {
        match wanted {
            NetworkUse::Connect(Address::Ip(address)) => *address == *GREETER,
            NetworkUse::Bind(Address::Ip(address)) => *address == (Ipv4Addr::LOCALHOST, 0).into(),
            NetworkUse::Connect(Address::Path(path)) | NetworkUse::Bind(Address::Path(path)) => {
                path.parent() == Some(self.0.path()) && path.file_name().is_some()
            }
            _ => false,
        }
    }
}
