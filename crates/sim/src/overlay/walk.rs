//! From a path to a place in the tree, by Linux's rules for links, dots and a final slash.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

use jsrun_world::files::{Kind, Links, errno};
use jsrun_world::posix::{EISDIR, ELOOP, ENOENT, ENOTDIR};

use super::tree::{NodeId, ROOT, Tree};

const MAX_LINKS_FOLLOWED: usize = 40;

/// Where a path leads: to a name in a directory, which may be free.
pub(super) struct Place {
    pub directory: NodeId,
    /// The path's last step, which may also be `.`, `..` or `/`.
    pub name: OsString,
    pub node: Option<NodeId>,
    pub real_path: PathBuf,
    /// Whether a slash follows the name, so that only a directory will do.
    pub wants_directory: bool,
}

impl Place {
    pub fn existing(&self) -> io::Result<NodeId> {
        self.node.ok_or_else(|| errno(ENOENT))
    }

    /// Whether the name is one that can be removed or replaced.
    pub fn is_entry(&self) -> bool {
        !matches!(self.name.to_str(), Some("." | ".." | "/"))
    }
}

impl Tree {
    pub fn find(&mut self, path: &Path, links: Links) -> io::Result<NodeId> {
        self.locate(path, links)?.existing()
    }

    /// For a call that uses what is there. A final slash has even a kept link followed.
    pub fn locate(&mut self, path: &Path, links: Links) -> io::Result<Place> {
        let place =
            self.follow(path, |place| Ok(links == Links::Follow || place.wants_directory))?;
        match place.node {
            Some(node) if place.wants_directory && self.kind(node) != Kind::Directory => {
                Err(errno(ENOTDIR))
            }
            _ => Ok(place),
        }
    }

    /// For a call that makes a file if there is none.
    pub fn locate_to_create(&mut self, path: &Path, links: Links) -> io::Result<Place> {
        self.follow(path, |place| match place.wants_directory && place.is_entry() {
            true => Err(errno(EISDIR)),
            false => Ok(links == Links::Follow),
        })
    }

    /// Goes on through a link at the end of `path`, for as long as `go_on` says so.
    fn follow(
        &mut self,
        path: &Path,
        go_on: impl Fn(&Place) -> io::Result<bool>,
    ) -> io::Result<Place> {
        let mut place = self.entry(path)?;
        for _ in 0..=MAX_LINKS_FOLLOWED {
            let link = place.node.filter(|&node| self.kind(node) == Kind::Symlink);
            let (true, Some(link)) = (go_on(&place)?, link) else { return Ok(place) };
            place.real_path.pop();
            let next = self.entry(&place.real_path.join(self.link_target(link)?))?;
            place =
                Place { wants_directory: place.wants_directory || next.wants_directory, ..next };
        }
        Err(errno(ELOOP))
    }

    /// For a call that adds, moves or removes a name. It never follows a link at the end.
    pub fn entry(&mut self, path: &Path) -> io::Result<Place> {
        if path.as_os_str().is_empty() {
            return Err(errno(ENOENT));
        }
        let wants_directory = bytes(path).ends_with(b"/");
        let mut ahead = Vec::new();
        push_steps(&mut ahead, &self.working_directory.join(path));
        let (mut trail, mut real_path, mut followed) = (vec![ROOT], PathBuf::new(), 0);
        while let Some(name) = ahead.pop() {
            let directory = trail[trail.len() - 1];
            if self.kind(directory) != Kind::Directory {
                return Err(errno(ENOTDIR));
            }
            self.permit_search(directory)?;
            let mut exists = true;
            if name == "/" {
                trail.truncate(1);
                real_path = "/".into();
            } else if name == ".." {
                trail.truncate((trail.len() - 1).max(1));
                real_path.pop();
            } else if name != "." {
                match self.child(directory, &name)? {
                    Some(link) if self.kind(link) == Kind::Symlink && !ahead.is_empty() => {
                        followed += 1;
                        if followed > MAX_LINKS_FOLLOWED {
                            return Err(errno(ELOOP));
                        }
                        push_steps(&mut ahead, &self.link_target(link)?);
                        continue;
                    }
                    Some(node) => trail.push(node),
                    None => exists = false,
                }
                real_path.push(&name);
            }
            if ahead.is_empty() {
                let node = trail.pop().filter(|_| exists);
                return Ok(Place { directory, name, node, real_path, wants_directory });
            }
            if !exists {
                break;
            }
        }
        Err(errno(ENOENT))
    }
}

fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// Puts a path's steps on a stack, so that they come off in order.
fn push_steps(stack: &mut Vec<OsString>, path: &Path) {
    // `components` leaves out a last `.`, which makes the name before it a directory's.
    if bytes(path).rsplit(|&byte| byte == b'/').find(|name| !name.is_empty()) == Some(b".") {
        stack.push(".".into());
    }
    let steps = path.components().rev().filter(|step| *step != Component::CurDir);
    stack.extend(steps.map(|step| step.as_os_str().to_owned()));
}
