//! An empty file stands for a Unix socket, so that scripts can see, move and remove its name.

use std::any::Any;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use jsrun_world::files::{File, FileSystem, Links, Stat, errno};
use jsrun_world::network::Address;
use jsrun_world::posix::{EACCES, EADDRINUSE, EINVAL, ENOENT, O_CREAT, O_EXCL, O_WRONLY};

use super::hosts::Place;

/// What fits into the address of a Unix socket on Linux.
const LONGEST_PATH: usize = 107;

type Removal = Arc<dyn Fn() + Send + Sync>;

/// Where the files of Unix sockets go.
pub struct SocketFiles {
    /// The script's files, if it has any.
    pub files: Option<Arc<dyn FileSystem>>,
    /// Has a file removed if the process ends before the result is dropped.
    pub at_exit: fn(Removal) -> Box<dyn Any>,
}

/// A listener's file, which goes with it.
pub(super) struct SocketFile {
    remove: Removal,
    /// While it is open, no other file gets its inode.
    _file: Arc<dyn File>,
    _at_exit: Box<dyn Any>,
}

impl SocketFiles {
    /// The place for a listener at `address`, and the file that it needs.
    pub(super) fn occupy(&self, address: &Address) -> io::Result<(Place, Option<SocketFile>)> {
        let Some(path) = address.file() else { return Ok((self.find(address)?, None)) };
        check_length(path)?;
        let files = self.files.clone().ok_or_else(|| errno(EACCES))?;
        let file = match files.open(path, O_WRONLY | O_CREAT | O_EXCL, 0o777) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(errno(EADDRINUSE)),
            opened => opened,
        }?;
        let (place, path) = (place_of(file.stat()?), files.real_path(path)?);
        let own = place.clone();
        let remove: Removal = Arc::new(move || remove(&*files, &path, &own));
        let _at_exit = (self.at_exit)(Arc::clone(&remove));
        Ok((place, Some(SocketFile { remove, _file: file, _at_exit })))
    }

    /// The place that a connection to `address` goes to.
    pub(super) fn find(&self, address: &Address) -> io::Result<Place> {
        Ok(match address {
            Address::Ip(address) => Place::Ip(*address),
            Address::Path(name) if address.file().is_none() => Place::Abstract(name.clone()),
            Address::Path(path) => {
                check_length(path)?;
                let files = self.files.as_ref().ok_or_else(|| errno(ENOENT))?;
                place_of(files.stat(path, Links::Follow)?)
            }
        })
    }
}

impl Drop for SocketFile {
    fn drop(&mut self) {
        (self.remove)();
    }
}

fn check_length(path: &Path) -> io::Result<()> {
    if path.as_os_str().len() > LONGEST_PATH { Err(errno(EINVAL)) } else { Ok(()) }
}

fn place_of(file: Stat) -> Place {
    Place::File(file.dev, file.ino)
}

/// The name may have passed to another file.
fn remove(files: &dyn FileSystem, path: &Path, own: &Place) {
    if files.stat(path, Links::Keep).is_ok_and(|file| place_of(file) == *own) {
        files.remove_file(path).ok();
    }
}
