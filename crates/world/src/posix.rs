//! The numbers in which scripts and file systems speak, as this system defines them.

use std::ffi::OsString;
pub use std::os::fd::{BorrowedFd as BorrowedDescriptor, OwnedFd as Descriptor};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

pub use libc::{
    EACCES, EBADF, EBUSY, EEXIST, EFBIG, EINVAL, EISDIR, ELOOP, EMFILE, ENAMETOOLONG, ENFILE,
    ENOENT, ENOTDIR, ENOTEMPTY, ENOTSUP, ENOTTY, EPERM,
};
pub use libc::{EADDRINUSE, EADDRNOTAVAIL, ECONNREFUSED, ECONNRESET, ENETUNREACH, ENOTCONN, EPIPE};
pub use libc::{
    F_OK, O_ACCMODE, O_APPEND, O_CREAT, O_DIRECTORY, O_EXCL, O_NOFOLLOW, O_RDONLY, O_RDWR, O_SYNC,
    O_TRUNC, O_WRONLY, R_OK, W_OK, X_OK,
};

macro_rules! named {
    ($($name:ident)*) => { &[$((stringify!($name), libc::$name as i32)),*] };
}

/// The flags for opening a file, the bits of its mode and the kinds of access, by name.
pub const FILE_CONSTANTS: &[(&str, i32)] = named![
    O_RDONLY O_WRONLY O_RDWR O_CREAT O_EXCL O_NOCTTY O_TRUNC O_APPEND O_DIRECTORY O_NOFOLLOW
    O_SYNC O_DSYNC O_NONBLOCK S_IFMT S_IFREG S_IFDIR S_IFCHR S_IFBLK S_IFIFO S_IFLNK S_IFSOCK
    S_IRWXU S_IRUSR S_IWUSR S_IXUSR S_IRWXG S_IRGRP S_IWGRP S_IXGRP S_IRWXO S_IROTH S_IWOTH
    S_IXOTH F_OK R_OK W_OK X_OK
];

/// The path that these bytes spell, which need not be UTF-8.
#[must_use]
pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}
