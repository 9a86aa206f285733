//! What each method of a console does.

use std::collections::hash_map::Entry;
use std::time::Duration;

use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue, js_string};
use jsrun_host::State;
use jsrun_host::bind::{self, Members, utf8};
use jsrun_world::Stream;

use super::target::Target;
use super::{Console, table};
use crate::inspect::{self, Options};
use crate::process;

type Method = fn(&Console, &[JsValue], &mut Context) -> JsResult<()>;

pub(super) const ALL: [(&str, Method); 19] = [
    ("log", log),
    ("info", log),
    ("debug", log),
    ("warn", warn),
    ("error", warn),
    ("dir", dir),
    ("time", time),
    ("timeEnd", time_end),
    ("timeLog", time_log),
    ("trace", trace),
    ("assert", assert),
    ("clear", clear),
    ("count", count),
    ("countReset", count_reset),
    ("group", group),
    ("groupEnd", group_end),
    ("table", table::print),
    ("dirxml", log),
    ("groupCollapsed", group),
];

fn log(console: &Console, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
    console.print(Stream::Out, arguments, context)
}

fn warn(console: &Console, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
    console.print(Stream::Err, arguments, context)
}

fn dir(console: &Console, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
    let target = Target::of(console, Stream::Out, context)?;
    let mut options = Options { custom_inspect: false, ..console.options(&target, context)? };
    if let Some(given) = arguments.get_or_undefined(1).as_object() {
        options.read(&given, context)?;
    }
    let shown = inspect::with_options(arguments.get_or_undefined(0), &options, context)?;
    console.write_line(&target, shown, context)
}

fn label(arguments: &[JsValue], context: &mut Context) -> JsResult<JsString> {
    match arguments.get_or_undefined(0) {
        absent if absent.is_undefined() => Ok(js_string!("default")),
        label => label.to_string(context),
    }
}

fn complain(message: &str, context: &mut Context) -> JsResult<()> {
    process::warn("Warning", message, None, context)
}

fn time(console: &Console, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
    let label = label(arguments, context)?;
    if let Entry::Vacant(timer) = console.timers.borrow_mut().entry(label.clone()) {
        timer.insert(State::of(context).event_loop.uptime());
        return Ok(());
    }
    complain(&format!("Label '{}' already exists for console.time()", utf8(&label)), context)
}

fn time_end(console: &Console, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
    let label = label(arguments, context)?;
    let start = console.timers.borrow_mut().remove(&label);
    report_time(console, "timeEnd", label, start, &[], context)
}

fn time_log(console: &Console, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
    let label = label(arguments, context)?;
    let start = console.timers.borrow().get(&label).copied();
    report_time(console, "timeLog", label, start, arguments.get(1..).unwrap_or_default(), context)
}

fn report_time(
    console: &Console,
    method: &str,
    label: JsString,
    start: Option<Duration>,
    data: &[JsValue],
    context: &mut Context,
) -> JsResult<()> {
    let Some(start) = start else {
        let message = format!("No such label '{}' for console.{method}()", utf8(&label));
        return complain(&message, context);
    };
    let elapsed = readable(State::of(context).event_loop.uptime().saturating_sub(start));
    let line = [js_string!("%s: %s").into(), label.into(), JsString::from(elapsed).into()];
    console.call(js_string!("log"), &[&line, data].concat(), context)
}

/// `1.5ms`, `2.000s`, `1:00.300 (m:ss.mmm)`.
fn readable(elapsed: Duration) -> String {
    if elapsed < Duration::from_secs(1) {
        return format!("{}ms", (elapsed.as_nanos() as f64 / 1e3).round() / 1e3);
    }
    let rounded = elapsed + Duration::from_micros(500);
    let (seconds, millis) = (rounded.as_secs(), rounded.subsec_millis());
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, seconds) => format!("{seconds}.{millis:03}s"),
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}.{millis:03} (m:ss.mmm)"),
        (hours, minutes, seconds) => {
            format!("{hours}:{minutes:02}:{seconds:02}.{millis:03} (h:mm:ss.mmm)")
        }
    }
}

fn trace(console: &Console, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
    let options = console.options(&Target::of(console, Stream::Err, context)?, context)?;
    let mut message = String::new();
    inspect::format_into(&mut message, arguments, &options, context)?;
    let holder = Members::new(context)
        .value("name", js_string!("Trace"))
        .value("message", JsString::from(message))
        .finish();
    let error = context.intrinsics().constructors().error().constructor();
    let arguments = [holder.clone().into(), console.object.get(js_string!("trace"), context)?];
    bind::invoke(&error, js_string!("captureStackTrace"), &arguments, context)?;
    console.call(js_string!("error"), &[holder.get(js_string!("stack"), context)?], context)
}

fn assert(console: &Console, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
    if arguments.get_or_undefined(0).to_boolean() {
        return Ok(());
    }
    let mut data = arguments.get(1..).unwrap_or_default().to_vec();
    match data.first().and_then(JsValue::as_string) {
        Some(message) => data[0] = js_string!(&js_string!("Assertion failed: "), &message).into(),
        None => data.insert(0, js_string!("Assertion failed").into()),
    }
    console.call(js_string!("warn"), &data, context)
}

fn clear(console: &Console, _: &[JsValue], context: &mut Context) -> JsResult<()> {
    let target = Target::of(console, Stream::Out, context)?;
    if target.is_terminal(context)?
        && process::variable("TERM", context)?.as_deref() != Some("dumb")
    {
        target.write(console, "\x1b[1;1H\x1b[0J", context)?;
    }
    Ok(())
}

fn count(console: &Console, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
    let label = label(arguments, context)?;
    let count = console.counts.borrow().get(&label).map_or(1, |count| count + 1);
    let line = JsString::from(format!("{}: {count}", utf8(&label)));
    console.counts.borrow_mut().insert(label, count);
    console.call(js_string!("log"), &[line.into()], context)
}

fn count_reset(console: &Console, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
    let label = label(arguments, context)?;
    if console.counts.borrow_mut().remove(&label).is_some() {
        return Ok(());
    }
    complain(&format!("Count for '{}' does not exist", utf8(&label)), context)
}

fn group(console: &Console, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
    if !arguments.is_empty() {
        console.call(js_string!("log"), arguments, context)?;
    }
    console.indent.update(|indent| indent + console.group_width);
    Ok(())
}

fn group_end(console: &Console, _: &[JsValue], _: &mut Context) -> JsResult<()> {
    console.indent.update(|indent| indent.saturating_sub(console.group_width));
    Ok(())
}
