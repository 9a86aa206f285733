//! `process.send` and its kin, in a process that was started with a channel to its parent.
//!
//! The channel is taken at once. Its JavaScript waits until a script reaches for one of these.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, Members};
use jsrun_host::{State, export};

/// By these a parent tells where the channel is and how it speaks. They are not for scripts.
pub(super) const VARIABLES: [&str; 2] = ["NODE_CHANNEL_FD", "NODE_CHANNEL_SERIALIZATION_MODE"];
const SCRIPT: &str = "internal/child_process/parent";

struct Parent {
    connection: JsValue,
    serialization: JsValue,
}

pub(super) fn connect(process: &JsObject, context: &mut Context) -> JsResult<()> {
    let Ok(machine) = State::of(context).world.machine.clone() else { return Ok(()) };
    let descriptor = machine.variable(VARIABLES[0]).and_then(|number| number.parse().ok());
    let Some(connection) = descriptor.and_then(|number| crate::net::inherited(number, context))
    else {
        return Ok(());
    };
    let serialization = js_string!(machine.variable(VARIABLES[1]).unwrap_or_default()).into();
    bind::local(context, |_| Ok(Parent { connection, serialization }))?;
    ["channel", "connected", "disconnect", "send"]
        .into_iter()
        .fold(Members::of(process, context), |members, name| {
            members.lazy(name, move |context| export(SCRIPT, name, context))
        });
    let listener = bind::function("", 1, on_new_listener, context).into();
    bind::invoke(process, js_string!("on"), &[js_string!("newListener").into(), listener], context)
        .map(drop)
}

fn on_new_listener(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match arguments.get_or_undefined(0).as_string() {
        Some(event) if event == "message" || event == "disconnect" => {
            export(SCRIPT, "channel", context)
        }
        _ => Ok(JsValue::undefined()),
    }
}

/// `internal/process/parent`.
pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let Some(parent) = bind::existing::<Parent>(context) else { return Ok(JsValue::undefined()) };
    let members = Members::new(context).value("connection", parent.connection.clone());
    members.value("serialization", parent.serialization.clone()).into_result()
}
