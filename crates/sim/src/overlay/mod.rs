//! A file system that reads another and keeps its own writes in memory.

mod file;
mod permissions;
mod tree;
mod walk;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jsrun_world::files::{Capacity, Change, File, FileSystem, Kind, Links, Stat, Timestamp, errno};
use jsrun_world::posix::{EBUSY, EEXIST, EINVAL, EISDIR, ELOOP, ENOENT, ENOTDIR, ENOTEMPTY, EPERM};
use jsrun_world::posix::{
    O_ACCMODE, O_CREAT, O_DIRECTORY, O_EXCL, O_NOFOLLOW, O_RDONLY, O_TRUNC, O_WRONLY, R_OK, W_OK,
    X_OK,
};

use file::OverlayFile;
use tree::Tree;
use walk::Place;

/// Shows the files of a base, and never changes them, so that a script can run many times from
/// the same start. The same calls always give the same names and times.
///
/// What is written to a device or pipe is dropped.
#[derive(Clone)]
pub struct Overlay(Arc<Mutex<Tree>>);

impl Overlay {
    /// An overlay with no changes yet, which dates the first at `now`.
    #[must_use]
    pub fn new(base: Arc<dyn FileSystem>, now: Timestamp) -> Self {
        Self(Arc::new(Mutex::new(Tree::new(base, now))))
    }

    /// An overlay on nothing: an empty root directory, and files that exist only in memory.
    #[must_use]
    pub fn empty(now: Timestamp) -> Self {
        Self(Arc::new(Mutex::new(Tree::empty(now))))
    }

    /// Applies permissions as they hold for this user. Until then they are the superuser's.
    #[must_use]
    pub fn as_user(self, user: u32) -> Self {
        self.tree().user = user;
        self
    }

    fn tree(&self) -> MutexGuard<'_, Tree> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FileSystem for Overlay {
    fn open(&self, path: &Path, flags: i32, mode: u32) -> io::Result<Arc<dyn File>> {
        let has = |flag| flags & flag == flag;
        let writes = flags & O_ACCMODE != O_RDONLY;
        let exclusive = has(O_CREAT | O_EXCL);
        let links = if exclusive || has(O_NOFOLLOW) { Links::Keep } else { Links::Follow };
        let mut tree = self.tree();
        let place = if has(O_CREAT) {
            tree.locate_to_create(path, links)
        } else {
            tree.locate(path, links)
        }?;
        let node = if exclusive || has(O_CREAT) && place.node.is_none() {
            tree.create(&place, Kind::File, mode)?
        } else {
            place.existing()?
        };
        match tree.kind(node) {
            Kind::Symlink => return Err(errno(ELOOP)),
            Kind::Directory if writes || has(O_CREAT) || has(O_TRUNC) => return Err(errno(EISDIR)),
            Kind::Directory => {}
            _ if has(O_DIRECTORY) => return Err(errno(ENOTDIR)),
            _ => {}
        }
        if place.node.is_some() {
            let reading = if flags & O_ACCMODE == O_WRONLY { 0 } else { R_OK };
            tree.permit(node, reading | if writes || has(O_TRUNC) { W_OK } else { 0 })?;
        }
        if has(O_TRUNC) && tree.kind(node) == Kind::File {
            tree.node(node).origin = None;
            tree.edit(node, Vec::clear)?;
        }
        Ok(Arc::new(OverlayFile::new(self.clone(), node, flags)))
    }

    fn stat(&self, path: &Path, links: Links) -> io::Result<Stat> {
        let mut tree = self.tree();
        let node = tree.find(path, links)?;
        Ok(tree.node(node).stat)
    }

    fn access(&self, path: &Path, mode: i32) -> io::Result<()> {
        let mut tree = self.tree();
        let node = tree.find(path, Links::Follow)?;
        tree.permit(node, mode)
    }

    fn change(&self, path: &Path, links: Links, change: Change) -> io::Result<()> {
        let mut tree = self.tree();
        let node = tree.find(path, links)?;
        tree.change(node, change)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let mut tree = self.tree();
        let node = tree.find(path, Links::Follow)?;
        let entries = tree.list(node)?;
        tree.permit(node, R_OK).map(|()| entries)
    }

    fn make_dir(&self, path: &Path, mode: u32) -> io::Result<()> {
        let mut tree = self.tree();
        let place = tree.entry(path)?;
        tree.create(&place, Kind::Directory, mode).map(drop)
    }

