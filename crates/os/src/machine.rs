//! Facts about the machine, its user and this process. Several are known only from `/proc`.

use std::any::Any;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::time::Duration;
use std::{env, fs, io, ptr, thread};

use jsrun_world::Entropy;
use jsrun_world::machine::{Cpu, Ids, Interface, Machine, Uname, Usage, User};
use rustix::process::{getegid, geteuid, getgid, getuid};

/// The machine that this process runs on.
#[derive(Clone, Copy, Debug)]
pub struct ThisMachine;

impl Machine for ThisMachine {
    fn variables(&self) -> Vec<(String, String)> {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        env::vars_os().map(|(name, value)| (text(name), text(value))).collect()
    }

    fn variable(&self, name: &str) -> Option<String> {
        Some(env::var_os(name)?.to_string_lossy().into_owned())
    }

    fn uname(&self) -> Uname {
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

    fn user(&self) -> Option<User> {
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

    fn real_ids(&self) -> Ids {
        Ids { user: getuid().as_raw(), group: getgid().as_raw() }
    }

    fn effective_ids(&self) -> Ids {
        Ids { user: geteuid().as_raw(), group: getegid().as_raw() }
    }

    fn groups(&self) -> Option<Vec<u32>> {
        Some(rustix::process::getgroups().ok()?.iter().map(|group| group.as_raw()).collect())
    }

    // POSIX can read the mask only by changing it, which other threads would notice.
    fn umask(&self) -> Option<u32> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        u32::from_str_radix(fields(&status, "Umask").next()?, 8).ok()
    }

    fn load_average(&self) -> [f64; 3] {
        let mut loads = [0.0; 3];
        // SAFETY: `loads` has room for the three values asked for.
        unsafe { libc::getloadavg(loads.as_mut_ptr(), 3) };
        loads
    }

    fn total_memory(&self) -> Option<f64> {
        memory("MemTotal")
    }

    fn free_memory(&self) -> Option<f64> {
        memory("MemAvailable")
    }

    fn allowed_memory(&self) -> u64 {
        crate::memory::allowed()
    }

    fn uptime(&self) -> Option<f64> {
        numbers(&fs::read_to_string("/proc/uptime").ok()?).next()
    }

    fn cpus(&self) -> Option<Vec<Cpu>> {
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

    fn interfaces(&self) -> Option<Vec<Interface>> {
        let describe = |found: if_addrs::Interface| {
            let hardware = fs::read_to_string(format!("/sys/class/net/{}/address", found.name));
            let (netmask, prefix) = match &found.addr {
                if_addrs::IfAddr::V4(it) => (it.netmask.into(), it.prefixlen),
                if_addrs::IfAddr::V6(it) => (it.netmask.into(), it.prefixlen),
            };
            Interface {
                address: found.ip(),
                netmask,
                prefix,
                mac: hardware.ok().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()),
                scope: found.index.filter(|_| found.is_link_local()).unwrap_or(0),
                name: found.name,
            }
        };
        let all = if_addrs::get_if_addrs().ok()?.into_iter();
        Some(all.filter(if_addrs::Interface::is_oper_up).map(describe).collect())
    }

    fn parallelism(&self) -> usize {
        thread::available_parallelism().map_or(1, usize::from)
    }
}

impl Usage for ThisMachine {
    fn resident_memory(&self) -> u64 {
        crate::memory::resident()
    }

    fn cpu_micros(&self) -> [f64; 2] {
        micros(&usage(libc::RUSAGE_SELF))
    }

    fn thread_cpu_micros(&self) -> Option<[f64; 2]> {
        #[cfg(target_os = "linux")]
        return Some(micros(&usage(libc::RUSAGE_THREAD)));
        #[cfg(not(target_os = "linux"))]
        None
    }

    fn counters(&self) -> [f64; 14] {
        let it = usage(libc::RUSAGE_SELF);
        let counters = [
            it.ru_maxrss,
            it.ru_ixrss,
            it.ru_idrss,
            it.ru_isrss,
            it.ru_minflt,
            it.ru_majflt,
            it.ru_nswap,
            it.ru_inblock,
            it.ru_oublock,
            it.ru_msgsnd,
            it.ru_msgrcv,
            it.ru_nsignals,
            it.ru_nvcsw,
            it.ru_nivcsw,
        ];
        counters.map(|count| count as f64)
    }

    fn ring_after(&self, limit: Duration, ring: Box<dyn Fn() + Send>) -> io::Result<Box<dyn Any>> {
        Ok(Box::new(crate::bell::Bell::after(limit, ring)?))
    }
}

impl Entropy for ThisMachine {
    fn fill(&self, bytes: &mut [u8]) -> io::Result<()> {
        getrandom::fill(bytes).map_err(|error| io::Error::other(error.to_string()))
    }
}

fn usage(whose: libc::c_int) -> libc::rusage {
    // SAFETY: zeros are a valid `rusage`, and the pointer is to a live local.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(whose, &raw mut usage);
        usage
    }
}

fn micros(usage: &libc::rusage) -> [f64; 2] {
    [usage.ru_utime, usage.ru_stime].map(|time| time.tv_sec as f64 * 1e6 + time.tv_usec as f64)
}

fn memory(name: &str) -> Option<f64> {
    let info = fs::read_to_string("/proc/meminfo").ok()?;
    Some(numbers(fields(&info, name).next()?).next()? * 1024.0)
}

/// The values of the lines that read `name: value`.
fn fields<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    let pairs = text.lines().filter_map(|line| line.split_once(':'));
    pairs.filter(move |(key, _)| key.trim() == name).map(|(_, value)| value.trim())
}

fn numbers(text: &str) -> impl Iterator<Item = f64> {
    text.split_whitespace().filter_map(|word| word.parse().ok())
}
