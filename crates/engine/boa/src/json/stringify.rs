//! Writes values as JSON text, into one buffer.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{RawJson, error};
use crate::object::shape::slot::SlotAttributes;
use crate::property::{PropertyKey, PropertyNameKind};
use crate::string::{JsStr, JsStrVariant};
use crate::text::TextBuilder;
use crate::{
    Context, JsBigInt, JsNativeError, JsObject, JsResult, JsString, JsValue, JsVariant, js_string,
};

pub(super) fn stringify(
    value: &JsValue,
    replacer: &JsValue,
    space: &JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let mut writer = Writer {
        replacer: replacer.as_callable(),
        allowed_keys: allowed_keys(replacer, context)?,
        gap: gap(space, context)?,
        ..Writer::default()
    };
    let holder = match writer.replacer {
        Some(_) => super::root_holder(value, context)?.into(),
        None => JsValue::undefined(),
    };
    let key = js_string!().into();
    let Some(value) = writer.prepare(&holder, &key, value.clone(), context)? else {
        return Ok(JsValue::undefined());
    };
    writer.value(&key, &value, context)?;
    Ok(writer.text.build()?.into())
}

pub(super) fn name_of(key: &PropertyKey) -> JsString {
    match key {
        PropertyKey::String(name) => name.clone(),
        PropertyKey::Index(index) => index.get().into(),
        PropertyKey::Symbol(symbol) => symbol.descriptive_string(),
    }
}

fn allowed_keys(replacer: &JsValue, context: &mut Context) -> JsResult<Option<Rc<[PropertyKey]>>> {
    let list = match replacer.as_object() {
        Some(list) if !list.is_callable() && list.is_array_abstract()? => list,
        _ => return Ok(None),
    };
    let mut keys = IndexSet::new();
    for index in 0..list.length_of_array_like(context)? {
        context.check_interrupt()?;
        let item = list.get(index, context)?;
        let is_boxed =
            item.as_object().is_some_and(|item| item.is::<JsString>() || item.is::<f64>());
        if item.is_string() || item.is_number() || is_boxed {
            keys.insert(PropertyKey::from(item.to_string(context)?));
        }
    }
    Ok(Some(keys.into_iter().collect()))
}

fn gap(space: &JsValue, context: &mut Context) -> JsResult<JsString> {
    let space = unbox(space.clone(), context)?;
    Ok(match (space.as_number(), space.as_string()) {
        (Some(count), _) => " ".repeat((count as usize).min(10)).into(),
        (_, Some(text)) => text.slice(0, 10),
        _ => js_string!(),
    })
}

fn unbox(value: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let Some(object) = value.as_object() else { return Ok(value) };
    Ok(if object.is::<f64>() {
        value.to_number(context)?.into()
    } else if object.is::<JsString>() {
        value.to_string(context)?.into()
    } else if let Some(boolean) = object.downcast_ref::<bool>() {
        (*boolean).into()
    } else if let Some(integer) = object.downcast_ref::<JsBigInt>() {
        integer.clone().into()
    } else {
        value
    })
}

/// The depth to which searching the path for a cycle is quicker than hashing.
const SHALLOW: usize = 32;

#[derive(Default)]
struct Writer {
    text: TextBuilder,
    replacer: Option<JsObject>,
    allowed_keys: Option<Rc<[PropertyKey]>>,
    gap: JsString,
    /// The objects being written, each with the key that led to it.
    path: Vec<(PropertyKey, JsObject)>,
    /// The objects of `path` that are deeper than `SHALLOW`.
    deep: FxHashSet<JsObject>,
    /// The keys to write for shared shapes, by address. Holding a shape keeps its address taken.
    keys_by_shape: FxHashMap<usize, (crate::object::shape::Shape, Rc<[PropertyKey]>)>,
}

impl Writer {
    /// Applies `toJSON` and the replacer. Gives nothing for a value that JSON leaves out.
    fn prepare(
        &self,
        holder: &JsValue,
        key: &PropertyKey,
        mut value: JsValue,
        context: &mut Context,
    ) -> JsResult<Option<JsValue>> {
        if (value.is_object() || value.is_bigint())
            && let Some(to_json) = value.get_v(js_string!("toJSON"), context)?.as_callable()
        {
            value = to_json.call(&value, &[name_of(key).into()], context)?;
        }
        if let Some(replacer) = &self.replacer {
            value = replacer.call(holder, &[name_of(key).into(), value], context)?;
        }
        if value.is_undefined() || value.is_symbol() || value.is_callable() {
            return Ok(None);
        }
        unbox(value, context).map(Some)
    }

    fn value(&mut self, key: &PropertyKey, value: &JsValue, context: &mut Context) -> JsResult<()> {
        match value.variant() {
            JsVariant::String(text) => self.quoted(text.as_str()),
            JsVariant::Integer32(integer) => self.integer(integer),
            JsVariant::Float64(number) if number.is_finite() => {
                self.text.push_latin1(ryu_js::Buffer::new().format_finite(number).as_bytes());
            }
            JsVariant::Boolean(true) => self.text.push_latin1(b"true"),
            JsVariant::Boolean(false) => self.text.push_latin1(b"false"),
            JsVariant::BigInt(_) => {
                let message = "Do not know how to serialize a BigInt";
                return Err(JsNativeError::typ().with_message(message).into());
            }
            JsVariant::Object(raw) if raw.is::<RawJson>() => {
                let text = raw.get(js_string!("rawJSON"), context)?.to_string(context)?;
                self.text.push(text.as_str());
            }
            JsVariant::Object(object) => self.container(key, &object, context)?,
            _ => self.text.push_latin1(b"null"),
        }
        Ok(())
    }

