//! `console.table`.

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use indexmap::IndexMap;
use jsrun_host::bind::reflect::{self, Entries, Kind};
use jsrun_host::bind::{errors, utf8};
use jsrun_world::Stream;

use super::Console;
use super::target::Target;
use crate::inspect::{self, Options, text};

/// A heading and the cells under it. Cells missing at the end are blank.
type Column = (String, Vec<String>);

pub(super) fn print(
    console: &Console,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<()> {
    let (data, only) = (arguments.get_or_undefined(0), arguments.get_or_undefined(1));
    let only = match only.as_object().filter(JsObject::is_array) {
        None if only.is_undefined() => None,
        None => {
            let expected = "an instance of Array";
            return Err(errors::invalid_arg_type("properties", expected, only, context));
        }
        Some(names) => {
            let name = |index| names.get(index, context)?.to_property_key(context);
            Some(reflect::indices(&names).into_iter().map(name).collect::<JsResult<Vec<_>>>()?)
        }
    };
    let Some(object) = data.as_object().filter(|object| !object.is_callable()) else {
        return console.call(js_string!("log"), std::slice::from_ref(data), context);
    };
    let options = console.options(&Target::of(console, Stream::Out, context)?, context)?;
    let mut cells = Cells {
        options: Options { max_array_length: 3.0, break_length: f64::INFINITY, ..options },
        context,
    };
    let entries = match Kind::of(&object) {
        Kind::Map | Kind::Set => Some(reflect::entries(&object, usize::MAX)),
        _ => object.remaining_entries(),
    };
    let columns = match entries {
        Some(entries) => cells.of_collection(entries)?,
        None => cells.of_rows(&object, only.as_deref())?,
    };
    console.call(js_string!("log"), &[JsString::from(draw(&columns)).into()], context)
}

struct Cells<'a> {
    options: Options,
    context: &'a mut Context,
}

impl Cells<'_> {
    fn cell(&mut self, value: &JsValue) -> JsResult<String> {
        let is_record = |it: &JsObject| {
            !matches!(Kind::of(it), Kind::Array | Kind::TypedArray(_) | Kind::Function)
        };
        let crowded = match value.as_object().filter(is_record) {
            Some(object) => reflect::enumerable_keys(&object, self.context)?.len() > 2,
            None => false,
        };
        self.options.depth = Some(if crowded { -1.0 } else { 0.0 });
        inspect::with_options(value, &self.options, self.context)
    }

    fn of_collection(&mut self, entries: Entries) -> JsResult<Vec<Column>> {
        let (keys, values): (_, Vec<_>) = match entries {
            Entries::Values(values) => (None, values),
            Entries::Pairs(pairs) => {
                let (keys, values) = pairs.into_iter().unzip();
                (Some(keys), values)
            }
        };
        let positions = (0..values.len()).map(JsValue::from).collect();
        let columns =
            [("(iteration index)", Some(positions)), ("Key", keys), ("Values", Some(values))];
        (columns.into_iter().filter_map(|(heading, values)| Some((heading, values?))))
            .map(|(heading, values)| {
                let cells = values.iter().map(|value| self.cell(value));
                Ok((heading.into(), cells.collect::<JsResult<_>>()?))
            })
            .collect()
    }

    fn of_rows(&mut self, data: &JsObject, only: Option<&[PropertyKey]>) -> JsResult<Vec<Column>> {
        let rows = reflect::enumerable_keys(data, self.context)?;
        let mut fields: IndexMap<PropertyKey, Vec<String>> = IndexMap::new();
        let mut primitives = Vec::new();
        let put = |column: &mut Vec<String>, row, cell| {
            column.resize(row, String::new());
            column.push(cell);
        };
        for (row, key) in rows.iter().enumerate() {
            let value = data.get(key.clone(), self.context)?;
            let keys = match (only, value.as_object()) {
                (Some(only), _) => only.to_vec(),
                (None, Some(object)) => reflect::enumerable_keys(&object, self.context)?,
                (None, None) => {
                    put(&mut primitives, row, self.cell(&value)?);
                    continue;
                }
            };
            for key in keys {
                let column = fields.entry(key.clone()).or_default();
                if let Some(object) = value.as_object()
                    && object.has_own_property(key.clone(), self.context)?
                {
                    let field = object.get(key, self.context)?;
                    put(column, row, self.cell(&field)?);
                }
            }
        }
        // Columns come in the order of an object's keys: indices first.
        fields.sort_by_key(|key, _| {
            if let PropertyKey::Index(index) = key { index.get() } else { u32::MAX }
        });
        let mut columns = vec![("(index)".into(), rows.iter().map(heading).collect())];
        columns.extend(fields.into_iter().map(|(key, cells)| (heading(&key), cells)));
        columns.extend((!primitives.is_empty()).then(|| ("Values".into(), primitives)));
        Ok(columns)
    }
}

fn heading(key: &PropertyKey) -> String {
    match key {
        PropertyKey::String(name) => utf8(name),
        other => other.to_string(),
    }
}

fn draw(columns: &[Column]) -> String {
    let widest = |(heading, cells): &Column| {
        cells.iter().chain([heading]).map(|cell| text::width(cell)).max()
    };
    let widths: Vec<usize> = columns.iter().filter_map(widest).collect();
    let rule = |left: char, middle: &str, right: char| {
        let spans: Vec<_> = widths.iter().map(|width| "─".repeat(width + 2)).collect();
        format!("{left}{}{right}", spans.join(middle))
    };
    let line = |pick: &dyn Fn(&Column) -> &str| {
        let cells = columns.iter().map(pick).zip(&widths);
        let cells = cells
            .map(|(cell, width)| format!("│ {cell}{} ", " ".repeat(width - text::width(cell))));
        cells.collect::<String>() + "│"
    };
    let rows = columns.first().map_or(0, |(_, cells)| cells.len());
    let mut lines = vec![rule('┌', "┬", '┐'), line(&|(heading, _)| heading), rule('├', "┼", '┤')];
    lines
        .extend((0..rows).map(|row| line(&|(_, cells)| cells.get(row).map_or("", String::as_str))));
    lines.push(rule('└', "┴", '┘'));
    lines.join("\n")
}
