//! What a host's `inspect` and error messages need to see, without running any JavaScript.

use std::iter;

use crate::builtins::array_buffer::SharedArrayBuffer;
use crate::builtins::dataview::DataView;
use crate::builtins::error::Error;
use crate::builtins::function::OrdinaryFunction;
use crate::builtins::function::arguments::{MappedArguments, UnmappedArguments};
use crate::builtins::map::MapIterator;
use crate::builtins::proxy::Proxy;
use crate::builtins::regexp::RegExp;
use crate::builtins::set::SetIterator;
use crate::builtins::typed_array::TypedArray;
use crate::object::builtins::JsPromise;
use crate::property::{PropertyDescriptor, PropertyKey, PropertyNameKind};
use crate::{JsObject, JsString, JsSymbol, JsValue, Module, js_string};

/// The syntax that a function was written with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FunctionSyntax {
    /// A function, an arrow function or a method.
    Plain,
    /// `class`
    Class,
    /// `async function`
    Async,
    /// `function*`
    Generator,
    /// `async function*`
    AsyncGenerator,
}

/// What a `Map` or `Set` iterator has yet to give.
#[derive(Debug, Clone)]
pub enum RemainingEntries {
    /// From `keys()` or `values()`.
    Values(Vec<JsValue>),
    /// From `entries()`.
    Pairs(Vec<(JsValue, JsValue)>),
}

impl RemainingEntries {
    pub(crate) fn new(kind: PropertyNameKind, pairs: Vec<(JsValue, JsValue)>) -> Self {
        match kind {
            PropertyNameKind::Key => Self::Values(pairs.into_iter().map(|pair| pair.0).collect()),
            PropertyNameKind::Value => Self::Values(pairs.into_iter().map(|pair| pair.1).collect()),
            PropertyNameKind::KeyAndValue => Self::Pairs(pairs),
        }
    }
}

impl SharedArrayBuffer {
    /// Where its memory is, which is the same for every buffer that shares that.
    #[must_use]
    pub fn address(&self) -> usize {
        self.as_ptr().addr()
    }
}

impl JsObject {
    /// Whether it is a typed array or a `DataView` that grows and shrinks with its buffer.
    #[must_use]
    pub fn tracks_length(&self) -> bool {
        self.downcast_ref::<TypedArray>().is_some_and(|array| array.is_auto_length())
            || self.downcast_ref::<DataView>().is_some_and(|view| view.byte_length.is_none())
    }

    /// The source and the flags that a regular expression was made from.
    #[must_use]
    pub fn regexp_parts(&self) -> Option<[JsString; 2]> {
        let regexp = self.downcast_ref::<RegExp>()?;
        Some([regexp.original_source().clone(), regexp.original_flags().clone()])
    }

    /// The target and the handler of a proxy. `None` for a revoked proxy and any other object.
    #[must_use]
    pub fn proxy_parts(&self) -> Option<(JsObject, JsObject)> {
        self.downcast_ref::<Proxy>()?.data.clone()
    }

    /// How this function was written. `None` unless it was written in JavaScript.
    #[must_use]
    pub fn function_syntax(&self) -> Option<FunctionSyntax> {
        let code = &self.downcast_ref::<OrdinaryFunction>()?.code;
        Some(match (code.is_async(), code.is_generator()) {
            (true, true) => FunctionSyntax::AsyncGenerator,
            (true, false) => FunctionSyntax::Async,
            (false, true) => FunctionSyntax::Generator,
            (false, false) if code.is_class_constructor() => FunctionSyntax::Class,
            (false, false) => FunctionSyntax::Plain,
        })
    }

    /// Whether this is a function's `arguments`.
    #[must_use]
    pub fn is_arguments(&self) -> bool {
        self.is::<MappedArguments>() || self.is::<UnmappedArguments>()
    }

