//! Setting up a runtime.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use boa_engine::Context;
use jsrun_host::Flags;
use jsrun_host::bind::{self, Members};
use jsrun_loop::Model;
use jsrun_node::Assignment;
use jsrun_os::{OsDriver, Stream};
use jsrun_sim::{Schedule, ScheduledDriver, Seeded, Unvaried, VirtualDriver};
use jsrun_world::World;
use jsrun_world::files::FileSystem;

use crate::runtime::{Crew, Error, MemoryLimit, Runtime, TestSettings};
use crate::workers::Spawner;
use crate::world::{Footing, Grants, Ground, NetworkUse, Output, SharedGrants};

/// Where a runtime's time comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clock {
    /// The system's clock.
    #[default]
    Real,
    /// A clock that jumps whenever the loop would sleep.
    Virtual {
        /// The date at which it starts, in milliseconds since the Unix epoch.
        start: i64,
    },
}

impl Clock {
    /// The virtual clock from its default date, 2025-01-01T00:00:00Z.
    pub const VIRTUAL: Self = Self::Virtual { start: DEFAULT_START };
}

const DEFAULT_START: i64 = 1_735_689_600_000;

/// Sets up a [`Runtime`]. Scripts get no files, sockets or environment unless granted here.
///
/// ```
/// use jsrun::{Clock, Runtime};
///
/// let mut runtime = Runtime::builder().clock(Clock::Virtual { start: 0 }).argv(["app", "-v"]).build()?;
/// assert_eq!(runtime.eval::<String>("`${Date.now()} ${process.argv}`")?, "0 app,-v");
/// # Ok::<(), jsrun::Error>(())
/// ```
#[derive(Default)]
pub struct Builder {
    clock: Clock,
    latency: Option<Duration>,
    model: Model,
    flags: Flags,
    schedule: Option<Schedule>,
    seed: Option<u64>,
    max_call_depth: Option<usize>,
    memory_limit: Option<MemoryLimit>,
    grants: Grants,
    tests: Option<TestSettings>,
}

impl Runtime {
    /// Starts to set up a runtime.
    pub fn builder() -> Builder {
        Builder::default()
    }
}

impl Builder {
    /// Chooses the clock. The default is the real one.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// Has each hop of the simulated network, and each asynchronous file operation, take this long.
    /// The clock is then virtual.
    pub fn latency(self, latency: Duration) -> Self {
        Self { latency: Some(latency), ..self }
    }

    /// Chooses whose rules of order apply, and so which globals there are. The default is Node's.
    pub fn model(self, model: Model) -> Self {
        Self { model, ..self }
    }

    /// Repeats a run that an [`Explorer`](crate::Explorer) found. The clock is then virtual, and
    /// writes to files stay in memory.
    pub fn replay(self, schedule: Schedule) -> Self {
        Self { schedule: Some(schedule), ..self }
    }

    /// Seeds `Math.random`. On the virtual clock the default seed is 0, and a search tries others.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sends the script's output to `output` instead of the process's own streams.
    pub fn output(mut self, output: impl Output + 'static) -> Self {
        self.grants.output = Some(Box::new(output));
        self
    }

    /// Sets `process.argv`, which in Node starts with the program and the script's path.
    pub fn argv(mut self, argv: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.grants.arguments = argv.into_iter().map(Into::into).collect();
        self
    }

    /// Sets what Node's flags would, such as the modules that run before the entry script.
    pub fn flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    /// Lets scripts read and write files, and load modules from them.
    pub fn allow_files(self) -> Self {
        self.file_system(Arc::new(jsrun_os::Disk))
    }

    /// Gives scripts these files in place of the disk, such as an [`Overlay`](crate::Overlay) on it.
    pub fn file_system(mut self, files: Arc<dyn FileSystem>) -> Self {
        self.grants.shared.files = Some(files);
        self
    }

