//! Binding a new engine to a new loop.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use boa_engine::context::time::JsInstant;
use boa_engine::{Context, JsResult};
use jsrun_loop::{EventLoop, Model};
use jsrun_world::World;

use crate::modules::Loader;
use crate::state::{Flags, Hooks, Jobs, Library, State};

/// An engine with the globals of `library`, whose [`State`] has a loop that runs in `world`.
pub fn start(
    world: World,
    model: Model,
    flags: Flags,
    library: &'static Library,
) -> JsResult<Context> {
    let (jobs, hooks) = (Rc::new(Jobs::default()), Rc::new(Hooks::default()));
    let clock = Rc::new(LoopClock::default());
    let mut context = Context::builder()
        .job_executor(jobs.clone())
        .module_loader(Rc::new(Loader))
        .host_hooks(hooks.clone())
        .clock(clock.clone())
        .build()?;
    if model == Model::Node10 {
        context.wrap_awaited_promises();
    }
    let state = Rc::new(State {
        event_loop: EventLoop::new(Rc::clone(&world.driver), model),
        world,
        library,
        flags,
        probe: Rc::clone(&jobs.probe),
        jobs,
        rejections: Rc::clone(&hooks.rejections),
        hooks,
        sources: RefCell::default(),
        origins: RefCell::default(),
        ignores_source_maps: Cell::new(false),
        survivor: Cell::new(None),
        running: Cell::new(None),
        exit_code: Cell::new(None),
        exiting: Cell::new(false),
        ending: RefCell::default(),
        interrupt: context.interrupt_handle(),
    });
    clock.0.get_or_init(|| Rc::downgrade(&state));
    context.insert_data(state);
    (library.install_globals)(&mut context);
    Ok(context)
}

/// Gives `Date` and `Temporal.Now` the loop's time.
#[derive(Default)]
struct LoopClock(OnceCell<Weak<State>>);

impl LoopClock {
    fn read<T: Default>(&self, read: impl FnOnce(&State) -> T) -> T {
        self.0.get().and_then(Weak::upgrade).map(|state| read(&state)).unwrap_or_default()
    }
}

impl boa_engine::context::Clock for LoopClock {
    fn now(&self) -> JsInstant {
        let uptime = self.read(|state| state.event_loop.uptime());
        JsInstant::new(uptime.as_secs(), uptime.subsec_nanos())
    }

    fn system_time_millis(&self) -> i64 {
        self.read(|state| state.event_loop.date())
    }
}
