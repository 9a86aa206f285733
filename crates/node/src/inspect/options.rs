//! The options of `util.inspect`, and their passage to and from scripts.

use boa_engine::object::builtins::JsFunction;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use jsrun_host::bind::{Members, reflect, utf8};

use super::Shared;

/// How readily entries share a line.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Compact {
    /// `compact: true`: closing brackets trail the last entry.
    Always,
    /// `compact: false`: every entry has its own line.
    Never,
    /// This many innermost levels go on one line where they fit.
    Levels(f64),
}

/// The order of an object's entries.
#[derive(Clone)]
pub(crate) enum Order {
    Insertion,
    Alphabetical,
    By(JsFunction),
}

/// Which getters are called.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Getters {
    None,
    All,
    WithoutSetter,
    WithSetter,
}

/// Each field is the option of that name in Node's manual. An absent limit is `null` there.
#[derive(Clone)]
pub(crate) struct Options {
    pub show_hidden: bool,
    pub depth: Option<f64>,
    pub colors: bool,
    pub custom_inspect: bool,
    pub show_proxy: bool,
    pub max_array_length: f64,
    pub max_string_length: f64,
    pub break_length: f64,
    pub compact: Compact,
    pub sorted: Order,
    pub getters: Getters,
    pub numeric_separator: bool,
    /// A script's replacement for the colouring function.
    pub stylize: Option<JsFunction>,
    /// Options that mean nothing here, kept for custom inspect functions.
    pub extra: Vec<(JsString, JsValue)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            show_hidden: false,
            depth: Some(2.0),
            colors: false,
            custom_inspect: true,
            show_proxy: false,
            max_array_length: 100.0,
            max_string_length: 10_000.0,
            break_length: 80.0,
            compact: Compact::Levels(3.0),
            sorted: Order::Insertion,
            getters: Getters::None,
            numeric_separator: false,
            stylize: None,
            extra: Vec::new(),
        }
    }
}

impl Options {
    /// The defaults, with what the script has changed in `util.inspect.defaultOptions`.
    pub(crate) fn current(context: &mut Context) -> JsResult<Self> {
        let mut options = Self::default();
        if let Some(defaults) = Shared::defaults_if_exposed(context) {
            options.read(&defaults, context)?;
        }
        Ok(options)
    }

    /// Takes over the options that `source` has.
    pub(crate) fn read(&mut self, source: &JsObject, context: &mut Context) -> JsResult<()> {
        for key in reflect::enumerable_keys(source, context)? {
            if let PropertyKey::String(name) = &key {
                let value = source.get(key.clone(), context)?;
                self.set(name, value, context)?;
            }
        }
        Ok(())
    }

    /// Sets one option by the name that scripts know it by.
    pub(super) fn set(
        &mut self,
        name: &JsString,
        value: JsValue,
        context: &mut Context,
    ) -> JsResult<()> {
        let mut limit =
            || (!value.is_null_or_undefined()).then(|| value.to_number(context)).transpose();
        match utf8(name).as_str() {
            "showHidden" => self.show_hidden = value.to_boolean(),
            "depth" => self.depth = limit()?,
            "colors" => self.colors = value.to_boolean(),
            "customInspect" => self.custom_inspect = value.to_boolean(),
            "showProxy" => self.show_proxy = value.to_boolean(),
            "maxArrayLength" => self.max_array_length = limit()?.unwrap_or(f64::INFINITY),
            "maxStringLength" => self.max_string_length = limit()?.unwrap_or(f64::INFINITY),
            "breakLength" => self.break_length = value.to_number(context)?,
            "numericSeparator" => self.numeric_separator = value.to_boolean(),
            "stylize" => self.stylize = value.as_function(),
            "compact" => {
                self.compact = match (value.as_boolean(), value.as_number()) {
                    (Some(true), _) => Compact::Always,
                    (_, Some(levels)) => Compact::Levels(levels),
                    _ => Compact::Never,
                }
            }
            "sorted" => {
                self.sorted = match value.as_function() {
                    Some(compare) => Order::By(compare),
                    None if value.to_boolean() => Order::Alphabetical,
                    None => Order::Insertion,
                }
            }
            "getters" => {
                self.getters = match value.as_string() {
                    Some(which) if which == "get" => Getters::WithoutSetter,
                    Some(which) if which == "set" => Getters::WithSetter,
                    _ if value.as_boolean() == Some(true) => Getters::All,
                    _ => Getters::None,
                }
            }
            _ => self.extra.push((name.clone(), value)),
        }
        Ok(())
    }

    /// Adds every option but `stylize` to an object.
    pub(super) fn write<'a>(&self, target: Members<'a>) -> Members<'a> {
        let compact = match self.compact {
            Compact::Always => true.into(),
            Compact::Never => false.into(),
            Compact::Levels(levels) => levels.into(),
        };
        let sorted = match &self.sorted {
            Order::Insertion => false.into(),
            Order::Alphabetical => true.into(),
            Order::By(compare) => compare.clone().into(),
        };
        let getters = match self.getters {
            Getters::None => false.into(),
            Getters::All => true.into(),
            Getters::WithoutSetter => js_string!("get").into(),
            Getters::WithSetter => js_string!("set").into(),
        };
        let known: [(JsString, JsValue); 12] = [
            (js_string!("showHidden"), self.show_hidden.into()),
            (js_string!("depth"), self.depth.map_or(JsValue::null(), JsValue::from)),
            (js_string!("colors"), self.colors.into()),
            (js_string!("customInspect"), self.custom_inspect.into()),
            (js_string!("showProxy"), self.show_proxy.into()),
            (js_string!("maxArrayLength"), self.max_array_length.into()),
            (js_string!("maxStringLength"), self.max_string_length.into()),
            (js_string!("breakLength"), self.break_length.into()),
            (js_string!("compact"), compact),
            (js_string!("sorted"), sorted),
            (js_string!("getters"), getters),
            (js_string!("numericSeparator"), self.numeric_separator.into()),
        ];
        let all = known.into_iter().chain(self.extra.iter().cloned());
        all.fold(target, |target, (name, value)| target.keyed(name, value))
    }

    /// How many of a collection's `count` items are shown.
    pub(super) fn shown_of(&self, count: u64) -> u64 {
        count.min(self.max_array_length as u64)
    }
}