    /// What this `Map` or `Set` iterator has yet to give. It does not advance.
    #[must_use]
    pub fn remaining_entries(&self) -> Option<RemainingEntries> {
        let of_set = || Some(self.downcast_ref::<SetIterator>()?.remaining());
        self.downcast_ref::<MapIterator>().map(|iterator| iterator.remaining()).or_else(of_set)
    }

    /// The value of an own data property, unless native code is changing the object right now.
    pub(crate) fn peek_own(&self, key: &PropertyKey) -> Option<JsValue> {
        self.peek_own_descriptor(key)?.value().cloned()
    }

    pub(crate) fn peek_own_descriptor(&self, key: &PropertyKey) -> Option<PropertyDescriptor> {
        self.try_borrow().ok()?.properties().get(key)
    }

    pub(crate) fn peek_descriptor(&self, key: &PropertyKey) -> Option<PropertyDescriptor> {
        self.lineage().find_map(|object| object.peek_own_descriptor(key))
    }

    pub(crate) fn peek_extensible(&self) -> bool {
        self.try_borrow().is_ok_and(|object| object.extensible)
    }

    /// This object and its nearest prototypes.
    fn lineage(&self) -> impl Iterator<Item = JsObject> {
        let prototype = |object: &JsObject| object.try_borrow().ok()?.prototype();
        iter::successors(Some(self.clone()), prototype).take(32)
    }

    /// The value of an own or inherited data property.
    pub(crate) fn peek(&self, key: impl Into<PropertyKey>) -> Option<JsValue> {
        self.peek_descriptor(&key.into())?.value().cloned()
    }

    /// This function's `name`, unless that is empty.
    pub(crate) fn peek_name(&self) -> Option<JsString> {
        self.peek_own(&js_string!("name").into())?.as_string().filter(|name| !name.is_empty())
    }

    /// The name of this object's class, such as `Array`, or of its namespace, such as `JSON`.
    pub(crate) fn class_name(&self) -> JsString {
        let (tag, constructor) =
            (JsSymbol::to_string_tag().into(), js_string!("constructor").into());
        let name = self.lineage().find_map(|object| {
            let class = || object.peek_own(&constructor)?.as_object()?.peek_name();
            class().or_else(|| object.peek_own(&tag)?.as_string())
        });
        name.unwrap_or(js_string!("Object"))
    }

    fn describe(&self) -> String {
        let text = |key| Some(self.peek(js_string!(key))?.as_string()?.to_std_string_lossy());
        let function = self.try_borrow().ok().and_then(|_| self.downcast_ref::<OrdinaryFunction>());
        let source =
            function.as_ref().and_then(|f| f.code.source_info.text_spanned().to_code_points());
        if let Some(source) = source {
            String::from_utf16_lossy(source)
        } else if self.is_callable() {
            format!("function {}() {{ [native code] }}", text("name").unwrap_or_default())
        } else if self.is::<Error>() {
            let parts = ["name", "message"].into_iter().filter_map(text);
            parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
        } else if self.is_array() {
            "[object Array]".into()
        } else {
            format!("#<{}>", self.class_name().display_lossy())
        }
    }
}

impl JsValue {
    /// This value as V8 writes it into an error message: `#<Map>`, `undefined`, `12`.
    #[must_use]
    pub fn describe(&self) -> String {
        if let Some(object) = self.as_object() {
            object.describe()
        } else if let Some(string) = self.as_string() {
            string.to_std_string_lossy()
        } else if let Some(bigint) = self.as_bigint() {
            bigint.to_string()
        } else {
            self.display().to_string()
        }
    }
}

impl JsPromise {
    /// Keeps a later rejection of this promise from being reported to the rejection tracker.
    pub fn mark_handled(&self) {
        self.borrow_mut().data_mut().handled = true;
    }
}

impl Module {
    /// Whether this module's own code has a top-level `await`.
    #[must_use]
    pub fn has_top_level_await(&self) -> bool {
        self.kind().as_source_text().is_some_and(|module| module.has_top_level_await())
    }
}
