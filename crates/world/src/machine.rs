//! Facts about the machine, its user and the process.

use std::any::Any;
use std::io;
use std::net::IpAddr;
use std::time::Duration;

/// The machine and the environment. A fact is `None` where the system does not tell.
pub trait Machine {
    /// Every environment variable.
    fn variables(&self) -> Vec<(String, String)>;

    /// One environment variable.
    fn variable(&self, name: &str) -> Option<String>;

    /// Names the kernel and the host.
    fn uname(&self) -> Uname;

    /// The effective user.
    fn user(&self) -> Option<User>;

    /// Who started the process.
    fn real_ids(&self) -> Ids;

    /// Whose permissions the process has.
    fn effective_ids(&self) -> Ids;

    /// The groups that the process belongs to besides its own.
    fn groups(&self) -> Option<Vec<u32>>;

    /// The permission bits that new files lose.
    fn umask(&self) -> Option<u32>;

    /// The load averaged over 1, 5 and 15 minutes.
    fn load_average(&self) -> [f64; 3];

    /// Bytes of memory in all.
    fn total_memory(&self) -> Option<f64>;

    /// Bytes of memory that programs can still take.
    fn free_memory(&self) -> Option<f64>;

    /// Bytes of memory that this process may have.
    fn allowed_memory(&self) -> u64;

    /// Seconds since the machine started.
    fn uptime(&self) -> Option<f64>;

    /// The logical processors.
    fn cpus(&self) -> Option<Vec<Cpu>>;

    /// Each address of each network interface that is up.
    fn interfaces(&self) -> Option<Vec<Interface>>;

    /// How many threads of this process can run at once.
    fn parallelism(&self) -> usize;
}

/// What the process has used.
pub trait Usage {
    /// The bytes of it that are in memory.
    fn resident_memory(&self) -> u64;

    /// Microseconds of CPU time: in its own code, then in the kernel.
    fn cpu_micros(&self) -> [f64; 2];

    /// The same, of the calling thread alone, if the system tells.
    fn thread_cpu_micros(&self) -> Option<[f64; 2]>;

    /// The rest of POSIX's `rusage`, from `ru_maxrss` on.
    fn counters(&self) -> [f64; 14];

    /// Once `limit` of real time has passed, calls `ring` again and again on another thread. That
    /// has stopped when the value that this gives has been dropped.
    fn ring_after(&self, limit: Duration, ring: Box<dyn Fn() + Send>) -> io::Result<Box<dyn Any>>;
}

/// A user and a group.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Ids {
    pub user: u32,
    pub group: u32,
}

/// The fields of `uname`.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names are POSIX's")]
pub struct Uname {
    pub sysname: String,
    pub nodename: String,
    pub release: String,
    pub version: String,
    pub machine: String,
}

/// An entry of the password database.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names are POSIX's")]
pub struct User {
    pub uid: u32,
    pub gid: u32,
    pub name: String,
    pub home: String,
    pub shell: String,
}

/// One address of a network interface.
#[derive(Clone, Debug)]
pub struct Interface {
    /// Such as `eth0`.
    pub name: String,
    /// The address.
    pub address: IpAddr,
    /// Which of its bits name the network.
    pub netmask: IpAddr,
    /// How many those are.
    pub prefix: u8,
    /// The hardware's address, if it has one.
    pub mac: Option<String>,
    /// The interface's index if the address holds only on its link, and otherwise 0.
    pub scope: u32,
}

/// A logical processor.
#[derive(Clone, Debug)]
pub struct Cpu {
    /// The maker's name for it.
    pub model: String,
    /// Its clock rate in MHz.
    pub speed: f64,
    /// Milliseconds spent in user code, niced user code, the kernel, idling and interrupts.
    pub times: [f64; 5],
}

/// What Node calls the system that this was built for.
pub fn platform() -> &'static str {
    match std::env::consts::OS {
        "macos" => "darwin",
        other => other,
    }
}

/// What Node calls the processor that this was built for.
pub fn arch() -> &'static str {
    match std::env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    }
}
