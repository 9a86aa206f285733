//! Starting a program with the descriptors that it was meant to have, and a clean slate of signals.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::rc::Rc;
use std::{mem, process, ptr};

use jsrun_world::children::{Command, Stdio};
use jsrun_world::network::Connection;
use rustix::io::{fcntl_dupfd_cloexec, ioctl_fionbio};

use super::exits::Process;
use super::inherited;
use crate::OsDriver;
use crate::socket::OsSocket;

const STANDARD_STREAMS: RawFd = 3;
/// The highest number of a signal on any of our systems.
const LAST_SIGNAL: i32 = 64;

/// Leaves this process's end of each pipe in `pipes`, even if the program cannot be run.
pub(super) fn launch(
    command: Command,
    driver: &Rc<OsDriver>,
    pipes: &mut Vec<Option<Box<dyn Connection>>>,
) -> io::Result<Process> {
    inherited::keep_from_children();
    let count = command.stdio.len() as RawFd;
    let (mut sources, mut ours) = (Vec::new(), Vec::new());
    for (target, stdio) in (0..).zip(command.stdio) {
        let (source, pipe) = open(stdio, target, driver)?;
        ours.push(pipe);
        if let Some(source) = source {
            // Above every target, so that putting one in place overwrites no other.
            sources.push((fcntl_dupfd_cloexec(source, count)?, target));
        }
    }
    let _occupied = occupy(count, &sources)?;
    *pipes = ours;

    let mut program = process::Command::new(&command.program);
    if let Some((name, arguments)) = command.arguments.split_first() {
        program.arg0(name).args(arguments);
    }
    program.env_clear().envs(command.environment);
    command.directory.into_iter().for_each(|directory| _ = program.current_dir(directory));
    command.user.into_iter().for_each(|user| _ = program.uid(user));
    command.group.into_iter().for_each(|group| _ = program.gid(group));
    let is_detached = command.is_detached;
    // SAFETY: `prepare` allocates nothing, and makes only calls that are safe after a fork.
    unsafe { program.pre_exec(move || prepare(&sources, is_detached)) };
    Process::start(&mut program)
}

type Ends = (Option<OwnedFd>, Option<Box<dyn Connection>>);

/// The child's end, and ours.
fn open(stdio: Stdio, target: RawFd, driver: &Rc<OsDriver>) -> io::Result<Ends> {
    Ok(match stdio {
        Stdio::Ignore if target >= STANDARD_STREAMS => (None, None),
        Stdio::Ignore => {
            (Some(File::options().read(true).write(true).open("/dev/null")?.into()), None)
        }
        Stdio::Pipe => {
            let (theirs, ours) = UnixStream::pair()?;
            (Some(theirs.into()), Some(Box::new(OsSocket::new(ours.into(), driver)?)))
        }
        Stdio::Share(descriptor) => {
            if target < STANDARD_STREAMS {
                // Programs expect these to block. Some devices have no such setting.
                ioctl_fionbio(&descriptor, false).ok();
            }
            (Some(descriptor), None)
        }
    })
}

/// Takes every free number below `count`. The standard library opens a pipe by which the child
/// reports a failure, and that must not be among the descriptors that it overwrites.
fn occupy(count: RawFd, sources: &[(OwnedFd, RawFd)]) -> io::Result<Vec<OwnedFd>> {
    let mut occupied = Vec::new();
    while let Some((source, _)) = sources.first().filter(|_| count > STANDARD_STREAMS) {
        match source.try_clone()? {
            lowest if lowest.as_raw_fd() < count => occupied.push(lowest),
            _ => break,
        }
    }
    Ok(occupied)
}

/// Runs in the child, between `fork` and `exec`.
fn prepare(sources: &[(OwnedFd, RawFd)], is_detached: bool) -> io::Result<()> {
    if is_detached {
        rustix::process::setsid()?;
    }
    // SAFETY: nothing in this copy of the process uses a target again, no handler is installed, and
    // the set is a live local.
    unsafe {
        for signal in 1..=LAST_SIGNAL {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = mem::zeroed();
        libc::sigemptyset(&raw mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &raw const none, ptr::null_mut());
        for (source, target) in sources {
            if libc::dup2(source.as_raw_fd(), *target) < 0 {
                return Err(io::Error::last_os_error());
            }
        }
    }
    Ok(())
}
