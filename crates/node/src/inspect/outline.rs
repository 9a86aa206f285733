//! Decides the form of an object's output: its title, its brackets and what goes between them.

use boa_engine::object::builtins::{JsDate, JsTypedArray};
use boa_engine::{FunctionSyntax, JsObject, JsResult, JsSymbol, JsValue, js_string};
use jsrun_host::bind::reflect::{self, Entries, Kind};
use jsrun_host::bind::utf8;

use super::identity::Identity;
use super::options::Options;
use super::printer::Printer;
use super::properties::Property;
use super::style::Style;

/// What an object holds apart from its properties.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Contents {
    None,
    /// What its kind holds: elements, entries, bytes or a result.
    Inner,
    /// An `ArrayBuffer`'s size, for one whose bytes its view has shown.
    SizeOnly,
}

/// An object's output before its entries are printed.
pub(super) struct Outline {
    pub kind: Kind,
    pub identity: Identity,
    pub title: String,
    /// The colour of the title when it stands alone.
    pub style: Option<Style>,
    pub open: String,
    pub close: char,
    pub contents: Contents,
    pub properties: Vec<Property>,
}

impl Outline {
    pub(super) fn is_empty(&self) -> bool {
        self.contents == Contents::None && self.properties.is_empty()
    }

    pub(super) fn is_list(&self) -> bool {
        self.close == ']'
    }

    fn titled(&mut self, title: String, style: Option<Style>) {
        (self.title, self.style) = (title, style);
    }

    /// Names the class in front of the opening bracket.
    fn labelled(&mut self, size: Option<u64>) {
        self.open = format!("{} {}", self.identity.label(self.kind.class_name(), size), self.open);
    }

    /// Whether the class goes without saying.
    fn is_usual(&self, class: &str) -> bool {
        self.identity.is(class) && self.identity.tag.is_none()
    }

    /// Names the class in front of a date or a regular expression, if it is a subclass.
    fn literal(&mut self, literal: String, style: Option<Style>) {
        let label = self.identity.label(self.kind.class_name(), None);
        let title =
            if label == self.kind.class_name() { literal } else { format!("{label} {literal}") };
        self.titled(title, style);
    }
}

