//! `process.env`: a copy, so that runtimes in one process stay apart. It holds only strings.

use std::rc::Rc;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::State;
use jsrun_host::bind::{self, Members, errors};

use super::environment::Environment;
use super::settled;

/// `process.env` as it first was, and its traps.
struct Parts([JsObject; 2]);

/// An environment variable as the script sees it, without making `process.env` for its sake.
pub(crate) fn variable(name: &str, context: &mut Context) -> JsResult<Option<String>> {
    let Some(env) = settled(js_string!("env"), context)?.and_then(|env| env.as_object()) else {
        if let Some(environment) = Environment::of(context) {
            return Ok(environment.lock().variables.get(name).cloned());
        }
        let machine = &State::of(context).world.machine;
        return Ok(machine.as_ref().ok().and_then(|machine| machine.variable(name)));
    };
    bind::text_property(&env, name, context)
}

pub(super) fn object(context: &mut Context) -> JsResult<JsValue> {
    let prototype = context.intrinsics().constructors().object().prototype();
    let variables = JsObject::from_proto_and_data(prototype, bind::reflect::Disguised);
    let environment = Environment::of(context);
    if let Some(environment) = &environment {
        copy(environment, &variables, context)?;
    } else if let Ok(machine) = &State::of(context).world.machine {
        for (name, value) in machine.variables() {
            if super::parent::VARIABLES.contains(&&*name) {
                continue;
            }
            variables.create_data_property(js_string!(name), js_string!(value), context)?;
        }
    }
    let traps = Members::new(context)
        .method("set", 3, |_, arguments, context| {
            change(arguments, Some(arguments.get_or_undefined(2)), context)
        })
        .method("deleteProperty", 2, |_, arguments, context| {
            let is_symbol = arguments.get_or_undefined(1).is_symbol();
            if is_symbol { Ok(true.into()) } else { change(arguments, None, context) }
        })
        .method("defineProperty", 3, define);
    let traps = traps.finish();
    let env = bind::proxy(variables, traps.clone(), context)?;
    context.insert_data(Rc::new(Parts([env.clone(), traps])));
    if environment.is_some_and(|it| it.is_shared()) {
        share(context)?;
    }
    Ok(env.into())
}

/// Has `process.env` look for other threads' changes before each read, and gives it.
pub(super) fn share(context: &mut Context) -> JsResult<JsValue> {
    if bind::existing::<Parts>(context).is_none() {
        super::module(context)?.to_object(context)?.get(js_string!("env"), context)?;
    }
    // A script may have replaced it before it was ever built.
    let Some(parts) = bind::existing::<Parts>(context) else { return object(context) };
    let reflect = context.intrinsics().objects().reflect();
    for name in ["get", "has", "ownKeys", "getOwnPropertyDescriptor"] {
        let read = reflect.get(js_string!(name), context)?.to_object(context)?;
        let trap = bind::closure(name, read, read_shared, context);
        parts.0[1].create_data_property(js_string!(name), trap, context)?;
    }
    Ok(parts.0[0].clone().into())
}

fn read_shared(
    this: &JsValue,
    trap: &[JsValue],
    read: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    if let Some(environment) =
        Environment::of(context).filter(|it| it.lock().version != it.seen.get())
    {
        copy(&environment, &trap.get_or_undefined(0).to_object(context)?, context)?;
    }
    read.call(this, trap, context)
}

fn copy(environment: &Environment, to: &JsObject, context: &mut Context) -> JsResult<()> {
    let store = environment.lock();
    environment.seen.set(store.version);
    let variables = store.variables.clone();
    drop(store);
    for key in to.own_property_keys(context)? {
        to.delete_property_or_throw(key, context)?;
    }
    variables.into_iter().try_for_each(|(name, value)| {
        to.create_data_property(js_string!(name), js_string!(value), context).map(drop)
    })
}

/// Takes only what an assignment would have made.
fn define(_: &JsValue, trap: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = trap.get_or_undefined(2).to_property_descriptor(context)?;
    let attributes = [given.writable(), given.enumerable(), given.configurable()];
    let problem = match given.value() {
        Some(value) if attributes == [Some(true); 3] => return change(trap, Some(value), context),
        _ if given.is_accessor_descriptor() => {
            "does not accept an accessor(getter/setter) descriptor"
        }
        _ => "only accepts a configurable, writable, and enumerable data descriptor",
    };
    let message = format!("'process.env' {problem}");
    Err(errors::type_error("ERR_INVALID_OBJECT_DEFINE_PROPERTY", message, context))
}

/// Sets or deletes the variable that a trap's arguments name.
fn change(trap: &[JsValue], value: Option<&JsValue>, context: &mut Context) -> JsResult<JsValue> {
    let variables = trap.get_or_undefined(0).to_object(context)?;
    let name = trap.get_or_undefined(1).to_string(context)?;
    let value = value.map(|value| value.to_string(context)).transpose()?;
    // No system has a variable of such a name.
    if name.is_empty() || name.contains(b'=') {
        return Ok(true.into());
    }
    if name == "TZ" {
        context.set_time_zone(value.as_ref().map(bind::utf8).as_deref());
    }
    if let Some(environment) = Environment::of(context) {
        environment.change(bind::utf8(&name), value.as_ref().map(bind::utf8));
    }
    match value {
        Some(value) => variables.create_data_property(name, value, context),
        None => variables.delete_property_or_throw(name, context),
    }
    .map(JsValue::from)
}
