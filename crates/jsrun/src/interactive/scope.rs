//! The names that inputs declare.
//!
//! Each input runs in a block of its own inside `with (scope)`, and exposes its declarations as
//! accessors of that object. So a name can be declared again, a declaration that fails leaves no
//! trace, and `const setTimeout = …` at the prompt does not change what modules see.

use std::cell::RefCell;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, Source};
use rustc_hash::FxHashMap;

use crate::bind;

/// Global constants, which are no properties of `globalThis`.
pub(super) const SCOPE: &str = "__jsrun_scope";
pub(super) const EXPOSE: &str = "__jsrun_expose";

pub(super) struct Scope {
    pub object: JsObject,
    /// What the running input has exposed.
    fresh: RefCell<Vec<Declaration>>,
    /// The setters of earlier declarations of each name, which functions from then still read.
    superseded: RefCell<FxHashMap<JsString, Vec<JsObject>>>,
    /// The values last given to `_` and `_error`.
    recalled: RefCell<FxHashMap<&'static str, JsValue>>,
}

pub(super) struct Declaration {
    name: JsString,
    get: JsObject,
    hidden: Option<PropertyDescriptor>,
}

impl Scope {
    pub fn new(context: &mut Context) -> JsResult<Self> {
        let object = JsObject::with_null_proto();
        let declare = format!("let {SCOPE}, {EXPOSE}; (both) => [{SCOPE}, {EXPOSE}] = both");
        let assign = context.eval(Source::from_bytes(&declare))?.to_object(context)?;
        let both =
            [object.clone(), bind::function("expose", 3, expose, context)].map(JsValue::from);
        assign.call(&JsValue::undefined(), &[JsArray::from_iter(both, context).into()], context)?;

        let recalled = ["_", "_error"].map(|name| (name, JsValue::undefined()));
        for (name, value) in &recalled {
            object.create_data_property(JsString::from(*name), value.clone(), context)?;
        }
        let recalled = RefCell::new(recalled.into_iter().collect());
        Ok(Self { object, fresh: RefCell::default(), superseded: RefCell::default(), recalled })
    }

    pub fn take_fresh(&self) -> Vec<Declaration> {
        self.fresh.take()
    }

    /// Lets the global variable of this name show through.
    pub fn forget(&self, name: &str, context: &mut Context) -> JsResult<()> {
        self.object.delete_property_or_throw(JsString::from(name), context).map(drop)
    }

    /// Concludes an input: what it never initialised is undone, and the rest replaces the old.
    pub fn commit(&self, declarations: Vec<Declaration>, context: &mut Context) -> JsResult<()> {
        for Declaration { name, get, hidden } in declarations {
            match (get.call(&JsValue::undefined(), &[], context), hidden) {
                (Err(_), Some(hidden)) => _ = self.object.insert_property(name, hidden),
                (Err(_), None) => _ = self.object.delete_property_or_throw(name, context)?,
                (Ok(value), hidden) => {
                    let mut superseded = self.superseded.borrow_mut();
                    let setters = superseded.entry(name).or_default();
                    setters.extend(hidden.and_then(|hidden| hidden.set()?.as_callable()));
                    let setters = setters.clone();
                    drop(superseded);
                    for set in setters {
                        // A constant refuses, and keeps its value.
                        set.call(&JsValue::undefined(), std::slice::from_ref(&value), context).ok();
                    }
                }
            }
        }
        Ok(())
    }

    /// Sets `_` or `_error`, unless the user has taken the name.
    pub fn recall(&self, name: &'static str, value: &JsValue) {
        let key = JsString::from(name);
        let current = self.own(key.clone()).and_then(|property| property.value().cloned());
        let mut recalled = self.recalled.borrow_mut();
        if current
            .zip(recalled.get(name))
            .is_some_and(|(now, ours)| JsValue::same_value(&now, ours))
        {
            recalled.insert(name, value.clone());
            let data = PropertyDescriptor::builder().value(value.clone()).writable(true);
            self.object.insert_property(key, data.enumerable(true).configurable(true));
        }
    }

    fn own(&self, name: JsString) -> Option<PropertyDescriptor> {
        self.object.borrow().properties().get(&PropertyKey::from(name))
    }
}

/// `expose(name, get, set)`.
fn expose(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let scope = bind::local(context, Scope::new)?;
    let name = arguments.get_or_undefined(0).to_string(context)?;
    let get = bind::errors::expect_function("get", arguments.get_or_undefined(1), context)?;
    let set = bind::errors::expect_function("set", arguments.get_or_undefined(2), context)?;
    let hidden = scope.own(name.clone());
    let accessor = PropertyDescriptor::builder().get(get.clone()).set(set);
    scope.object.insert_property(name.clone(), accessor.enumerable(true).configurable(true));
    scope.fresh.borrow_mut().push(Declaration { name, get, hidden });
    Ok(JsValue::undefined())
}
