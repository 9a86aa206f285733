//! `EventEmitter.prototype`, which `process` uses without loading `events/index.js`.
//!
//! The constructor is in that script, because a native one does not see the `this` of
//! `EventEmitter.call(this)`.

mod emit;
mod listeners;
mod once;
mod subscribe;

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::{Context, HotProperty, JsArgs, JsObject, JsResult, JsSymbol, JsValue};
use jsrun_host::bind::errors::{self, expect_non_negative};
use jsrun_host::bind::{self, Hot, Members, Name, hot, key};
use jsrun_host::modules::builtin;

pub(crate) use emit::{emit_on, notify};
use listeners::{COUNT, EVENTS, Registry};
pub(crate) use listeners::{DUPLEX_EVENTS, READABLE_EVENTS, WRITABLE_EVENTS};
use subscribe::Place;

/// `defaultMaxListeners`, until a script changes that.
const FIRST_DEFAULT_LIMIT: f64 = 10.0;
const LIMIT: Hot = hot!("_maxListeners");

struct Emitters {
    prototype: JsObject,
    /// These three methods, as they are until a script replaces them.
    emit: JsObject,
    on: JsObject,
    off: JsObject,
    default_limit: Cell<f64>,
    error_monitor: JsSymbol,
    /// The key of an emitter's `captureRejections` setting.
    capture: JsSymbol,
    capture_setting: HotProperty,
    /// Whether an emitter had its `_events` before its constructor ran, as a stream does.
    shape_mode: HotProperty,
}

pub(crate) fn prototype(context: &mut Context) -> JsResult<JsObject> {
    Ok(emitters(context)?.prototype.clone())
}

/// `emit`, as it is until a script replaces it. It is [`notify`], but for an 'error'.
pub(crate) fn original_emit(context: &mut Context) -> JsResult<JsObject> {
    Ok(emitters(context)?.emit.clone())
}

/// `defaultMaxListeners`.
pub(crate) fn default_limit(context: &Context) -> f64 {
    bind::existing::<Emitters>(context).map_or(FIRST_DEFAULT_LIMIT, |it| it.default_limit.get())
}

/// `internal/events/emitter`.
pub(super) fn module(context: &mut Context) -> JsResult<JsValue> {
    let emitters = emitters(context)?;
    Members::new(context)
        .value("prototype", emitters.prototype.clone())
        .value("errorMonitor", emitters.error_monitor.clone())
        .value("kCapture", emitters.capture.clone())
        .method("init", 1, |this, arguments, context| {
            init(&this.to_object(context)?, arguments.get_or_undefined(0), context)?;
            Ok(JsValue::undefined())
        })
        .method("checkLimit", 2, |_, arguments, context| {
            let name = arguments.get_or_undefined(1).to_string(context)?.to_std_string_lossy();
            Ok(expect_non_negative(&name, arguments.get_or_undefined(0), context)?.into())
        })
        .accessor(
            "defaultLimit",
            |_, _, context| Ok(default_limit(context).into()),
            Some(|_, arguments, context| {
                let given = arguments.get_or_undefined(0);
                let limit = expect_non_negative("defaultMaxListeners", given, context)?;
                self::emitters(context)?.default_limit.set(limit);
                Ok(JsValue::undefined())
            }),
        )
        .into_result()
}

fn emitters(context: &mut Context) -> JsResult<Rc<Emitters>> {
    bind::local(context, |context| {
        let capture = bind::symbol("kCapture")?;
        let append: bind::Native =
            |this, arguments, context| add(this, arguments, Place::Last, context);
        let on = bind::function("addListener", 2, append, context);
        let off = bind::function("removeListener", 2, remove, context);
        let emit = bind::function("emit", 1, emit::emit, context);
        let prototype = Members::new(context)
            .hidden()
            .lazy("constructor", |context| builtin::require("events", context))
            .keyed(capture.clone(), false)
            .finish();
        Members::of(&prototype, context)
            .keyed(EVENTS.key(), JsValue::undefined())
            .keyed(COUNT.key(), 0)
            .keyed(LIMIT.key(), JsValue::undefined())
            .method("setMaxListeners", 1, set_limit)
            .method("getMaxListeners", 0, |this, _, context| {
                limit(&this.to_object(context)?, context)
            })
            .value("emit", emit.clone())
            .value("addListener", on.clone())
            .value("on", on.clone())
            .method("prependListener", 2, |this, arguments, context| {
                add(this, arguments, Place::First, context)
            })
            .method("once", 2, |this, arguments, context| {
                once::add(this, arguments, Place::Last, context)
            })
            .method("prependOnceListener", 2, |this, arguments, context| {
                once::add(this, arguments, Place::First, context)
            })
            .value("removeListener", off.clone())
            .value("off", off.clone())
            .method("removeAllListeners", 1, subscribe::remove_all)
            .method("listeners", 1, |this, arguments, context| {
                let raw = named(this, arguments, context)?.to_vec(context)?;
                let originals = raw.iter().map(|it| listeners::original(it, context));
                Ok(bind::array(originals.collect::<JsResult<Vec<_>>>()?, context))
            })
            .method("rawListeners", 1, |this, arguments, context| {
                Ok(bind::array(named(this, arguments, context)?.to_vec(context)?, context))
            })
            .method("listenerCount", 2, listener_count)
            .method("eventNames", 0, event_names);
        Ok(Emitters {
            prototype,
            emit,
            on,
            off,
            default_limit: Cell::new(FIRST_DEFAULT_LIMIT),
            error_monitor: bind::symbol("events.errorMonitor")?,
            capture_setting: HotProperty::new(capture.clone()),
            capture,
            shape_mode: HotProperty::new(bind::symbol("shapeMode")?),
        })
    })
}

