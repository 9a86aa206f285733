//! Facts about the machine and its user.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::{fs, ptr};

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

/// Names the kernel and the host.
#[must_use]
pub fn uname() -> Uname {
    let names = rustix::system::uname();
    let text = |name: &CStr| name.to_string_lossy().into_owned();
    Uname {
        sysname: text(names.sysname()),
        nodename: text(names.nodename()),
        release: text(names.release()),
        version: text(names.version()),
        machine: text(names.machine()),
    }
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

/// The effective user, if the password database knows them.
#[must_use]
pub fn user() -> Option<User> {
    let mut entry = MaybeUninit::uninit();
    let mut strings: [c_char; 4096] = [0; 4096];
    let mut found = ptr::null_mut();
    // SAFETY: every pointer is to a live local of the stated size. On success `found` points to
    // `entry`, whose fields point to C strings in `strings`.
    unsafe {
        let (room, size) = (strings.as_mut_ptr(), strings.len());
        libc::getpwuid_r(libc::geteuid(), entry.as_mut_ptr(), room, size, &raw mut found);
        let entry = found.as_ref()?;
        let text = |field| CStr::from_ptr(field).to_string_lossy().into_owned();
        Some(User {
            uid: entry.pw_uid,
            gid: entry.pw_gid,
            name: text(entry.pw_name),
            home: text(entry.pw_dir),
            shell: text(entry.pw_shell),
        })
    }
}

/// The load averaged over 1, 5 and 15 minutes.
#[must_use]
pub fn load_average() -> [f64; 3] {
    let mut loads = [0.0; 3];
    // SAFETY: `loads` has room for the three values asked for.
    unsafe { libc::getloadavg(loads.as_mut_ptr(), 3) };
    loads
}

/// Bytes of memory in all. Like the facts below, it is known only where there is a `/proc`.
#[must_use]
pub fn total_memory() -> Option<f64> {
    memory("MemTotal")
}

/// Bytes of memory that programs can still take.
#[must_use]
pub fn free_memory() -> Option<f64> {
    memory("MemAvailable")
}

fn memory(name: &str) -> Option<f64> {
    let info = fs::read_to_string("/proc/meminfo").ok()?;
    Some(numbers(fields(&info, name).next()?).next()? * 1024.0)
}

/// Seconds since the machine started.
#[must_use]
pub fn uptime() -> Option<f64> {
    numbers(&fs::read_to_string("/proc/uptime").ok()?).next()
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

/// The machine's logical processors.
#[must_use]
pub fn cpus() -> Option<Vec<Cpu>> {
    let info = fs::read_to_string("/proc/cpuinfo").ok()?;
    let stat = fs::read_to_string("/proc/stat").ok()?;
    let (mut models, mut speeds) = (fields(&info, "model name"), fields(&info, "cpu MHz"));
    let tick = 1000.0 / rustix::param::clock_ticks_per_second() as f64;
    let describe = |line| {
        let ticks: Vec<_> = numbers(line).collect();
        Cpu {
            model: models.next().unwrap_or("unknown").to_owned(),
            speed: speeds.next().and_then(|speed| numbers(speed).next()).unwrap_or(0.0).floor(),
            times: [0, 1, 2, 3, 5].map(|column| ticks.get(column).unwrap_or(&0.0) * tick),
        }
    };
    // The first line is the sum of the others.
    Some(stat.lines().skip(1).filter(|line| line.starts_with("cpu")).map(describe).collect())
}

/// The values of the lines that read `name: value`.
fn fields<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    let pairs = text.lines().filter_map(|line| line.split_once(':'));
    pairs.filter(move |(key, _)| key.trim() == name).map(|(_, value)| value.trim())
}

fn numbers(text: &str) -> impl Iterator<Item = f64> {
    text.split_whitespace().filter_map(|word| word.parse().ok())
}
