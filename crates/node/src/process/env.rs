//! `process.env`: a copy, so that runtimes in one process stay apart. It holds only strings.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::State;
use jsrun_host::bind::{self, Members, errors};

use super::settled;

/// An environment variable as the script sees it, without making `process.env` for its sake.
pub(crate) fn variable(name: &str, context: &mut Context) -> JsResult<Option<String>> {
    let Some(env) = settled(js_string!("env"), context)?.and_then(|env| env.as_object()) else {
        let machine = &State::of(context).world.machine;
        return Ok(machine.as_ref().ok().and_then(|machine| machine.variable(name)));
    };
    bind::text_property(&env, name, context)
}

pub(super) fn object(context: &mut Context) -> JsResult<JsValue> {
    let prototype = context.intrinsics().constructors().object().prototype();
    let variables = JsObject::from_proto_and_data(prototype, bind::reflect::Disguised);
    if let Ok(machine) = &State::of(context).world.machine {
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
    bind::proxy(variables, traps.finish(), context).map(JsValue::from)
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
    match value {
        Some(value) => variables.create_data_property(name, value, context),
        None => variables.delete_property_or_throw(name, context),
    }
    .map(JsValue::from)
}
