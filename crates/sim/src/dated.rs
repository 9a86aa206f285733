//! Files whose times follow the virtual clock.
//!
//! The times stored with a file stay as they are, since other programs such as `make` rely on them.
//! For each file that the run changes, a ledger says what to show in their place.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use jsrun_world::files::{
    Aspect, Capacity, Change, File, FileSystem, Kind, Links, Stat, Timestamp,
};
use jsrun_world::posix::{O_CREAT, O_TRUNC};
use rustc_hash::FxHashMap;

use crate::clock::Calendar;
use crate::{Gossip, process};

/// Other files, as a script on the virtual clock sees them.
pub struct Dated {
    files: Arc<dyn FileSystem>,
    ledger: Arc<Ledger>,
}

struct Ledger {
    calendar: Arc<Calendar>,
    gossip: Gossip,
    /// By device and inode.
    entries: Mutex<FxHashMap<(u64, u64), [Stamp; 4]>>,
}

/// One of a file's times: of access, modification, status change or birth.
#[derive(Clone, Copy)]
struct Stamp {
    stored: Timestamp,
    shown: Timestamp,
    /// Whether a script has seen it, so that the next change must look different.
    was_seen: bool,
}

/// What has just happened to a file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Touch {
    Created,
    Written,
    /// Its mode, owner or names changed.
    Altered,
    /// It was given times, which are shown as they are.
    Dated,
}

impl Touch {
    fn of(change: Change) -> Self {
        if matches!(change, Change::Times(..)) { Self::Dated } else { Self::Altered }
    }

    fn renews(self) -> [bool; 4] {
        match self {
            Self::Created => [true; 4],
            Self::Written => [false, true, true, false],
            Self::Altered | Self::Dated => [false, false, true, false],
        }
    }
}

fn times(stat: &mut Stat) -> [&mut Timestamp; 4] {
    [&mut stat.atime, &mut stat.mtime, &mut stat.ctime, &mut stat.birthtime]
}

impl Stamp {
    fn kept(time: Timestamp) -> Self {
        Self { stored: time, shown: time, was_seen: false }
    }

    fn renew(&mut self, stored: Timestamp, now: Timestamp) {
        const MICROSECOND: i128 = 1000;
        let is_recent = (now.0..now.0 + 999 * MICROSECOND).contains(&self.shown.0);
        let step = if self.was_seen { MICROSECOND } else { 0 };
        let shown = if is_recent { Timestamp(self.shown.0 + step) } else { now };
        *self = Self { stored, shown, was_seen: false };
    }
}

impl Ledger {
    fn record(&self, stat: io::Result<Stat>, touch: Touch) {
        let Ok(mut stat) = stat else { return };
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let (key, stored) = ((stat.dev, stat.ino), times(&mut stat).map(|time| *time));
        if touch == Touch::Created {
            entries.remove(&key);
        }
        let stamps = entries.entry(key).or_insert(stored.map(Stamp::kept));
        if touch == Touch::Dated {
            stamps[..2].copy_from_slice(&stored.map(Stamp::kept)[..2]);
        }
        for at in (0..4).filter(|&at| touch.renews()[at]) {
            stamps[at].renew(stored[at], self.calendar.now());
        }
    }

    fn show(&self, mut stat: Stat) -> Stat {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let stamps = entries.get_mut(&(stat.dev, stat.ino)).into_iter().flatten();
        for (stamp, time) in stamps.zip(times(&mut stat)) {
            // A read has moved it, or another program.
            if stamp.stored != *time {
                stamp.renew(*time, self.calendar.now());
            }
            (*time, stamp.was_seen) = (stamp.shown, true);
        }
        stat
    }

    /// Keeps the ledger as small as the set of files, once `stat` has lost a name.
    fn unlink(&self, stat: io::Result<Stat>) {
        if let Ok(stat) = stat
            && (stat.nlink == 1 || stat.kind() == Kind::Directory)
        {
            self.entries
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .remove(&(stat.dev, stat.ino));
        }
    }
}

fn at(path: &Path) -> Cow<'_, Path> {
    process::real_name(path).map_or(path.into(), Cow::Owned)
}

impl Dated {
    /// Stamps each change to `files` with the date on `calendar`.
    pub fn new(files: Arc<dyn FileSystem>, calendar: Arc<Calendar>) -> Self {
        let gossip = Gossip::new(Arc::clone(&files));
        Self { files, ledger: Arc::new(Ledger { calendar, gossip, entries: Mutex::default() }) }
    }

    /// What tells loops of those changes.
    pub fn gossip(&self) -> Gossip {
        self.ledger.gossip.clone()
    }

    /// After `path` has begun or ceased to be a name.
    fn touch_folder_of(&self, path: &Path) {
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        self.ledger.record(self.files.stat(&folder, Links::Follow), Touch::Written);
        self.ledger.gossip.tell(&at(path), Aspect::Name);
    }

