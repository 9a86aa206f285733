//! `--watch`: runs the same command in another process, and again whenever a file of it changes.
//!
//! That process, and any that it starts, list each module in a file that the environment names. The
//! watcher looks at their times, which also works on a network's disk and when an editor replaces a file.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use jsrun::system::{self, Signal};
use tempfile::NamedTempFile;
use wait_timeout::ChildExt;
use walkdir::WalkDir;

use super::NodeFlags;
use crate::ending::Ending;
use crate::text::say;

const LIST: &str = "JSRUN_WATCH_LIST";
/// How long a process gets to end by itself.
const GRACE: Duration = Duration::from_secs(2);
const INTERVAL: Duration = Duration::from_millis(100);

/// When each file was last changed, if it is there.
type Stamps = BTreeMap<PathBuf, Option<SystemTime>>;

#[derive(clap::Args, Default)]
pub struct Watch {
    /// Runs again whenever a module that was loaded changes
    #[arg(global = true, long)]
    watch: bool,
    #[arg(global = true, long, hide = true)]
    watch_path: Vec<PathBuf>,
    /// jsrun never clears the screen.
    #[arg(global = true, long, hide = true)]
    watch_preserve_output: bool,
}

impl Watch {
    /// Whether this process is to watch another.
    pub fn is_asked(&self) -> bool {
        (self.watch || !self.watch_path.is_empty()) && env::var_os(LIST).is_none()
    }

    /// Goes on until a signal comes.
    pub fn run(&self, flags: &NodeFlags) -> io::Result<u8> {
        let (sender, signals) = mpsc::channel();
        system::on_stop_request(move |signal| _ = sender.send(signal))?;
        let (program, list) = (env::current_exe()?, NamedTempFile::new()?);
        loop {
            list.as_file().set_len(0)?;
            let (named, mut is_running) = (self.named(flags), true);
            let mut child = Command::new(&program)
                .args(env::args_os().skip(1))
                .env(LIST, list.path())
                .spawn()?;
            while self.named(flags) == named
                && !(self.watch_path.is_empty() && any_changed(list.path())?)
            {
                if let Ok(signal) = signals.recv_timeout(INTERVAL) {
                    return stop(&mut child, signal).map(|()| Ending::Signal(signal).code());
                }
                if is_running && let Some(status) = child.try_wait()? {
                    is_running = false;
                    let outcome = if status.success() { "completed" } else { "failed" };
                    say(&format!("jsrun: {outcome}; waiting for a file to change"));
                }
            }
            stop(&mut child, Signal::TERMINATE)?;
            say("jsrun: restarting");
        }
    }

    /// The files that the command line names.
    fn named(&self, flags: &NodeFlags) -> Stamps {
        let entries =
            self.watch_path.iter().chain(&flags.env_file).flat_map(WalkDir::new).flatten();
        entries.map(|entry| (entry.path().to_owned(), stamp(entry.path()))).collect()
    }
}

fn stamp(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|it| it.modified()).ok()
}

fn any_changed(list: &Path) -> io::Result<bool> {
    let list = fs::read_to_string(list)?;
    let mut files = list.lines().flat_map(serde_json::from_str::<(PathBuf, Option<SystemTime>)>);
    Ok(files.any(|(path, loaded)| stamp(&path) != loaded))
}

fn stop(child: &mut Child, signal: Signal) -> io::Result<()> {
    if child.try_wait()?.is_none() {
        system::send_signal(child.id() as i32, signal.number)?;
        if child.wait_timeout(GRACE)?.is_none() {
            child.kill()?;
        }
    }
    child.wait().map(drop)
}

/// What tells the watcher of a module, if this process has a watcher.
pub(super) fn reporter() -> Option<fn(&Path)> {
    env::var_os(LIST).map(|_| report as fn(&Path))
}

fn report(path: &Path) {
    static REPORTED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !path.iter().any(|part| part == "node_modules")
        && REPORTED.lock().is_ok_and(|mut reported| reported.insert(path.into()))
        && let Some(list) = env::var_os(LIST)
        && let Ok(line) = serde_json::to_string(&(path, stamp(path)))
        // It is gone if the watcher is.
        && let Ok(mut list) = fs::File::options().append(true).open(list)
    {
        list.write_all((line + "\n").as_bytes()).ok();
    }
}
