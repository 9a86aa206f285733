//! What the network leaves to others to decide. Left alone, it delivers promptly, whole and without fault.

use std::time::Duration;

/// Decides what befalls each segment, as it is sent.
pub(crate) trait Conditions {
    /// A segment sets out. The questions that follow are about it.
    fn depart(&self, trip: Trip<'_>);

    /// Whether it is lost in this way.
    fn loses(&self, loss: Loss) -> bool;

    /// For how long it stalls, with all behind it, if it does.
    fn stall(&self) -> Option<Duration>;

    /// By how many milliseconds it is late.
    fn lateness(&self) -> u32;

    /// After how many of its `bytes` it is cut, if it is. The questions then go on about the rest.
    fn cut(&self, bytes: &[u8]) -> Option<usize>;
}

#[derive(Clone, Copy)]
pub(crate) enum Loss {
    /// A call is turned away.
    Refusal,
    /// Bytes are lost, and both ends are reset.
    Reset,
}

#[derive(Clone, Copy)]
pub(crate) struct Trip<'a> {
    pub cargo: Cargo<'a>,
    /// The same in both directions.
    pub connection: u64,
    /// The server's address, as the client was given it.
    pub server: &'a str,
    pub is_to_server: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Cargo<'a> {
    Call,
    Bytes(&'a [u8]),
    End,
    Reset,
}
