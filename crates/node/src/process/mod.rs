//! The `process` object.

mod clocks;
mod env;
mod environment;
mod exit;
mod facts;
mod flags;
mod outage;
pub(super) mod parent;
mod signals;
mod stdio;
pub(super) mod terminal;
mod thread;
mod usage;
mod warnings;

use std::cell::RefCell;
use std::iter::repeat_n;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};
use jsrun_host::bind::{self, Members, errors};
use jsrun_host::{Callback, State, export};
use jsrun_loop::Kind;

pub(crate) use clocks::{age_in_millis, stamp};
pub(crate) use env::variable;
pub(crate) use environment::Environment;
pub(crate) use exit::offer_uncaught;
pub(crate) use facts::{Fact, look_up};
pub use flags::{apply_flags, is_flag_of_node};
pub use outage::report_lost_output;
pub(crate) use outage::{Fate, Writer, print};
pub(crate) use stdio::{direct_stream, object as standard_stream};
pub(crate) use thread::InWorker;
pub(crate) use warnings::warn;

const UNSUPPORTED: &[&str] =
    &["dlopen", "execve", "initgroups", "setegid", "seteuid", "setgid", "setgroups", "setuid"];

const EXTRAS: &[&str] =
    &["_rawDebug", "abort", "config", "loadEnvFile", "openStdin", "ref", "unref"];

struct Process {
    object: JsObject,
    /// Takes uncaught exceptions in place of the `uncaughtException` listeners.
    capture: RefCell<Option<JsObject>>,
}

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    Ok(process(context)?.object.clone().into())
}

fn process(context: &mut Context) -> JsResult<std::rc::Rc<Process>> {
    bind::local(context, |context| {
        let emitter = super::events::prototype(context)?;
        let (_, prototype) = bind::class("process", 0, errors::illegal_constructor, context);
        prototype.set_prototype(Some(emitter));
        let object = bind::object(context);
        object.set_prototype(Some(prototype));
        let members = Members::of(&object, context)
            .method("nextTick", 1, next_tick)
            .method("getBuiltinModule", 1, crate::module::get_builtin_module)
            .method("getActiveResourcesInfo", 0, active_resources)
            .method("kill", 2, signals::kill)
            .method("emitWarning", 4, warnings::emit_warning)
            .unsupported("process", UNSUPPORTED);
        let members =
            EXTRAS.iter().fold(flags::add(members, &State::of(context)), |members, &name| {
                members.lazy(name, move |context| export("internal/process/extras", name, context))
            });
        [facts::add, clocks::add, exit::add, stdio::add, usage::add]
            .into_iter()
            .fold(members, |members, add| add(members))
            .hidden()
            .keyed(JsSymbol::to_string_tag(), js_string!("process"));
        let permanent = PropertyDescriptor::builder().configurable(false);
        object.define_property_or_throw(js_string!("exitCode"), permanent, context)?;
        if InWorker::of(context).is_some() {
            thread::add(Members::of(&object, context));
        } else {
            signals::watch_listeners(&object, context)?;
            parent::connect(&object, context)?;
        }
        let print = bind::function("onWarning", 1, warnings::print, context);
        bind::invoke(
            &object,
            js_string!("on"),
            &[js_string!("warning").into(), print.into()],
            context,
        )?;
        Ok(Process { object, capture: RefCell::default() })
    })
}

/// `process.emit(event, ...arguments)`. A script that never touched `process` has no listeners.
pub(crate) fn emit(event: &str, arguments: &[JsValue], context: &mut Context) -> JsResult<bool> {
    let Some(process) = bind::existing::<Process>(context) else { return Ok(false) };
    let arguments = [&[js_string!(event).into()], arguments].concat();
    Ok(bind::invoke(&process.object, js_string!("emit"), &arguments, context)?.to_boolean())
}

/// `process[key]`, if a script has made it come into being.
pub(crate) fn settled(key: JsString, context: &mut Context) -> JsResult<Option<JsValue>> {
    let Some(process) = bind::existing::<Process>(context) else { return Ok(None) };
    bind::settled(&process.object, key, context)
}

/// Queues a tick, unless the program is exiting (rule 27).
#[inline]
pub(crate) fn queue_tick(callback: Callback, context: &Context) {
    let state = State::of(context);
    if !state.exiting.get() {
        state.probe.queuing("nextTick", &callback, context);
        state.event_loop.next_tick(callback);
    }
}

fn next_tick(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let function = errors::expect_function("callback", arguments.get_or_undefined(0), context)?;
    queue_tick(Callback::call(function, &arguments[1..], context), context);
    Ok(JsValue::undefined())
}

fn active_resources(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let event_loop = &State::of(context).event_loop;
    let (mut requests, mut handles, mut immediates) = (Vec::new(), Vec::new(), 0);
    event_loop.visit_pending(|work| match work.kind {
        _ if !work.referenced && !work.idle => {}
        Kind::Request | Kind::Deferred => {
            requests.extend(work.callback.and_then(Callback::resource))
        }
        Kind::Handle => handles.extend(work.label),
        Kind::Immediate => immediates += 1,
        _ => {}
    });
    let names = (requests.into_iter().chain(handles))
        .chain(repeat_n("Timeout", event_loop.referenced_timers()))
        .chain(repeat_n("Immediate", immediates));
    Ok(JsArray::from_iter(names.map(|name| js_string!(name).into()), context).into())
}
