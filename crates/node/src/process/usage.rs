//! The memory and CPU time that the process uses. These are real on either clock.

use boa_engine::{Context, JsArgs, JsResult, JsValue, heap, js_string};
use jsrun_host::State;
use jsrun_host::bind::{self, Members, errors};

use super::{Fact, look_up};

pub(super) fn add(members: Members<'_>) -> Members<'_> {
    members
        .method("cpuUsage", 1, cpu_usage)
        .method("availableMemory", 0, |_, _, context| {
            let free: Fact = |machine, _| machine.free_memory().map(JsValue::from);
            look_up("process.availableMemory", free, context)
        })
        .method("constrainedMemory", 0, |_, _, context| {
            let allowed: Fact = |machine, _| Some(machine.allowed_memory().into());
            look_up("process.constrainedMemory", allowed, context)
        })
        .lazy("memoryUsage", |context| {
            let function = bind::function("memoryUsage", 0, memory_usage, context);
            let rss: bind::Native = |_, _, context| Ok(resident(context).into());
            Ok(Members::of(&function, context).method("rss", 0, rss).finish().into())
        })
}

fn resident(context: &Context) -> u64 {
    State::of(context).world.process.usage.resident_memory()
}

/// The engine has one count, with buffers in it, and keeps no spare heap.
fn memory_usage(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let usage = Members::new(context).value("rss", resident(context));
    let used = heap::in_use();
    let usage = usage.value("heapTotal", used).value("heapUsed", used);
    Ok(usage.value("external", 0).value("arrayBuffers", 0).finish().into())
}

fn cpu_usage(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (previous, usage) = (arguments.get_or_undefined(0), bind::object(context));
    for (name, mut micros) in
        ["user", "system"].into_iter().zip(State::of(context).world.process.usage.cpu_micros())
    {
        if let Some(previous) = previous.as_object() {
            let before = previous.get(js_string!(name), context)?;
            micros -= errors::expect_number(&format!("prevValue.{name}"), &before, context)?;
        } else if previous.to_boolean() {
            return Err(errors::invalid_arg_type("prevValue", "of type object", previous, context));
        }
        usage.create_data_property(js_string!(name), micros, context)?;
    }
    Ok(usage.into())
}
