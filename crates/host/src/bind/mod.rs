//! Tools for writing built-ins in Rust.

pub mod base64;
pub mod errors;
pub mod file_url;
pub mod iteration;
mod members;
mod name;
mod options;
pub mod paths;
pub mod promise;
pub mod reflect;
pub mod system;
mod text;

use std::rc::Rc;

use boa_engine::object::builtins::{JsArray, JsPromise};
use boa_engine::object::{ConstructorBuilder, FunctionObjectBuilder};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction};
use boa_engine::{Trace, js_string};

use crate::state::State;
pub use crate::{hot, key};
pub use members::Members;
pub use name::{Hot, Name};
pub use options::Options;
pub use text::{push_utf8, utf8, with_separators};

pub const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

/// A native function: `this` (for a constructor, `new.target`), the arguments, the context.
pub type Native = fn(&JsValue, &[JsValue], &mut Context) -> JsResult<JsValue>;

pub fn function(name: &str, length: usize, body: Native, context: &Context) -> JsObject {
    named(name, length, NativeFunction::from_fn_ptr(body), context)
}

/// A function that carries `captures`, which the collector can see through.
pub fn closure<T: Trace + 'static>(
    name: &str,
    captures: T,
    body: fn(&JsValue, &[JsValue], &T, &mut Context) -> JsResult<JsValue>,
    context: &Context,
) -> JsObject {
    named(name, 0, NativeFunction::from_copy_closure_with_captures(body, captures), context)
}

/// A nameless [`closure`], which is quicker to make.
pub fn callback<T: Trace + 'static>(
    captures: T,
    body: impl Fn(&[JsValue], &T, &mut Context) -> JsResult<()> + Copy + 'static,
    context: &Context,
) -> JsObject {
    let body = move |_: &JsValue, arguments: &[JsValue], captures: &T, context: &mut Context| {
        body(arguments, captures, context).map(|()| JsValue::undefined())
    };
    NativeFunction::from_copy_closure_with_captures(body, captures)
        .to_js_function(context.realm())
        .into()
}

/// A function from any native body, such as a Rust closure.
pub fn named(name: &str, length: usize, body: NativeFunction, context: &Context) -> JsObject {
    FunctionObjectBuilder::new(context.realm(), body).name(name).length(length).build().into()
}

/// The same, for a step of jsrun's own that would only be noise in a stack trace.
pub fn frameless(name: &str, length: usize, body: NativeFunction, context: &Context) -> JsObject {
    // The engine gives no frame to a function that was made without a name.
    let function = named("", length, body, context);
    let property = PropertyDescriptor::builder().value(JsString::from(name)).configurable(true);
    function.insert_property(js_string!("name"), property.writable(false).enumerable(false));
    function
}

/// A constructor and its prototype.
pub fn class(
    name: &str,
    length: usize,
    construct: Native,
    context: &mut Context,
) -> (JsObject, JsObject) {
    let mut builder = ConstructorBuilder::new(context, NativeFunction::from_fn_ptr(construct));
    builder.name(name).length(length);
    let class = builder.build();
    (class.constructor(), class.prototype())
}

/// Guards each step of a walk over a script's data, which may be very deep or all but endless.
#[inline]
pub fn descend(context: &Context) -> JsResult<()> {
    context.check_stack().and_then(|()| context.check_interrupt())
}

/// `{}`.
pub fn object(context: &Context) -> JsObject {
    instance(&context.intrinsics().constructors().object().prototype(), context)
}

/// `[...items]`.
#[inline]
pub fn array(items: impl IntoIterator<Item: Into<JsValue>>, context: &mut Context) -> JsValue {
    JsArray::from_iter(items.into_iter().map(Into::into), context).into()
}

/// `new Proxy(target, traps)`. One from `JsProxy::builder` shares the property caches of `{}`, and so
/// misses its traps.
pub fn proxy(target: JsObject, traps: JsObject, context: &mut Context) -> JsResult<JsObject> {
    // What scripts put on `Object.prototype` is no trap.
    traps.set_prototype(None);
    let class = context.intrinsics().constructors().proxy().constructor();
    class.construct(&[target.into(), traps.into()], None, context)
}

