//! The walk over a value: primitives, proxies, custom inspect functions, cycles and depth.

use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsValue, JsVariant, js_string};
use jsrun_host::bind::reflect::{self, Disguised, Kind};
use jsrun_host::bind::{self, utf8};

use super::layout::{Block, Page};
use super::options::{Compact, Options, Order};
use super::outline::{Contents, Outline};
use super::style::{self, Style};
use super::{Shared, text};

/// Objects nested deeper than this are reported as a stack overflow, about where Node has one.
const MAX_NESTING: usize = 1024;

/// Once this many bytes have been assembled, objects are only named. With `depth: Infinity`, the
/// output of a small graph can be exponential.
const BYTE_BUDGET: usize = 1 << 30;

/// A list with no more entries than this is never set as a table.
const FEW_ENTRIES: usize = 6;

/// A string no longer than this is never split into lines.
const SHORT_STRING: usize = 16;

/// One call of `inspect`.
pub(super) struct Printer<'a> {
    pub options: &'a Options,
    pub context: &'a mut Context,
    /// The column at which the current value's later lines start.
    pub indent: usize,
    /// How many objects enclose the current value.
    pub level: usize,
    /// The objects being printed, outermost first.
    pub path: Vec<JsObject>,
    /// The objects found inside themselves, in the order of their numbers.
    looped: Vec<JsObject>,
    /// The level of the object opened last.
    last_opened: usize,
    assembled: usize,
}

impl<'a> Printer<'a> {
    pub(super) fn new(options: &'a Options, context: &'a mut Context) -> Self {
        let (path, looped) = (Vec::new(), Vec::new());
        Self { options, context, indent: 0, level: 0, path, looped, last_opened: 0, assembled: 0 }
    }

