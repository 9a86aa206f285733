//! Which properties of an object are shown, and each one as `key: value`.

use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{JsObject, JsResult, JsString, JsValue, js_string};
use indexmap::IndexMap;
use jsrun_host::bind::reflect::{self, Kind};
use jsrun_host::bind::utf8;

use super::options::Getters;
use super::printer::Printer;
use super::style::Style;
use super::text;

/// With `showHidden`, this many prototypes are searched for getters and data.
const PROTOTYPES_SHOWN: usize = 3;

/// A property picked for the output.
pub(super) struct Property {
    pub key: PropertyKey,
    /// Absent for a module's export that is not yet initialised.
    pub descriptor: Option<PropertyDescriptor>,
    pub inherited: bool,
}

impl Printer<'_> {
    pub(super) fn properties(&mut self, object: &JsObject, kind: Kind) -> JsResult<Vec<Property>> {
        let keys = match kind {
            Kind::Array | Kind::TypedArray(_) => reflect::named_keys(object),
            Kind::Boxed if object.is::<JsString>() => reflect::named_keys(object),
            _ => object.own_property_keys(self.context)?,
        };
        let mut properties = Vec::with_capacity(keys.len());
        for key in keys {
            let descriptor = match reflect::own_property(object, &key, self.context) {
                Err(_) if kind == Kind::Namespace => None,
                found => match found? {
                    Some(own) if self.options.show_hidden || own.enumerable() == Some(true) => {
                        Some(own)
                    }
                    _ => continue,
                },
            };
            properties.push(Property { key, descriptor, inherited: false });
        }
        if self.options.show_hidden && !self.too_deep() {
            self.add_inherited(object, &mut properties)?;
        }
        Ok(properties)
    }

    /// Adds what a script's own classes give the object, apart from methods.
    fn add_inherited(&mut self, object: &JsObject, properties: &mut Vec<Property>) -> JsResult<()> {
        let mut holders = IndexMap::new();
        for holder in reflect::lineage(object).take(1 + PROTOTYPES_SHOWN) {
            if holder != *object && reflect::is_built_in_prototype(&holder, self.context)? {
                break;
            }
            for key in holder.own_property_keys(self.context)? {
                holders.entry(key).or_insert_with(|| holder.clone());
            }
        }
        holders.shift_remove(&PropertyKey::from(js_string!("constructor")));
        for (key, holder) in holders.into_iter().filter(|(_, holder)| holder != object) {
            let descriptor = reflect::own_property(&holder, &key, self.context)?;
            if descriptor.as_ref().is_some_and(|it| !it.value().is_some_and(JsValue::is_callable)) {
                properties.push(Property { key, descriptor, inherited: true });
            }
        }
        Ok(())
    }

    /// `key: value`. A `hanging` value that is too long goes on the next line.
    pub(super) fn property(
        &mut self,
        owner: &JsObject,
        property: &Property,
        hanging: bool,
    ) -> JsResult<String> {
        let Some(descriptor) = &property.descriptor else {
            return Ok(self.key(&property.key)?
                + ": "
                + &self.paint("<uninitialized>", Style::Special)?);
        };
        let columns = if hanging { 3 } else { 2 };
        let value = self.held_value(owner, descriptor, columns)?;
        let mut entry = self.key(&property.key)?;
        if descriptor.enumerable() == Some(false) {
            entry = format!("[{entry}]");
        }
        entry.reserve(value.len() + 2);
        entry.push(':');
        let is_data = descriptor.value().is_some_and(|value| !value.is_undefined());
        if hanging && is_data && text::width(&value) as f64 > self.options.break_length {
            entry.push_str(&self.page().new_line(columns));
        } else {
            entry.push(' ');
        }
        entry.push_str(&value);
        Ok(if property.inherited && self.options.colors {
            format!("\x1b[2m{entry}\x1b[22m")
        } else {
            entry
        })
    }

    fn key(&mut self, key: &PropertyKey) -> JsResult<String> {
        match key {
            PropertyKey::Index(index) => self.paint(format!("'{}'", index.get()), Style::String),
            PropertyKey::String(name) if name == "__proto__" => Ok("['__proto__']".into()),
            PropertyKey::String(name) if text::is_bare_name(name) => {
                self.paint(utf8(name), Style::Name)
            }
            PropertyKey::String(name) => self.paint(text::quoted(name), Style::String),
            PropertyKey::Symbol(symbol) => {
                let mut escaped = String::new();
                text::push_escaped(&mut escaped, &symbol.descriptive_string(), '\'');
                self.paint(escaped, Style::Symbol)
            }
        }
    }

    /// A property's value, or what stands for its accessors.
    pub(super) fn held_value(
        &mut self,
        owner: &JsObject,
        descriptor: &PropertyDescriptor,
        columns: usize,
    ) -> JsResult<String> {
        let getter = descriptor.get().and_then(JsValue::as_callable);
        let has_setter = descriptor.set().is_some_and(JsValue::is_callable);
        let Some(getter) = getter else {
            return match has_setter {
                true => self.paint("[Setter]", Style::Special),
                false => self.nested(descriptor.value().unwrap_or(&JsValue::undefined()), columns),
            };
        };
        let label = if has_setter { "Getter/Setter" } else { "Getter" };
        let wanted = if has_setter { Getters::WithSetter } else { Getters::WithoutSetter };
        if self.options.getters != Getters::All && self.options.getters != wanted {
            return self.paint(format!("[{label}]"), Style::Special);
        }
        let inside = match getter.call(&owner.clone().into(), &[], self.context) {
            Ok(value) if value.is_object() => {
                return Ok(self.paint(format!("[{label}]"), Style::Special)?
                    + " "
                    + &self.nested(&value, 2)?);
            }
            Ok(value) => self.nested(&value, 2)?,
            Err(error) => {
                let thrown = error.into_opaque(self.context)?;
                format!("<Inspection threw ({})>", self.nested(&thrown, 2)?)
            }
        };
        let open = self.paint(format!("[{label}:"), Style::Special)?;
        Ok(format!("{open} {inside}{}", self.paint("]", Style::Special)?))
    }
}
