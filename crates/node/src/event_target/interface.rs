//! What the web's classes share: their shape, their errors and how they print.

use boa_engine::object::NativeObject;
use boa_engine::{
    Context, JsError, JsNativeError, JsObject, JsResult, JsSymbol, JsValue, js_string,
};
use jsrun_host::bind::{self, Members, Name, Native, errors, hot};

pub(super) struct Interface {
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

    pub fn showing(self, fields: &'static [&str], context: &mut Context) -> JsResult<Self> {
        show_fields(&self.prototype, fields, context)?;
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
pub(super) fn cast<T: NativeObject>(value: &JsValue) -> Option<JsObject<T>> {
    let mut object = value.as_object()?;
    loop {
        match object.downcast() {
            Ok(instance) => return Some(instance),
            Err(other) => object = other.proxy_parts()?.0,
        }
    }
}

/// Throws unless there is an argument for each name.
#[inline]
pub(super) fn require(
    names: &[&str],
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<()> {
    if arguments.len() < names.len() { Err(missing(names, context)) } else { Ok(()) }
}

#[cold]
fn missing(names: &[&str], context: &mut Context) -> JsError {
    let noun = if names.len() > 1 { "arguments" } else { "argument" };
    let message = format!("The \"{}\" {noun} must be specified", names.join("\" and \""));
    errors::type_error("ERR_MISSING_ARGS", message, context)
}

/// A dictionary of options, which may be left out.
pub(super) fn options(given: &JsValue, context: &mut Context) -> JsResult<bind::Options> {
    if given.is_object() || given.is_null_or_undefined() {
        return Ok(bind::Options::new(given));
    }
    Err(errors::invalid_arg_type("options", "of type object", given, context))
}

/// Has `util.inspect` show a native class's instance as its name and these of its properties.
fn show_fields(
    prototype: &JsObject,
    fields: &'static [&str],
    context: &mut Context,
) -> JsResult<()> {
    let inspect = bind::registered_symbol("nodejs.util.inspect.custom", context)?;
    Members::of(prototype, context).hidden().lazy_keyed(inspect, move |context| {
        let fields = boa_engine::object::builtins::JsArray::from_iter(
            fields.iter().map(|&it| js_string!(it).into()),
            context,
        );
        let make = jsrun_host::export("internal/web", "inspectionOfFields", context)?;
        make.to_object(context)?.call(&JsValue::undefined(), &[fields.into()], context)
    });
    Ok(())
}
