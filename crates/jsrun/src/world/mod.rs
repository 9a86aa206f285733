//! Puts a runtime's world together, from real parts, simulated ones and refusals.

mod directory;
mod ground;
mod network;
mod output;

use std::io;
use std::rc::Rc;
use std::sync::Arc;

use jsrun_loop::Driver;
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
use jsrun_world::threads::Scheduler;
use jsrun_world::{NoInput, Part, Process, Refusal, Unwatched, World};

use directory::OwnDirectory;
use ground::Simulation;
pub(crate) use ground::{Footing, Ground};
pub use network::NetworkUse;
use network::{Guarded, Rule, SharedRule};
use output::Sink;
pub use output::{CapturedOutput, Output, StandardOutput};

const NO_CHILDREN: Refusal = Refusal::NotGranted("child processes");

/// What the embedder gives scripts.
#[derive(Default)]
pub(crate) struct Grants {
    pub arguments: Vec<String>,
    pub output: Option<Box<dyn Output>>,
    /// A rule for the main thread's sockets, in place of the one that all share.
    pub network: Option<Rule>,
    pub shared: SharedGrants,
    /// Whether these are a worker's, which has neither standard input nor a terminal.
    pub is_inherited: bool,
}

/// What workers get too.
#[derive(Clone, Default)]
pub(crate) struct SharedGrants {
    pub files: Option<Arc<dyn FileSystem>>,
    pub network: Option<SharedRule>,
    pub children: bool,
    pub threads: bool,
    /// The process's environment variables, standard input and signals, and the machine's facts.
    pub environment: bool,
}

impl Grants {
    /// The real system, as far as it is granted.
    pub fn real(mut self, driver: OsDriver) -> (World, Ground) {
        let (driver, rule) = (Rc::new(driver), self.rule());
        let children = self.granting(Rc::new(OsChildren::on(driver.clone())));
        let mut world = World { children, ..self.on(driver.clone()) };
        world.watcher = world.files.clone().and_then(|it| jsrun_os::watcher(driver.clone(), it));
        if let Some(rule) = rule {
            let network = Guarded::real(OsNetwork(driver.clone()), rule, world.files.clone().ok());
            world.network = Ok(Rc::new(network));
        }
        (world, Ground::Real(driver))
    }

    /// Real files and input, with a simulated network and a clock that jumps.
    pub fn virtual_on(mut self, driver: VirtualDriver, entropy: Rc<Seeded>) -> (World, Ground) {
        let outside = Rc::new(OsChildren::default());
        let driver = Rc::new(driver.beside(outside.clone()));
        let simulation = self.date_files(driver.calendar(), false);
        self.simulated(driver, outside, simulation, entropy)
    }

    /// A run that a schedule decides, which changes nothing outside itself.
    pub fn scheduled(
        mut self,
        driver: &Rc<ScheduledDriver>,
        entropy: Rc<Seeded>,
    ) -> (World, Ground) {
        let (simulation, rule) = (self.date_files(driver.calendar(), true), self.rule());
        let world = World { races: driver.clone(), ..self.on(driver.clone()) };
        let world = simulate(world, &simulation, entropy, rule, |files| driver.network(files));
        (world, Ground::Simulated(driver.company(), simulation))
    }

    /// A worker's world.
    pub fn inherited(self, footing: Footing, entropy: Rc<Seeded>) -> io::Result<(World, Ground)> {
        Ok(match footing {
            Footing::Real(epoch) => self.real(OsDriver::new()?.since(epoch)),
            Footing::Simulated(driver, outside, simulation) => {
                self.simulated(driver, outside, simulation, entropy)
            }
        })
    }

    fn simulated(
        mut self,
        driver: Rc<VirtualDriver>,
        outside: Rc<OsChildren>,
        simulation: Simulation,
        entropy: Rc<Seeded>,
    ) -> (World, Ground) {
        let (children, rule) = (self.granting(outside), self.rule());
        let world = World { children, races: driver.clone(), ..self.on(driver.clone()) };
        let world = simulate(world, &simulation, entropy, rule, |files| driver.network(files));
        (world, Ground::Simulated(driver, simulation))
    }

