//! `EventTarget`.

use std::rc::Rc;

use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsError, JsObject, JsResult, JsString, JsValue, Trace,
    js_string,
};
use jsrun_host::Callback;
use jsrun_host::bind::errors::require;
use jsrun_host::bind::{self, Members, errors, hot, key};

use super::abort::{Signal, SignalState};
use super::emitter::{self, Receiver};
use super::event::Event;
use super::followers;
use super::interface::{self, Interface, cast};
use super::page::Page;
use super::table::{Flags, Listener, Serial, Table};
use crate::events;
use crate::process::queue_tick;

#[derive(Default, Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Target {
    pub(super) table: Table,
    /// How many listeners of one event suggest a leak, or zero for no limit.
    pub limit: f64,
    has_warned: bool,
    /// Only an `AbortSignal` has this.
    pub(super) signal: Option<SignalState>,
    /// Only a target that messages come to has this.
    pub receiver: Option<Box<Receiver>>,
}

impl Target {
    fn new(context: &Context) -> Self {
        Self { limit: events::default_limit(context), ..Self::default() }
    }

    pub fn for_receiver(receiver: Receiver, context: &Context) -> Self {
        Self { receiver: Some(Box::new(receiver)), ..Self::new(context) }
    }

    pub(super) fn for_signal(signal: SignalState) -> Self {
        Self { signal: Some(signal), ..Self::default() }
    }

    pub fn set_limit(&mut self, limit: f64) {
        (self.limit, self.has_warned) = (limit, false);
    }
}

/// Makes `prototype` extend `EventTarget`, and gives an instance.
pub(crate) fn singleton(prototype: JsObject, context: &mut Context) -> JsResult<JsObject> {
    prototype.set_prototype(Some(class(context)?.prototype.clone()));
    Ok(JsObject::new(context.root_shape(), prototype, Target::new(context)).upcast())
}

pub(crate) fn class(context: &mut Context) -> JsResult<Rc<Interface>> {
    bind::local(context, |context| {
        let construct = |new_target: &_, _: &_, context: &mut _| {
            class(context)?.construct(new_target, Target::new(context), context)
        };
        let class = Interface::new("EventTarget", 0, construct, context).showing(&[], context)?;
        Members::of(&class.prototype, context)
            .method("addEventListener", 2, add_event_listener)
            .method("removeEventListener", 2, remove_event_listener)
            .method("dispatchEvent", 1, dispatch_event);
        Ok(class)
    })
}

pub(super) fn receiver(this: &JsValue, context: &mut Context) -> JsResult<JsObject<Target>> {
    let target = cast(this).or_else(|| Page::window(this, context));
    target.ok_or_else(|| errors::invalid_this("EventTarget", context))
}

/// A listener, which may be left out.
pub(super) fn callback(given: &JsValue, context: &mut Context) -> JsResult<Option<JsObject>> {
    if given.is_object() || given.is_null_or_undefined() {
        return Ok(given.as_object());
    }
    Err(errors::invalid_arg_type("listener", "an instance of EventListener", given, context))
}

/// Marks the options of a listener that runs even after `stopImmediatePropagation`.
#[derive(Trace, Finalize, JsData)]
struct Unstoppable;

/// The options of a built-in's listener that waits for one event, and must not miss it.
pub(crate) fn once_options(context: &Context) -> JsValue {
    let prototype = context.intrinsics().constructors().object().prototype();
    let options = JsObject::new(context.root_shape(), prototype, Unstoppable).upcast();
    Members::of(&options, context).keyed(key!("once"), true).finish().into()
}

fn read_options(given: &JsValue, context: &mut Context) -> JsResult<(Flags, Option<Signal>)> {
    if let Some(capture) = given.as_boolean() {
        return Ok((Flags { capture, ..Flags::default() }, None));
    }
    let options = interface::options(given, context)?;
    let flags = Flags {
        once: options.is_true(hot!("once"), context)?,
        capture: options.is_true(hot!("capture"), context)?,
        passive: options.is_true(hot!("passive"), context)?,
        unstoppable: given.as_object().is_some_and(|options| options.is::<Unstoppable>()),
        wants_value: false,
    };
    Ok((flags, Signal::of_options(&options, context)?))
}

fn add_event_listener(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let target = receiver(this, context)?;
    require(&["type", "listener"], arguments, context)?;
    let (flags, signal) = read_options(arguments.get_or_undefined(2), context)?;
    let Some(callback) = callback(&arguments[1], context)? else {
        let details = [this.clone(), arguments[0].clone(), arguments[1].clone()];
        return events::fault("warnOfNoListener", &details, context);
    };
    let name = arguments[0].to_string(context)?;
    if let Some(signal) = &signal
        && signal.is_aborted(context)?
    {
        return Ok(JsValue::undefined());
    }
    if let Some((serial, signal)) = add(&target, &name, callback, flags, context)?.zip(signal) {
        let remover = bind::callback(
            (target.clone(), name.clone(), serial),
            |_, (target, name, serial), context| remove(target, name, *serial, context),
            context,
        );
        let remover = Box::new(signal.listen(remover, context)?);
        if let Some(listener) = target.borrow_mut().data_mut().table.get_mut(&name, serial) {
            listener.remover = Some(remover);
        }
    }
    Ok(JsValue::undefined())
}

pub(super) fn remove_event_listener(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let target = receiver(this, context)?;
    require(&["type", "listener"], arguments, context)?;
    let Some(callback) = callback(&arguments[1], context)? else { return Ok(JsValue::undefined()) };
    let (name, options) = (arguments[0].to_string(context)?, arguments.get_or_undefined(2));
    let capture = match options.is_object() {
        true => bind::Options::new(options).is_true(hot!("capture"), context)?,
        false => options.to_boolean(),
    };
    let found = target.borrow().data().table.find(&name, &callback, capture);
    if let Some(serial) = found {
        remove(&target, &name, serial, context)?;
    }
    Ok(JsValue::undefined())
}