    fn container(
        &mut self,
        key: &PropertyKey,
        object: &JsObject,
        context: &mut Context,
    ) -> JsResult<()> {
        context.check_stack()?;
        let is_array = object.is_array_abstract()?;
        let is_deep = self.path.len() >= SHALLOW;
        let is_deep_cycle = is_deep && !self.deep.insert(object.clone());
        let mut suspects = self.path.iter().take(if is_deep_cycle { usize::MAX } else { SHALLOW });
        if let Some(start) = suspects.position(|(_, outer)| outer == object) {
            return Err(error::circular(&self.path[start..], key));
        }
        self.path.push((key.clone(), object.clone()));
        let brackets = if is_array { b"[]" } else { b"{}" };
        self.text.push_latin1(&brackets[..1]);
        let count =
            if is_array { self.elements(object, context) } else { self.members(object, context) }?;
        self.path.pop();
        if is_deep {
            self.deep.remove(object);
        }
        if count > 0 {
            self.new_line();
            self.text.check_length()?;
        }
        self.text.push_latin1(&brackets[1..]);
        Ok(())
    }

    fn elements(&mut self, array: &JsObject, context: &mut Context) -> JsResult<u64> {
        let holder = array.clone().into();
        let length = array.length_of_array_like(context)?;
        for index in 0..length {
            let key = PropertyKey::from(index);
            let dense = match &key {
                PropertyKey::Index(index) if array.is_array() => {
                    array.borrow().properties().get_dense_property(index.get())
                }
                _ => None,
            };
            let element = dense.map_or_else(|| array.get(index, context), Ok)?;
            let element = self.prepare(&holder, &key, element, context)?;
            self.separator(index, context)?;
            self.value(&key, &element.unwrap_or_default(), context)?;
        }
        Ok(length)
    }

    fn members(&mut self, object: &JsObject, context: &mut Context) -> JsResult<u64> {
        let holder = object.clone().into();
        let mut count = 0;
        for key in self.keys(object, context)?.iter() {
            let member = object.cached_get(key, &holder, context)?;
            if let Some(member) = self.prepare(&holder, key, member, context)? {
                self.separator(count, context)?;
                self.quoted(name_of(key).as_str());
                self.text.push_latin1(if self.gap.is_empty() { b":" } else { b": " });
                self.value(key, &member, context)?;
                count += 1;
            }
        }
        Ok(count)
    }

    fn keys(&mut self, object: &JsObject, context: &mut Context) -> JsResult<Rc<[PropertyKey]>> {
        if let Some(keys) = &self.allowed_keys {
            return Ok(keys.clone());
        }
        let borrowed = object.borrow();
        let shape = borrowed.shape();
        if !object.is_ordinary() || borrowed.properties().index_property_keys().len() > 0 {
            drop(borrowed);
            let names = object.enumerable_own_property_names(PropertyNameKind::Key, context)?;
            return Ok(names.iter().filter_map(JsValue::as_string).map(Into::into).collect());
        }
        let is_written = |key: &PropertyKey| {
            matches!(key, PropertyKey::String(_))
                && shape
                    .lookup(key)
                    .is_some_and(|slot| slot.attributes.contains(SlotAttributes::ENUMERABLE))
        };
        let list = || shape.keys().into_iter().filter(is_written).collect();
        if shape.is_unique() {
            return Ok(list());
        }
        let known = self.keys_by_shape.entry(shape.to_addr_usize());
        Ok(known.or_insert_with(|| (shape.clone(), list())).1.clone())
    }

    /// Starts a member that has `count` others before it.
    fn separator(&mut self, count: u64, context: &Context) -> JsResult<()> {
        context.check_interrupt()?;
        if count > 0 {
            self.text.push_latin1(b",");
        }
        self.new_line();
        self.text.check_length()
    }

    fn new_line(&mut self) {
        if !self.gap.is_empty() {
            self.text.push_latin1(b"\n");
            self.path.iter().for_each(|_| self.text.push(self.gap.as_str()));
        }
    }

    fn integer(&mut self, integer: i32) {
        self.text.push_latin1(itoa::Buffer::new().format(integer).as_bytes());
    }

    fn quoted(&mut self, mut text: JsStr<'_>) {
        self.text.push_latin1(b"\"");
        while let Some((index, unit)) = first_to_escape(text) {
            self.text.push(text.get_expect(..index));
            match unit {
                0x08 => self.text.push_latin1(b"\\b"),
                0x09 => self.text.push_latin1(b"\\t"),
                0x0a => self.text.push_latin1(b"\\n"),
                0x0c => self.text.push_latin1(b"\\f"),
                0x0d => self.text.push_latin1(b"\\r"),
                0x22 | 0x5c => self.text.push_latin1(&[b'\\', unit as u8]),
                _ => self.text.push_latin1(format!("\\u{unit:04x}").as_bytes()),
            }
            text = text.get_expect(index + 1..);
        }
        self.text.push(text);
        self.text.push_latin1(b"\"");
    }
}

/// The first control character, quote, backslash or lone surrogate, with its index.
fn first_to_escape(text: JsStr<'_>) -> Option<(usize, u16)> {
    let is_special = |unit: u16| unit < 0x20 || unit == 0x22 || unit == 0x5c;
    let index = match text.variant() {
        JsStrVariant::Latin1(bytes) => bytes.iter().position(|&byte| is_special(byte.into())),
        JsStrVariant::Utf16(units) => (0..units.len()).find(|&index| match units[index] {
            0xd800..=0xdbff => !matches!(units.get(index + 1), Some(0xdc00..=0xdfff)),
            0xdc00..=0xdfff => !matches!(units[..index].last(), Some(0xd800..=0xdbff)),
            unit => is_special(unit),
        }),
    }?;
    Some((index, text.get(index)?))
}
