//! The overlay's files: a tree of nodes, each copied from the base when a path first reaches it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jsrun_world::files::{Change, FileSystem, Kind, Links, Stat, Timestamp, errno};
use jsrun_world::posix::{EEXIST, ENAMETOOLONG, ENOENT, ENOTDIR, O_RDONLY, path_from_bytes};

use super::walk::Place;

/// The most that one file may hold once it is written to, since it then lives in memory.
pub(super) const MAX_FILE_SIZE: u64 = 1 << 30;
const MAX_NAME_LENGTH: usize = 255;
const UMASK: u32 = 0o022;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct NodeId(usize);

pub(super) const ROOT: NodeId = NodeId(0);

pub(super) struct Node {
    pub stat: Stat,
    /// Where the base has this node's content, until the overlay takes a copy.
    pub origin: Option<PathBuf>,
    /// A file's bytes or a link's target, once there is no origin.
    pub bytes: Vec<u8>,
    /// What a directory has in place of its origin's entries. `None` hides one.
    entries: BTreeMap<OsString, Option<NodeId>>,
}

pub(super) struct Tree {
    base: Option<Arc<dyn FileSystem>>,
    pub working_directory: PathBuf,
    /// Who makes the calls.
    pub user: u32,
    nodes: Vec<Node>,
    /// The files that the base has under several names, by device and inode.
    hard_links: BTreeMap<(u64, u64), NodeId>,
    now: Timestamp,
}

impl Tree {
    pub fn empty(now: Timestamp) -> Self {
        let mut tree = Self {
            base: None,
            working_directory: "/".into(),
            user: 0,
            nodes: Vec::new(),
            hard_links: BTreeMap::new(),
            now,
        };
        tree.add(Stat { mode: Kind::Directory as u32 | 0o755, ..Stat::default() }, None);
        tree
    }

    pub fn new(base: Arc<dyn FileSystem>, now: Timestamp) -> Self {
        let mut tree = Self::empty(now);
        let root = tree.node(ROOT);
        root.stat = base.stat(Path::new("/"), Links::Keep).unwrap_or(root.stat);
        root.origin = Some("/".into());
        let working_directory = base.real_path(Path::new(".")).unwrap_or(tree.working_directory);
        Self { base: Some(base), working_directory, ..tree }
    }

    /// Where origins are. A tree without a base has none.
    pub fn base(&self) -> io::Result<&dyn FileSystem> {
        self.base.as_deref().ok_or_else(|| errno(ENOENT))
    }

