//! Real files that hostile paths and sizes cannot take beyond one temporary folder.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use jsrun::Disk;
use jsrun::fs::{Change, File, FileSystem, Kind, Links, Stat};
use tempfile::TempDir;

/// Copying a sparse file that is much larger would fill the disk.
const LARGEST_FILE: u64 = 1 << 20;
/// Stays set on everything, so that the folder can be removed.
const OWNER_MAY_ALL: u32 = 0o700;

/// The disk, with a temporary folder as its root. No path that it passes on has a `..` in it, and
/// every link that it makes has an absolute target inside the folder.
pub struct Folder {
    root: PathBuf,
    _removed_on_drop: TempDir,
}

impl Folder {
    pub fn new() -> Self {
        let parent = TempDir::new().unwrap();
        let root = parent.path().canonicalize().unwrap().join("root");
        std::fs::create_dir(&root).unwrap();
        Self { root, _removed_on_drop: parent }
    }

    fn real(&self, path: &Path) -> PathBuf {
        let mut inside = PathBuf::new();
        for step in path.components() {
            match step {
                Component::Normal(name) => inside.push(name),
                Component::ParentDir => _ = inside.pop(),
                _ => {}
            }
        }
        self.root.join(inside)
    }

    fn shown(&self, real: PathBuf) -> PathBuf {
        Path::new("/").join(real.strip_prefix(&self.root).expect("it is inside the folder"))
    }
}

fn removable(change: Change) -> Change {
    match change {
        Change::Mode(mode) => Change::Mode(mode | OWNER_MAY_ALL),
        other => other,
    }
}

impl FileSystem for Folder {
    fn open(&self, path: &Path, flags: i32, mode: u32) -> io::Result<Arc<dyn File>> {
        Ok(Arc::new(Small(Disk.open(&self.real(path), flags, mode)?)))
    }

    fn stat(&self, path: &Path, links: Links) -> io::Result<Stat> {
        Disk.stat(&self.real(path), links)
    }

    fn access(&self, path: &Path, mode: i32) -> io::Result<()> {
        Disk.access(&self.real(path), mode)
    }

    fn change(&self, path: &Path, links: Links, change: Change) -> io::Result<()> {
        Disk.change(&self.real(path), links, removable(change))
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        Disk.read_dir(&self.real(path))
    }

    fn make_dir(&self, path: &Path, mode: u32) -> io::Result<()> {
        Disk.make_dir(&self.real(path), mode | OWNER_MAY_ALL)
    }

    fn make_temp_dir(&self, prefix: &Path) -> io::Result<PathBuf> {
        Disk.make_temp_dir(&self.real(prefix)).map(|made| self.shown(made))
    }

    fn remove_dir(&self, path: &Path) -> io::Result<()> {
        Disk.remove_dir(&self.real(path))
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        Disk.remove_file(&self.real(path))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        Disk.rename(&self.real(from), &self.real(to))
    }

    fn link(&self, existing: &Path, path: &Path) -> io::Result<()> {
        Disk.link(&self.real(existing), &self.real(path))
    }

    fn symlink(&self, target: &Path, path: &Path) -> io::Result<()> {
        Disk.symlink(&self.real(target), &self.real(path))
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.read_link(&self.real(path)).map(|target| self.shown(target))
    }

    fn change_dir(&self, _: &Path) -> io::Result<()> {
        unreachable!("a runtime without the environment keeps its own working directory")
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.real_path(&self.real(path)).map(|real| self.shown(real))
    }
}

struct Small(Arc<dyn File>);

fn check_size(size: u64) -> io::Result<()> {
    if size > LARGEST_FILE { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
}

impl File for Small {
    fn read(&self, buffer: &mut [u8], position: Option<u64>) -> io::Result<usize> {
        self.0.read(buffer, position)
    }

    fn write(&self, bytes: &[u8], position: Option<u64>) -> io::Result<()> {
        check_size(position.unwrap_or(self.stat()?.size).saturating_add(bytes.len() as u64))?;
        self.0.write(bytes, position)
    }

    fn stat(&self) -> io::Result<Stat> {
        self.0.stat()
    }

    fn change(&self, change: Change) -> io::Result<()> {
        self.0.change(removable(change))
    }

    fn set_len(&self, len: u64) -> io::Result<()> {
        check_size(len).and_then(|()| self.0.set_len(len))
    }

    fn sync(&self) -> io::Result<()> {
        self.0.sync()
    }
}
