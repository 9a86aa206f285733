//! From a value to its serialised form.

use std::collections::hash_map::Entry;

use boa_engine::object::builtins::{JsSharedArrayBuffer, JsTypedArray};
use boa_engine::property::PropertyKey;
use boa_engine::string::JsStrVariant;
use boa_engine::value::JsVariant;
use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsSymbol, JsValue, Layout};
use jsrun_host::bind::reflect::{self, Entries, Kind};
use jsrun_host::bind::{self, Name, hot, key};
use rustc_hash::FxHashMap;

use super::form::{ERRORS, Serialised, Tag, VIEWS};
use super::port::Port;
use super::transfer::{List, Mark, list_of_post, refusal};
use crate::event_target::target::Target;

const UNSUPPORTED: &str = "Cannot clone object of unsupported type.";
const UNLISTED: &str =
    "Object that needs transfer was found in message but not listed in transferList";

/// Copies `value`, and then takes what is listed from its owners. A failure takes nothing.
pub(crate) fn serialise(
    value: &JsValue,
    list: &List,
    context: &mut Context,
) -> JsResult<Serialised> {
    list.check(context)?;
    let mut writer = Writer {
        form: Serialised { bytes: Vec::with_capacity(64), ..Serialised::default() },
        list,
        objects: FxHashMap::default(),
        layouts: Vec::new(),
        shapes: FxHashMap::default(),
        fields: Vec::new(),
        context,
    };
    writer.value(value)?;
    let mut form = writer.form;
    let limits = list.buffers.keys().map(|buffer| growth_limit(buffer, context));
    let limits = limits.collect::<JsResult<Vec<_>>>()?;
    list.check(context)?;
    for (buffer, limit) in list.buffers.values().zip(limits) {
        form.buffers.push((buffer.detach(&JsValue::undefined())?, limit));
    }
    form.ports.extend(list.ports.values().filter_map(|port| port.detach(context)));
    for object in &list.others {
        let moved =
            super::platform("move", &[object.clone().into()], context)?.to_object(context)?;
        let ports = list_of_post(&moved.get(1, context)?, context)?;
        form.moved.push(serialise(&moved.get(0, context)?, &ports, context)?);
    }
    Ok(form)
}

fn growth_limit(buffer: &JsObject, context: &mut Context) -> JsResult<Option<u64>> {
    if !hot!("resizable").get(buffer, context)?.to_boolean() {
        return Ok(None);
    }
    buffer.get(key!("maxByteLength"), context)?.to_index(context).map(Some)
}

struct Writer<'a> {
    form: Serialised,
    list: &'a List,
    /// The number of each object met so far, which keeps cycles and sharing.
    objects: FxHashMap<JsObject, usize>,
    layouts: Vec<Vec<JsString>>,
    /// The layout that each of the engine's shapes last had.
    shapes: FxHashMap<usize, usize>,
    /// The fields of every record that is being written, the innermost last.
    fields: Vec<(JsString, JsValue)>,
    context: &'a mut Context,
}

