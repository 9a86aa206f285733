//! Formatted text as a list of typed pieces.

use std::fmt;

use writeable::{PartsWrite, Writeable};

use super::{record, text};
use crate::builtins::Array;
use crate::{Context, JsResult, JsValue};

pub(super) const LITERAL: &str = "literal";

#[derive(Clone, Debug)]
pub(super) struct Part {
    /// The `type` that `formatToParts` gives it.
    pub(super) kind: &'static str,
    pub(super) text: String,
}

#[derive(Debug, Default)]
pub(crate) struct Parts {
    pub(super) list: Vec<Part>,
    /// The parts that ICU4X has opened and not yet closed.
    open: Vec<writeable::Part>,
}

impl Parts {
    pub(super) fn of(formatted: &impl Writeable) -> Self {
        let mut parts = Self::default();
        formatted.write_to_parts(&mut parts).expect("writing to memory cannot fail");
        parts
    }

    /// Adds text, to the last part if that is of the same kind.
    pub(super) fn push(&mut self, kind: &'static str, text: &str) {
        match self.list.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.kind == kind => last.text.push_str(text),
            _ => self.list.push(Part { kind, text: text.into() }),
        }
    }

    pub(super) fn extend<'a>(&mut self, parts: impl IntoIterator<Item = &'a Part>) {
        parts.into_iter().for_each(|part| self.push(part.kind, &part.text));
    }

    pub(super) fn joined(&self) -> String {
        self.list.iter().map(|part| part.text.as_str()).collect()
    }

    /// The result of `format`.
    pub(crate) fn to_text(&self) -> JsValue {
        text(&self.joined())
    }

    /// The result of `formatToParts`. Parts that are not literal also name `unit`.
    pub(crate) fn to_array(&self, unit: Option<&str>, context: &mut Context) -> JsResult<JsValue> {
        let mut objects = Vec::new();
        for Part { kind, text: value } in &self.list {
            let unit = unit.filter(|_| *kind != LITERAL).map(text);
            let entries =
                [("type", Some(text(kind))), ("value", Some(text(value))), ("unit", unit)];
            objects.push(record(entries, context)?);
        }
        Ok(Array::create_array_from_list(objects, context).into())
    }
}

impl fmt::Write for Parts {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // A date's fields hold numbers, and a number's integer holds its group separators.
        let kind = match self.open[..] {
            [] => LITERAL,
            [second, .., last] if second.value == "second" && last.value == "fraction" => {
                "fractionalSecond"
            }
            [second, .., last] if second.value == "second" && last.value == "decimal" => LITERAL,
            [field, ..] if field.category == "datetime" => field.value,
            [.., last] => last.value,
        };
        self.push(kind, text);
        Ok(())
    }
}

impl PartsWrite for Parts {
    type SubPartsWrite = Self;

    fn with_part(
        &mut self,
        part: writeable::Part,
        mut write: impl FnMut(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        self.open.push(part);
        write(self)?;
        self.open.pop();
        Ok(())
    }
}
