//! Puts a runtime's world together, from real parts, simulated ones and refusals.

mod directory;
mod network;
mod output;

use std::io;
use std::rc::Rc;
use std::sync::Arc;

use jsrun_os::{
    LastChore, OsChildren, OsDriver, OsNetwork, StandardInput, ThisMachine, ThisProcess,
};
use jsrun_sim::{
    Calendar, Dated, MadeUpProcess, Overlay, ScheduledDriver, Seeded, SimNetwork, SocketFiles,
    VirtualDriver,
};
use jsrun_world::children::Children;
use jsrun_world::files::FileSystem;
use jsrun_world::machine::Machine;
use jsrun_world::{NoInput, Part, Process, Refusal, Unwatched, World};

use directory::OwnDirectory;
pub use network::NetworkUse;
use network::{Guarded, Rule};
use output::Sink;
pub use output::{CapturedOutput, Output, StandardOutput};

const NO_CHILDREN: Refusal = Refusal::NotGranted("child processes");

/// What the embedder gives scripts.
#[derive(Default)]
pub(crate) struct Grants {
    pub arguments: Vec<String>,
    pub output: Option<Box<dyn Output>>,
    pub files: Option<Arc<dyn FileSystem>>,
    pub network: Option<Rule>,
    pub children: bool,
    /// The process's environment variables, standard input and signals, and the machine's facts.
    pub environment: bool,
}

impl Grants {
    /// The real system, as far as it is granted.
    pub fn real(mut self) -> io::Result<World> {
        let (driver, rule) = (Rc::new(OsDriver::new()?), self.network.take());
        let children = self.granting(Rc::new(OsChildren::on(driver.clone())));
        let mut world = World { children, ..self.on(driver.clone()) };
        world.watcher = world.files.clone().and_then(|it| jsrun_os::watcher(driver.clone(), it));
        let Some(rule) = rule else { return Ok(world) };
        let network = Guarded::real(OsNetwork(driver), rule, world.files.clone().ok());
        Ok(World { network: Ok(Rc::new(network)), ..world })
    }

    /// Real files and input, with a simulated network and a clock that jumps.
    pub fn virtual_on(mut self, driver: VirtualDriver, entropy: Rc<Seeded>) -> World {
        let outside = Rc::new(OsChildren::default());
        let children = self.granting(outside.clone());
        let (driver, rule) = (Rc::new(driver.beside(outside)), self.network.take());
        let world = World { children, races: driver.clone(), ..self.on(driver.clone()) };
        let world = simulate(world, driver.calendar(), entropy);
        let network = driver.network(SocketFiles {
            files: world.files.clone().ok(),
            at_exit: |remove| Box::new(LastChore::new(move || remove())),
        });
        connect(world, network, rule)
    }

    /// A run that a schedule decides, which changes nothing outside itself.
    pub fn scheduled(mut self, driver: &Rc<ScheduledDriver>, entropy: Rc<Seeded>) -> World {
        let rule = self.network.take();
        let (real, calendar) = (self.on(driver.clone()), driver.calendar());
        let user = ThisMachine.effective_ids().user;
        let overlay = |files| Arc::new(Overlay::new(files, calendar.now()).as_user(user)) as _;
        let world = World {
            files: real.files.map(overlay),
            races: driver.clone(),
            children: Err(Refusal::Unmodelled("starts a child process")),
            signals: Err(Refusal::Unmodelled("sends a signal")),
            input: Err(Refusal::Unmodelled("reads standard input")),
            ..real
        };
        let watcher = Err(Refusal::Unmodelled("watches a file"));
        let world = World { watcher, ..simulate(world, calendar, entropy) };
        let files = SocketFiles { files: world.files.clone().ok(), at_exit: |_| Box::new(()) };
        connect(world, driver.network(files), rule)
    }

    fn granting(&self, children: Rc<OsChildren>) -> Part<Rc<dyn Children>> {
        if self.children { Ok(children) } else { Err(NO_CHILDREN) }
    }

    /// The real parts other than the network and children, around `driver`.
    fn on(self, driver: Rc<dyn jsrun_loop::Driver>) -> World {
        let Self { arguments, output, files, environment, .. } = self;
        let confined =
            |files| if environment { files } else { Arc::new(OwnDirectory::new(files)) as _ };
        let granted =
            if environment { Ok(()) } else { Err(Refusal::NotGranted("the environment")) };
        let usage = Rc::new(ThisMachine);
        World {
            driver,
            files: files.map(confined).ok_or(Refusal::NotGranted("files")),
            watcher: Err(Refusal::NotGranted("files")),
            races: Rc::new(Unwatched),
            network: Err(Refusal::NotGranted("the network")),
            children: Err(NO_CHILDREN),
            entropy: Rc::new(ThisMachine),
            process: Process { identity: ThisProcess::identity(), arguments, usage },
            machine: granted.map(|()| Rc::new(ThisMachine) as _),
            signals: granted.map(|()| Rc::new(ThisProcess) as _),
            input: Ok(if environment {
                Rc::new(StandardInput::default())
            } else {
                Rc::new(NoInput)
            }),
            output: Box::new(Sink(output.unwrap_or_else(|| Box::new(StandardOutput::default())))),
        }
    }
}

/// Gives a world a simulated network, if scripts are granted any.
fn connect(world: World, network: SimNetwork, rule: Option<Rule>) -> World {
    let Some(rule) = rule else { return world };
    World { network: Ok(Rc::new(Guarded::simulated(network, rule))), ..world }
}

/// Makes up what would otherwise differ from run to run.
fn simulate(world: World, calendar: Arc<Calendar>, entropy: Rc<Seeded>) -> World {
    let dated =
        world.files.map(|files| Arc::new(Dated::new(files, calendar, world.driver.remote())));
    World {
        watcher: dated.clone().map(|files| Rc::new(files.watcher()) as _),
        files: dated.map(|files| files as _),
        entropy,
        process: Process { identity: MadeUpProcess::IDENTITY, ..world.process },
        signals: world.signals.map(|signals| Rc::new(MadeUpProcess(signals)) as _),
        ..world
    }
}
