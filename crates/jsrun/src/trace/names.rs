//! Names callbacks without running any script.

use boa_engine::job::JobDescription;
use boa_engine::{JsObject, JsValue, Level, Passage, js_string};

use super::Place;

/// So many characters of a function's source or of an argument are shown.
const EXCERPT: usize = 48;
pub(crate) const BUILT_IN: &str = "(built in)";

/// A function's `name`, if that is a plain string.
fn stated_name(function: &JsObject) -> Option<String> {
    let property = function.borrow().properties().get(&js_string!("name").into())?;
    Some(excerpt(&property.value()?.as_string()?.to_std_string_lossy()))
}

/// Whether a built-in module defines it, so that its name would only look like one of the user's.
fn is_ours(function: &JsObject) -> bool {
    function.definition_site().is_some_and(|site| site.path().is_some_and(jsrun_host::is_builtin))
}

/// Whether a script wrote it, or could have named it as it does `console.log`.
pub(super) fn is_scripts(function: &JsObject) -> bool {
    match function.definition_site() {
        Some(_) => !is_ours(function),
        None => {
            function.is_callable() && stated_name(function).is_some_and(|name| !name.is_empty())
        }
    }
}

/// The arguments that tell the calls of a named function apart. Inspecting an object could run its
/// code, so objects are left out.
pub(crate) fn arguments(function: &JsObject, arguments: &[JsValue]) -> Option<String> {
    if arguments.is_empty() || is_ours(function) || stated_name(function)?.is_empty() {
        return None;
    }
    let show = |value: &JsValue| match value {
        _ if value.is_object() => "…".into(),
        _ if value.is_string() => format!("'{}'", excerpt(&value.describe())),
        _ => value.describe(),
    };
    Some(excerpt(&arguments.iter().take(EXCERPT).map(show).collect::<Vec<_>>().join(", ")))
}

/// A function's name, or else the start of its source.
pub(crate) fn function(function: &JsObject) -> String {
    match (stated_name(function), function.definition_site()) {
        _ if is_ours(function) => BUILT_IN.into(),
        (Some(name), _) if !name.is_empty() => name,
        (_, Some(_)) => excerpt(&JsValue::from(function.clone()).describe()),
        // The native functions with an empty name that a script can hold are a promise's.
        (Some(_), None) => "(settles a promise)".into(),
        _ => BUILT_IN.into(),
    }
}

pub(crate) fn job(job: &JobDescription) -> String {
    match job {
        JobDescription::Reaction(callback) | JobDescription::Callback(callback) => {
            function(callback)
        }
        JobDescription::Await(place) => match awaiter(&place.function_name.to_std_string_lossy()) {
            name if name.is_empty() => "(resumes after an await)".into(),
            name => format!("{name} (resumes after an await)"),
        },
        JobDescription::Thenable(_) => "(adopts a promise or thenable)".into(),
        JobDescription::PassThrough(passage) => match passage {
            Passage::Value => "(a value skips a handler)",
            Passage::Rejection => "(a rejection skips a then)",
            Passage::Element => "(Promise.all takes a result)",
            Passage::Finally => "(finally passes its result on)",
            Passage::Adoption => "(takes an adopted result)",
        }
        .into(),
        JobDescription::Native => BUILT_IN.into(),
    }
}

/// A call on the stack, which stands at `own` if it is the user's.
pub(super) fn call(level: &Level<'_>, own: Option<&Place>) -> String {
    let name = match (&level.function, own) {
        (None, Some(place)) => return format!("{} (top level)", place.file),
        (Some(own), Some(_)) => function(own),
        _ if level.frame.is_eval() => return "eval".into(),
        _ => excerpt(&level.frame.function_name().to_std_string_lossy()),
    };
    let name = if name.is_empty() { "(anonymous)".into() } else { name };
    match level.frame.type_name().filter(|owner| own.is_none() && **owner != "Object") {
        _ if level.frame.is_constructor() => format!("new {name}"),
        Some(owner) => format!("{}.{name}", excerpt(&owner.to_std_string_lossy())),
        None => name,
    }
}

/// The name of a function that awaits, which is empty for top-level code.
pub(super) fn awaiter(name: &str) -> String {
    if name == "<main>" { String::new() } else { excerpt(name) }
}

/// The start of a text, on one line.
pub(super) fn excerpt(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().take(EXCERPT).collect();
    let line = words.join(" ");
    line.char_indices().nth(EXCERPT).map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
