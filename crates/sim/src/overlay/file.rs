//! An open file of the overlay.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use jsrun_world::files::{Change, File, Kind, Stat, errno};
use jsrun_world::posix::{EBADF, EFBIG, EINVAL, EISDIR, O_ACCMODE, O_APPEND, O_RDONLY, O_WRONLY};

use super::Overlay;
use super::tree::{MAX_FILE_SIZE, NodeId};

pub(super) struct OverlayFile {
    overlay: Overlay,
    node: NodeId,
    flags: i32,
    /// Changed only under the overlay's lock.
    cursor: AtomicU64,
}

impl OverlayFile {
    pub fn new(overlay: Overlay, node: NodeId, flags: i32) -> Self {
        Self { overlay, node, flags, cursor: AtomicU64::new(0) }
    }
}

impl File for OverlayFile {
    fn read(&self, buffer: &mut [u8], position: Option<u64>) -> io::Result<usize> {
        let mut tree = self.overlay.tree();
        if self.flags & O_ACCMODE == O_WRONLY {
            return Err(errno(EBADF));
        }
        if tree.kind(self.node) == Kind::Directory {
            return Err(errno(EISDIR));
        }
        let start = position.unwrap_or(self.cursor.load(Relaxed));
        let count = if let Some(origin) = tree.node(self.node).origin.clone() {
            tree.base()?.open(&origin, O_RDONLY, 0)?.read(buffer, Some(start))?
        } else {
            let rest = tree.node(self.node).bytes.get(start as usize..).unwrap_or_default();
            let count = rest.len().min(buffer.len());
            buffer[..count].copy_from_slice(&rest[..count]);
            count
        };
        if position.is_none() {
            self.cursor.store(start + count as u64, Relaxed);
        }
        Ok(count)
    }

    fn write(&self, bytes: &[u8], position: Option<u64>) -> io::Result<()> {
        let mut tree = self.overlay.tree();
        if self.flags & O_ACCMODE == O_RDONLY {
            return Err(errno(EBADF));
        }
        if bytes.is_empty() || tree.kind(self.node) != Kind::File {
            return Ok(());
        }
        let start = if self.flags & O_APPEND == 0 {
            position.unwrap_or(self.cursor.load(Relaxed))
        } else {
            tree.node(self.node).stat.size
        };
        let end = fitting(start.saturating_add(bytes.len() as u64))?;
        tree.edit(self.node, |content| {
            content.resize(content.len().max(end), 0);
            content[start as usize..end].copy_from_slice(bytes);
        })?;
        if position.is_none() {
            self.cursor.store(end as u64, Relaxed);
        }
        Ok(())
    }

    fn stat(&self) -> io::Result<Stat> {
        Ok(self.overlay.tree().node(self.node).stat)
    }

    fn change(&self, change: Change) -> io::Result<()> {
        self.overlay.tree().change(self.node, change)
    }

    fn set_len(&self, len: u64) -> io::Result<()> {
        let mut tree = self.overlay.tree();
        if self.flags & O_ACCMODE == O_RDONLY || tree.kind(self.node) != Kind::File {
            return Err(errno(EINVAL));
        }
        let len = fitting(len)?;
        tree.edit(self.node, |content| content.resize(len, 0))
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}

fn fitting(size: u64) -> io::Result<usize> {
    if size > MAX_FILE_SIZE { Err(errno(EFBIG)) } else { Ok(size as usize) }
}
