//! The file system as jsrun sees it. Every access goes through [`FileSystem`], so that a run can
//! use the disk or an overlay that forgets its writes.
//!
//! The methods are POSIX calls. They block, take POSIX flags, and fail with POSIX error numbers.

mod stat;
mod watch;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use stat::{Capacity, Kind, Stat, Timestamp};
pub use watch::{Aspect, News, WatchList, Watcher};

/// A tree of files, shared between a script's thread and the pool.
pub trait FileSystem: Send + Sync {
    /// Opens a file with `O_*` flags. `mode` applies if that creates it.
    fn open(&self, path: &Path, flags: i32, mode: u32) -> io::Result<Arc<dyn File>>;

    /// Describes a file.
    fn stat(&self, path: &Path, links: Links) -> io::Result<Stat>;

    /// Checks the `R_OK`, `W_OK` and `X_OK` permissions in `mode`.
    fn access(&self, path: &Path, mode: i32) -> io::Result<()>;

    /// Changes a file's attributes.
    fn change(&self, path: &Path, links: Links, change: Change) -> io::Result<()>;

    /// Lists a directory without `.` and `..`, sorted by name.
    fn read_dir(&self, path: &Path) -> io::Result<Vec<(OsString, Kind)>>;

    /// Creates one directory.
    fn make_dir(&self, path: &Path, mode: u32) -> io::Result<()>;

    /// Creates a private directory whose path is `prefix` and six more characters.
    fn make_temp_dir(&self, prefix: &Path) -> io::Result<PathBuf>;

    /// Removes an empty directory.
    fn remove_dir(&self, path: &Path) -> io::Result<()>;

    /// Removes anything but a directory.
    fn remove_file(&self, path: &Path) -> io::Result<()>;

    /// Moves a file or directory, replacing what is at `to`.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    /// Gives the file at `existing` another name.
    fn link(&self, existing: &Path, path: &Path) -> io::Result<()>;

    /// Creates a symbolic link at `path`.
    fn symlink(&self, target: &Path, path: &Path) -> io::Result<()>;

    /// Reads a symbolic link's target.
    fn read_link(&self, path: &Path) -> io::Result<PathBuf>;

    /// Sets where relative paths start. On the disk, that holds for the whole process.
    fn change_dir(&self, path: &Path) -> io::Result<()>;

    /// The absolute path of an existing file, free of links, `.` and `..`.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    /// Describes the file system that holds `path`, if it knows its size.
    fn capacity(&self, _path: &Path) -> io::Result<Capacity> {
        Err(errno(crate::posix::ENOTSUP))
    }

    /// What the system calls `path`, if these files are the disk's. Only there can a Unix socket
    /// have its file.
    fn path_on_disk(&self, _path: &Path) -> Option<PathBuf> {
        None
    }
}

/// An open file, which closes when dropped.
pub trait File: Send + Sync {
    /// Reads at `position`, or else at the file's cursor, which then advances.
    fn read(&self, buffer: &mut [u8], position: Option<u64>) -> io::Result<usize>;

    /// Writes all of `bytes` at `position`, or else at the file's cursor, which then advances.
    fn write(&self, bytes: &[u8], position: Option<u64>) -> io::Result<()>;

    /// The same, for a file that may take fewer than all, as a pipe does. It gives how many it
    /// took, and an error means that it took none.
    fn write_some(&self, bytes: &[u8], position: Option<u64>) -> io::Result<usize> {
        self.write(bytes, position).map(|()| bytes.len())
    }

    /// Describes the file.
    fn stat(&self) -> io::Result<Stat>;

    /// Changes the file's attributes.
    fn change(&self, change: Change) -> io::Result<()>;

    /// Cuts the file short, or extends it with zeros.
    fn set_len(&self, len: u64) -> io::Result<()>;

    /// Waits until what was written is stored.
    fn sync(&self) -> io::Result<()>;

    /// The system's descriptor, for a child process, if this is a real file.
    fn descriptor(&self) -> Option<crate::posix::BorrowedDescriptor<'_>> {
        None
    }
}

impl dyn File + '_ {
    /// Reads from the cursor to the end.
    ///
    /// # Errors
    ///
    /// `FileTooLarge` if that is more than `limit` bytes: at once, if the file tells its size.
    pub fn read_to_end(&self, limit: u64) -> io::Result<Vec<u8>> {
        const CHUNK: usize = 64 * 1024;
        let size = self.stat()?.size;
        if size > limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        // The spare byte lets the read that finds the end do without a larger buffer.
        let mut bytes = vec![0; size as usize + 1];
        let mut filled = 0;
        loop {
            if filled == bytes.len() {
                bytes.resize(filled + CHUNK, 0);
            }
            match self.read(&mut bytes[filled..], None)? {
                0 => break,
                count => filled += count,
            }
            if filled as u64 > limit {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
        }
        bytes.truncate(filled);
        Ok(bytes)
    }
}

/// What a path means when it ends in a symbolic link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    /// The link's target.
    Follow,
    /// The link itself.
    Keep,
}

/// New attributes for a file.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// Permission bits.
    Mode(u32),
    /// The owning user and group. `None` leaves one as it is.
    Owner(Option<u32>, Option<u32>),
    /// The times of last access and last modification.
    Times(Timestamp, Timestamp),
}

/// The error with this POSIX number.
#[must_use]
pub fn errno(number: i32) -> io::Error {
    io::Error::from_raw_os_error(number)
}
