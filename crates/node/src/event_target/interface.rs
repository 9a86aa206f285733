//! What the web's classes share: their shape, their errors and how they print.

use boa_engine::object::NativeObject;
use boa_engine::{Context, JsNativeError, JsObject, JsResult, JsSymbol, JsValue, js_string};
use jsrun_host::bind::{self, Members, Name, Native, errors, hot};

pub(crate) struct Interface {
    name: &'static str,
    pub class: JsObject,
    pub prototype: JsObject,
}

impl Interface {
    pub fn new(
        name: &'static str,
        length: usize,
        construct: Native,
        context: &mut Context,
    ) -> Self {
        let (class, prototype) = bind::class(name, length, construct, context);
        Members::of(&prototype, context)
            .hidden()
            .keyed(JsSymbol::to_string_tag(), js_string!(name));
        Self { name, class, prototype }
    }

    pub fn extending(self, parent: &Self) -> Self {
        self.class.set_prototype(Some(parent.class.clone()));
        self.prototype.set_prototype(Some(parent.prototype.clone()));
        self
    }

    /// Has `util.inspect` show an instance as its name and these of its properties.
    pub fn showing(self, fields: &'static [&str], context: &mut Context) -> JsResult<Self> {
        let key = crate::inspect::custom_key(context)?;
        Members::of(&self.prototype, context).hidden().lazy_keyed(key, move |context| {
            let fields = bind::array(fields.iter().map(|&it| js_string!(it)), context);
            crate::call_export("internal/web", "inspectionOfFields", &[fields], context)
        });
        Ok(self)
    }

    pub fn constructor(&self) -> JsValue {
        self.class.clone().into()
    }

    pub fn instance<T: NativeObject>(&self, data: T, context: &Context) -> JsObject<T> {
        JsObject::new(context.root_shape(), self.prototype.clone(), data)
    }

    /// What `new` gives, which may be for a subclass.
    pub fn construct<T: NativeObject>(
        &self,
        new_target: &JsValue,
        data: T,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let Some(class) = new_target.as_object() else {
            let message =
                format!("Class constructor {} cannot be invoked without 'new'", self.name);
            return Err(JsNativeError::typ().with_message(message).into());
        };
        let prototype = hot!("prototype").get(&class, context)?.into_object();
        let prototype = prototype.unwrap_or_else(|| self.prototype.clone());
        Ok(JsObject::new(context.root_shape(), prototype, data).upcast().into())
    }
}

/// An instance with this data. As in Node, a proxy of one will do.
#[inline]
pub(crate) fn cast<T: NativeObject>(value: &JsValue) -> Option<JsObject<T>> {
    let mut object = value.as_object()?;
    loop {
        match object.downcast() {
            Ok(instance) => return Some(instance),
            Err(other) => object = other.proxy_parts()?.0,
        }
    }
}

/// A dictionary of options, which may be left out.
pub(crate) fn options(given: &JsValue, context: &mut Context) -> JsResult<bind::Options> {
    if given.is_object() || given.is_null_or_undefined() {
        return Ok(bind::Options::new(given));
    }
    Err(errors::invalid_arg_type("options", "of type object", given, context))
}
