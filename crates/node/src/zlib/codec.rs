//! What the formats have in common.

/// Compresses or decompresses, a bounded piece at a time.
pub(super) trait Codec: Send {
    /// Goes on until `output` is full, `input` is used up or the data ends. `flush` is one of the
    /// format's own constants.
    fn convert(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Result<Progress, Fault>;

    /// About how many megabytes it reads and writes in a second.
    fn speed(&self) -> u64;

    /// Changes the level of compression, after a flush.
    fn set_level(&mut self, _level: i32) {}
}

#[derive(Default)]
pub(super) struct Progress {
    pub read: usize,
    pub written: usize,
    /// Whether the compressed data is complete.
    pub ended: bool,
}

/// The parts of Node's error.
pub(super) struct Fault {
    pub message: &'static str,
    pub errno: i32,
    /// Absent for one of zlib's own numbers.
    pub code: Option<String>,
}

impl Fault {
    pub fn of_zlib(errno: i32, message: &'static str) -> Self {
        Self { message, errno, code: None }
    }
}
