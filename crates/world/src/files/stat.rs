//! What a file system says about a file.

/// Nanoseconds since the Unix epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(pub i128);

impl Timestamp {
    const SECOND: i128 = 1_000_000_000;

    /// From the two fields of a `timespec`.
    #[must_use]
    pub fn new(seconds: i64, nanoseconds: i64) -> Self {
        Self(i128::from(seconds) * Self::SECOND + i128::from(nanoseconds))
    }

    /// The two fields of a `timespec`.
    #[must_use]
    pub fn split(self) -> (i64, i64) {
        (self.0.div_euclid(Self::SECOND) as i64, self.0.rem_euclid(Self::SECOND) as i64)
    }
}

/// The fields of POSIX's `struct stat`, and the time of creation.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs, reason = "the names are POSIX's")]
pub struct Stat {
    pub dev: u64,
    pub ino: u64,
    pub mode: u32,
    pub nlink: u64,
    pub uid: u32,
    pub gid: u32,
    pub rdev: u64,
    pub size: u64,
    pub blksize: u64,
    pub blocks: u64,
    pub atime: Timestamp,
    pub mtime: Timestamp,
    pub ctime: Timestamp,
    pub birthtime: Timestamp,
}

impl Stat {
    /// The type of the file.
    #[must_use]
    pub fn kind(&self) -> Kind {
        Kind::of_mode(self.mode)
    }
}

/// The fields of `struct statfs`.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs, reason = "the names are the system's")]
pub struct Capacity {
    pub r#type: u64,
    pub bsize: u64,
    pub frsize: u64,
    pub blocks: u64,
    pub bfree: u64,
    pub bavail: u64,
    pub files: u64,
    pub ffree: u64,
}

/// The type of a file. Its number is the type bits of a mode, which every Unix shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are POSIX's")]
pub enum Kind {
    Fifo = 0o010_000,
    CharacterDevice = 0o020_000,
    Directory = 0o040_000,
    BlockDevice = 0o060_000,
    File = 0o100_000,
    Symlink = 0o120_000,
    Socket = 0o140_000,
}

impl Kind {
    /// The type that a mode states.
    #[must_use]
    pub fn of_mode(mode: u32) -> Self {
        use Kind::*;
        let unusual = [Directory, Symlink, Fifo, CharacterDevice, BlockDevice, Socket];
        unusual.into_iter().find(|&kind| kind as u32 == mode & 0o170_000).unwrap_or(File)
    }
}