    fn make_temp_dir(&self, prefix: &Path) -> io::Result<PathBuf> {
        for number in 0..1_000_000 {
            let mut path = prefix.as_os_str().to_owned();
            path.push(format!("{number:06}"));
            match self.make_dir(path.as_ref(), 0o700) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                result => return result.map(|()| path.into()),
            }
        }
        Err(errno(EEXIST))
    }

    fn remove_dir(&self, path: &Path) -> io::Result<()> {
        let mut tree = self.tree();
        let place = tree.entry(path)?;
        if !place.is_entry() && place.name != ".." {
            return Err(errno(if place.name == "." { EINVAL } else { EBUSY }));
        }
        if place.is_entry() && place.node.is_some() {
            tree.permit_naming(&place)?;
        }
        if place.name == ".." || !tree.list(place.existing()?)?.is_empty() {
            return Err(errno(ENOTEMPTY));
        }
        tree.put(&place, None);
        Ok(())
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        let mut tree = self.tree();
        let place = tree.entry(path)?;
        let node = place.existing()?;
        if place.is_entry() && !place.wants_directory {
            tree.permit_naming(&place)?;
        }
        if tree.kind(node) == Kind::Directory {
            return Err(errno(EISDIR));
        }
        if place.wants_directory {
            return Err(errno(ENOTDIR));
        }
        tree.put(&place, None);
        Ok(())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let mut tree = self.tree();
        let (from, to) = (tree.entry(from)?, tree.entry(to)?);
        if !from.is_entry() || !to.is_entry() {
            return Err(errno(EBUSY));
        }
        let node = from.existing()?;
        if to.real_path != from.real_path {
            if to.real_path.starts_with(&from.real_path) {
                return Err(errno(EINVAL));
            }
            if from.real_path.starts_with(&to.real_path) {
                return Err(errno(ENOTEMPTY));
            }
        }
        if tree.kind(node) != Kind::Directory && (from.wants_directory || to.wants_directory) {
            return Err(errno(ENOTDIR));
        }
        if to.node == Some(node) {
            return Ok(());
        }
        tree.permit_naming(&from)?;
        tree.permit_naming(&to)?;
        if let Some(replaced) = to.node {
            if tree.kind(node) == Kind::Directory {
                if !tree.list(replaced)?.is_empty() {
                    return Err(errno(ENOTEMPTY));
                }
            } else if tree.kind(replaced) == Kind::Directory {
                return Err(errno(EISDIR));
            }
        }
        tree.put(&to, Some(node));
        tree.put(&from, None);
        Ok(())
    }

    fn link(&self, existing: &Path, path: &Path) -> io::Result<()> {
        let mut tree = self.tree();
        let node = tree.find(existing, Links::Keep)?;
        let place = free_place(&mut tree, path)?;
        if tree.kind(node) == Kind::Directory {
            return Err(errno(EPERM));
        }
        tree.put(&place, Some(node));
        Ok(())
    }

    fn symlink(&self, target: &Path, path: &Path) -> io::Result<()> {
        if target.as_os_str().is_empty() {
            return Err(errno(ENOENT));
        }
        let mut tree = self.tree();
        let place = free_place(&mut tree, path)?;
        let node = tree.create(&place, Kind::Symlink, 0o777)?;
        tree.edit(node, |bytes| bytes.extend(target.as_os_str().as_encoded_bytes()))
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        let mut tree = self.tree();
        let node = tree.find(path, Links::Keep)?;
        if tree.kind(node) == Kind::Symlink { tree.link_target(node) } else { Err(errno(EINVAL)) }
    }

    fn change_dir(&self, path: &Path) -> io::Result<()> {
        let mut tree = self.tree();
        let place = tree.locate(path, Links::Follow)?;
        if tree.kind(place.existing()?) != Kind::Directory {
            return Err(errno(ENOTDIR));
        }
        tree.permit(place.existing()?, X_OK)?;
        tree.working_directory = place.real_path;
        Ok(())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let place = self.tree().locate(path, Links::Follow)?;
        place.existing().map(|_| place.real_path)
    }

    /// That of the nearest place which the base has too.
    fn capacity(&self, path: &Path) -> io::Result<Capacity> {
        let (path, tree) = (self.real_path(path)?, self.tree());
        let found = path.ancestors().find_map(|place| tree.base().ok()?.capacity(place).ok());
        found.ok_or_else(|| errno(jsrun_world::posix::ENOTSUP))
    }
}

/// The place for a new name that is not a directory's.
fn free_place(tree: &mut Tree, path: &Path) -> io::Result<Place> {
    match tree.entry(path)? {
        Place { node: Some(_), .. } => Err(errno(EEXIST)),
        Place { wants_directory: true, .. } => Err(errno(ENOENT)),
        place => tree.permit_naming(&place).map(|()| place),
    }
}
