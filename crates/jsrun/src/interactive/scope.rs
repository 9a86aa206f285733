//! The names that inputs declare.
//!
//! Each input runs in a block of its own, and exposes its declarations as accessors of the global
//! object. So a name can be declared again, and a declaration that fails leaves no trace.
//!
//! A name such as `setTimeout` must not change for modules, so it goes on another object. An input
//! that mentions it gets a copy, which is kept up to date. Only once some input assigns to the name
//! does it take a `with` statement, which makes all code in it slow.

use std::cell::RefCell;

use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, Source};
use jsrun_host::bind::{self, Members};
use rustc_hash::{FxHashMap, FxHashSet};

/// Global variables, which are no properties of `globalThis`.
const SHADOWS: &str = "__jsrun_shadows";
const FOLLOW: &str = "__jsrun_follow";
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
    /// The names that any input assigns to.
    assigned: RefCell<FxHashSet<String>>,
    /// The functions that set the copies of each name.
    copies: RefCell<FxHashMap<JsString, Vec<JsObject>>>,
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

        let names = format!("{SHADOWS}, {EXPOSE}, {FOLLOW}");
        let declare = format!("let {names}; (...all) => [{names}] = all");
        let assign = context.eval(Source::from_bytes(&declare))?.to_object(context)?;
        let expose = bind::function("expose", 3, expose, context);
        let all = [shadows.clone(), expose, bind::function("follow", 2, follow, context)];
        assign.call(&JsValue::undefined(), &all.map(JsValue::from), context)?;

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
            assigned: RefCell::default(),
            copies: RefCell::default(),
            recalled,
        })
    }

    /// The objects that hold names, the one that comes first first.
    pub fn holders(&self) -> [JsObject; 2] {
        [self.shadows.clone(), self.global.clone()]
    }

    /// `statement`, which assigns to these names, made to see the names that hide built-in ones.
    pub fn enclose(&self, statement: String, assigned: Vec<String>) -> String {
        self.assigned.borrow_mut().extend(assigned);
        let names = self.shadows.borrow().shape().keys().into_iter().map(|key| key.to_string());
        let names: Vec<_> = names.filter(|name| statement.contains(name)).collect();
        let can_copy = |name: &String| {
            !self.assigned.borrow().contains(name)
                && self.is_concluded(&self.shadows, &name.as_str().into())
        };
        if !names.iter().all(can_copy) {
            return format!("with ({SHADOWS}) {statement}");
        }
        names.iter().fold(statement, |inner, name| {
            format!(
                "{{let {name} = {SHADOWS}.{name}; {FOLLOW}('{name}', (_) => {name} = _);{inner}}}"
            )
        })
    }

    /// Whether `holder` has a declaration of this name, from an input that is over.
    fn is_concluded(&self, holder: &JsObject, name: &JsString) -> bool {
        let getter = own(holder, name).and_then(|property| property.get()?.as_object());
        getter.is_some_and(|getter| self.is_reader(name, &getter))
    }

    fn update_copies(
        &self,
        name: &JsString,
        value: &JsValue,
        context: &mut Context,
    ) -> JsResult<()> {
        let setters = self.copies.borrow().get(name).cloned().unwrap_or_default();
        let value = std::slice::from_ref(value);
        setters.iter().try_for_each(|set| set.call(&JsValue::undefined(), value, context).map(drop))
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
            if self.is_concluded(&holder, &name) {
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
                    self.update_copies(&name, &value, context)?;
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
    let setter = match holder == scope.shadows {
        true => bind::closure("", (name.clone(), set.clone()), set_with_copies, context),
        false => set.clone(),
    };
    let accessor = PropertyDescriptor::builder().get(get.clone()).set(setter);
    holder.define_property_or_throw(
        name.clone(),
        accessor.enumerable(false).configurable(true),
        context,
    )?;
    let accessors = Accessors { get, set };
    scope.fresh.borrow_mut().push(Declaration { name, accessors, holder, replaced });
    Ok(JsValue::undefined())
}

fn set_with_copies(
    this: &JsValue,
    arguments: &[JsValue],
    (name, set): &(JsString, JsObject),
    context: &mut Context,
) -> JsResult<JsValue> {
    set.call(this, arguments, context)?;
    bind::local(context, Scope::new)?.update_copies(
        name,
        arguments.get_or_undefined(0),
        context,
    )?;
    Ok(JsValue::undefined())
}

/// `follow(name, set)`, for a copy of a name.
fn follow(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let name = arguments.get_or_undefined(0).to_string(context)?;
    let set = bind::errors::expect_function("set", arguments.get_or_undefined(1), context)?;
    bind::local(context, Scope::new)?.copies.borrow_mut().entry(name).or_default().push(set);
    Ok(JsValue::undefined())
}
