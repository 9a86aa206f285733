//! File operations that take several calls of the file system.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jsrun_world::files::{Change, FileSystem, Kind, Links, errno};
use jsrun_world::posix;

use super::work::{During, Entry, Failure};

fn is_directory(fs: &dyn FileSystem, path: &Path) -> bool {
    fs.stat(path, Links::Follow).is_ok_and(|stat| stat.kind() == Kind::Directory)
}

/// Creates a directory and its missing parents, and returns the outermost that it created.
pub(super) fn make_dirs(
    fs: &dyn FileSystem,
    path: &Path,
    mode: u32,
) -> io::Result<Option<PathBuf>> {
    let mut missing = vec![path];
    let mut first = None;
    let mut descending = false;
    while let Some(directory) = missing.pop() {
        match fs.make_dir(directory, mode) {
            Ok(()) => first = first.or(Some(directory)),
            Err(error) if error.kind() == io::ErrorKind::NotFound && !descending => {
                missing.extend([directory, directory.parent().ok_or(error)?]);
                continue;
            }
            Err(_) if is_directory(fs, directory) => {}
            Err(error) => return Err(error),
        }
        descending = true;
    }
    Ok(first.map(PathBuf::from))
}

/// Everything under a directory, outer levels first.
pub(super) fn walk(fs: &dyn FileSystem, root: &Path, depth: Depth) -> Result<Vec<Entry>, Failure> {
    let mut found = Vec::new();
    let mut waiting = VecDeque::from([(root.to_owned(), PathBuf::new())]);
    while let Some((directory, relative)) = waiting.pop_front() {
        for (name, kind) in fs.read_dir(&directory).during("scandir", &[&directory])? {
            let path = relative.join(&name);
            let enters = match (kind, depth) {
                (Kind::Symlink, Depth::ThroughLinks) => is_directory(fs, &directory.join(&name)),
                _ => kind == Kind::Directory && depth != Depth::One,
            };
            if enters {
                waiting.push_back((directory.join(name), path.clone()));
            }
            found.push(Entry { path, kind });
        }
    }
    Ok(found)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    One,
    /// Links are listed but not followed.
    All,
    ThroughLinks,
}

/// Removes a file, or a directory with all that it holds. What is already gone is no error.
pub(super) fn remove(fs: &dyn FileSystem, root: &Path, kind: Kind) -> Result<(), Failure> {
    // A directory that cannot go, such as `a/.` or `link/`, keeps what it holds.
    if kind == Kind::Directory {
        match fs.remove_dir(root) {
            Err(error)
                if matches!(error.raw_os_error(), Some(posix::ENOTEMPTY | posix::EEXIST)) => {}
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            result => return result.during("rmdir", &[root]),
        }
    }
    let inside = if kind == Kind::Directory { walk(fs, root, Depth::All)? } else { Vec::new() };
    let inside = inside.into_iter().rev().map(|entry| (root.join(entry.path), entry.kind));
    for (path, kind) in inside.chain([(root.to_owned(), kind)]) {
        let (result, syscall) = match kind {
            Kind::Directory => (fs.remove_dir(&path), "rmdir"),
            _ => (fs.remove_file(&path), "unlink"),
        };
        if !result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
            result.during(syscall, &[&path])?;
        }
    }
    Ok(())
}

/// Calls `attempt` again after a failure that may pass, waiting `delay` longer each time.
pub(super) fn retry(
    retries: u32,
    delay: Duration,
    attempt: impl Fn() -> Result<(), Failure>,
) -> Result<(), Failure> {
    const PASSING: [i32; 5] =
        [posix::EBUSY, posix::EMFILE, posix::ENFILE, posix::ENOTEMPTY, posix::EPERM];
    for round in 1..=retries {
        match attempt() {
            Err(Failure::System { error, .. })
                if error.raw_os_error().is_some_and(|number| PASSING.contains(&number)) =>
            {
                std::thread::sleep(delay.saturating_mul(round));
            }
            settled => return settled,
        }
    }
    attempt()
}

/// Copies a file's bytes and permissions. `flags` are added to those that open the copy.
pub(super) fn copy(fs: &dyn FileSystem, from: &Path, to: &Path, flags: i32) -> io::Result<()> {
    let source = fs.open(from, posix::O_RDONLY, 0)?;
    let stat = source.stat()?;
    if stat.kind() == Kind::Directory {
        return Err(errno(posix::EISDIR));
    }
    let target = fs.open(to, posix::O_WRONLY | posix::O_CREAT | flags, stat.mode)?;
    let old = target.stat()?;
    if (old.dev, old.ino) == (stat.dev, stat.ino) {
        return Ok(());
    }
    if old.kind() == Kind::File {
        target.change(Change::Mode(stat.mode))?;
        target.set_len(0)?;
    }
    let mut buffer = vec![0; stat.size.clamp(4096, 1 << 20) as usize];
    loop {
        match source.read(&mut buffer, None)? {
            0 => return Ok(()),
            count => target.write(&buffer[..count], None)?,
        }
    }
}
