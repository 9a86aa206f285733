//! Prints results and errors.

use std::path::Path;

use boa_engine::ast::Position;
use boa_engine::{Context, JsError, JsResult, JsValue};
use jsrun_host::{Callback, State, bind, quote, uncaught::thrown_value};
use jsrun_world::Stream;

use super::scope::Scope;

pub(super) fn result(value: &JsValue, context: &mut Context) -> JsResult<()> {
    let state = State::of(context);
    let shown = waiting(value, &state).map_or_else(|| inspected(value, context), Ok)?;
    print(&shown, &state)
}

/// A timer or immediate that has yet to run, in one line and by the number that the views give it.
fn waiting(value: &JsValue, state: &State) -> Option<String> {
    let (object, mut line) = (value.as_object()?, None);
    state.event_loop.visit_pending(|work| {
        if let Some(Callback::Timer(held) | Callback::Immediate(held)) = work.callback
            && *held == object
        {
            let (id, unref) = (work.id.0, if work.referenced { "" } else { ", unref" });
            let when = if work.repeats { "every" } else { "after" };
            line = Some(match work.timer {
                Some(timer) => format!("Timeout #{id}, {when} {} ms{unref}", timer.duration),
                None => format!("Immediate #{id}{unref}"),
            });
        }
    });
    line
}

/// Fails only if the program ends or is interrupted.
pub(super) fn uncaught(error: JsError, context: &mut Context) -> JsResult<()> {
    context.check_interrupt()?;
    let value = thrown_value(&error, context);
    bind::local(context, Scope::new)?.recall("_error", &value, context);
    let shown = inspected(&value, context).unwrap_or_else(|_| value.display().to_string());
    context.check_interrupt()?;
    print(&format!("Uncaught {shown}"), &State::of(context))
}

/// Quotes a line of an input, with a caret under `position`.
pub(super) fn caret(name: &Path, position: Position, state: &State) -> JsResult<()> {
    let quoted = quote(name, position.line_number(), position.column_number(), state);
    quoted.map_or(Ok(()), |quoted| print(&quoted, state))
}

fn inspected(value: &JsValue, context: &mut Context) -> JsResult<String> {
    let shown = (State::of(context).library.inspect)(value, Some(Stream::Out), context)?;
    let is_error =
        value.as_object().is_some_and(|object| object.is::<boa_engine::builtins::error::Error>());
    Ok(if is_error { without_noise(&without_brackets(&shown)) } else { shown })
}

/// `inspect` puts brackets around an error that has no frames, such as a syntax error.
fn without_brackets(error: &str) -> String {
    let Some(inside) = error.strip_prefix('[') else { return error.to_owned() };
    inside.strip_suffix(']').map_or_else(|| inside.replacen("] {", " {", 1), str::to_owned)
}

/// Leaves out the frames that say nothing: jsrun's own, and nameless ones on an input's first line.
fn without_noise(error: &str) -> String {
    let mut kept = String::new();
    for line in error.lines() {
        // The error's own properties follow its last frame.
        let (line, brace) = line.strip_suffix(" {").map_or((line, ""), |line| (line, " {"));
        let line = match (line.split_once("    at "), on_first_line(line)) {
            (Some((_, frame)), _)
                if frame.contains("node:") || frame.ends_with("(<anonymous>)") =>
            {
                None
            }
            (Some((_, frame)), Some(_)) if frame.starts_with("REPL") => None,
            // The wrapper has shifted its column.
            (Some(_), Some(without_column)) => Some(format!("{without_column})")),
            _ => Some(line.to_owned()),
        };
        if let Some(line) = line {
            kept.extend([if kept.is_empty() { "" } else { "\n" }, &line]);
        }
        kept += brace;
    }
    kept
}

/// A frame up to its column, if it is on the first line of an input.
fn on_first_line(frame: &str) -> Option<&str> {
    let (start, _) = frame.rsplit_once(':')?;
    start
        .strip_suffix(":1")?
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .ends_with("REPL")
        .then_some(start)
}

fn print(line: &str, state: &State) -> JsResult<()> {
    state.write(Stream::Out, format!("{line}\n").as_bytes())
}