    /// Lets scripts open sockets. On the virtual clock they reach only one another. Listening on a
    /// Unix socket makes a file, and so needs [`allow_files`](Self::allow_files) too.
    pub fn allow_network(self) -> Self {
        self.allow_network_on_all_threads_if(|_| true)
    }

    /// The same, for only what `allows` accepts. Any other socket fails with `EACCES`, and any other
    /// look-up with `ENOTFOUND`. Workers cannot call `allows`, and so get no network.
    ///
    /// ```
    /// use jsrun::{Address, NetworkUse, Runtime};
    ///
    /// let local_clients_only = Runtime::builder().allow_network_if(|wanted| {
    ///     matches!(wanted, NetworkUse::Connect(Address::Ip(to)) if to.ip().is_loopback())
    /// });
    /// ```
    pub fn allow_network_if(mut self, allows: impl Fn(NetworkUse<'_>) -> bool + 'static) -> Self {
        self.grants.network = Some(Box::new(allows));
        self.grants.shared.network = None;
        self
    }

    /// The same with a rule that any thread can call, which then holds for workers too.
    pub fn allow_network_on_all_threads_if(
        mut self,
        allows: impl Fn(NetworkUse<'_>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.grants.network = None;
        self.grants.shared.network = Some(Arc::new(allows));
        self
    }

    /// Lets scripts start workers, each of which has this runtime's grants and limits.
    pub fn allow_threads(mut self) -> Self {
        self.grants.shared.threads = true;
        self
    }

    /// Lets scripts start other programs. Those are bound by none of the other grants, so this is as
    /// good as all of them. `SIGCHLD` is caught while one runs, and still reaches an earlier handler.
    pub fn allow_children(mut self) -> Self {
        self.grants.shared.children = true;
        self
    }

    /// Lets scripts use the process: its environment variables, standard input and signals. With
    /// files too, `process.chdir` then moves the whole process, and otherwise only this runtime.
    /// As Node does, it raises the process's soft limit on open files to the hard one.
    pub fn allow_environment(mut self) -> Self {
        self.grants.shared.environment = true;
        self
    }

    /// Limits how deep calls may nest before a `RangeError`. The default is about 10,000.
    pub fn max_call_depth(self, depth: usize) -> Self {
        Self { max_call_depth: Some(depth), ..self }
    }

    /// Ends the program if the process passes `limit`. By default there is none.
    pub fn memory_limit(self, limit: MemoryLimit) -> Self {
        Self { memory_limit: Some(limit), ..self }
    }

    /// Has [`Runtime::run_main`] run its entry as a test file, as `jsrun test` does.
    pub fn tests(self, settings: TestSettings) -> Self {
        Self { tests: Some(settings), ..self }
    }

    /// Creates the runtime.
    pub fn build(self) -> Result<Runtime, Error> {
        if self.grants.shared.environment {
            jsrun_os::raise_descriptor_limit();
        }
        let is_virtual =
            self.schedule.is_some() || self.latency.is_some() || self.clock != Clock::Real;
        let latency = self.latency.unwrap_or_default();
        let start = if let Clock::Virtual { start } = self.clock { start } else { DEFAULT_START };
        let scheduled = self
            .schedule
            .map(|schedule| Rc::new(ScheduledDriver::new(schedule, start).with_latency(latency)));
        // A date or a seed that the user has chosen is an input, and a schedule leaves it alone.
        scheduled.iter().filter(|_| start != DEFAULT_START).for_each(|driver| driver.fix_date());
        let (seed, chooser) = (self.seed, scheduled.clone());
        let seed = move || seed.or_else(|| Some(chooser?.choose_seed())).unwrap_or(0);
        let seeded = Rc::new(Seeded::new(seed));
        let (mut grants, seed) = (self.grants, self.seed);
        grants.confine_files();
        let heritage = Heritage {
            model: self.model,
            seed,
            max_call_depth: self.max_call_depth,
            memory_limit: self.memory_limit,
            grants: grants.shared.clone(),
            has_standard_output: grants.output.is_none(),
        };
        let world = match &scheduled {
            Some(driver) => grants.scheduled(driver, seeded.clone()),
            None if is_virtual => {
                grants.virtual_on(VirtualDriver::new(start).with_latency(latency), seeded.clone())
            }
            None => grants.real(OsDriver::new().map_err(|error| failed(&error))?),
        };
        let mut runtime = heritage.start(world, self.flags, seeded, scheduled)?;
        jsrun_node::apply_flags(&mut runtime.context).map_err(|error| failed(&error))?;
        runtime.tests = self.tests;
        Ok(runtime)
    }
}

fn failed(error: &dyn std::error::Error) -> Error {
    Error::Start(error.to_string())
}

/// What a runtime has in common with its workers.
#[derive(Clone)]
pub(crate) struct Heritage {
    model: Model,
    seed: Option<u64>,
    max_call_depth: Option<usize>,
    memory_limit: Option<MemoryLimit>,
    grants: SharedGrants,
    /// Whether output goes to the process's own streams, which any thread can write to.
    has_standard_output: bool,
}

impl Heritage {
    /// The runtime of the worker with this number.
    pub fn runtime(
        &self,
        footing: Footing,
        thread: u32,
        work: &Assignment,
    ) -> Result<Runtime, Error> {
        let (seed, clock) = (self.seed, footing.clock());
        let seeded = Rc::new(Seeded::new(move || {
            clock.filter(|_| seed.is_none()).inspect(|it| it.depends_on(Unvaried::Randomness));
            seed.unwrap_or(0) ^ u64::from(thread).reverse_bits()
        }));
        let relay = work.relay();
        let relay = move |stream: Stream, bytes: &[u8]| relay(stream.into(), bytes);
        let grants = Grants {
            arguments: work.arguments.clone(),
            output: (!self.has_standard_output).then(|| Box::new(relay) as _),
            network: None,
            shared: self.grants.clone(),
            is_inherited: true,
        };
        let world = grants.inherited(footing, seeded.clone()).map_err(|error| failed(&error))?;
        self.clone().start(world, work.flags.clone(), seeded, None)
    }

    fn start(
        mut self,
        (mut world, ground): (World, Ground),
        flags: Flags,
        seeded: Rc<Seeded>,
        scheduled: Option<Rc<ScheduledDriver>>,
    ) -> Result<Runtime, Error> {
        let (crew, clock) = (Rc::<Crew>::default(), ground.clock());
        if self.grants.threads {
            self.grants.files = world.files.clone().ok();
            let (heritage, scheduler) = (self.clone(), world.scheduler.clone());
            world.threads =
                Ok(Rc::new(Spawner { crew: crew.clone(), heritage, ground, scheduler }));
        }
        let context = jsrun_host::start(world, self.model, flags, &jsrun_node::LIBRARY);
        let mut context = context.map_err(|error| failed(&error))?;
        if clock.is_some() {
            context.pace_finalization();
        }
        if clock.is_some() || self.seed.is_some() {
            seed_math_random(seeded, &mut context);
        }
        if let Some(depth) = self.max_call_depth {
            context.runtime_limits_mut().set_recursion_limit(depth);
        }
        let runtime = Runtime::new(context, crew, scheduled, clock.is_some(), self.memory_limit);
        runtime.open_door();
        clock.inspect(|clock| runtime.end_on_deadlock(clock));
        Ok(runtime)
    }
}

fn seed_math_random(seeded: Rc<Seeded>, context: &mut Context) {
    context.insert_data(seeded);
    let math = context.intrinsics().objects().math();
    Members::of(&math, context).hidden().method("random", 0, |_, _, context| {
        Ok(bind::existing::<Seeded>(context)
            .map(|seeded| seeded.fraction().into())
            .unwrap_or_default())
    });
}
