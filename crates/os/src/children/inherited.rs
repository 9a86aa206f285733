//! The descriptors past the standard three that this process was started with.
//!
//! All that Rust opens closes on `exec`, so one that does not was inherited and has no owner.

use std::collections::BTreeSet;
use std::fs;
use std::os::fd::{BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::sync::{LazyLock, Mutex, PoisonError};

use rustix::fs::{FileType, fstat};

/// Those that nobody has taken. They too close on `exec` from here on.
static UNTAKEN: LazyLock<Mutex<BTreeSet<RawFd>>> = LazyLock::new(|| {
    let open = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let numbers = open.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    // SAFETY: these calls take any number, and only read and set its flag.
    let claim = |&number: &RawFd| unsafe {
        libc::fcntl(number, libc::F_GETFD) == 0
            && libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) == 0
    };
    Mutex::new(numbers.filter(|&number| number > 2).filter(claim).collect())
});

pub(super) fn keep_from_children() {
    LazyLock::force(&UNTAKEN);
}

/// Takes one if it is of a wanted kind.
pub(super) fn take(number: RawFd, is_wanted: fn(FileType) -> bool) -> Option<OwnedFd> {
    let mut untaken = UNTAKEN.lock().unwrap_or_else(PoisonError::into_inner);
    // Whoever asks for a standard stream gets a copy. A parent's channel may be one.
    let is_standard = (0..=2).contains(&number);
    // SAFETY: the standard streams stay open, and so does each number in the set.
    let open = (is_standard || untaken.contains(&number))
        .then(|| unsafe { BorrowedFd::borrow_raw(number) })?;
    if !is_wanted(FileType::from_raw_mode(fstat(open).ok()?.st_mode)) {
        return None;
    }
    match untaken.remove(&number) {
        // SAFETY: it had no owner, and has left the set.
        true => Some(unsafe { OwnedFd::from_raw_fd(number) }),
        false => open.try_clone_to_owned().ok(),
    }
}
