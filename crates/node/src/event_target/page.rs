//! What differs for events in the browser model, where the global object is a target too.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::{Context, JsError, JsObject, JsResult, JsValue};
use jsrun_host::bind::{self, errors};
use jsrun_host::uncaught::{self, Origin};
use jsrun_host::{BoaHost, State, is_builtin};
use jsrun_loop::Host;

use super::event::Event;
use super::interface::{Interface, cast};
use super::target::{self, Target};

/// Only a runtime of the browser model has one.
pub(crate) struct Page {
    /// Holds the listeners of the global object.
    window: JsObject<Target>,
    /// Whether the listeners of an uncaught error are running.
    pub is_reporting: Cell<bool>,
}

impl Page {
    /// Makes the global object an instance of `Window`, and gives that class.
    pub fn open(context: &mut Context) -> JsResult<JsValue> {
        let class = Interface::new("Window", 0, errors::illegal_constructor, context)
            .extending(&*target::class(context)?);
        context.global_object().set_prototype(Some(class.prototype.clone()));
        let window = class.instance(Target::default(), context);
        bind::local(context, |_| Ok(Self { window, is_reporting: Cell::new(false) }))?;
        Ok(class.constructor())
    }

    #[inline]
    pub fn of(context: &Context) -> Option<Rc<Self>> {
        bind::existing(context)
    }

    /// Whether the global object has a listener of this event.
    pub fn hears(&self, name: &str) -> bool {
        self.window.borrow().data().table.count(&name.into()) > 0
    }

    /// The target behind the global object, which a bare call also stands for.
    pub(super) fn window(this: &JsValue, context: &Context) -> Option<JsObject<Target>> {
        let is_global = this.as_object().is_some_and(|it| it == context.global_object());
        Self::of(context).filter(|_| is_global || this.is_undefined()).map(|it| it.window.clone())
    }

    /// Comes after each listener. What it threw is reported at once, and if the host fired the event,
    /// microtasks run before the next listener.
    pub(super) fn after_listener(
        &self,
        event: &JsValue,
        result: JsResult<()>,
        context: &mut Context,
    ) -> JsResult<()> {
        uncaught::catch(result, Origin::Exception, context)?;
        let is_trusted = cast::<Event>(event).is_some_and(|event| event.borrow().data().trusted);
        if is_trusted && !self.is_reporting.get() { clean_up(context) } else { Ok(()) }
    }
}

/// Runs the microtasks, unless a script or one of them is running.
pub(crate) fn clean_up(context: &mut Context) -> JsResult<()> {
    let state = State::of(context);
    if state.jobs.microtasks().borrow().is_empty()
        || state.jobs.is_draining()
        || context.call_sites().any(|frame| !frame.path().is_some_and(is_builtin))
    {
        return Ok(());
    }
    // In a trace, one callback ends before another begins.
    state.probe.ended();
    let drained = BoaHost { context, state: &state }.drain_microtasks();
    state.probe.listeners_start("the rest of the task");
    drained.map_err(|_| JsError::interrupt())
}

/// Dispatches an event as one that comes from the runtime itself.
pub(crate) fn fire(target: &JsValue, event: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    cast::<Event>(event).inspect(|event| event.borrow_mut().data_mut().trusted = true);
    target::dispatch_event(target, std::slice::from_ref(event), context)
}
