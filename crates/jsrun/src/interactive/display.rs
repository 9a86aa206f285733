//! Prints results and errors.

use std::path::Path;

use boa_engine::ast::Position;
use boa_engine::{Context, JsError, JsResult, JsValue};

use super::scope::Scope;
use crate::api::{console, inspect};
use crate::runtime::{State, quote, uncaught::thrown_value};
use crate::{Stream, bind};

pub(super) fn result(value: &JsValue, context: &mut Context) -> JsResult<()> {
    let shown = inspected(value, context)?;
    print(&shown, &State::of(context))
}

/// Fails only if the program ends or is interrupted.
pub(super) fn uncaught(error: JsError, context: &mut Context) -> JsResult<()> {
    context.check_interrupt()?;
    let value = thrown_value(&error, context);
    bind::local(context, Scope::new)?.recall("_error", &value);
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
    let colors = console::wants_colour(Stream::Out, context).unwrap_or_default();
    let shown = inspect::to_styled(value, colors, context)?;
    let is_error =
        value.as_object().is_some_and(|object| object.is::<boa_engine::builtins::error::Error>());
    Ok(if is_error { without_noise(&shown) } else { shown })
}

/// Leaves out the frames that say nothing: jsrun's own, and the nameless one of a one-line input.
fn without_noise(error: &str) -> String {
    let mut kept = String::new();
    for line in error.lines() {
        let frame = line.split_once("    at ").map(|(_, frame)| frame);
        if !frame.is_some_and(|frame| frame.contains("node:") || is_bare_input(frame)) {
            kept.extend([if kept.is_empty() { "" } else { "\n" }, line]);
        } else if line.ends_with(" {") {
            // The error's own properties follow its last frame.
            kept += " {";
        }
    }
    kept
}

fn is_bare_input(frame: &str) -> bool {
    frame.strip_prefix("REPL").is_some_and(|rest| rest.split(':').nth(1) == Some("1"))
}

fn print(line: &str, state: &State) -> JsResult<()> {
    state.write(Stream::Out, format!("{line}\n").as_bytes())
}
