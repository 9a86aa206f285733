//! How much memory the process has, and how much it may have.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rustix::process::{Resource, getrlimit};

/// Memory grows by some tens of megabytes at most in this much work.
const GLANCE_INTERVAL: Duration = Duration::from_millis(10);

/// The bytes of the process that are in memory, or zero if the system does not say.
pub fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// The bytes that the machine, the control groups and the limits on address space allow.
pub fn allowed() -> u64 {
    // SAFETY: `sysconf` only reads a setting.
    let pages = u64::try_from(unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) }).ok();
    // SAFETY: the same. rustix finds the page size in a way that crashes under valgrind.
    let machine = pages.map(|pages| pages * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64);
    let group = group_limit(|path| fs::read_to_string(path).ok());
    // Stacks and the allocator reserve far more addresses than they fill.
    let [addresses, data] =
        [Resource::As, Resource::Data].map(|limit| getrlimit(limit).current.map(|bytes| bytes / 4));
    [machine, group, addresses, data].into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// The tightest limit of the process's control group and of those above it, in either version.
fn group_limit(read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    let limit = |membership: &str| {
        let (controllers, group) = membership.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let files = Path::new(group).ancestors().map(|up| Path::new(root).join(up).join(file));
        files.filter_map(|file| read(&file)?.trim().parse().ok()).min()
    };
    read(Path::new("/proc/self/cgroup"))?.lines().filter_map(limit).min()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_control_group_sets_the_limit() {
        let limit = |membership| {
            let files = [
                ("/proc/self/cgroup", membership),
                ("/sys/fs/cgroup/slice/unit/memory.max", "max\n"),
                ("/sys/fs/cgroup/slice/memory.max", "300\n"),
                ("/sys/fs/cgroup/memory/job/memory.limit_in_bytes", "200\n"),
                ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "900\n"),
            ];
            group_limit(|path| Some(files.iter().find(|file| path == file.0)?.1.into()))
        };
        assert_eq!(limit("0::/slice/unit\n"), Some(300));
        assert_eq!(limit("5:cpu:/slice\n4:memory:/job\n0::/\n"), Some(200));
        // A container sees its own group as the root, under the host's name for it.
        assert_eq!(limit("4:memory:/docker/1f\n"), Some(900));
        assert_eq!(limit("0::/\n"), None);
    }
}