    pub fn node(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0]
    }

    pub fn kind(&self, id: NodeId) -> Kind {
        self.nodes[id.0].stat.kind()
    }

    fn add(&mut self, stat: Stat, origin: Option<PathBuf>) -> NodeId {
        self.nodes.push(Node { stat, origin, bytes: Vec::new(), entries: BTreeMap::new() });
        NodeId(self.nodes.len() - 1)
    }

    fn adopt(&mut self, stat: Stat, origin: PathBuf) -> NodeId {
        if stat.nlink < 2 || stat.kind() == Kind::Directory {
            return self.add(stat, Some(origin));
        }
        let known = self.hard_links.get(&(stat.dev, stat.ino)).copied();
        let node = known.unwrap_or_else(|| self.add(stat, Some(origin)));
        self.hard_links.insert((stat.dev, stat.ino), node);
        node
    }

    pub fn child(&mut self, directory: NodeId, name: &OsStr) -> io::Result<Option<NodeId>> {
        if name.len() > MAX_NAME_LENGTH {
            return Err(errno(ENAMETOOLONG));
        }
        let parent = self.node(directory);
        if let Some(&known) = parent.entries.get(name) {
            return Ok(known);
        }
        let Some(origin) = parent.origin.as_ref().map(|origin| origin.join(name)) else {
            return Ok(None);
        };
        let child = match self.base()?.stat(&origin, Links::Keep) {
            Ok(stat) => Some(self.adopt(stat, origin)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        self.node(directory).entries.insert(name.to_owned(), child);
        Ok(child)
    }

    pub fn link_target(&self, id: NodeId) -> io::Result<PathBuf> {
        let node = &self.nodes[id.0];
        match &node.origin {
            Some(origin) => self.base()?.read_link(origin),
            None => Ok(path_from_bytes(node.bytes.clone())),
        }
    }

    pub fn list(&self, directory: NodeId) -> io::Result<Vec<(OsString, Kind)>> {
        if self.kind(directory) != Kind::Directory {
            return Err(errno(ENOTDIR));
        }
        let node = &self.nodes[directory.0];
        let mut entries = BTreeMap::new();
        if let Some(origin) = &node.origin {
            entries.extend(self.base()?.read_dir(origin)?);
        }
        for (name, child) in &node.entries {
            match child {
                Some(child) => entries.insert(name.clone(), self.kind(*child)),
                None => entries.remove(name),
            };
        }
        Ok(entries.into_iter().collect())
    }

    /// Makes an empty node at a free place.
    pub fn create(&mut self, place: &Place, kind: Kind, mode: u32) -> io::Result<NodeId> {
        if place.node.is_some() {
            return Err(errno(EEXIST));
        }
        self.permit_naming(place)?;
        let now = self.tick();
        let stat = Stat {
            // Far from the numbers that a disk gives out.
            ino: (1 << 48) + self.nodes.len() as u64,
            mode: kind as u32 | mode & 0o7777 & if kind == Kind::Symlink { !0 } else { !UMASK },
            nlink: u64::from(kind == Kind::Directory),
            uid: self.user,
            size: 0,
            blocks: 0,
            atime: now,
            mtime: now,
            birthtime: now,
            ..self.node(place.directory).stat
        };
        let node = self.add(stat, None);
        self.put(place, Some(node));
        Ok(node)
    }

    /// Points a place at `node`, or frees it.
    pub fn put(&mut self, place: &Place, node: Option<NodeId>) {
        let now = self.tick();
        for (id, gain) in [(place.node, -1), (node, 1)] {
            if let Some(id) = id {
                let stat = &mut self.node(id).stat;
                stat.nlink = stat.nlink.saturating_add_signed(gain);
                stat.ctime = now;
            }
        }
        let directory = self.node(place.directory);
        directory.entries.insert(place.name.clone(), node);
        (directory.stat.mtime, directory.stat.ctime) = (now, now);
    }

    /// Changes a node's bytes, which are in memory from then on.
    pub fn edit(&mut self, id: NodeId, edit: impl FnOnce(&mut Vec<u8>)) -> io::Result<()> {
        if let Some(origin) = self.node(id).origin.clone() {
            let file = self.base()?.open(&origin, O_RDONLY, 0)?;
            self.node(id).bytes = file.read_to_end(MAX_FILE_SIZE)?;
        }
        let now = self.tick();
        let node = self.node(id);
        node.origin = None;
        edit(&mut node.bytes);
        node.stat.size = node.bytes.len() as u64;
        node.stat.blocks = node.stat.size.div_ceil(512);
        (node.stat.mtime, node.stat.ctime) = (now, now);
        Ok(())
    }

    pub fn change(&mut self, id: NodeId, change: Change) -> io::Result<()> {
        self.permit_change(id, change)?;
        let now = self.tick();
        let stat = &mut self.node(id).stat;
        stat.ctime = now;
        match change {
            Change::Mode(mode) => stat.mode = stat.kind() as u32 | mode & 0o7777,
            Change::Owner(user, group) => {
                (stat.uid, stat.gid) = (user.unwrap_or(stat.uid), group.unwrap_or(stat.gid));
            }
            Change::Times(accessed, modified) => (stat.atime, stat.mtime) = (accessed, modified),
        }
        Ok(())
    }

    /// The time of a change: a microsecond after the last, so that times tell changes apart.
    fn tick(&mut self) -> Timestamp {
        self.now.0 += 1000;
        self.now
    }
}
