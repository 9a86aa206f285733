//! The system's way to hear of changes to files.

use std::rc::Rc;
use std::sync::Arc;

use jsrun_world::Part;
use jsrun_world::files::{FileSystem, Watcher};

use crate::OsDriver;

/// Tells the loop of `driver` of changes to those of `files` that are on the disk.
#[cfg(target_os = "linux")]
pub fn watcher(driver: Rc<OsDriver>, files: Arc<dyn FileSystem>) -> Part<Rc<dyn Watcher>> {
    Ok(Rc::new(crate::inotify::Inotify { driver, files }))
}

/// Refuses, as only Linux's way is supported.
#[cfg(not(target_os = "linux"))]
pub fn watcher(_: Rc<OsDriver>, _: Arc<dyn FileSystem>) -> Part<Rc<dyn Watcher>> {
    Err(jsrun_world::Refusal::Lacking("fs.watch on this system"))
}
