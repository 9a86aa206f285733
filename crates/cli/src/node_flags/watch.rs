//! `--watch`: runs the same command in another process, and again whenever a file of it changes.
//!
//! That process, and any that it starts, list each module in a file that the environment names. Each
//! has its time beside it, so a change that comes before its folder is watched is not missed.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use jsrun::Runtime;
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
/// `news` settles once something may have happened to these places or to the process, and a little
/// later, so that a file is whole and a burst of changes is one.
const LISTENER: &str = "
    const watchers = new Map();
    let heard = Promise.withResolvers();
    process.on('SIGCHLD', () => heard.resolve());
    function forget() {
        watchers.forEach((watcher) => watcher.close());
        watchers.clear();
    }
    async function news(places) {
        for (const place of places.filter((place) => !watchers.has(place))) {
            heard.resolve();
            try {
                watchers.set(place, process.getBuiltinModule('fs').watch(place, () => heard.resolve()));
            } catch (error) {
                if (error.code !== 'ENOENT') throw error;
            }
        }
        await heard.promise;
        await new Promise((resolve) => setTimeout(resolve, 50));
        heard = Promise.withResolvers();
    }";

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
        let builder = Runtime::builder().allow_files().allow_environment();
        let mut listener = builder.build().map_err(io::Error::other)?;
        listener.eval::<()>(LISTENER).map_err(io::Error::other)?;
        let ((sender, signals), handle) = (mpsc::channel(), listener.handle());
        system::on_stop_request(move |signal| {
            sender.send(signal).ok();
            handle.interrupt();
        })?;
        let (program, list) = (env::current_exe()?, NamedTempFile::new()?);
        loop {
            // A module that has gone is not loaded again, but its return is a change.
            let gone = listed(list.path())?.into_keys().filter(|path| !path.exists());
            fs::write(list.path(), gone.filter_map(|path| entry(&path)).collect::<String>())?;
            let named = self.named(flags);
            let mut child = Command::new(&program)
                .args(env::args_os().skip(1))
                .env(LIST, list.path())
                .spawn()?;
            let waited = self.await_change(flags, &named, list.path(), &mut child, &mut listener);
            let signal = signals.try_recv().ok();
            stop(&mut child, signal.unwrap_or(Signal::TERMINATE))?;
            if let Some(signal) = signal.or_else(|| signals.try_recv().ok()) {
                return Ok(Ending::Signal(signal).code());
            }
            waited?;
            say("jsrun: restarting");
        }
    }

    fn await_change(
        &self,
        flags: &NodeFlags,
        named: &Stamps,
        list: &Path,
        child: &mut Child,
        listener: &mut Runtime,
    ) -> io::Result<()> {
        let mut is_running = true;
        let global = listener.eval("globalThis").map_err(io::Error::other)?;
        listener.call::<()>(&global, "forget", ()).map_err(io::Error::other)?;
        loop {
            let loaded = if self.watch_path.is_empty() { listed(list)? } else { Stamps::new() };
            if self.named(flags) != *named || loaded.iter().any(|(path, then)| stamp(path) != *then)
            {
                return Ok(());
            }
            if is_running && let Some(status) = child.try_wait()? {
                is_running = false;
                let outcome = if status.success() { "completed" } else { "failed" };
                say(&format!("jsrun: {outcome}; waiting for a file to change"));
            }
            let paths = loaded.keys().chain(named.keys()).chain(&self.watch_path);
            let mut places: BTreeSet<_> = paths.filter_map(|path| folder_at(path)).collect();
            places.insert(list.into());
            let news = listener.call(&global, "news", (places,));
            news.and_then(|news| listener.run_until_settled::<()>(&news))
                .map_err(io::Error::other)?;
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

/// A file's line in the list.
fn entry(path: &Path) -> Option<String> {
    Some(serde_json::to_string(&(path, stamp(path))).ok()? + "\n")
}

fn listed(list: &Path) -> io::Result<Stamps> {
    Ok(fs::read_to_string(list)?.lines().flat_map(serde_json::from_str::<(_, _)>).collect())
}

/// The nearest folder that exists. Editors replace a file, so it is no use to watch the file itself.
fn folder_at(path: &Path) -> Option<PathBuf> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path)).ok()?;
    path.ancestors().find(|it| it.is_dir()).map(Into::into)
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
        && let Some(line) = entry(path)
        // It is gone if the watcher is.
        && let Ok(mut list) = fs::File::options().append(true).open(list)
    {
        list.write_all(line.as_bytes()).ok();
    }
}