/// `Object.create(prototype)`.
pub fn instance(prototype: &JsObject, context: &Context) -> JsObject {
    let data = boa_engine::builtins::object::OrdinaryObject;
    JsObject::new(context.root_shape(), prototype.clone(), data).upcast()
}

/// Calls `object[name](...arguments)`.
pub fn invoke(
    object: &JsObject,
    name: JsString,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    call_method(object, PropertyKey::from(name), arguments, context)
}

/// [`invoke`], for a [`Name`].
#[inline]
pub fn call_method(
    object: &JsObject,
    name: impl Name,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let method = name.get(object, context)?;
    let method = match method.as_callable() {
        Some(method) => method,
        None => errors::expect_function(&name.key().to_string(), &method, context)?,
    };
    method.call(&object.clone().into(), arguments, context)
}

/// `object[name]`, if that is a string.
pub fn text_property(
    object: &JsObject,
    name: &str,
    context: &mut Context,
) -> JsResult<Option<String>> {
    let value = object.get(JsString::from(name), context)?;
    Ok(value.as_string().map(|text| text.to_std_string_lossy()))
}

/// Keeps a promise's rejection, past or to come, from being reported as unhandled.
pub fn claim_rejection(promise: &JsPromise, context: &mut Context) -> JsResult<()> {
    let ignore = JsValue::from(function("", 1, |_, _, _| Ok(JsValue::undefined()), context));
    promise.then(None, ignore.as_function(), context).map(drop)
}

/// Visits each element of an array, or of whatever else `Array.from` takes.
pub fn for_each(
    iterable: &JsValue,
    context: &mut Context,
    mut visit: impl FnMut(JsValue, &mut Context) -> JsResult<()>,
) -> JsResult<()> {
    let mut array = iterable.to_object(context)?;
    if !array.is_array() {
        let class = context.intrinsics().constructors().array().constructor();
        array = call_method(&class, key!("from"), &[array.into()], context)?.to_object(context)?;
    }
    (0..array.get(key!("length"), context)?.to_u32(context)?).try_for_each(|index| {
        context.check_interrupt()?;
        visit(array.get(index, context)?, context)
    })
}

/// A value as a message shows it.
pub fn inspect(value: &JsValue, context: &mut Context) -> JsResult<String> {
    (State::of(context).library.inspect)(value, None, context)
}

/// `Symbol(description)`.
pub fn symbol(description: &str) -> JsResult<JsSymbol> {
    let exhausted = || boa_engine::JsNativeError::range().with_message("too many symbols").into();
    JsSymbol::new(Some(description.into())).ok_or_else(exhausted)
}

/// A property's value, unless it is from [`Members::lazy`] and nobody has read or set it.
pub fn settled(
    object: &JsObject,
    key: JsString,
    context: &mut Context,
) -> JsResult<Option<JsValue>> {
    let key = key.into();
    if object.is_unbuilt(&key) { Ok(None) } else { object.get(key, context).map(Some) }
}

/// `Symbol.for(key)`.
pub fn registered_symbol(key: &str, context: &mut Context) -> JsResult<JsSymbol> {
    let constructor = context.intrinsics().constructors().symbol().constructor();
    let symbol = invoke(&constructor, js_string!("for"), &[JsString::from(key).into()], context)?;
    symbol.as_symbol().ok_or_else(|| errors::invalid_arg_type("key", "a symbol", &symbol, context))
}

/// An area's own state in this runtime, made on first use. Objects in it live as long as it does.
pub fn local<T: 'static>(
    context: &mut Context,
    create: impl FnOnce(&mut Context) -> JsResult<T>,
) -> JsResult<Rc<T>> {
    if let Some(state) = existing(context) {
        return Ok(state);
    }
    let state = Rc::new(create(context)?);
    context.insert_data(Rc::clone(&state));
    Ok(state)
}

/// What [`local`] has made, if it has.
pub fn existing<T: 'static>(context: &Context) -> Option<Rc<T>> {
    context.get_data::<Rc<T>>().cloned()
}
