//! The real file system.

use std::ffi::{CString, OsString};
use std::fs::{self, DirBuilder, Metadata, Permissions};
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{self as unix, DirBuilderExt, FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use jsrun_world::files::{Capacity, Change, File, FileSystem, Kind, Links, Stat, Timestamp};
use rustix::fs::{Access, AtFlags, CWD, Mode, OFlags, Timespec, Timestamps};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// The machine's own files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

/// One of the process's standard streams, as a file.
pub(crate) fn share(descriptor: BorrowedFd<'_>) -> Option<Arc<dyn File>> {
    Some(Arc::new(DiskFile(descriptor.try_clone_to_owned().ok()?.into())))
}

/// Lets the process open as many descriptors as it is allowed to ask for, as Node does.
pub fn raise_descriptor_limit() {
    /// Where the ceiling is unlimited, systems refuse that as the limit.
    const PLENTY: u64 = 1 << 20;
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: maximum.or(Some(PLENTY)), maximum }).ok();
}

impl FileSystem for Disk {
    fn open(&self, path: &Path, flags: i32, mode: u32) -> io::Result<Arc<dyn File>> {
        let flags = OFlags::from_bits_retain(flags.cast_unsigned()) | OFlags::CLOEXEC;
        let open = || rustix::fs::open(path, flags, Mode::from_raw_mode(mode as _));
        Ok(Arc::new(DiskFile(rustix::io::retry_on_intr(open)?.into())))
    }

    fn stat(&self, path: &Path, links: Links) -> io::Result<Stat> {
        Ok(stat(&match links {
            Links::Follow => fs::metadata(path)?,
            Links::Keep => fs::symlink_metadata(path)?,
        }))
    }

    fn access(&self, path: &Path, mode: i32) -> io::Result<()> {
        Ok(rustix::fs::access(path, Access::from_bits_retain(mode as _))?)
    }

