//! A process whose ids are the same in every run, and mean no real process.

use std::any::Any;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use jsrun_loop::{Id, Remote};
use jsrun_world::{Identity, Part, Refusal, Signals};

use crate::issuer;

/// A script can hand an id to a child, as in `kill ${process.pid}`, so both are past the highest
/// that a system gives out, which on Linux is 2^22.
const ID: i32 = 5_000_001;
const PARENT: i32 = 5_000_000;

/// Stands between a script and the signals of its real process.
pub struct MadeUpProcess(pub Rc<dyn Signals>);

impl MadeUpProcess {
    /// What scripts are told.
    pub const IDENTITY: Identity = Identity { id: ID, parent: PARENT };
}

impl Signals for MadeUpProcess {
    fn catch(&self, signal: i32, handle: Id, remote: Arc<dyn Remote>) -> io::Result<Box<dyn Any>> {
        self.0.catch(signal, handle, remote)
    }

    fn raise(&self, signal: i32) -> io::Result<()> {
        self.0.raise(signal)
    }

    fn send(&self, process: i32, signal: i32) -> Part<io::Result<()>> {
        // Zero is this process's group, and -1 every process.
        let is_made_up =
            matches!(process, -1 | 0) || [ID, PARENT].contains(&process.wrapping_abs());
        match process {
            ID => Ok(self.raise(signal)),
            _ if is_made_up && signal == 0 => Ok(Ok(())),
            _ if is_made_up => {
                Err(Refusal::VirtualClock("where the parent and the group are made up"))
            }
            _ => self.0.send(process, signal),
        }
    }
}

/// What the system calls `path`, if that is in the made-up process's folder of `/proc`.
pub(crate) fn real_name(path: &Path) -> Option<PathBuf> {
    let folder = path.strip_prefix("/proc").ok()?;
    let ids = [ID, ID + i32::from(issuer::STEP)];
    let inside = ids.iter().find_map(|id| folder.strip_prefix(id.to_string()).ok())?;
    Some(Path::new("/proc/self").join(inside))
}
