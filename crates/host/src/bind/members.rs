//! Filling an object with properties.

use boa_engine::property::{Attribute, PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, NativeFunction};

use super::Native;

/// Adds writable, configurable properties to an object. They are enumerable, as on a module's
/// exports, until [`Members::hidden`] makes the rest like a class's methods.
pub struct Members<'a> {
    object: JsObject,
    enumerable: bool,
    /// Makes a method.
    make: fn(&str, usize, NativeFunction, &Context) -> JsObject,
    context: &'a Context,
}

impl<'a> Members<'a> {
    /// Starts from `{}`.
    pub fn new(context: &'a Context) -> Self {
        Self::of(&super::object(context), context)
    }

    pub fn of(object: &JsObject, context: &'a Context) -> Self {
        Self { object: object.clone(), enumerable: true, make: super::named, context }
    }

    pub fn hidden(self) -> Self {
        Self { enumerable: false, ..self }
    }

    /// Makes the rest of the methods [`frameless`](super::frameless).
    pub fn frameless(self) -> Self {
        Self { make: super::frameless, ..self }
    }

    pub fn value(self, name: &str, value: impl Into<JsValue>) -> Self {
        self.keyed(JsString::from(name), value)
    }

    /// A value under any key, such as a symbol.
    pub fn keyed(self, key: impl Into<PropertyKey>, value: impl Into<JsValue>) -> Self {
        self.object.insert_property(key, data(value.into(), self.enumerable));
        self
    }

    pub fn method(self, name: &str, length: usize, body: Native) -> Self {
        self.function(name, length, NativeFunction::from_fn_ptr(body))
    }

    /// A method whose body carries plain data.
    pub fn closure(
        self,
        name: &str,
        length: usize,
        body: impl Fn(&JsValue, &[JsValue], &mut Context) -> JsResult<JsValue> + Copy + 'static,
    ) -> Self {
        self.function(name, length, NativeFunction::from_copy_closure(body))
    }

    fn function(self, name: &str, length: usize, body: NativeFunction) -> Self {
        self.object.expect_no_twin();
        let function = (self.make)(name, length, body, self.context);
        self.value(name, function)
    }

    /// An accessor whose two bodies carry plain data.
    pub fn closure_accessor(
        self,
        name: &str,
        get: impl Fn(&JsValue, &[JsValue], &mut Context) -> JsResult<JsValue> + Copy + 'static,
        set: impl Fn(&JsValue, &[JsValue], &mut Context) -> JsResult<JsValue> + Copy + 'static,
    ) -> Self {
        let get = super::named("get", 0, NativeFunction::from_copy_closure(get), self.context);
        let set = super::named("set", 1, NativeFunction::from_copy_closure(set), self.context);
        self.define_accessor(JsString::from(name).into(), get, Some(set))
    }

    /// An accessor with no setter, whose body carries plain data.
    pub fn getter(
        self,
        name: &str,
        get: impl Fn(&JsValue, &mut Context) -> JsResult<JsValue> + Copy + 'static,
    ) -> Self {
        let get = move |this: &JsValue, _: &[JsValue], context: &mut Context| get(this, context);
        let get = boa_engine::NativeFunction::from_copy_closure(get);
        let get = super::named("get", 0, get, self.context);
        self.define_accessor(JsString::from(name).into(), get, None)
    }

    /// Another name for a value that was added before.
    pub fn alias(self, name: &str, of: &str) -> Self {
        let original = self.object.borrow().properties().get(&JsString::from(of).into());
        self.value(name, original.and_then(|it| it.value().cloned()).unwrap_or_default())
    }

    /// Functions of `owner` that Node has and jsrun lacks, each of which throws to say so.
    pub fn unsupported(self, owner: &str, names: &[&str]) -> Self {
        let refuse = |_: &JsValue, _: &[JsValue], name: &JsString, context: &mut Context| {
            Err(super::errors::unsupported(&name.to_std_string_lossy(), context))
        };
        names.iter().fold(self, |members, name| {
            let full_name = JsString::from(format!("{owner}.{name}"));
            let function = super::closure(name, full_name, refuse, members.context);
            members.value(name, function)
        })
    }

    pub fn accessor(self, name: &str, get: Native, set: Option<Native>) -> Self {
        let get = super::function("get", 0, get, self.context);
        let set = set.map(|set| super::function("set", 1, set, self.context));
        self.define_accessor(JsString::from(name).into(), get, set)
    }

    /// A value that is built when it is first read.
    pub fn lazy(
        self,
        name: &str,
        build: impl Fn(&mut Context) -> JsResult<JsValue> + Copy + 'static,
    ) -> Self {
        self.lazy_keyed(JsString::from(name), build)
    }

    pub fn lazy_keyed(
        self,
        key: impl Into<PropertyKey>,
        build: impl Fn(&mut Context) -> JsResult<JsValue> + Copy + 'static,
    ) -> Self {
        let mut attributes = Attribute::all();
        attributes.set(Attribute::ENUMERABLE, self.enumerable);
        self.object.define_lazy(key, attributes, build, self.context);
        self
    }

    pub fn finish(self) -> JsObject {
        self.object
    }

    /// [`finish`](Self::finish), as what a native function or module gives.
    pub fn into_result(self) -> JsResult<JsValue> {
        Ok(self.object.into())
    }

    fn define_accessor(self, key: PropertyKey, get: JsObject, set: Option<JsObject>) -> Self {
        let accessor = PropertyDescriptor::builder()
            .get(get)
            .set(set.map_or_else(JsValue::undefined, Into::into));
        self.object.insert_property(key, accessor.enumerable(self.enumerable).configurable(true));
        self
    }
}

fn data(value: JsValue, enumerable: bool) -> PropertyDescriptor {
    let data = PropertyDescriptor::builder().value(value).writable(true);
    data.enumerable(enumerable).configurable(true).build()
}
