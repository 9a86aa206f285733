//! The names that Node gives to the system's error numbers.

use std::io;

/// A kind of system error.
#[derive(Clone, Copy, Debug)]
pub struct Errno {
    /// The system's number, which is positive.
    pub number: i32,
    /// Such as `ENOENT`.
    pub name: &'static str,
    /// Such as "no such file or directory".
    pub message: &'static str,
}

impl Errno {
    /// Every kind that has a name.
    pub const ALL: &[Self] = TABLE;

    /// The kind of `error`, which is `UNKNOWN` if it has no name.
    #[must_use]
    pub fn of(error: &io::Error) -> Self {
        let unknown = Self { number: 4094, name: "UNKNOWN", message: "unknown error" };
        let known = TABLE.iter().find(|errno| Some(errno.number) == error.raw_os_error());
        known.copied().unwrap_or(unknown)
    }
}

macro_rules! table {
    ($($name:ident $message:literal,)*) => {
        &[$(Errno { number: libc::$name, name: stringify!($name), message: $message }),*]
    };
}

const TABLE: &[Errno] = table! {
    E2BIG "argument list too long",
    EACCES "permission denied",
    EADDRINUSE "address already in use",
    EADDRNOTAVAIL "address not available",
    EAFNOSUPPORT "address family not supported",
    EAGAIN "resource temporarily unavailable",
    EALREADY "connection already in progress",
    EBADF "bad file descriptor",
    EBUSY "resource busy or locked",
    ECANCELED "operation canceled",
    ECONNABORTED "software caused connection abort",
    ECONNREFUSED "connection refused",
    ECONNRESET "connection reset by peer",
    EDESTADDRREQ "destination address required",
    EEXIST "file already exists",
    EFAULT "bad address in system call argument",
    EFBIG "file too large",
    EHOSTDOWN "host is down",
    EHOSTUNREACH "host is unreachable",
    EILSEQ "illegal byte sequence",
    EINTR "interrupted system call",
    EINVAL "invalid argument",
    EIO "i/o error",
    EISCONN "socket is already connected",
    EISDIR "illegal operation on a directory",
    ELOOP "too many symbolic links encountered",
    EMFILE "too many open files",
    EMLINK "too many links",
    EMSGSIZE "message too long",
    ENAMETOOLONG "name too long",
    ENETDOWN "network is down",
    ENETUNREACH "network is unreachable",
    ENFILE "file table overflow",
    ENOBUFS "no buffer space available",
    ENODATA "no data available",
    ENODEV "no such device",
    ENOENT "no such file or directory",
    ENOEXEC "exec format error",
    ENOMEM "not enough memory",
    ENOPROTOOPT "protocol not available",
    ENOSPC "no space left on device",
    ENOSYS "function not implemented",
    ENOTCONN "socket is not connected",
    ENOTDIR "not a directory",
    ENOTEMPTY "directory not empty",
    ENOTSOCK "socket operation on non-socket",
    ENOTSUP "operation not supported on socket",
    ENOTTY "inappropriate ioctl for device",
    ENXIO "no such device or address",
    EOVERFLOW "value too large for defined data type",
    EPERM "operation not permitted",
    EPIPE "broken pipe",
    EPROTO "protocol error",
    EPROTONOSUPPORT "protocol not supported",
    EPROTOTYPE "protocol wrong type for socket",
    ERANGE "result too large",
    EROFS "read-only file system",
    ESHUTDOWN "cannot send after transport endpoint shutdown",
    ESOCKTNOSUPPORT "socket type not supported",
    ESPIPE "invalid seek",
    ESRCH "no such process",
    ETIMEDOUT "connection timed out",
    ETXTBSY "text file is busy",
    EXDEV "cross-device link not permitted",
};
