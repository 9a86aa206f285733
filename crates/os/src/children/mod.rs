//! Real child processes.

mod exits;
mod inherited;
mod launch;
mod pace;
mod run;

use std::cell::{Cell, OnceCell, RefCell};
use std::io;
use std::os::fd::AsFd;
use std::rc::Rc;
use std::time::Instant;

use jsrun_loop::{Driver, Id, Time};
use jsrun_world::children::{Child, Children, Command, Exit, Finished, Spawned, TakeFile, Terms};
use jsrun_world::network::Connection;
use rustc_hash::FxHashSet;
use rustix::fs::FileType;

use crate::OsDriver;
use crate::socket::OsSocket;
use exits::Process;

/// The system's processes. By default they have a poll of their own, opened on first use, and reach
/// the loop as its clock's [`Outside`](jsrun_world::children::Outside).
#[derive(Default)]
pub struct OsChildren {
    driver: OnceCell<Rc<OsDriver>>,
    /// The ids of the running children that the script waits for.
    awaited: Rc<RefCell<FxHashSet<i32>>>,
    /// When the script began to wait for other programs, in real time and on its own clock.
    anchor: Cell<Option<(Instant, Time)>>,
}

impl OsChildren {
    /// Children that report to this driver's poll.
    pub fn on(driver: Rc<OsDriver>) -> Self {
        Self { driver: driver.into(), ..Self::default() }
    }

    fn driver(&self) -> io::Result<&Rc<OsDriver>> {
        if let Some(driver) = self.driver.get() {
            return Ok(driver);
        }
        let driver = Rc::new(OsDriver::new()?);
        Ok(self.driver.get_or_init(|| driver))
    }
}

impl Children for OsChildren {
    fn spawn(&self, command: Command) -> Spawned {
        self.forget_finished_wait();
        let mut pipes = Vec::new();
        let child = self.driver().and_then(|driver| {
            let process = launch::launch(command, driver, &mut pipes)?;
            let child = OsChild { process, driver: driver.clone(), awaited: self.awaited.clone() };
            child.set_referenced(true);
            Ok(Box::new(child) as _)
        });
        Spawned { child, pipes }
    }

    fn run(
        &self,
        command: Command,
        terms: Terms,
        is_interrupted: &dyn Fn() -> bool,
    ) -> io::Result<Finished> {
        run::run(command, &terms, is_interrupted)
    }

    fn inherited(&self, descriptor: i32) -> Option<Box<dyn Connection>> {
        let socket = inherited::take(descriptor, FileType::is_socket)?;
        Some(Box::new(OsSocket::new(socket.into(), self.driver().ok()?).ok()?))
    }

    fn inherited_files(&self) -> TakeFile {
        |descriptor| crate::disk::share(inherited::take(descriptor, |_| true)?.as_fd())
    }
}

struct OsChild {
    process: Process,
    driver: Rc<OsDriver>,
    awaited: Rc<RefCell<FxHashSet<i32>>>,
}

impl Child for OsChild {
    fn id(&self) -> i32 {
        self.process.id()
    }

    fn watch(&self, handle: Id) {
        self.process.watch(handle, self.driver.remote());
    }

    fn set_referenced(&self, referenced: bool) {
        let mut awaited = self.awaited.borrow_mut();
        _ = if referenced { awaited.insert(self.id()) } else { awaited.remove(&self.id()) };
    }

    fn kill(&self, signal: i32) -> io::Result<()> {
        self.process.kill(signal)
    }

    fn reap(mut self: Box<Self>) -> Exit {
        self.process.reap()
    }
}

impl Drop for OsChild {
    fn drop(&mut self) {
        self.set_referenced(false);
    }
}
