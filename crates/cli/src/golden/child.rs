//! Runs one process with bounded time and memory.

use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use wait_timeout::ChildExt;

use super::{Exit, Outcome, Run};

const MEBIBYTES_KEPT: usize = 16;
const BYTES_KEPT: usize = MEBIBYTES_KEPT << 20;
/// How long the pipes may stay open after the process has gone, held by a child of its own.
const DRAIN_TIME: Duration = Duration::from_secs(2);

/// Runs `command` to its end, or kills it at `limit`.
pub(super) fn run(command: &mut Command, limit: Duration) -> io::Result<Run> {
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (reading, all_read) = mpsc::channel();
    let stdout = Capture::start(child.stdout.take().expect("piped"), reading.clone());
    let stderr = Capture::start(child.stderr.take().expect("piped"), reading);

    let exit = match child.wait_timeout(limit)? {
        Some(status) => {
            let killed = jsrun::system::fatal_signal(status).map(|signal| -signal);
            Exit::Code(status.code().or(killed).unwrap_or_default())
        }
        None => {
            child.kill()?;
            child.wait()?;
            Exit::Never
        }
    };
    all_read.recv_timeout(DRAIN_TIME).ok();

    let stdout = stdout.finish();
    if stdout.len() > BYTES_KEPT && exit != Exit::Never {
        return Err(io::Error::other(format!("it printed more than {MEBIBYTES_KEPT} MiB")));
    }
    Ok(Run { outcome: Outcome { stdout, exit }, stderr: stderr.finish(), schedule: None })
}

/// The start of what comes through a pipe. The rest is read and dropped, so the writer goes on.
#[derive(Clone, Default)]
struct Capture(Arc<Mutex<Vec<u8>>>);

impl Capture {
    /// `reading` is dropped at the end of the pipe.
    fn start(mut pipe: impl Read + Send + 'static, reading: Sender<()>) -> Self {
        let capture = Self::default();
        let mut writer = capture.clone();
        thread::spawn(move || {
            io::copy(&mut pipe, &mut writer).ok();
            drop(reading);
        });
        capture
    }

    fn finish(self) -> String {
        String::from_utf8_lossy(&self.0.lock().unwrap_or_else(PoisonError::into_inner)).into_owned()
    }
}

impl io::Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // One byte more than is kept shows that there was more.
        let room = BYTES_KEPT + 1 - kept.len();
        kept.extend_from_slice(&bytes[..bytes.len().min(room)]);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