impl Printer<'_> {
    pub(super) fn outline(&mut self, object: &JsObject) -> JsResult<Outline> {
        let mut kind = Kind::of(object);
        let identity = self.identify(object)?;
        let collection = matches!(kind, Kind::Array | Kind::TypedArray(_) | Kind::Map | Kind::Set);
        if collection
            && identity.class.is_some()
            && !object.has_property(JsSymbol::iterator(), self.context)?
        {
            kind = Kind::Other;
        }
        let (open, close) =
            if matches!(kind, Kind::Array | Kind::TypedArray(_)) { ("[", ']') } else { ("{", '}') };
        let mut outline = Outline {
            kind,
            identity,
            title: String::new(),
            style: None,
            open: open.into(),
            close,
            contents: Contents::None,
            properties: self.properties(object, kind)?,
        };
        match kind {
            Kind::Array | Kind::TypedArray(_) | Kind::Map | Kind::Set => {
                self.collection(object, &mut outline)?
            }
            Kind::MapIterator | Kind::SetIterator => self.iterator(object, &mut outline),
            Kind::WeakMap
            | Kind::WeakSet
            | Kind::Promise
            | Kind::ArrayBuffer
            | Kind::SharedArrayBuffer
            | Kind::DataView => {
                outline.labelled(None);
                outline.contents = Contents::Inner;
            }
            Kind::Function => {
                let title = self.function(object, &outline.identity)?;
                outline.titled(title, Some(Style::Special));
            }
            Kind::Arguments if outline.identity.is("Object") => {
                outline.open = "[Arguments] {".into()
            }
            // An object that only passes for a built-in is shown as what it claims to be.
            _ if outline.is_usual("Object") => {}
            Kind::RegExp => {
                let literal = utf8(&reflect::regexp_literal(object, self.context)?);
                outline.literal(self.paint(literal, Style::RegExp)?, None);
            }
            Kind::Date => outline.literal(self.date(object)?, Some(Style::Date)),
            Kind::Boxed => self.boxed(object, &mut outline)?,
            _ if reflect::is_error(object, self.context) => {
                outline.title = self.error(object, &mut outline)?
            }
            // Without its own inspect function, as in a failed assertion, a URL would look empty.
            Kind::Plain | Kind::Other if outline.identity.tag.as_deref() == Some("URL") => {
                let href = self.attempt(|this| object.get(js_string!("href"), this.context))?;
                match href.and_then(|href| href.as_string()) {
                    Some(href) => outline.title = utf8(&href),
                    None => outline.labelled(None),
                }
            }
            _ => outline.labelled(None),
        }
        Ok(outline)
    }

    fn collection(&mut self, object: &JsObject, outline: &mut Outline) -> JsResult<()> {
        let size = self.size(object, outline.kind)?;
        if !(outline.kind == Kind::Array && outline.is_usual("Array")) {
            outline.labelled(Some(size));
        }
        if size > 0 || (self.options.show_hidden && matches!(outline.kind, Kind::TypedArray(_))) {
            outline.contents = Contents::Inner;
        }
        Ok(())
    }

    pub(super) fn size(&mut self, collection: &JsObject, kind: Kind) -> JsResult<u64> {
        match kind {
            Kind::Array => {
                collection.get(js_string!("length"), self.context)?.to_length(self.context)
            }
            Kind::TypedArray(_) => {
                Ok(JsTypedArray::from_object(collection.clone())?.length(self.context)? as u64)
            }
            _ => Ok(reflect::size(collection) as u64),
        }
    }

    fn iterator(&mut self, object: &JsObject, outline: &mut Outline) {
        let usual = outline.kind.class_name();
        let name = match object.remaining_entries() {
            Some(Entries::Pairs(_)) => usual.replace("Iterator", "Entries"),
            _ => usual.into(),
        };
        let tag = outline.identity.tag_beside(Some(usual));
        outline.open = format!("{tag} [{name}] {{").trim_start().into();
        outline.contents = Contents::Inner;
    }

    fn function(&mut self, function: &JsObject, identity: &Identity) -> JsResult<String> {
        let class = identity.class.as_deref();
        let tag = identity.tag_beside(class);
        let flavour = match function.function_syntax() {
            Some(FunctionSyntax::Class) => return self.class(function, class, &tag),
            Some(FunctionSyntax::Async) => "AsyncFunction",
            Some(FunctionSyntax::Generator) => "GeneratorFunction",
            Some(FunctionSyntax::AsyncGenerator) => "AsyncGeneratorFunction",
            Some(FunctionSyntax::Plain) | None => "Function",
        };
        let name = function.get(js_string!("name"), self.context)?;
        let name = match name.as_string() {
            Some(name) if name.is_empty() => " (anonymous)".into(),
            Some(name) => format!(": {}", utf8(&name)),
            None if name.is_object() => ": [Object]".into(),
            None => format!(": {}", self.coerce(&name)?),
        };
        Ok(match class {
            None => format!("[{flavour} (null prototype){name}]{tag}"),
            Some(class) if class == flavour => format!("[{flavour}{name}]{tag}"),
            Some(class) => format!("[{flavour}{name}] {class}{tag}"),
        })
    }

    fn class(&mut self, class: &JsObject, metaclass: Option<&str>, tag: &str) -> JsResult<String> {
        let name = match class.has_own_property(js_string!("name"), self.context)? {
            true => self.name_of(class)?,
            false => None,
        };
        let name = name.as_deref().unwrap_or("(anonymous)");
        let parent = match class.prototype() {
            Some(parent) => self.name_of(&parent)?,
            None => Some("[null prototype]".into()),
        };
        let parent = parent.map(|parent| format!(" extends {parent}")).unwrap_or_default();
        Ok(match metaclass {
            None | Some("Function") => format!("[class {name}{tag}{parent}]"),
            Some(other) => format!("[class {name} [{other}]{tag}{parent}]"),
        })
    }

    fn name_of(&mut self, function: &JsObject) -> JsResult<Option<String>> {
        let name = function.get(js_string!("name"), self.context)?;
        name.to_boolean().then(|| self.coerce(&name)).transpose()
    }

    fn date(&mut self, object: &JsObject) -> JsResult<String> {
        let date = JsDate::from_object(object.clone())?;
        if date.get_time(self.context)?.as_number().is_none_or(f64::is_nan) {
            return Ok("Invalid Date".into());
        }
        let iso = date.to_iso_string(self.context)?;
        self.coerce(&iso)
    }

    fn boxed(&mut self, object: &JsObject, outline: &mut Outline) -> JsResult<()> {
        let primitive = reflect::unboxed(object).unwrap_or_default();
        let (name, style) = box_name(&primitive);
        let colourless = Options { colors: false, stylize: None, ..self.options.clone() };
        let value = Printer::new(&colourless, self.context).nested(&primitive, self.indent)?;
        let class = outline.identity.class.as_deref();
        let aside = match class {
            None => " (null prototype)".into(),
            Some(class) if class == name => String::new(),
            Some(class) => format!(" ({class})"),
        };
        let title = format!("[{name}{aside}: {value}]{}", outline.identity.tag_beside(class));
        outline.titled(title, Some(style));
        Ok(())
    }
}

fn box_name(primitive: &JsValue) -> (&'static str, Style) {
    match primitive.type_of() {
        "string" => ("String", Style::String),
        "number" => ("Number", Style::Number),
        "bigint" => ("BigInt", Style::BigInt),
        "symbol" => ("Symbol", Style::Symbol),
        _ => ("Boolean", Style::Boolean),
    }
}
