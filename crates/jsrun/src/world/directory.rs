//! A working directory that is one runtime's own.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use jsrun_world::files::{Capacity, Change, File, FileSystem, Kind, Links, Stat};
use jsrun_world::posix;

/// Files in which `process.chdir` moves neither the host nor its other runtimes.
pub(super) struct OwnDirectory {
    files: Arc<dyn FileSystem>,
    /// Empty until it is changed.
    current: RwLock<PathBuf>,
}

impl OwnDirectory {
    pub fn new(files: Arc<dyn FileSystem>) -> Self {
        Self { files, current: RwLock::default() }
    }

    fn at(&self, path: &Path) -> PathBuf {
        // An empty path names no file, from any directory.
        if path.as_os_str().is_empty() {
            return PathBuf::new();
        }
        self.current.read().unwrap_or_else(PoisonError::into_inner).join(path)
    }
}

impl FileSystem for OwnDirectory {
    fn change_dir(&self, path: &Path) -> io::Result<()> {
        let path = self.real_path(path)?;
        if self.files.stat(&path, Links::Follow)?.kind() != Kind::Directory {
            return Err(jsrun_world::files::errno(posix::ENOTDIR));
        }
        self.files.access(&path, posix::X_OK)?;
        *self.current.write().unwrap_or_else(PoisonError::into_inner) = path;
        Ok(())
    }

    fn make_temp_dir(&self, prefix: &Path) -> io::Result<PathBuf> {
        let base = self.current.read().unwrap_or_else(PoisonError::into_inner).clone();
        let made = self.files.make_temp_dir(&base.join(prefix))?;
        Ok(made.strip_prefix(base).ok().filter(|_| prefix.is_relative()).unwrap_or(&made).into())
    }

    fn open(&self, path: &Path, flags: i32, mode: u32) -> io::Result<Arc<dyn File>> {
        self.files.open(&self.at(path), flags, mode)
    }

    fn stat(&self, path: &Path, links: Links) -> io::Result<Stat> {
        self.files.stat(&self.at(path), links)
    }

    fn access(&self, path: &Path, mode: i32) -> io::Result<()> {
        self.files.access(&self.at(path), mode)
    }

    fn change(&self, path: &Path, links: Links, change: Change) -> io::Result<()> {
        self.files.change(&self.at(path), links, change)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        self.files.read_dir(&self.at(path))
    }

    fn make_dir(&self, path: &Path, mode: u32) -> io::Result<()> {
        self.files.make_dir(&self.at(path), mode)
    }

    fn remove_dir(&self, path: &Path) -> io::Result<()> {
        self.files.remove_dir(&self.at(path))
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        self.files.remove_file(&self.at(path))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.files.rename(&self.at(from), &self.at(to))
    }

    fn link(&self, existing: &Path, path: &Path) -> io::Result<()> {
        self.files.link(&self.at(existing), &self.at(path))
    }

    fn symlink(&self, target: &Path, path: &Path) -> io::Result<()> {
        self.files.symlink(target, &self.at(path))
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.read_link(&self.at(path))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.real_path(&self.at(path))
    }

    fn capacity(&self, path: &Path) -> io::Result<Capacity> {
        self.files.capacity(&self.at(path))
    }

    fn path_on_disk(&self, path: &Path) -> Option<PathBuf> {
        self.files.path_on_disk(&self.at(path))
    }
}
