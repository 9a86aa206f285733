//! What the overlay's user may do.

use std::io;

use jsrun_world::files::{Change, errno};
use jsrun_world::posix::{EACCES, EPERM, W_OK, X_OK};

use super::tree::{NodeId, Tree};
use super::walk::Place;

const STICKY: u32 = 0o1000;

impl Tree {
    /// Checks the `R_OK`, `W_OK` and `X_OK` permissions in `wanted`.
    pub fn permit(&mut self, id: NodeId, wanted: i32) -> io::Result<()> {
        let (stat, wanted_bits) = (self.node(id).stat, wanted.cast_unsigned());
        let allowed = if self.user == 0 {
            wanted & X_OK == 0
                || stat.mode & 0o111 != 0
                || stat.kind() == jsrun_world::files::Kind::Directory
        } else if stat.uid == self.user {
            (stat.mode >> 6) & wanted_bits == wanted_bits
        } else if let Some(origin) = self.node(id).origin.clone() {
            // Only an owner can change the bits, and the base knows of groups and access lists.
            return self.base()?.access(&origin, wanted);
        } else {
            true
        };
        if allowed { Ok(()) } else { Err(errno(EACCES)) }
    }

    /// The base checks the way through a directory of another's when it is asked for a name there.
    pub fn permit_search(&mut self, directory: NodeId) -> io::Result<()> {
        if self.owns(directory) { self.permit(directory, X_OK) } else { Ok(()) }
    }

    /// Checks that a name may be added at `place`, or the one there replaced or removed.
    pub fn permit_naming(&mut self, place: &Place) -> io::Result<()> {
        self.permit(place.directory, W_OK | X_OK)?;
        let guarded = self.node(place.directory).stat.mode & STICKY != 0;
        if guarded && !self.owns(place.directory) && place.node.is_some_and(|it| !self.owns(it)) {
            return Err(errno(EPERM));
        }
        Ok(())
    }

    pub fn permit_change(&mut self, id: NodeId, change: Change) -> io::Result<()> {
        let gives_away = matches!(change, Change::Owner(Some(user), _) if user != self.user);
        if self.user == 0 || self.owns(id) && !gives_away { Ok(()) } else { Err(errno(EPERM)) }
    }

    fn owns(&mut self, id: NodeId) -> bool {
        self.user == 0 || self.node(id).stat.uid == self.user
    }
}
