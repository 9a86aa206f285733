//! Completes names and properties. It calls no getter, proxy trap or function of the user's.

use std::collections::BTreeSet;

use boa_engine::builtins::proxy::Proxy;
use boa_engine::native_function::NativeFunctionObject;
use boa_engine::property::PropertyKey;
use boa_engine::{JsObject, JsString, JsValue, js_string};
use jsrun_host::bind::reflect::{self, own_property};

use super::Session;
use super::scope::own;

const KEYWORDS: &[&str] = &[
    "async",
    "await",
    "break",
    "catch",
    "class",
    "const",
    "continue",
    "delete",
    "else",
    "extends",
    "false",
    "finally",
    "function",
    "import",
    "instanceof",
    "new",
    "null",
    "return",
    "switch",
    "this",
    "throw",
    "true",
    "typeof",
    "while",
];

/// The words that could stand where one is being typed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// Where that word starts, in bytes.
    pub start: usize,
    /// The whole words, sorted.
    pub words: Vec<String>,
}

impl Session {
    /// Completes the name, or the chain of properties such as `a.b.c`, at the end of `text`.
    pub fn complete(&mut self, text: &str) -> Completions {
        let before = text.trim_end_matches(is_word);
        let typed = &text[before.len()..];
        let mut names = BTreeSet::new();
        match owner_text(before) {
            Some(owner) => {
                let owner = self
                    .peek(owner)
                    .and_then(|owner| owner.to_object(&mut self.runtime.context).ok());
                names.extend(owner.iter().flat_map(keys));
            }
            None => {
                names.extend(self.scope.holders().iter().flat_map(keys));
                names.extend(KEYWORDS.iter().map(|&keyword| keyword.to_owned()));
            }
        }
        let is_name = |name: &str| {
            name.chars().all(is_word) && !name.starts_with(|c: char| c.is_ascii_digit())
        };
        // Names such as `__proto__` are offered only once asked for.
        let is_wanted =
            |name: &str| name.starts_with(typed) && !(typed.is_empty() && name.starts_with("__"));
        let words = names.into_iter().filter(|name| is_name(name) && is_wanted(name)).collect();
        Completions { start: before.len(), words }
    }

    /// The value of the chain at the end of `text`, or one of the same type for a literal.
    fn peek(&mut self, text: &str) -> Option<JsValue> {
        let (mut rest, mut names) = (text, Vec::new());
        let mut value = loop {
            let before = rest.trim_end_matches(is_word);
            let name = JsString::from(&rest[before.len()..]);
            match owner_text(before) {
                _ if rest.ends_with(['\'', '"', '`']) => break js_string!().into(),
                _ if name.is_empty() => return None,
                Some(owner) => rest = owner,
                None => {
                    let holder = self
                        .scope
                        .holders()
                        .into_iter()
                        .find(|holder| own(holder, &name).is_some())?;
                    break self.property(&holder.into(), &name)?;
                }
            }
            names.push(name);
        };
        while let Some(name) = names.pop() {
            value = self.property(&value, &name)?;
        }
        Some(value)
    }

    fn property(&mut self, owner: &JsValue, name: &JsString) -> Option<JsValue> {
        let context = &mut self.runtime.context;
        let holder =
            lineage(&owner.to_object(context).ok()?).find(|object| own(object, name).is_some())?;
        let found = own_property(&holder, &name.clone().into(), context).ok()??;
        found.value().cloned().or_else(|| {
            let is_harmless = |getter: &JsObject| {
                getter.is::<NativeFunctionObject>() || self.scope.is_reader(name, getter)
            };
            found.get()?.as_object().filter(is_harmless)?.call(owner, &[], context).ok()
        })
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// What comes before the `.` or `?.` that ends `text`, unless that is part of `...`.
fn owner_text(text: &str) -> Option<&str> {
    let owner = text.strip_suffix('.').filter(|owner| !owner.ends_with('.'))?;
    Some(owner.strip_suffix('?').unwrap_or(owner).trim_end())
}

/// An object and its prototypes, up to the first proxy.
fn lineage(object: &JsObject) -> impl Iterator<Item = JsObject> + use<> {
    reflect::lineage(object).take_while(|object| !object.is::<Proxy>())
}

fn keys(object: &JsObject) -> Vec<String> {
    let keys = lineage(object).flat_map(|object| object.borrow().shape().keys());
    let name =
        |key| if let PropertyKey::String(name) = key { name.to_std_string().ok() } else { None };
    keys.filter_map(name).collect()
}
