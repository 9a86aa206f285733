//! Hearing of changes to files.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use jsrun_loop::Id;

/// Tells a loop of changes to files.
pub trait Watcher {
    /// An empty list. `handle` gets a notice whenever that has news, until it is dropped.
    fn open(&self, handle: Id) -> io::Result<Box<dyn WatchList>>;
}

/// Files and directories that are watched together. A directory also reports on its entries.
pub trait WatchList {
    /// Gives the key of the file at `path`. A file that is on the list already keeps its key.
    fn add(&mut self, path: &Path) -> io::Result<i32>;

    /// Stops watching a file.
    fn remove(&mut self, key: i32);

    /// The oldest news that has not been taken.
    fn take(&mut self) -> Option<News>;
}

/// One change to a watched file, or to an entry of a watched directory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct News {
    /// What [`WatchList::add`] gave.
    pub key: i32,
    /// The entry's name, unless it is the watched file itself that changed.
    pub entry: Option<OsString>,
    /// What changed.
    pub aspect: Aspect,
}

/// The part of a file that changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// It appeared, moved or went.
    Name,
    /// Its bytes or attributes.
    Content,
}