impl Writer<'_> {
    fn tag(&mut self, tag: Tag) {
        self.form.bytes.push(tag as u8);
    }

    fn tagged(&mut self, tag: Tag, number: usize) {
        self.tag(tag);
        self.count(number);
    }

    /// Seven bits a byte, the lowest first.
    fn count(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.form.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.form.bytes.push(number as u8);
    }

    fn optional(&mut self, number: Option<usize>) {
        self.count(number.map_or(0, |number| number + 1));
    }

    fn string(&mut self, text: &JsString) {
        match text.variant() {
            JsStrVariant::Latin1(bytes) => {
                self.tagged(Tag::Latin1, bytes.len());
                self.form.bytes.extend_from_slice(bytes);
            }
            JsStrVariant::Utf16(units) => {
                self.tagged(Tag::Utf16, units.len());
                self.form.bytes.extend(units.iter().flat_map(|unit| unit.to_ne_bytes()));
            }
        }
    }

    fn value(&mut self, value: &JsValue) -> JsResult<()> {
        boa_engine::watch::count_work(10);
        match value.variant() {
            JsVariant::Undefined => self.tag(Tag::Undefined),
            JsVariant::Null => self.tag(Tag::Null),
            JsVariant::Boolean(truth) => self.tag(if truth { Tag::True } else { Tag::False }),
            JsVariant::Integer32(number) => self.tagged(Tag::Integer, number as u32 as usize),
            JsVariant::Float64(number) => {
                self.tag(Tag::Float);
                self.form.bytes.extend_from_slice(&number.to_ne_bytes());
            }
            JsVariant::BigInt(number) => {
                self.tag(Tag::BigInt);
                self.string(&number.to_string_radix(16).into());
            }
            JsVariant::String(text) => self.string(&text),
            JsVariant::Symbol(_) => return Err(self.uncloneable(value)),
            JsVariant::Object(object) => return self.object(&object),
        }
        Ok(())
    }

    fn uncloneable(&mut self, value: &JsValue) -> JsError {
        refusal(&format!("{} could not be cloned.", value.describe()), self.context)
    }

    fn object(&mut self, object: &JsObject) -> JsResult<()> {
        let next = self.objects.len();
        match self.objects.entry(object.clone()) {
            Entry::Vacant(entry) => entry.insert(next),
            Entry::Occupied(entry) => {
                let number = *entry.get();
                self.tagged(Tag::Again, number);
                return Ok(());
            }
        };
        bind::descend(self.context)?;
        match Kind::of(object) {
            _ if let Some(index) = self.list.others.get_index_of(object) => {
                self.tagged(Tag::Moved, index);
            }
            Kind::Plain => self.instance(object)?,
            Kind::Array => self.array(object)?,
            kind @ (Kind::Map | Kind::Set) => {
                self.tag(if kind == Kind::Map { Tag::Map } else { Tag::Set });
                let values = match reflect::entries(object, usize::MAX) {
                    Entries::Pairs(pairs) => pairs.into_iter().flat_map(<[_; 2]>::from).collect(),
                    Entries::Values(values) => values,
                };
                values.iter().try_for_each(|value| self.value(value))?;
                self.tag(Tag::End);
            }
            Kind::Date => {
                self.tag(Tag::Date);
                let time = reflect::time(object, self.context)?;
                self.value(&time)?;
            }
            Kind::RegExp => {
                self.tag(Tag::RegExp);
                object.regexp_parts().iter().flatten().for_each(|part| self.string(part));
            }
            Kind::Boxed
                if let Some(inner) = reflect::unboxed(object).filter(|it| !it.is_symbol()) =>
            {
                self.tag(Tag::Boxed);
                self.value(&inner)?;
            }
            Kind::Error if self.platform(object)? => {}
            Kind::Error => self.error(object)?,
            Kind::ArrayBuffer => self.buffer(object)?,
            Kind::SharedArrayBuffer => {
                self.tagged(Tag::SharedBuffer, self.form.shared.len());
                self.form.shared.push(JsSharedArrayBuffer::from_object(object.clone())?.inner());
            }
            Kind::TypedArray(element) => self.view(object, Some(element))?,
            Kind::DataView => self.view(object, None)?,
            _ if let Some(index) = self.list.ports.get_index_of(object) => {
                self.tagged(Tag::Port, index);
            }
            _ if Port::of(&object.clone().into()).is_some() => {
                return Err(refusal(UNLISTED, self.context));
            }
            _ if object.is::<Target>() => self.instance(object)?,
            Kind::Other if self.platform(object)? => {}
            _ => return Err(self.uncloneable(&object.clone().into())),
        }
        Ok(())
    }

    fn instance(&mut self, object: &JsObject) -> JsResult<()> {
        if Mark::any(self.context) && Mark::Uncloneable.is_on(object, self.context) {
            return Err(refusal(UNSUPPORTED, self.context));
        }
        let plain = self.context.intrinsics().constructors().object().prototype();
        if object.prototype() != Some(plain) && self.platform(object)? {
            return Ok(());
        }
        let start = self.fields.len();
        let is_record = object.plain_entries(&mut self.fields).is_some();
        if is_record && self.fields.len() - start <= Layout::MOST_KEYS {
            self.record(object, start)?;
        } else {
            self.tag(Tag::Object);
            let keys = reflect::enumerable_keys(object, self.context)?;
            self.properties(object, keys)?;
        }
        self.fields.truncate(start);
        Ok(())
    }

    fn record(&mut self, object: &JsObject, start: usize) -> JsResult<()> {
        let keys = || self.fields[start..].iter().map(|field| &field.0);
        let shape = object.borrow().shape().to_addr_usize();
        match self.shapes.get(&shape).filter(|&&known| keys().eq(&self.layouts[known])) {
            Some(&known) => self.tagged(Tag::Record, known),
            None => {
                let keys: Vec<_> = keys().cloned().collect();
                self.shapes.insert(shape, self.layouts.len());
                self.tagged(Tag::Record, self.layouts.len());
                self.count(keys.len());
                keys.iter().for_each(|key| self.string(key));
                self.layouts.push(keys);
            }
        }
        (start..self.fields.len()).try_for_each(|index| {
            let value = std::mem::take(&mut self.fields[index].1);
            self.value(&value)
        })
    }

    fn properties(&mut self, object: &JsObject, keys: Vec<PropertyKey>) -> JsResult<()> {
        for key in keys {
            // An earlier getter may have deleted it.
            if object.has_own_property(key.clone(), self.context)? {
                let value = object.get(key.clone(), self.context)?;
                self.value(&key.into())?;
                self.value(&value)?;
            }
        }
        self.tag(Tag::End);
        Ok(())
    }

    fn array(&mut self, array: &JsObject) -> JsResult<()> {
        let length = hot!("length").get(array, self.context)?.to_u32(self.context)?;
        self.tagged(Tag::Array, length as usize);
        let mut index = 0;
        let element = |index: u32| {
            let own = array.borrow().properties().get(&index.into())?;
            own.value().filter(|_| own.enumerable() == Some(true)).cloned()
        };
        // The elements up to the first hole or accessor need no keys.
        while let Some(value) = element(index).filter(|_| index < length) {
            self.value(&value)?;
            index += 1;
        }
        self.tag(Tag::End);
        let later = if index < length { reflect::indices(array) } else { Vec::new() };
        let later = later.into_iter().filter(|&later| later >= index).map(PropertyKey::from);
        let named = reflect::named_keys(array).into_iter();
        let keys = later.chain(named.filter(|key| !matches!(key, PropertyKey::Symbol(_))));
        let keys = reflect::enumerable(array, keys.collect(), self.context)?;
        self.properties(array, keys)
    }

    /// Writes an instance of one of the web's classes, and says whether it is one.
    fn platform(&mut self, object: &JsObject) -> JsResult<bool> {
        let Some(name) = object.get(JsSymbol::to_string_tag(), self.context)?.as_string() else {
            return Ok(false);
        };
        match name.to_std_string_lossy().as_str() {
            // A prototype has its class's tag too.
            _ if object.has_own_property(key!("constructor"), self.context)? => return Ok(false),
            "DOMException" | "Blob" | "File" | "KeyObject" => {}
            "URL" | "URLSearchParams" | "Headers" | "Request" | "Response" | "FormData" => {
                return Err(refusal(UNSUPPORTED, self.context));
            }
            "ReadableStream" | "WritableStream" | "TransformStream" => {
                return Err(refusal(UNLISTED, self.context));
            }
            _ => return Ok(false),
        }
        let given = [object.clone().into(), name.into()];
        let parts = super::platform("pack", &given, self.context)?;
        if parts.is_object() {
            self.tag(Tag::Platform);
            self.value(&parts)?;
        }
        Ok(parts.is_object())
    }

    fn error(&mut self, error: &JsObject) -> JsResult<()> {
        let name = error.get(key!("name"), self.context)?.as_string().unwrap_or_default();
        self.tagged(Tag::Error, ERRORS.iter().position(|class| name == class.0).unwrap_or(0));
        let stack = error.get(key!("stack"), self.context)?.as_string();
        let message = reflect::own_value(error, &key!("message"), self.context)?;
        let message = message.map(|it| it.to_string(self.context).map(Into::into)).transpose()?;
        let cause = reflect::own_value(error, &key!("cause"), self.context)?;
        let stack = Some(stack.map(JsValue::from).unwrap_or_default());
        for (name, value) in [("stack", stack), ("message", message), ("cause", cause)] {
            if let Some(value) = value {
                self.string(&name.into());
                self.value(&value)?;
            }
        }
        self.tag(Tag::End);
        Ok(())
    }

    fn buffer(&mut self, buffer: &JsObject) -> JsResult<()> {
        if let Some(index) = self.list.buffers.get_index_of(buffer) {
            self.tagged(Tag::MovedBuffer, index);
            return Ok(());
        }
        let limit = growth_limit(buffer, self.context)?;
        self.tag(Tag::Buffer);
        self.optional(limit.map(|limit| limit as usize));
        let copied = reflect::with_bytes(buffer, |bytes| {
            self.count(bytes.len());
            self.form.bytes.extend_from_slice(bytes);
        });
        let detached = "An ArrayBuffer is detached and could not be cloned.";
        copied.ok_or_else(|| refusal(detached, self.context))
    }

    fn view(
        &mut self,
        view: &JsObject,
        element: Option<boa_engine::builtins::typed_array::TypedArrayKind>,
    ) -> JsResult<()> {
        let (buffer, bytes) = reflect::viewed(view, self.context)?;
        let length = match element {
            Some(_) => JsTypedArray::from_object(view.clone())?.length(self.context)?,
            None => bytes.len(),
        };
        self.tagged(Tag::View, VIEWS.iter().position(|class| class.0 == element).unwrap_or(0));
        self.count(bytes.start);
        self.optional((!view.tracks_length()).then_some(length));
        self.object(&buffer)
    }
}
