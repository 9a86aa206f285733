//! Changes to real files, from Linux's inotify.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use jsrun_loop::Id;
use jsrun_world::files::{Aspect, FileSystem, News, WatchList, Watcher, errno};
use jsrun_world::network::Wants;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

use crate::OsDriver;

#[derive(Clone)]
pub(crate) struct Inotify {
    pub driver: Rc<OsDriver>,
    pub files: Arc<dyn FileSystem>,
}

struct List {
    owner: Inotify,
    handle: Id,
    descriptor: OwnedFd,
    unread: VecDeque<News>,
}

impl Watcher for Inotify {
    fn open(&self, handle: Id) -> io::Result<Box<dyn WatchList>> {
        let descriptor = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
        let wants = Wants { read: true, write: false };
        self.driver.watching(|watches, _| watches.set(handle, descriptor.as_raw_fd(), wants));
        Ok(Box::new(List { owner: self.clone(), handle, descriptor, unread: VecDeque::new() }))
    }
}

impl List {
    /// The poll is edge-triggered, so this reads all that there is.
    fn read(&mut self) {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut reader = inotify::Reader::new(&self.descriptor, &mut buffer);
        while let Ok(event) = reader.next() {
            let keeps_name = (ReadFlags::ATTRIB | ReadFlags::MODIFY).contains(event.events());
            self.unread.push_back(News {
                key: event.wd(),
                entry: event.file_name().map(|name| OsStr::from_bytes(name.to_bytes()).into()),
                aspect: if keeps_name { Aspect::Content } else { Aspect::Name },
            });
        }
    }
}

impl WatchList for List {
    fn add(&mut self, path: &Path) -> io::Result<i32> {
        let path = self.owner.files.path_on_disk(path).ok_or_else(|| errno(libc::ENOTSUP))?;
        let entries = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
        let itself = WatchFlags::DELETE_SELF | WatchFlags::MOVE_SELF;
        let changes = entries | itself | WatchFlags::ATTRIB | WatchFlags::MODIFY;
        Ok(inotify::add_watch(&self.descriptor, path, changes)?)
    }

    fn remove(&mut self, key: i32) {
        // The system has already forgotten a file that was deleted.
        inotify::remove_watch(&self.descriptor, key).ok();
    }

    fn take(&mut self) -> Option<News> {
        if self.unread.is_empty() {
            self.read();
        }
        self.unread.pop_front()
    }
}

impl Drop for List {
    fn drop(&mut self) {
        self.owner.driver.watching(|watches, registry| watches.remove(self.handle, registry));
    }
}
