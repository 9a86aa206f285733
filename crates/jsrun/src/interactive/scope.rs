//! The names that inputs declare.
//!
//! Each input runs in a block of its own, and exposes its declarations as accessors of the global
//! object. So a name can be declared again, and a declaration that fails leaves no trace.
//!
//! A name such as `setTimeout` must not change for modules. It goes on another object, which only
//! the inputs that mention it see, by `with`: that statement makes all code in it slow.

use std::cell::RefCell;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, Source};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bind::{self, Members};

/// Global variables, which are no properties of `globalThis`.
const SHADOWS: &str = "__jsrun_shadows";
pub(super) const EXPOSE: &str = "__jsrun_expose";

pub(super) struct Scope {
    global: JsObject,
    shadows: JsObject,
    /// The globals that every script has.
    built_in: FxHashSet<PropertyKey>,
    /// What the running input has exposed.
    fresh: RefCell<Vec<Declaration>>,
    /// Every declaration of each name, oldest first. Functions from back then still read the old.
    history: RefCell<FxHashMap<JsString, Vec<Accessors>>>,
    /// The values last given to `_` and `_error`.
    recalled: RefCell<FxHashMap<&'static str, JsValue>>,
}

#[derive(Clone)]
struct Accessors {
    get: JsObject,
    set: JsObject,
}

pub(super) struct Declaration {
    name: JsString,
    accessors: Accessors,
    holder: JsObject,
    replaced: Option<PropertyDescriptor>,
}

impl Scope {
    pub fn new(context: &mut Context) -> JsResult<Self> {
        let (global, shadows) = (context.global_object(), JsObject::with_null_proto());
        let built_in = global.own_property_keys(context)?.into_iter().collect();

        let declare = format!("let {SHADOWS}, {EXPOSE}; (both) => [{SHADOWS}, {EXPOSE}] = both");
        let assign = context.eval(Source::from_bytes(&declare))?.to_object(context)?;
        let both =
            [shadows.clone(), bind::function("expose", 3, expose, context)].map(JsValue::from);
        assign.call(&JsValue::undefined(), &[JsArray::from_iter(both, context).into()], context)?;

        let recalled = ["_", "_error"].map(|name| (name, JsValue::undefined()));
        for (name, value) in &recalled {
            Members::of(&global, context).hidden().value(name, value.clone());
        }
        let recalled = RefCell::new(recalled.into_iter().collect());
        Ok(Self {
            global,
            shadows,
            built_in,
            fresh: RefCell::default(),
            history: RefCell::default(),
            recalled,
        })
    }

    /// The objects that hold names, the one that comes first first.
    pub fn holders(&self) -> [JsObject; 2] {
        [self.shadows.clone(), self.global.clone()]
    }

    /// `statement`, made to see the names that hide built-in ones.
    pub fn enclose(&self, statement: String) -> String {
        let shadows = self.shadows.borrow().shape().keys();
        let is_needed = shadows.iter().any(|name| statement.contains(&name.to_string()));
        if is_needed { format!("with ({SHADOWS}) {statement}") } else { statement }
    }

    /// Whether `getter` does nothing but read a declaration of `name`.
    pub fn is_reader(&self, name: &JsString, getter: &JsObject) -> bool {
        self.history.borrow().get(name).is_some_and(|all| all.iter().any(|old| old.get == *getter))
    }

    pub fn take_fresh(&self) -> Vec<Declaration> {
        self.fresh.take()
    }

    /// Makes way for a `var` of this name.
    pub fn forget(&self, name: &str, context: &mut Context) -> JsResult<()> {
        let name = JsString::from(name);
        for holder in self.holders() {
            let getter = own(&holder, &name).and_then(|property| property.get()?.as_object());
            if getter.is_some_and(|getter| self.is_reader(&name, &getter)) {
                holder.delete_property_or_throw(name.clone(), context)?;
            }
        }
        Ok(())
    }

    /// Concludes an input: what it never initialised is undone, and the rest replaces the old.
    pub fn commit(&self, declarations: Vec<Declaration>, context: &mut Context) -> JsResult<()> {
        for Declaration { name, accessors, holder, replaced } in declarations {
            match (accessors.get.call(&JsValue::undefined(), &[], context), replaced) {
                (Err(_), Some(replaced)) => _ = holder.insert_property(name, replaced),
                (Err(_), None) => _ = holder.delete_property_or_throw(name, context)?,
                (Ok(value), _) => {
                    let earlier = self.history.borrow().get(&name).cloned().unwrap_or_default();
                    for Accessors { set, .. } in earlier {
                        // A constant refuses, and keeps its value.
                        set.call(&JsValue::undefined(), std::slice::from_ref(&value), context).ok();
                    }
                    self.history.borrow_mut().entry(name).or_default().push(accessors);
                }
            }
        }
        Ok(())
    }

    /// Sets `_` or `_error`, unless the user has taken the name.
    pub fn recall(&self, name: &'static str, value: &JsValue, context: &Context) {
        let current =
            own(&self.global, &name.into()).and_then(|property| property.value().cloned());
        let mut recalled = self.recalled.borrow_mut();
        if current
            .zip(recalled.get(name))
            .is_some_and(|(now, ours)| JsValue::same_value(&now, ours))
        {
            recalled.insert(name, value.clone());
            Members::of(&self.global, context).hidden().value(name, value.clone());
        }
    }

    fn holder_for(&self, name: &JsString, context: &mut Context) -> JsResult<JsObject> {
        let is_free = match own(&self.global, name) {
            Some(property) => property.configurable() == Some(true),
            None => self.global.is_extensible(context)?,
        };
        let is_free = is_free && !self.built_in.contains(&name.clone().into());
        Ok(if is_free { self.global.clone() } else { self.shadows.clone() })
    }
}

/// A property as it is stored, which runs no getter or trap.
pub(super) fn own(object: &JsObject, name: &JsString) -> Option<PropertyDescriptor> {
    object.borrow().properties().get(&name.clone().into())
}

/// `expose(name, get, set)`.
fn expose(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let scope = bind::local(context, Scope::new)?;
    let name = arguments.get_or_undefined(0).to_string(context)?;
    let get = bind::errors::expect_function("get", arguments.get_or_undefined(1), context)?;
    let set = bind::errors::expect_function("set", arguments.get_or_undefined(2), context)?;
    let holder = scope.holder_for(&name, context)?;
    let replaced = own(&holder, &name);
    let accessor = PropertyDescriptor::builder().get(get.clone()).set(set.clone());
    holder.define_property_or_throw(
        name.clone(),
        accessor.enumerable(false).configurable(true),
        context,
    )?;
    let accessors = Accessors { get, set };
    scope.fresh.borrow_mut().push(Declaration { name, accessors, holder, replaced });
    Ok(JsValue::undefined())
}
