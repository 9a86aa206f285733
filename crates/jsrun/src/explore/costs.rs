//! How long Node may take over the standard functions whose work the engine does not count.

use std::cell::Cell;
use std::time::Duration;

use boa_engine::watch::Call;
use boa_engine::{JsArgs, JsValue};
use jsrun_host::bind::reflect;

/// Node reads its data about locales when that is first needed.
const LOCALES: Duration = Duration::from_millis(30);

/// Any write to standard output or error.
pub(super) const PRINT: Duration = Duration::from_micros(15);

#[derive(Default)]
pub(super) struct Costs {
    has_locales: Cell<bool>,
}

impl Costs {
    pub fn of(&self, name: &str, call: &Call<'_>) -> Duration {
        let first = call.arguments.get_or_undefined(0);
        let (nanos_each, subject) = match name {
            "toUpperCase" | "toLowerCase" => (5, call.this),
            "split" | "normalize" => (20, call.this),
            "sort" | "toSorted" => (100, call.this),
            "parse" | "encodeURI" | "encodeURIComponent" | "decodeURI" | "decodeURIComponent" => {
                (20, first)
            }
            "keys" | "values" | "entries" | "fromEntries" | "Map" | "Set" => (100, first),
            "Collator" | "DateTimeFormat" | "NumberFormat" | "localeCompare" | "toLocaleString"
            | "toLocaleDateString" | "toLocaleTimeString"
                if !self.has_locales.replace(true) =>
            {
                return LOCALES;
            }
            _ => return Duration::from_nanos(nanos_of_call(name)),
        };
        Duration::from_nanos(nanos_each * size(subject) as u64)
    }
}

/// For those that are slow whatever they are given.
fn nanos_of_call(name: &str) -> u64 {
    match name {
        "setTimeout" | "setInterval" | "setImmediate" => 300,
        "Error" | "TypeError" | "RangeError" | "captureStackTrace" => 3_000,
        "Function" | "eval" | "compileFunction" => 30_000,
        "createRealm" => 500_000,
        _ if name.ends_with("Sync") => 50_000,
        _ => 0,
    }
}

/// How many characters, properties or entries it has.
fn size(value: &JsValue) -> usize {
    match value.as_object() {
        Some(it) => {
            reflect::indices(&it).len() + reflect::named_keys(&it).len() + reflect::size(&it)
        }
        None => value.as_string().map_or(0, |text| text.len()),
    }
}
