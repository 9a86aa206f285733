//! What the network leaves to others to decide. Left alone, it delivers promptly, whole and without fault.

use std::fmt;
use std::time::Duration;

/// A stalled segment waits this long: past most programs' deadlines, and short of the 127 s after
/// which Linux gives up on connecting.
pub(crate) const STALL: Duration = Duration::from_secs(120);
/// So many bytes of a segment's first line name it.
const EXCERPT: usize = 40;

/// Decides what befalls each segment, as it is sent.
pub(crate) trait Conditions {
    /// Whether this fault strikes it.
    fn strikes(&self, fault: Fault, trip: Trip<'_>) -> bool;

    /// By how many milliseconds it is late.
    fn lateness(&self, trip: Trip<'_>) -> u32;

    /// After how many of its `bytes` it is cut, if it is. The rest is a segment of its own.
    fn cut(&self, bytes: &[u8], trip: Trip<'_>) -> Option<usize>;
}

#[derive(Clone, Copy)]
pub(crate) enum Fault {
    /// A call is turned away.
    Refusal,
    /// Bytes are lost, and both ends are reset.
    Reset,
    /// A segment, and all behind it, waits for [`STALL`].
    Stall,
}

/// A segment as a user would know it, such as `"GET / HTTP/1.1" to example.com:80`.
#[derive(Clone, Copy)]
pub(crate) struct Trip<'a> {
    pub(super) cargo: Cargo<'a>,
    pub(super) server: &'a str,
    pub(super) is_to_server: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Cargo<'a> {
    Bytes(&'a [u8]),
    Other(&'static str),
}

impl fmt::Display for Trip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cargo {
            Cargo::Other(name) => f.write_str(name)?,
            Cargo::Bytes(bytes) => {
                let start = bytes.iter().take(EXCERPT).take_while(|it| (b' '..=b'~').contains(it));
                let start: String = start.copied().map(char::from).collect();
                match bytes.get(start.len()) {
                    _ if start.is_empty() => write!(f, "a {}-byte write", bytes.len())?,
                    None | Some(b'\r' | b'\n') => write!(f, "\"{start}\"")?,
                    Some(_) => write!(f, "\"{start}…\"")?,
                }
            }
        }
        write!(f, " {} {}", if self.is_to_server { "to" } else { "from" }, self.server)
    }
}