/// Gives the listener's serial, unless it was there already.
pub(super) fn add(
    target: &JsObject<Target>,
    name: &JsString,
    callback: JsObject,
    flags: Flags,
    context: &mut Context,
) -> JsResult<Option<Serial>> {
    let mut object = target.borrow_mut();
    let data = object.data_mut();
    let listener = Listener { callback, flags, remover: None };
    let Some((serial, count)) = data.table.add(name.clone(), listener) else { return Ok(None) };
    let limit = data.limit;
    let is_leak = limit > 0.0 && count as f64 > limit && !data.has_warned;
    data.has_warned |= is_leak;
    drop(object);
    followers::review(target);
    if count == 1 {
        emitter::review(target, name, context);
    }
    if is_leak {
        let (source, kind) = (target.clone().upcast().into(), js_string!("EventTarget").into());
        let details = [source, name.clone().into(), count.into(), limit.into(), kind];
        events::fault("warnOfLeak", &details, context)?;
    }
    Ok(Some(serial))
}

pub(super) fn remove(
    target: &JsObject<Target>,
    name: &JsString,
    serial: Serial,
    context: &mut Context,
) -> JsResult<()> {
    let Some(listener) = target.borrow_mut().data_mut().table.remove(name, serial) else {
        return Ok(());
    };
    followers::review(target);
    if target.borrow().data().table.count(name) == 0 {
        emitter::review(target, name, context);
    }
    listener.remover.map_or(Ok(()), |remover| remover.remove(context))
}

pub(super) fn dispatch_event(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let target = receiver(this, context)?;
    let this = &if this.is_undefined() { context.global_object().into() } else { this.clone() };
    require(&["event"], arguments, context)?;
    let given = &arguments[0];
    let Some(event) = cast::<Event>(given) else {
        return Err(errors::invalid_arg_type("event", "an instance of Event", given, context));
    };
    let name = event.borrow().data().name.clone();
    if event.borrow().data().dispatching {
        let message = format!("The event \"{}\" is already being dispatched", name.display_lossy());
        return Err(errors::error("ERR_EVENT_RECURSION", message, context));
    }
    dispatch(&target, this, &name, given, |_| Ok(event.clone()), context)?;
    Ok((!event.borrow().data().cancelled).into())
}

/// Calls the listeners of `name`. Some want `value`, and the event is made only if one does not.
pub(super) fn dispatch(
    target: &JsObject<Target>,
    this: &JsValue,
    name: &JsString,
    value: &JsValue,
    make_event: impl Fn(&mut Context) -> JsResult<JsObject<Event>>,
    context: &mut Context,
) -> JsResult<()> {
    let begin = |event: JsObject<Event>| {
        event.borrow_mut().data_mut().target = this.as_object();
        event.borrow_mut().data_mut().dispatching = true;
        event
    };
    let has_receiver = target.borrow().data().receiver.is_some();
    let mut made = if has_receiver { None } else { Some(begin(make_event(context)?)) };
    let mut next = Some(Serial::default());
    while let Some(turn) = next.and_then(|first| target.borrow().data().table.turn(name, first)) {
        next = turn.next;
        let is_stopped = made.as_ref().is_some_and(|it| it.borrow().data().stopped_immediately);
        if is_stopped && !turn.flags.unstoppable {
            continue;
        }
        if turn.flags.once {
            remove(target, name, turn.serial, context)?;
        }
        let argument = if turn.flags.wants_value {
            value.clone()
        } else {
            let event = made.take().map_or_else(|| make_event(context).map(begin), Ok)?;
            event.borrow_mut().data_mut().passive = turn.flags.passive;
            made.insert(event).clone().upcast().into()
        };
        let result = call(&turn.callback, this, &argument, context);
        if let Some(page) = Page::of(context) {
            page.after_listener(&argument, result.map(drop), context)?;
        } else if let Err(error) = result.and_then(|result| heed(&result, context)) {
            report(error.into_opaque(context)?, context);
        }
    }
    if let Some(mut event) = made.as_ref().map(JsObject::borrow_mut) {
        (event.data_mut().dispatching, event.data_mut().passive) = (false, false);
    }
    Ok(())
}

fn call(
    callback: &JsObject,
    target: &JsValue,
    event: &JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let event = std::slice::from_ref(event);
    if callback.is_callable() {
        callback.call(target, event, context)
    } else if let Some(handle) = callback.get(key!("handleEvent"), context)?.as_callable() {
        handle.call(&callback.clone().into(), event, context)
    } else {
        Ok(JsValue::undefined())
    }
}

/// In Node, a listener's promise that rejects counts as a throw.
fn heed(result: &JsValue, context: &mut Context) -> JsResult<()> {
    let Some(thenable) = result.as_object() else { return Ok(()) };
    if let Some(then) = thenable.get(key!("then"), context)?.as_callable() {
        let on_failure = |arguments: &[JsValue], (): &(), context: &mut Context| {
            report(arguments.get_or_undefined(0).clone(), context);
            Ok(())
        };
        let on_failure = bind::callback((), on_failure, context);
        then.call(result, &[JsValue::undefined(), on_failure.into()], context)?;
    }
    Ok(())
}

/// A listener's failure is an uncaught exception, and does not stop the other listeners.
fn report(error: JsValue, context: &Context) {
    let throw = move |_, _: &mut Context| Err(JsError::from_opaque(error.clone()));
    queue_tick(Callback::native(None, context, throw), context);
}
