//! What an object is called: its class and its `Symbol.toStringTag`.

use boa_engine::property::PropertyKey;
use boa_engine::{JsObject, JsResult, JsSymbol, JsValue, js_string};
use jsrun_host::bind::reflect::{self, Kind};
use jsrun_host::bind::{self, utf8};

use super::options::Options;
use super::printer::Printer;

/// The names of an object.
pub(super) struct Identity {
    /// The name of its constructor. It has none if its prototype is null.
    pub class: Option<String>,
    pub tag: Option<String>,
}

impl Identity {
    pub(super) fn is(&self, class: &str) -> bool {
        self.class.as_deref() == Some(class)
    }

    /// ` [Tag]`, unless the tag only repeats `class`.
    pub(super) fn tag_beside(&self, class: Option<&str>) -> String {
        let tag = self.tag.as_deref().filter(|&tag| Some(tag) != class);
        tag.map(|tag| format!(" [{tag}]")).unwrap_or_default()
    }

    /// `Queue(3) [Set]`, or `[Set(3): null prototype]` from the name of the built-in class.
    pub(super) fn label(&self, built_in: &str, size: Option<u64>) -> String {
        let size = size.map(|size| format!("({size})")).unwrap_or_default();
        match &self.class {
            // `Intl.Collator` says all that `Collator` does.
            Some(class)
                if let Some(tag) = &self.tag
                    && tag.strip_suffix(class).is_some_and(|space| space.ends_with('.')) =>
            {
                format!("{tag}{size}")
            }
            Some(class) => format!("{class}{size}{}", self.tag_beside(Some(class))),
            None => {
                format!("[{built_in}{size}: null prototype]{}", self.tag_beside(Some(built_in)))
            }
        }
    }

    /// What stands for an object that is too deep to show.
    pub(super) fn abbreviated(&self, kind: Kind) -> String {
        let label =
            self.label(if kind == Kind::Namespace { "Object" } else { kind.class_name() }, None);
        if self.class.is_some() { format!("[{label}]") } else { label }
    }
}

impl Printer<'_> {
    pub(super) fn identify(&mut self, object: &JsObject) -> JsResult<Identity> {
        Ok(Identity { class: self.class_of(object)?, tag: self.tag_of(object)? })
    }

    /// Each object of the lineage that no constructor claims puts its kind around the next one's
    /// name, as in `Object <Array <Queue>>`.
    fn class_of(&mut self, object: &JsObject) -> JsResult<Option<String>> {
        let (mut current, mut opened, mut count) = (object.clone(), String::new(), 0);
        let innermost = loop {
            match (self.claimant(&current)?, current.prototype()) {
                (Some(name), _) if count == 0 => return Ok(Some(name)),
                (Some(name), _) => break name,
                (None, None) if count == 0 => return Ok(None),
                (None, None) => {
                    let (custom_inspect, depth) = (false, Some(-1.0));
                    let options = Options { custom_inspect, depth, ..self.options.clone() };
                    break Printer::new(&options, self.context).value(&current.into())?;
                }
                (None, Some(next)) => {
                    opened.extend([Kind::of(&current).class_name(), " <"]);
                    (current, count) = (next, count + 1);
                }
            }
            if self.too_deep_at(self.level + count - 1) {
                break "Complex prototype".into();
            }
            bind::descend(self.context)?;
        };
        Ok(Some(opened + &innermost + &">".repeat(count)))
    }

    /// The name of the nearest constructor that has one and counts `object` as an instance.
    fn claimant(&mut self, object: &JsObject) -> JsResult<Option<String>> {
        let mut names = reflect::lineage(object).map(|holder| -> JsResult<_> {
            if let Some(name) = self.common_class(&holder).filter(|_| holder != *object) {
                return Ok(name.to_owned());
            }
            let class =
                reflect::own_value(&holder, &js_string!("constructor").into(), self.context)?;
            let Some(class) = class.filter(JsValue::is_callable) else { return Ok(String::new()) };
            let instance = object.clone().into();
            match self
                .attempt(|it| JsValue::ordinary_has_instance(&class, &instance, it.context))?
            {
                Some(true) => {
                    let name =
                        class.to_object(self.context)?.get(js_string!("name"), self.context)?;
                    self.coerce(&name)
                }
                _ => Ok(String::new()),
            }
        });
        names.find(|name| !name.as_ref().is_ok_and(String::is_empty)).transpose()
    }

    /// The most used prototypes are known by sight, whatever their `constructor` says.
    fn common_class(&self, prototype: &JsObject) -> Option<&'static str> {
        let classes = self.context.intrinsics().constructors();
        let common = [
            (classes.object(), "Object"),
            (classes.array(), "Array"),
            (classes.function(), "Function"),
        ];
        common.into_iter().find(|(class, _)| class.prototype() == *prototype).map(|(_, name)| name)
    }

    fn tag_of(&mut self, object: &JsObject) -> JsResult<Option<String>> {
        let key = PropertyKey::from(JsSymbol::to_string_tag());
        let tag = self.attempt(|this| object.get(key.clone(), this.context))?;
        let Some(tag) = tag.and_then(|tag| tag.as_string()).filter(|tag| !tag.is_empty()) else {
            return Ok(None);
        };
        let own = reflect::own_property(object, &key, self.context)?;
        let listed =
            own.is_some_and(|own| self.options.show_hidden || own.enumerable() == Some(true));
        Ok((!listed).then(|| utf8(&tag)))
    }

    /// Runs a step that the output can do without, should a script make it throw.
    pub(super) fn attempt<T>(
        &mut self,
        step: impl FnOnce(&mut Self) -> JsResult<T>,
    ) -> JsResult<Option<T>> {
        match step(self) {
            Ok(result) => Ok(Some(result)),
            Err(error) => error.into_opaque(self.context).map(|_| None),
        }
    }
}
