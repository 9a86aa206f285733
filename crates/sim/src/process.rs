//! A process whose ids are the same in every run, and never reach the real system. There they would
//! mean `init`, this process's group, or every process that the user has.

use std::any::Any;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use jsrun_loop::{Id, Remote};
use jsrun_world::{Identity, Part, Refusal, Signals};

const ID: i32 = 1;
const PARENT: i32 = 0;
const GROUP: i32 = -ID;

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
        match process {
            ID => Ok(self.raise(signal)),
            PARENT | GROUP if signal == 0 => Ok(Ok(())),
            PARENT | GROUP => {
                Err(Refusal::VirtualClock("where the parent and the group are made up"))
            }
            _ => self.0.send(process, signal),
        }
    }
}

/// What the system calls `path`, if that is in the made-up process's folder of `/proc`.
pub(crate) fn real_name(path: &Path) -> Option<PathBuf> {
    let inside = path.strip_prefix("/proc").ok()?.strip_prefix(ID.to_string()).ok()?;
    Some(Path::new("/proc/self").join(inside))
}
