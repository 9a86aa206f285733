//! The commonest errors, worded as V8 words them.

mod subjects;

pub(crate) use subjects::Subjects;

use boa_ast::scope::{BindingLocator, BindingLocatorScope};

use crate::environments::Environment;
use crate::property::PropertyKey;
use crate::{Context, JsError, JsObject, JsString, JsValue, js_error};

/// A value with its type, as in `string "a"`.
fn typed(value: &JsValue) -> String {
    match value.type_of() {
        "string" => format!("string \"{}\"", value.describe()),
        kind @ ("number" | "boolean") => format!("{kind} {}", value.describe()),
        _ if value.is_null() => "object null".into(),
        kind => kind.into(),
    }
}

pub(crate) fn key(key: &PropertyKey) -> String {
    JsValue::from(key.clone()).describe()
}

#[cold]
pub(crate) fn not_a_function(value: &JsValue) -> JsError {
    js_error!(TypeError: "{} is not a function", typed(value))
}

#[cold]
pub(crate) fn not_a_constructor(value: &JsValue) -> JsError {
    js_error!(TypeError: "{} is not a constructor", value.describe())
}

#[cold]
pub(crate) fn not_iterable(value: &JsValue) -> JsError {
    js_error!(TypeError: "{} is not iterable (cannot read property Symbol(Symbol.iterator))", typed(value))
}

#[cold]
pub(crate) fn requires_new(class: &JsString) -> JsError {
    js_error!(TypeError: "Constructor {} requires 'new'", class.display_lossy())
}

#[cold]
pub(crate) fn incompatible(method: &str, this: &JsValue) -> JsError {
    js_error!(TypeError: "Method {} called on incompatible receiver {}", method, this.describe())
}

#[cold]
pub(crate) fn cannot_read(base: &JsValue, key: &JsValue) -> JsError {
    js_error!(TypeError: "Cannot read properties of {} (reading '{}')", base.describe(), key.describe())
}

#[cold]
pub(crate) fn cannot_set(base: &JsValue, key: &JsValue) -> JsError {
    js_error!(TypeError: "Cannot set properties of {} (setting '{}')", base.describe(), key.describe())
}

#[cold]
pub(crate) fn cannot_destructure(value: &JsValue) -> JsError {
    js_error!(TypeError: "Cannot destructure '{0}' as it is {0}.", value.describe())
}

#[cold]
pub(crate) fn uninitialized(name: &JsString) -> String {
    format!("Cannot access '{}' before initialization", name.display_lossy())
}

/// Whether `locator` is a declared variable, rather than a property of a global or `with` object.
pub(crate) fn is_declared(locator: &BindingLocator, context: &Context) -> bool {
    match locator.scope() {
        BindingLocatorScope::GlobalObject => false,
        BindingLocatorScope::GlobalDeclarative => true,
        BindingLocatorScope::Stack(index) => {
            matches!(context.environment_expect(index), Environment::Declarative(_))
        }
    }
}

/// Explains why a variable has no value.
#[cold]
pub(crate) fn unavailable(locator: &BindingLocator, context: &Context) -> JsError {
    if is_declared(locator, context) {
        js_error!(ReferenceError: "{}", uninitialized(locator.name()))
    } else {
        js_error!(ReferenceError: "{} is not defined", locator.name().display_lossy())
    }
}

/// Explains why `receiver[key] = …` was refused.
#[cold]
pub(crate) fn refused_set(receiver: &JsValue, key: &PropertyKey) -> JsError {
    let (name, shown) = (self::key(key), receiver.describe());
    let Some(object) = receiver.as_object() else {
        if receiver.is_string() && (matches!(key, PropertyKey::Index(_)) || name == "length") {
            return js_error!(TypeError: "Cannot assign to read only property '{}' of string '{}'", name, shown);
        }
        return js_error!(TypeError: "Cannot create property '{}' on {} '{}'", name, receiver.type_of(), shown);
    };
    match object.peek_descriptor(key) {
        _ if object.proxy_parts().is_some() => {
            js_error!(TypeError: "'set' on proxy: trap returned falsish for property '{}'", name)
        }
        Some(found) if found.is_accessor_descriptor() => {
            js_error!(TypeError: "Cannot set property {} of {} which has only a getter", name, shown)
        }
        found
            if found.as_ref().is_none_or(|found| found.writable() == Some(true))
                && !object.peek_extensible() =>
        {
            js_error!(TypeError: "Cannot add property {}, object is not extensible", name)
        }
        _ => {
            js_error!(TypeError: "Cannot assign to read only property '{}' of {} '{}'", name, receiver.type_of(), shown)
        }
    }
}

/// Explains why defining `key` on `object` was refused.
#[cold]
pub(crate) fn refused_define(object: &JsObject, key: &PropertyKey) -> JsError {
    let name = self::key(key);
    if object.proxy_parts().is_some() {
        js_error!(TypeError: "'defineProperty' on proxy: trap returned falsish for property '{}'", name)
    } else if object.peek_extensible() || object.peek_own_descriptor(key).is_some() {
        js_error!(TypeError: "Cannot redefine property: {}", name)
    } else {
        js_error!(TypeError: "Cannot define property {}, object is not extensible", name)
    }
}

#[cold]
pub(crate) fn refused_delete(object: &JsObject, key: &PropertyKey) -> JsError {
    let name = self::key(key);
    if object.proxy_parts().is_some() {
        js_error!(TypeError: "'deleteProperty' on proxy: trap returned falsish for property '{}'", name)
    } else {
        js_error!(TypeError: "Cannot delete property '{}' of {}", name, JsValue::from(object.clone()).describe())
    }
}
