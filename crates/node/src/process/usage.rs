//! The memory and CPU time that the process uses. These are real on either clock.

use boa_engine::{Context, JsArgs, JsResult, JsValue, heap, js_string};
use jsrun_host::State;
use jsrun_host::bind::{self, Members, errors};

use super::{Fact, look_up};

const COUNTERS: &str = "
    userCPUTime systemCPUTime maxRSS sharedMemorySize unsharedDataSize unsharedStackSize
    minorPageFault majorPageFault swappedOut fsRead fsWrite ipcSent ipcReceived signalsCount
    voluntaryContextSwitches involuntaryContextSwitches";

pub(super) fn add(members: Members<'_>) -> Members<'_> {
    members
        .method("cpuUsage", 1, |_, arguments, context| {
            since(arguments, State::of(context).world.process.usage.cpu_micros(), context)
        })
        .method("threadCpuUsage", 1, |_, arguments, context| {
            match State::of(context).world.process.usage.thread_cpu_micros() {
                Some(micros) => since(arguments, micros, context),
                None => Err(errors::unsupported("process.threadCpuUsage on this system", context)),
            }
        })
        .method("resourceUsage", 0, |_, _, context| {
            let usage = &State::of(context).world.process.usage;
            let counts = usage.cpu_micros().into_iter().chain(usage.counters());
            let named = COUNTERS.split_whitespace().zip(counts);
            named.fold(Members::new(context), |all, it| all.value(it.0, it.1)).into_result()
        })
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

/// CPU time, less an earlier reading if the arguments have one.
fn since(arguments: &[JsValue], now: [f64; 2], context: &mut Context) -> JsResult<JsValue> {
    let (previous, usage) = (arguments.get_or_undefined(0), bind::object(context));
    for (name, mut micros) in ["user", "system"].into_iter().zip(now) {
        if let Some(previous) = previous.as_object().filter(|it| !it.is_array()) {
            let before = previous.get(js_string!(name), context)?;
            let spent = errors::expect_number(&format!("prevValue.{name}"), &before, context)?;
            if !(0.0..=bind::MAX_SAFE_INTEGER as f64).contains(&spent) {
                let shown = bind::inspect(&before, context)?;
                let message =
                    format!("The property 'prevValue.{name}' is invalid. Received {shown}");
                return Err(errors::range_error("ERR_INVALID_ARG_VALUE", message, context));
            }
            micros -= spent;
        } else if previous.to_boolean() {
            return Err(errors::invalid_arg_type("prevValue", "of type object", previous, context));
        }
        usage.create_data_property(js_string!(name), micros, context)?;
    }
    Ok(usage.into())
}