    fn rule(&mut self) -> Option<Rule> {
        let shared = self.shared.network.clone();
        self.network
            .take()
            .or_else(|| shared.map(|rule| Box::new(move |it: NetworkUse<'_>| rule(it)) as _))
    }

    fn granting(&self, children: Rc<OsChildren>) -> Part<Rc<dyn Children>> {
        if self.shared.children { Ok(children) } else { Err(NO_CHILDREN) }
    }

    /// Gives the files a working directory of their own, unless the process's is granted.
    pub fn confine_files(&mut self) {
        if !self.shared.environment {
            self.shared.files =
                self.shared.files.take().map(|it| Arc::new(OwnDirectory::new(it)) as _);
        }
    }

    /// Has the files' times follow `calendar`. Under a schedule their changes also stay in memory.
    fn date_files(&mut self, calendar: Arc<Calendar>, is_scheduled: bool) -> Simulation {
        let user = || ThisMachine.effective_ids().user;
        let overlay = |files| Arc::new(Overlay::new(files, calendar.now()).as_user(user())) as _;
        let files = self.shared.files.take().map(|it| if is_scheduled { overlay(it) } else { it });
        let dated = files.map(|files| Arc::new(Dated::new(files, calendar)));
        self.shared.files = dated.clone().map(|files| files as _);
        Simulation { gossip: dated.map(|files| files.gossip()), is_scheduled }
    }

    /// The real parts other than the network, children and threads, around `driver`.
    fn on(self, driver: Rc<impl Driver + Scheduler + 'static>) -> World {
        let Self { arguments, output, shared, is_inherited, .. } = self;
        let SharedGrants { files, environment, .. } = shared;
        let granted =
            if environment { Ok(()) } else { Err(Refusal::NotGranted("the environment")) };
        let usage = Rc::new(ThisMachine);
        let sink = output.unwrap_or_else(|| Box::new(StandardOutput::default()));
        World {
            driver: driver.clone(),
            files: files.ok_or(Refusal::NotGranted("files")),
            watcher: Err(Refusal::NotGranted("files")),
            races: Rc::new(Unwatched),
            network: Err(Refusal::NotGranted("the network")),
            children: Err(NO_CHILDREN),
            threads: Err(Refusal::NotGranted("threads")),
            scheduler: driver,
            entropy: Rc::new(ThisMachine),
            process: Process { identity: ThisProcess::identity(), arguments, usage },
            machine: granted.map(|()| Rc::new(ThisMachine) as _),
            signals: granted.map(|()| Rc::new(ThisProcess) as _),
            input: Ok(if environment && !is_inherited {
                Rc::new(StandardInput::default())
            } else {
                Rc::new(NoInput)
            }),
            output: Box::new(Sink { output: sink, shows_terminal: !is_inherited }),
        }
    }
}

/// Makes up what would otherwise differ from run to run.
fn simulate(
    mut world: World,
    simulation: &Simulation,
    entropy: Rc<Seeded>,
    rule: Option<Rule>,
    network: impl FnOnce(SocketFiles) -> SimNetwork,
) -> World {
    let mut files = SocketFiles {
        files: world.files.clone().ok(),
        at_exit: |remove| Box::new(LastChore::new(move || remove())),
    };
    if let Some(gossip) = &simulation.gossip {
        world.watcher = Ok(Rc::new(gossip.watcher(world.driver.remote())));
    }
    if simulation.is_scheduled {
        files.at_exit = |_| Box::new(());
        world.children = Err(Refusal::Unmodelled("starts a child process"));
        world.signals = Err(Refusal::Unmodelled("sends a signal"));
        world.input = Err(Refusal::Unmodelled("reads standard input"));
        world.watcher = Err(Refusal::Unmodelled("watches a file"));
    }
    if let Some(rule) = rule {
        world.network = Ok(Rc::new(Guarded::simulated(network(files), rule)));
    }
    World {
        entropy,
        process: Process { identity: MadeUpProcess::IDENTITY, ..world.process },
        signals: world.signals.map(|signals| Rc::new(MadeUpProcess(signals)) as _),
        ..world
    }
}
