//! Facts about this process, and its end.

use std::fs;
use std::io::{self, Write};

/// A user and a group.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Ids {
    pub user: u32,
    pub group: u32,
}

/// Ends the process without the destructors and exit handlers that would free its memory first.
/// It flushes [`io::stdout`], and restores a terminal that a script made raw.
pub fn exit_at_once(code: u8) -> ! {
    io::stdout().flush().ok();
    crate::terminal::restore().ok();
    // SAFETY: `_exit` runs nothing more in this process.
    unsafe { libc::_exit(code.into()) }
}

/// The process that started this one.
#[must_use]
pub fn parent_id() -> u32 {
    std::os::unix::process::parent_id()
}

/// Who started the process.
#[must_use]
pub fn real_ids() -> Ids {
    Ids { user: rustix::process::getuid().as_raw(), group: rustix::process::getgid().as_raw() }
}

/// Whose permissions the process has.
#[must_use]
pub fn effective_ids() -> Ids {
    Ids { user: rustix::process::geteuid().as_raw(), group: rustix::process::getegid().as_raw() }
}

/// The permission bits that new files lose. POSIX can read them only by changing them, which other
/// threads would notice, so this needs `/proc`.
#[must_use]
pub fn umask() -> Option<u32> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    u32::from_str_radix(status.lines().find_map(|line| line.strip_prefix("Umask:"))?.trim(), 8).ok()
}

/// The microseconds of CPU time that the process has used: in its own code, then in the kernel.
#[must_use]
pub fn cpu_micros() -> [f64; 2] {
    // SAFETY: zeros are a valid `rusage`, and the pointer is to a live local.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &raw mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].map(|time| time.tv_sec as f64 * 1e6 + time.tv_usec as f64)
}
