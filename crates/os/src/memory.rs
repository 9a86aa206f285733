//! How much memory the process has, and how much it may have.

use std::fs;
use std::time::Duration;

use rustix::process::{Resource, getrlimit};

/// Memory grows by some tens of megabytes at most in this much work.
const GLANCE_INTERVAL: Duration = Duration::from_millis(10);

/// The bytes of the process that are in memory, or zero if the system does not say.
pub fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// The bytes that the machine, the control group and the address-space limit allow.
pub fn allowed() -> u64 {
    // SAFETY: `sysconf` only reads a setting.
    let pages = u64::try_from(unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) }).ok();
    let machine = pages.map(|pages| pages * rustix::param::page_size() as u64);
    let group = fs::read_to_string("/sys/fs/cgroup/memory.max")
        .ok()
        .and_then(|max| max.trim().parse().ok());
    // Stacks and the allocator reserve far more addresses than they fill.
    let addresses = getrlimit(Resource::As).current.map(|bytes| bytes / 4);
    [machine, group, addresses].into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// Sleeps until memory may have grown. On Linux that is measured in the process's CPU time, so
/// an idle process is never woken.
pub fn await_activity() {
    #[cfg(target_os = "linux")]
    {
        use rustix::thread::{
            ClockId, NanosleepRelativeResult, Timespec, clock_nanosleep_relative,
        };
        let work = Timespec { tv_sec: 0, tv_nsec: GLANCE_INTERVAL.subsec_nanos().into() };
        if matches!(
            clock_nanosleep_relative(ClockId::ProcessCPUTime, &work),
            NanosleepRelativeResult::Ok
        ) {
            return;
        }
    }
    std::thread::sleep(GLANCE_INTERVAL);
}