    fn change(&self, path: &Path, links: Links, change: Change) -> io::Result<()> {
        let flags = match links {
            Links::Follow => AtFlags::empty(),
            Links::Keep => AtFlags::SYMLINK_NOFOLLOW,
        };
        match (change, links) {
            (Change::Mode(mode), _) => {
                Ok(rustix::fs::chmodat(CWD, path, Mode::from_raw_mode(mode as _), flags)?)
            }
            (Change::Owner(user, group), Links::Follow) => unix::chown(path, user, group),
            (Change::Owner(user, group), Links::Keep) => unix::lchown(path, user, group),
            (Change::Times(accessed, modified), _) => {
                Ok(rustix::fs::utimensat(CWD, path, &timestamps(accessed, modified), flags)?)
            }
        }
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            let kind = match entry.file_type()? {
                kind if kind.is_file() => Kind::File,
                kind if kind.is_dir() => Kind::Directory,
                kind if kind.is_symlink() => Kind::Symlink,
                _ => Kind::of_mode(entry.metadata()?.mode()),
            };
            Ok((entry.file_name(), kind))
        };
        let mut entries = fs::read_dir(path)?.map(describe).collect::<io::Result<Vec<_>>>()?;
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(entries)
    }

    fn make_dir(&self, path: &Path, mode: u32) -> io::Result<()> {
        DirBuilder::new().mode(mode).create(path)
    }

    fn make_temp_dir(&self, prefix: &Path) -> io::Result<PathBuf> {
        let template = CString::new([prefix.as_os_str().as_bytes(), b"XXXXXX"].concat())?;
        let mut name = template.into_bytes_with_nul();
        // SAFETY: `name` is a writable C string, and `mkdtemp` changes only its last six bytes.
        if unsafe { libc::mkdtemp(name.as_mut_ptr().cast()) }.is_null() {
            return Err(io::Error::last_os_error());
        }
        name.pop();
        Ok(OsString::from_vec(name).into())
    }

    fn remove_dir(&self, path: &Path) -> io::Result<()> {
        fs::remove_dir(path)
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn link(&self, existing: &Path, path: &Path) -> io::Result<()> {
        fs::hard_link(existing, path)
    }

    fn symlink(&self, target: &Path, path: &Path) -> io::Result<()> {
        unix::symlink(target, path)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        fs::read_link(path)
    }

    fn change_dir(&self, path: &Path) -> io::Result<()> {
        std::env::set_current_dir(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    #[allow(clippy::useless_conversion, reason = "the counts have 32 bits on some systems")]
    fn capacity(&self, path: &Path) -> io::Result<Capacity> {
        let (facts, portable) = (rustix::fs::statfs(path)?, rustix::fs::statvfs(path)?);
        Ok(Capacity {
            r#type: facts.f_type as u64,
            bsize: facts.f_bsize as u64,
            frsize: portable.f_frsize,
            blocks: facts.f_blocks.into(),
            bfree: facts.f_bfree.into(),
            bavail: facts.f_bavail.into(),
            files: facts.f_files.into(),
            ffree: facts.f_ffree.into(),
        })
    }

    fn path_on_disk(&self, path: &Path) -> Option<PathBuf> {
        Some(path.into())
    }
}

struct DiskFile(fs::File);

impl File for DiskFile {
    fn read(&self, buffer: &mut [u8], position: Option<u64>) -> io::Result<usize> {
        Ok(rustix::io::retry_on_intr(|| match position {
            Some(position) => rustix::io::pread(&self.0, &mut *buffer, position),
            None => rustix::io::read(&self.0, &mut *buffer),
        })?)
    }

    fn write(&self, bytes: &[u8], position: Option<u64>) -> io::Result<()> {
        match position {
            Some(position) => self.0.write_all_at(bytes, position),
            None => (&self.0).write_all(bytes),
        }
    }

    fn write_some(&self, bytes: &[u8], position: Option<u64>) -> io::Result<usize> {
        Ok(rustix::io::retry_on_intr(|| match position {
            Some(position) => rustix::io::pwrite(&self.0, bytes, position),
            None => rustix::io::write(&self.0, bytes),
        })?)
    }

    fn stat(&self) -> io::Result<Stat> {
        Ok(stat(&self.0.metadata()?))
    }

    fn change(&self, change: Change) -> io::Result<()> {
        match change {
            Change::Mode(mode) => self.0.set_permissions(Permissions::from_mode(mode)),
            Change::Owner(user, group) => unix::fchown(&self.0, user, group),
            Change::Times(accessed, modified) => {
                Ok(rustix::fs::futimens(&self.0, &timestamps(accessed, modified))?)
            }
        }
    }

    fn set_len(&self, len: u64) -> io::Result<()> {
        self.0.set_len(len)
    }

    fn sync(&self) -> io::Result<()> {
        self.0.sync_all()
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        Some(self.0.as_fd())
    }
}

fn timestamps(accessed: Timestamp, modified: Timestamp) -> Timestamps {
    let timespec = |time: Timestamp| {
        let (seconds, nanoseconds) = time.split();
        Timespec { tv_sec: seconds, tv_nsec: nanoseconds as _ }
    };
    Timestamps { last_access: timespec(accessed), last_modification: timespec(modified) }
}

fn stat(metadata: &Metadata) -> Stat {
    let ctime = Timestamp::new(metadata.ctime(), metadata.ctime_nsec());
    let created = metadata.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    Stat {
        dev: metadata.dev(),
        ino: metadata.ino(),
        mode: metadata.mode(),
        nlink: metadata.nlink(),
        uid: metadata.uid(),
        gid: metadata.gid(),
        rdev: metadata.rdev(),
        size: metadata.size(),
        blksize: metadata.blksize(),
        blocks: metadata.blocks(),
        atime: Timestamp::new(metadata.atime(), metadata.atime_nsec()),
        mtime: Timestamp::new(metadata.mtime(), metadata.mtime_nsec()),
        ctime,
        birthtime: created.map_or(ctime, |age| Timestamp(age.as_nanos().cast_signed())),
    }
}
