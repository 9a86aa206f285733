//! Signals as events of `process`, and `process.kill`.

use std::any::Any;
use std::cell::RefCell;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, errors, system};
use jsrun_host::{Callback, State};
use jsrun_loop::{Id, Notice};
use jsrun_world::Signal;
use rustc_hash::FxHashMap;

use super::facts;

/// The signals that have listeners, by name.
#[derive(Default)]
struct Listened(RefCell<FxHashMap<&'static str, Subscription>>);

struct Subscription {
    handle: Id,
    /// Absent where the process is not the script's, which then hears only its own `kill`.
    _catcher: Option<Box<dyn Any>>,
}

/// Has a signal caught while `process` has listeners for it.
pub(super) fn watch_listeners(process: &JsObject, context: &mut Context) -> JsResult<()> {
    for (event, listener) in
        [("newListener", subscribe as bind::Native), ("removeListener", unsubscribe)]
    {
        let arguments = [js_string!(event).into(), bind::function("", 1, listener, context).into()];
        bind::invoke(process, js_string!("on"), &arguments, context)?;
    }
    Ok(())
}

fn named(name: &JsValue) -> Option<Signal> {
    let name = name.as_string()?;
    Signal::ALL.iter().copied().find(|signal| name == signal.name)
}

fn listened(context: &mut Context) -> JsResult<std::rc::Rc<Listened>> {
    bind::local(context, |_| Ok(Listened::default()))
}

fn subscribe(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(Signal { name, number }) = named(arguments.get_or_undefined(0)) else {
        return Ok(JsValue::undefined());
    };
    let (state, listened) = (State::of(context), listened(context)?);
    if listened.0.borrow().contains_key(name) {
        return Ok(JsValue::undefined());
    }
    let callback = Callback::native(None, context, move |_, context| {
        super::emit(name, &[js_string!(name).into(), number.into()], context).map(drop)
    });
    state.probe.queuing(name, &callback, context);
    let handle = state.event_loop.open_handle("SignalWrap", callback);
    state.event_loop.set_io_ref(handle, false);
    let remote = state.event_loop.driver().remote();
    let signals = state.world.signals.as_ref().ok();
    match signals.map(|signals| signals.catch(number, handle, remote)).transpose() {
        Ok(_catcher) => listened.0.borrow_mut().insert(name, Subscription { handle, _catcher }),
        Err(error) => {
            state.event_loop.cancel_io(handle);
            return Err(system::terse_error(&error, "uv_signal_start", context));
        }
    };
    Ok(JsValue::undefined())
}

fn unsubscribe(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(signal) = named(arguments.get_or_undefined(0)) else {
        return Ok(JsValue::undefined());
    };
    let left = bind::invoke(
        &this.to_object(context)?,
        js_string!("listenerCount"),
        &arguments[..1],
        context,
    )?;
    if !left.to_boolean()
        && let Some(subscription) = listened(context)?.0.borrow_mut().remove(signal.name)
    {
        State::of(context).event_loop.cancel_io(subscription.handle);
    }
    Ok(JsValue::undefined())
}

pub(super) fn kill(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    let pid = given.to_i32(context)?;
    if !given.equals(&pid.into(), context)? {
        return Err(errors::invalid_arg_type("pid", "of type number", given, context));
    }
    let number = signal_number(arguments.get_or_undefined(1), context)?;
    let state = State::of(context);
    let is_self = pid == facts::pid(&state);
    // Going round by the system would race the loop, and make the order of events uncertain.
    if is_self && (number == 0 || deliver(number, context)?) {
        return Ok(true.into());
    }
    let signals = system::granted(|world| &world.signals, "send a signal", context)?;
    state.flush()?;
    match signals
        .send(pid, number)
        .map_err(|why| system::refused(why, "send that signal", context))?
    {
        Ok(()) => Ok(true.into()),
        Err(error) => Err(system::terse_error(&error, "kill", context)),
    }
}

/// Has the next poll phase emit a signal, if it has listeners.
fn deliver(number: i32, context: &mut Context) -> JsResult<bool> {
    let (state, listened) = (State::of(context), listened(context)?);
    let names = Signal::ALL.iter().filter(|signal| signal.number == number);
    let handles: Vec<_> =
        names.filter_map(|signal| Some(listened.0.borrow().get(signal.name)?.handle)).collect();
    for &handle in &handles {
        state.event_loop.notify(handle, Notice::Message(Box::new(())));
    }
    Ok(!handles.is_empty())
}

fn signal_number(given: &JsValue, context: &mut Context) -> JsResult<i32> {
    if let Some(number) = given.as_i32().or_else(|| named(given).map(|signal| signal.number)) {
        return Ok(number);
    }
    if !given.to_boolean() {
        return Ok(Signal::TERMINATE.number);
    }
    let message = format!("Unknown signal: {}", given.to_string(context)?.to_std_string_lossy());
    Err(errors::type_error("ERR_UNKNOWN_SIGNAL", message, context))
}
