//! What views say about a socket or request besides its name.

use std::fmt;

/// Where a socket or request leads, and how far it has got.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// Such as `127.0.0.1:32768 → example.com:80`, with this end first.
    pub address: String,
    /// The HTTP request under way, such as `GET /index.html`.
    pub request: Option<String>,
    /// Such as `listening`, `connecting` or `waiting for the response`.
    pub state: String,
}

impl Status {
    /// A status with no request.
    pub fn new(address: impl Into<String>, state: impl Into<String>) -> Self {
        Self { address: address.into(), request: None, state: state.into() }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = [&self.address].into_iter().chain(&self.request);
        parts.try_for_each(|part| write!(f, "{part}, "))?;
        f.write_str(&self.state)
    }
}
