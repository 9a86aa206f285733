//! The entries that come from inside an object: elements, items, bytes and results.

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{JsObject, JsResult, JsString, JsValue};
use jsrun_host::bind::reflect::{self, Entries, Kind};

use super::layout::Block;
use super::outline::{Contents, Outline};
use super::printer::Printer;
use super::style::Style;
use super::text;

impl Printer<'_> {
    pub(super) fn contents(
        &mut self,
        object: &JsObject,
        outline: &Outline,
        entries: &mut Vec<String>,
    ) -> JsResult<()> {
        match outline.kind {
            Kind::Array => self.elements(object, entries)?,
            Kind::TypedArray(_) => self.typed_elements(object, outline.kind, entries)?,
            Kind::Map | Kind::Set => {
                let size = reflect::size(object) as u64;
                let items = reflect::entries(object, self.options.shown_of(size) as usize);
                self.items(items, size, entries, |this, key, value| {
                    Ok(this.nested(key, 2)? + " => " + &this.nested(value, 2)?)
                })?;
            }
            Kind::MapIterator | Kind::SetIterator => {
                let items = object.remaining_entries().unwrap_or(Entries::Values(Vec::new()));
                let size = match &items {
                    Entries::Values(values) => values.len(),
                    Entries::Pairs(pairs) => pairs.len(),
                };
                self.items(items, size as u64, entries, Self::pair)?;
            }
            Kind::Promise => entries.push(self.result(object)?),
            _ if outline.contents == Contents::SizeOnly => {
                let size = object.get(JsString::from("byteLength"), self.context)?;
                entries.push(format!("[byteLength]: {}", self.value(&size)?));
            }
            Kind::ArrayBuffer | Kind::SharedArrayBuffer => {
                entries.push(self.bytes(object)?);
                self.fields(object, &["byteLength"], entries)?;
            }
            Kind::DataView => {
                self.fields(object, &["byteLength", "byteOffset", "buffer"], entries)?
            }
            _ => entries.push(self.paint("<items unknown>", Style::Special)?),
        }
        Ok(())
    }

    fn elements(&mut self, array: &JsObject, entries: &mut Vec<String>) -> JsResult<()> {
        let length = self.size(array, Kind::Array)?;
        let limit = self.options.shown_of(length);
        // Listed at the first hole, so that a long gap is one step.
        let mut filled: Option<Vec<u32>> = None;
        let mut next = 0;
        while next < length && (entries.len() as u64) < limit {
            if let Some(element) = reflect::own_property(array, &next.into(), self.context)? {
                entries.push(self.held_value(array, &element, 2)?);
                next += 1;
                continue;
            }
            let filled = filled.get_or_insert_with(|| reflect::indices(array));
            let after = filled.partition_point(|&index| u64::from(index) <= next);
            let end = filled.get(after).map_or(length, |&index| index.into());
            let gap = format!("<{}>", text::counted(end - next, "empty item"));
            entries.push(self.paint(gap, Style::Undefined)?);
            next = end;
        }
        entries.extend(more_items(length.saturating_sub(next)));
        Ok(())
    }

    fn typed_elements(
        &mut self,
        array: &JsObject,
        kind: Kind,
        entries: &mut Vec<String>,
    ) -> JsResult<()> {
        let length = self.size(array, kind)?;
        let shown = self.options.shown_of(length);
        for index in 0..shown {
            let element = array.get(index, self.context)?;
            entries.push(self.value(&element)?);
        }
        entries.extend(more_items(length - shown));
        if self.options.show_hidden {
            let hidden = ["BYTES_PER_ELEMENT", "length", "byteLength", "byteOffset"];
            self.fields(array, &hidden, entries)?;
            if let Some(buffer) = array.get(JsString::from("buffer"), self.context)?.as_object() {
                let outline = Outline { contents: Contents::SizeOnly, ..self.outline(&buffer)? };
                // It is shown as deep as its view is.
                (self.indent, self.level) = (self.indent + 2, self.level - 1);
                let printed = self.fill(&buffer, outline);
                (self.indent, self.level) = (self.indent - 2, self.level + 1);
                entries.push(self.field("buffer", &printed?)?);
            }
        }
        Ok(())
    }

    fn items(
        &mut self,
        items: Entries,
        size: u64,
        entries: &mut Vec<String>,
        pair: fn(&mut Self, &JsValue, &JsValue) -> JsResult<String>,
    ) -> JsResult<()> {
        let shown = self.options.shown_of(size);
        match items {
            Entries::Values(values) => {
                for value in values.iter().take(shown as usize) {
                    entries.push(self.nested(value, 2)?);
                }
            }
            Entries::Pairs(pairs) => {
                for (key, value) in pairs.iter().take(shown as usize) {
                    entries.push(pair(self, key, value)?);
                }
            }
        }
        entries.extend(more_items(size - shown));
        Ok(())
    }

    /// `[ key, value ]`.
    fn pair(&mut self, key: &JsValue, value: &JsValue) -> JsResult<String> {
        let entries = vec![self.nested(key, 2)?, self.nested(value, 2)?];
        let mut page = self.page();
        page.indent += 2;
        let block = Block { title: String::new(), open: "[".into(), entries, close: ']' };
        Ok(page.set(&block, self.height()))
    }

    fn result(&mut self, promise: &JsObject) -> JsResult<String> {
        match JsPromise::from_object(promise.clone())?.state() {
            PromiseState::Pending => self.paint("<pending>", Style::Special),
            PromiseState::Fulfilled(value) => self.nested(&value, 2),
            PromiseState::Rejected(reason) => {
                Ok(self.paint("<rejected>", Style::Special)? + " " + &self.nested(&reason, 2)?)
            }
        }
    }

    fn bytes(&mut self, buffer: &JsObject) -> JsResult<String> {
        let limit = self.options.max_array_length as usize;
        match reflect::with_bytes(buffer, |bytes| text::hex_listing(bytes, limit)) {
            Some(listing) => {
                Ok(format!("{}: <{listing}>", self.paint("[Uint8Contents]", Style::Special)?))
            }
            None => self.paint("(detached)", Style::Special),
        }
    }

    /// Getters of the prototype, shown as if they were the object's own data.
    fn fields(
        &mut self,
        object: &JsObject,
        names: &[&str],
        entries: &mut Vec<String>,
    ) -> JsResult<()> {
        for &name in names {
            let value = self.attempt(|this| object.get(JsString::from(name), this.context))?;
            let value = self.nested(&value.unwrap_or_default(), 2)?;
            entries.push(self.field(name, &value)?);
        }
        Ok(())
    }

    fn field(&mut self, name: &str, value: &str) -> JsResult<String> {
        Ok(format!("{}: {value}", self.paint(format!("[{name}]"), Style::String)?))
    }
}

fn more_items(count: u64) -> Option<String> {
    (count > 0).then(|| format!("... {}", text::counted(count, "more item")))
}