/// What the `EventEmitter` constructor does for a stream, which is sure to have these events.
pub(crate) fn init_stream(
    stream: &JsObject,
    events: &[Hot],
    options: &JsValue,
    context: &mut Context,
) -> JsResult<()> {
    Registry::reserve(stream, events, context)?;
    init(stream, options, context)
}

/// What the `EventEmitter` constructor does.
pub(crate) fn init(emitter: &JsObject, options: &JsValue, context: &mut Context) -> JsResult<()> {
    let emitters = emitters(context)?;
    // Listeners added before the constructor ran stay, but a prototype's are not shared.
    let events = hot!("_events").get(emitter, context)?;
    let is_fresh = match emitter.prototype() {
        _ if events.is_undefined() => true,
        Some(prototype) => EVENTS.get(&prototype, context)?.strict_equals(&events),
        None => false,
    };
    if is_fresh {
        Registry::reset(emitter, context)?;
    }
    let limit = Some(hot!("_maxListeners").get(emitter, context)?);
    let limit = limit.filter(JsValue::to_boolean).unwrap_or_default();
    LIMIT.set(emitter, limit, context)?;
    emitters.shape_mode.set(emitter, !is_fresh, context)?;

    let options = options.as_object();
    let asked = options.map(|options| options.get(key!("captureRejections"), context));
    let capture = match asked.transpose()?.filter(JsValue::to_boolean) {
        Some(asked) => errors::expect_boolean("options.captureRejections", &asked, context)?.into(),
        None => emitters.capture_setting.get(&emitters.prototype, context)?,
    };
    emitters.capture_setting.set(emitter, capture, context)
}

fn add(
    this: &JsValue,
    arguments: &[JsValue],
    place: Place,
    context: &mut Context,
) -> JsResult<JsValue> {
    let listener = errors::expect_function("listener", arguments.get_or_undefined(1), context)?;
    subscribe::add(&this.to_object(context)?, &arguments[0], listener, place, context)?;
    Ok(this.clone())
}

fn remove(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let listener = errors::expect_function("listener", arguments.get_or_undefined(1), context)?;
    subscribe::remove(&this.to_object(context)?, &arguments[0], &listener, context)?;
    Ok(this.clone())
}

fn set_limit(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let limit = expect_non_negative("setMaxListeners", arguments.get_or_undefined(0), context)?;
    LIMIT.set(&this.to_object(context)?, limit, context)?;
    Ok(this.clone())
}

/// How many listeners an event may have before a leak is suspected.
fn limit(emitter: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let own = LIMIT.get(emitter, context)?;
    Ok(if own.is_undefined() { default_limit(context).into() } else { own })
}

/// The listeners of the event that the first argument names.
fn named(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<listeners::Listeners> {
    match Registry::of(&this.to_object(context)?, context)? {
        Some(registry) => {
            registry.get(&arguments.get_or_undefined(0).to_property_key(context)?, context)
        }
        None => Ok(listeners::Listeners::None),
    }
}

fn listener_count(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let (all, wanted) = (named(this, arguments, context)?, arguments.get_or_undefined(1));
    if wanted.is_null_or_undefined() {
        return Ok(all.len(context)?.into());
    }
    let Some(wanted) = wanted.as_object() else { return Ok(0.into()) };
    let mut count = 0;
    for listener in all.to_vec(context)? {
        count += u32::from(listeners::stands_for(&listener, &wanted, context)?);
    }
    Ok(count.into())
}

fn event_names(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let registry = Registry::of(&this.to_object(context)?, context)?;
    let names = registry.map(|registry| registry.names(context)).transpose()?;
    Ok(bind::array(names.unwrap_or_default(), context))
}

/// Calls a function of `events/faults.js`.
#[cold]
pub(crate) fn fault(name: &str, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let faults = builtin::require("internal/events/faults", context)?.to_object(context)?;
    bind::invoke(&faults, name.into(), arguments, context)
}
