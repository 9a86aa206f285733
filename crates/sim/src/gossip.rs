//! Changes to files on the virtual clock. Only the run's own are told, since the moment of another
//! program's would differ from run to run.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jsrun_loop::{Id, Remote};
use jsrun_world::files::{Aspect, FileSystem, News, WatchList, Watcher};
use rustc_hash::FxHashMap;

/// Passes each change on to the lists that watch its file or its directory.
#[derive(Clone)]
pub struct Gossip {
    files: Arc<dyn FileSystem>,
    lists: Arc<Mutex<Vec<(Owner, Interests)>>>,
}

/// A loop, and one of its handles.
type Owner = (Arc<dyn Remote>, Id);

/// The gossip that one loop hears.
struct Ear(Gossip, Arc<dyn Remote>);

#[derive(Default)]
struct Interests {
    /// By real path.
    keys: FxHashMap<PathBuf, i32>,
    paths: FxHashMap<i32, PathBuf>,
    last_key: i32,
    unread: VecDeque<News>,
}

impl Gossip {
    pub(crate) fn new(files: Arc<dyn FileSystem>) -> Self {
        Self { files, lists: Arc::default() }
    }

    /// The watcher for the loop behind `remote`.
    pub fn watcher(&self, remote: Arc<dyn Remote>) -> impl Watcher + use<> {
        Ear(self.clone(), remote)
    }

    fn lists(&self) -> MutexGuard<'_, Vec<(Owner, Interests)>> {
        self.lists.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// After a change to the file at `path`, which may be gone.
    pub(crate) fn tell(&self, path: &Path, aspect: Aspect) {
        for ((remote, handle), Interests { keys, unread, .. }) in &mut *self.lists() {
            let folder = self.files.real_path(&Path::new(".").join(path.with_file_name("")));
            let (Ok(folder), Some(name)) = (folder, path.file_name()) else { return };
            let own = keys.get(&folder.join(name)).map(|&key| (key, None));
            for (key, entry) in
                keys.get(&folder).map(|&key| (key, Some(name))).into_iter().chain(own)
            {
                let news = News { key, entry: entry.map(Into::into), aspect };
                // As in inotify, the same news twice in a row is told once.
                if unread.back() != Some(&news) {
                    unread.push_back(news);
                    remote.post(*handle, Box::new(()));
                }
            }
        }
    }
}

impl Watcher for Ear {
    fn open(&self, handle: Id) -> io::Result<Box<dyn WatchList>> {
        let owner = (Arc::clone(&self.1), handle);
        self.0.lists().push((owner.clone(), Interests::default()));
        Ok(Box::new(List { gossip: self.0.clone(), owner }))
    }
}

struct List {
    gossip: Gossip,
    owner: Owner,
}

impl List {
    fn is(&self, (remote, handle): &Owner) -> bool {
        Arc::ptr_eq(remote, &self.owner.0) && *handle == self.owner.1
    }

    fn with<T>(&self, action: impl FnOnce(&mut Interests) -> T) -> T {
        let mut lists = self.gossip.lists();
        let own = lists.iter_mut().find(|list| self.is(&list.0));
        action(&mut own.expect("a list stays until it is dropped").1)
    }
}

impl WatchList for List {
    fn add(&mut self, path: &Path) -> io::Result<i32> {
        let path = self.gossip.files.real_path(path)?;
        Ok(self.with(|it| {
            it.last_key += 1;
            let key = *it.keys.entry(path.clone()).or_insert(it.last_key);
            it.paths.insert(key, path);
            key
        }))
    }

    fn remove(&mut self, key: i32) {
        self.with(|it| it.paths.remove(&key).map(|path| it.keys.remove(&path)));
    }

    fn take(&mut self) -> Option<News> {
        self.with(|it| it.unread.pop_front())
    }
}

impl Drop for List {
    fn drop(&mut self) {
        self.gossip.lists().retain(|list| !self.is(&list.0));
    }
}