    /// After `path` has become a file's name.
    fn named(&self, path: &Path, touch: Touch) {
        self.ledger.record(self.files.stat(path, Links::Keep), touch);
        self.touch_folder_of(path);
    }

    fn remove(&self, path: &Path, remove: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let stat = self.files.stat(path, Links::Keep);
        remove()?;
        self.ledger.unlink(stat);
        self.touch_folder_of(path);
        Ok(())
    }
}

impl FileSystem for Dated {
    fn open(&self, path: &Path, flags: i32, mode: u32) -> io::Result<Arc<dyn File>> {
        let path = &at(path);
        let creates = flags & O_CREAT != 0 && self.files.stat(path, Links::Follow).is_err();
        let file = self.files.open(path, flags, mode)?;
        if creates {
            self.ledger.record(file.stat(), Touch::Created);
            self.touch_folder_of(path);
        } else if flags & O_TRUNC != 0 {
            self.ledger.record(file.stat(), Touch::Written);
            self.ledger.gossip.tell(path, Aspect::Content);
        }
        Ok(Arc::new(DatedFile { file, path: path.to_path_buf(), ledger: Arc::clone(&self.ledger) }))
    }

    fn stat(&self, path: &Path, links: Links) -> io::Result<Stat> {
        Ok(self.ledger.show(self.files.stat(&at(path), links)?))
    }

    fn access(&self, path: &Path, mode: i32) -> io::Result<()> {
        self.files.access(&at(path), mode)
    }

    fn change(&self, path: &Path, links: Links, change: Change) -> io::Result<()> {
        self.files.change(&at(path), links, change)?;
        self.ledger.record(self.files.stat(&at(path), links), Touch::of(change));
        self.ledger.gossip.tell(&at(path), Aspect::Content);
        Ok(())
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        self.files.read_dir(&at(path))
    }

    fn make_dir(&self, path: &Path, mode: u32) -> io::Result<()> {
        self.files.make_dir(&at(path), mode).map(|()| self.named(path, Touch::Created))
    }

    fn make_temp_dir(&self, prefix: &Path) -> io::Result<PathBuf> {
        let mut made = self.files.make_temp_dir(&at(prefix))?;
        if self.ledger.calendar.issuer.offset() > 0 {
            let usual = std::mem::replace(&mut made, self.files.make_temp_dir(&at(prefix))?);
            self.files.remove_dir(&usual)?;
        }
        self.named(&made, Touch::Created);
        Ok(made)
    }

    fn remove_dir(&self, path: &Path) -> io::Result<()> {
        self.remove(path, || self.files.remove_dir(&at(path)))
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        self.remove(path, || self.files.remove_file(&at(path)))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.files.rename(&at(from), &at(to))?;
        self.touch_folder_of(from);
        self.named(to, Touch::Altered);
        Ok(())
    }

    fn link(&self, existing: &Path, path: &Path) -> io::Result<()> {
        self.files.link(&at(existing), &at(path)).map(|()| self.named(path, Touch::Altered))
    }

    fn symlink(&self, target: &Path, path: &Path) -> io::Result<()> {
        self.files.symlink(target, &at(path)).map(|()| self.named(path, Touch::Created))
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.read_link(&at(path))
    }

    fn change_dir(&self, path: &Path) -> io::Result<()> {
        self.files.change_dir(&at(path))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.real_path(&at(path))
    }

    fn capacity(&self, path: &Path) -> io::Result<Capacity> {
        self.files.capacity(&at(path))
    }
}

struct DatedFile {
    file: Arc<dyn File>,
    /// As it was opened.
    path: PathBuf,
    ledger: Arc<Ledger>,
}

impl DatedFile {
    fn touch(&self, touch: Touch) {
        self.ledger.record(self.file.stat(), touch);
        self.ledger.gossip.tell(&self.path, Aspect::Content);
    }
}

impl File for DatedFile {
    fn read(&self, buffer: &mut [u8], position: Option<u64>) -> io::Result<usize> {
        self.file.read(buffer, position)
    }

    fn write(&self, bytes: &[u8], position: Option<u64>) -> io::Result<()> {
        self.file.write(bytes, position).inspect(|_| self.touch(Touch::Written))
    }

    fn write_some(&self, bytes: &[u8], position: Option<u64>) -> io::Result<usize> {
        self.file.write_some(bytes, position).inspect(|_| self.touch(Touch::Written))
    }

    fn stat(&self) -> io::Result<Stat> {
        Ok(self.ledger.show(self.file.stat()?))
    }

    fn change(&self, change: Change) -> io::Result<()> {
        self.file.change(change).map(|()| self.touch(Touch::of(change)))
    }

    fn set_len(&self, len: u64) -> io::Result<()> {
        self.file.set_len(len).map(|()| self.touch(Touch::Written))
    }

    fn sync(&self) -> io::Result<()> {
        self.file.sync()
    }

    fn descriptor(&self) -> Option<jsrun_world::posix::BorrowedDescriptor<'_>> {
        self.file.descriptor()
    }
}