    pub(super) fn page(&self) -> Page<'a> {
        Page { options: self.options, indent: self.indent }
    }

    pub(super) fn paint(&mut self, text: impl Into<String>, style: Style) -> JsResult<String> {
        let text = text.into();
        if self.options.colors {
            return style::paint(text, &style.name().into(), self.context);
        }
        let Some(stylize) = &self.options.stylize else { return Ok(text) };
        let args = [JsString::from(text).into(), style.name().into()];
        let painted = stylize.call(&JsValue::undefined(), &args, self.context)?;
        self.coerce(&painted)
    }

    /// `String(value)`.
    pub(super) fn coerce(&mut self, value: &JsValue) -> JsResult<String> {
        Ok(utf8(&match value.as_symbol() {
            Some(symbol) => symbol.descriptive_string(),
            None => value.to_string(self.context)?,
        }))
    }

    /// Prints a value that starts `columns` further right.
    pub(super) fn nested(&mut self, value: &JsValue, columns: usize) -> JsResult<String> {
        self.indent += columns;
        let printed = self.value(value);
        self.indent -= columns;
        printed
    }

    pub(super) fn value(&mut self, value: &JsValue) -> JsResult<String> {
        boa_engine::watch::count_work(100);
        let (text, style) = match value.variant() {
            JsVariant::Object(object) => return self.object(&object),
            JsVariant::String(string) => return self.string(&string),
            JsVariant::Undefined => ("undefined".into(), Style::Undefined),
            JsVariant::Null => ("null".into(), Style::Null),
            JsVariant::Boolean(truth) => (truth.to_string(), Style::Boolean),
            JsVariant::Integer32(whole) => (self.digits(whole.to_string()), Style::Number),
            JsVariant::Float64(number) => (self.digits(text::number(number)), Style::Number),
            JsVariant::BigInt(big) => (self.digits(big.to_string()) + "n", Style::BigInt),
            JsVariant::Symbol(symbol) => (utf8(&symbol.descriptive_string()), Style::Symbol),
        };
        self.paint(text, style)
    }

    fn digits(&self, number: String) -> String {
        if self.options.numeric_separator { bind::with_separators(&number) } else { number }
    }

    fn string(&mut self, whole: &JsString) -> JsResult<String> {
        let length = whole.len().min(self.options.max_string_length as usize);
        let shown = if length < whole.len() { whole.slice(0, length) } else { whole.clone() };
        let split = self.options.compact != Compact::Always
            && length > SHORT_STRING
            && (length + self.indent + 4) as f64 > self.options.break_length
            && shown.contains(b'\n');
        let mut out = match split {
            true => self.string_by_lines(&shown)?,
            false => self.paint(text::quoted(&shown), Style::String)?,
        };
        if length < whole.len() {
            out += "... ";
            out += &text::counted((whole.len() - length) as u64, "more character");
        }
        Ok(out)
    }

    fn string_by_lines(&mut self, string: &JsString) -> JsResult<String> {
        let units = string.to_vec();
        let lines = units.split_inclusive(|&unit| unit == u16::from(b'\n'));
        let lines = lines.map(|line| self.paint(text::quoted(&line.into()), Style::String));
        Ok(lines.collect::<JsResult<Vec<_>>>()?.join(&format!(" +{}", self.page().new_line(2))))
    }

    /// Whether objects at the current level are only named.
    pub(super) fn too_deep(&self) -> bool {
        self.too_deep_at(self.level)
    }

    pub(super) fn too_deep_at(&self, level: usize) -> bool {
        self.assembled > BYTE_BUDGET || self.options.depth.is_some_and(|depth| level as f64 > depth)
    }

    /// How many levels below the current one the last object was opened.
    pub(super) fn height(&self) -> usize {
        self.last_opened.saturating_sub(self.level)
    }

    fn object(&mut self, outer: &JsObject) -> JsResult<String> {
        bind::descend(self.context)?;
        // Traps never run: printing must not change what it prints.
        let (mut object, mut proxies) = (outer.clone(), 0);
        while let Some((target, handler)) = object.proxy_parts() {
            if !target.is::<Disguised>() {
                if self.options.show_proxy {
                    return self.proxy([target, handler]);
                }
                proxies += 1;
            }
            object = target;
        }
        if object.is::<Proxy>() {
            return self.paint("<Revoked Proxy>", Style::Special);
        }
        if let Some(printed) = self.custom(&object, outer)? {
            return Ok(printed);
        }
        if self.path.contains(&object) {
            if !self.looped.contains(&object) {
                self.looped.push(object.clone());
            }
            let number = self.loop_number(&object).unwrap_or_default();
            return self.paint(format!("[Circular *{number}]"), Style::Special);
        }
        let outline = self.outline(&object)?;
        let printed = self.fill(&object, outline)?;
        if proxies == 0 {
            return Ok(printed);
        }
        let (open, close) =
            (self.paint("Proxy(", Style::Special)?, self.paint(")", Style::Special)?);
        Ok(open.repeat(proxies) + &printed + &close.repeat(proxies))
    }

    fn loop_number(&self, object: &JsObject) -> Option<usize> {
        self.looped.iter().position(|looped| looped == object).map(|position| position + 1)
    }

    fn proxy(&mut self, parts: [JsObject; 2]) -> JsResult<String> {
        if self.too_deep() {
            return self.paint("Proxy [Array]", Style::Special);
        }
        self.level += 1;
        let entries: JsResult<_> =
            parts.into_iter().map(|part| self.nested(&part.into(), 2)).collect();
        let height = self.height();
        self.level -= 1;
        let block =
            Block { title: String::new(), open: "Proxy [".into(), entries: entries?, close: ']' };
        Ok(self.page().set(&block, height))
    }

    /// What the object's own inspect function makes of it, unless it has none or returns `this`.
    fn custom(&mut self, object: &JsObject, receiver: &JsObject) -> JsResult<Option<String>> {
        if !self.options.custom_inspect {
            return Ok(None);
        }
        let key = super::custom_key(self.context)?;
        let Some(custom) = object.get(key, self.context)?.as_callable() else { return Ok(None) };
        let inspect = Shared::function(self.context)?;
        if custom == inspect || self.is_class_prototype(object)? {
            return Ok(None);
        }
        let depth =
            self.options.depth.map_or(JsValue::null(), |depth| (depth - self.level as f64).into());
        let args =
            [depth, super::options_for_custom(self.options, self.context)?.into(), inspect.into()];
        let result = custom.call(&receiver.clone().into(), &args, self.context)?;
        match result.as_object() {
            Some(same) if same == *receiver => Ok(None),
            Some(other) if !other.is_callable() => self.object(&other).map(Some),
            _ => Ok(Some(text::indented(self.coerce(&result)?, self.indent))),
        }
    }

    /// A prototype inherits nothing of the state that its instances' inspect function reads.
    fn is_class_prototype(&mut self, object: &JsObject) -> JsResult<bool> {
        let class = reflect::own_value(object, &js_string!("constructor").into(), self.context)?;
        let Some(class) = class.and_then(|class| class.as_object()) else { return Ok(false) };
        Ok(class.get(js_string!("prototype"), self.context)?.as_object().as_ref() == Some(object))
    }

    /// Prints an object's entries into its outline.
    pub(super) fn fill(&mut self, object: &JsObject, mut outline: Outline) -> JsResult<String> {
        if outline.is_empty() || (outline.kind == Kind::RegExp && self.too_deep()) {
            return match outline.style {
                Some(style) => self.paint(outline.title, style),
                None if outline.title.is_empty() => {
                    Ok(outline.open + outline.close.encode_utf8(&mut [0; 4]))
                }
                None => Ok(outline.title),
            };
        }
        if self.too_deep() {
            return self.paint(outline.identity.abbreviated(outline.kind), Style::Special);
        }

        self.path.push(object.clone());
        self.level += 1;
        self.last_opened = self.level;
        let entries = match self.path.len() > MAX_NESTING {
            true => Err(JsError::stack_overflow()),
            false => self.entries(object, &outline),
        };
        let height = self.height();
        self.level -= 1;
        self.path.pop();
        let entries = match entries {
            Err(error) if error.is_stack_overflow() => {
                let name = outline.identity.label(outline.kind.class_name(), None);
                let reason =
                    "Inspection interrupted prematurely. Maximum call stack size exceeded.";
                return self.paint(format!("[{name}: {reason}]"), Style::Special);
            }
            entries => entries?,
        };

        if let Some(number) = self.loop_number(object) {
            let mark = self.paint(format!("<ref *{number}>"), Style::Special)?;
            let trailing = self.options.compact == Compact::Always;
            let first = if trailing { &mut outline.open } else { &mut outline.title };
            *first = if first.is_empty() { mark } else { format!("{mark} {first}") };
        }
        let is_list = outline.is_list();
        let block =
            Block { title: outline.title, open: outline.open, entries, close: outline.close };
        let printed = match is_list && block.entries.len() > FEW_ENTRIES {
            true => {
                let is_numeric = self.starts_with_numbers(object, block.entries.len())?;
                self.page().set_list(block, height, is_numeric)
            }
            false => self.page().set(&block, height),
        };
        self.assembled += printed.len();
        Ok(printed)
    }

    fn starts_with_numbers(&mut self, list: &JsObject, count: usize) -> JsResult<bool> {
        (0..count).try_fold(true, |so_far, index| {
            let item = reflect::own_value(list, &index.into(), self.context)?;
            Ok(so_far && item.is_some_and(|item| item.is_number() || item.is_bigint()))
        })
    }

    fn entries(&mut self, object: &JsObject, outline: &Outline) -> JsResult<Vec<String>> {
        let mut entries = Vec::with_capacity(outline.properties.len());
        if outline.contents != Contents::None {
            self.contents(object, outline, &mut entries)?;
        }
        let fixed = if outline.is_list() { entries.len() } else { 0 };
        // With trailing brackets, an object's values hang one column further in than a list's.
        let hanging = self.options.compact == Compact::Always && !outline.is_list();
        for property in &outline.properties {
            entries.push(self.property(object, property, hanging)?);
        }
        self.sort(&mut entries[fixed..])?;
        Ok(entries)
    }

    fn sort(&mut self, entries: &mut [String]) -> JsResult<()> {
        match &self.options.sorted {
            Order::Insertion => {}
            Order::Alphabetical => entries.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16())),
            // The engine's sort copes with a comparison that throws or contradicts itself.
            Order::By(compare) => {
                let strings = entries.iter().map(|entry| JsString::from(entry.as_str()).into());
                let list = JsArray::from_iter(strings, self.context);
                list.sort(Some(compare.clone()), self.context)?;
                for (index, entry) in entries.iter_mut().enumerate() {
                    let sorted = list.get(index, self.context)?;
                    *entry = self.coerce(&sorted)?;
                }
            }
        }
        Ok(())
    }
}
