//! `error.stack` and `Error.captureStackTrace`, as V8 has them.
//!
//! An error only records its frames. The text is made when `stack` is first read.

use std::fmt::Write;
use std::{iter, mem};

use boa_gc::{Finalize, Trace};

use super::{Backtrace, StackFrame, call_site};
use crate::builtins::error::{Error, ErrorKind};
use crate::builtins::function::OrdinaryFunction;
use crate::builtins::{Array, BuiltInBuilder};
use crate::native_function::NativeFunctionObject;
use crate::object::{JsFunction, PrivateElement, PrivateName};
use crate::property::PropertyDescriptor;
use crate::realm::Realm;
use crate::{
    Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_error, js_string,
};

/// What an error knows about its origin.
#[derive(Debug, Default, Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct ErrorStack {
    pub(crate) frames: Backtrace,
    #[unsafe_ignore_trace]
    pub(crate) syntax_site: Option<StackFrame>,
    /// The value of `stack`, once it has been read or set.
    value: Option<JsValue>,
    /// Whether the first read is under way. A getter of `message` may read `stack` in turn.
    formatting: bool,
}

/// Errors are equal wherever they were made.
impl PartialEq for ErrorStack {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for ErrorStack {}

impl ErrorStack {
    fn new(context: &Context, frames: impl FnOnce(usize) -> Backtrace) -> Self {
        match context.stack_trace_limit() {
            Some(limit) => Self { frames: frames(limit), ..Self::default() },
            None => Self { value: Some(JsValue::undefined()), ..Self::default() },
        }
    }

    /// For an error that is being constructed. The constructors of subclasses are left out.
    pub(crate) fn of_construction(new_target: &JsValue, context: &Context) -> Self {
        Self::new(context, |limit| {
            let class = new_target.as_object();
            let outside = class.and_then(|class| context.backtrace_outside(&class, limit));
            outside.unwrap_or_else(|| context.backtrace_of_caller(limit))
        })
    }

    /// For an error from native code, which may have been `thrown` earlier.
    pub(crate) fn of_native(thrown: Option<Backtrace>, context: &Context) -> Self {
        Self::new(context, |limit| {
            let mut frames = thrown.unwrap_or_else(|| context.backtrace(limit));
            frames.0.truncate(limit);
            frames
        })
    }
}

/// What one context's errors share.
#[derive(Debug, Default)]
pub(crate) struct Shared {
    property: Option<PropertyDescriptor>,
    pub(super) call_site_prototype: Option<JsObject>,
    /// Whether `Error.prepareStackTrace` is running. It is not called for its own errors.
    preparing: bool,
}

/// Makes an `Error` object that has a `stack` and nothing else yet.
pub(crate) fn new_error(
    tag: ErrorKind,
    prototype: JsObject,
    stack: ErrorStack,
    context: &mut Context,
) -> JsObject {
    let data = Error { tag, stack };
    let error = JsObject::new(context.root_shape(), prototype, data).upcast();
    if !context.realm().has_proposals() {
        error.insert_property(js_string!("stack"), property(context));
    }
    error
}

/// The getter and setter of the proposal that puts `stack` on `Error.prototype` instead.
pub(crate) fn inherited_accessors(realm: &Realm) -> [JsFunction; 2] {
    let getter = BuiltInBuilder::callable(realm, |this, args, context| {
        let is_error = this.as_object().is_some_and(|object| object.is::<Error>());
        if is_error { get(this, args, context) } else { Ok(JsValue::undefined()) }
    });
    let setter = BuiltInBuilder::callable(realm, |this, args, context| {
        let (object, value) = (this.as_object().zip(args.first()))
            .ok_or_else(|| js_error!(TypeError: "Setting stack needs an object and a value"))?;
        object.create_data_property_or_throw(js_string!("stack"), value.clone(), context)?;
        Ok(JsValue::undefined())
    });
    [
        getter.name(js_string!("get stack")).build(),
        setter.name(js_string!("set stack")).length(1).build(),
    ]
}

fn property(context: &mut Context) -> PropertyDescriptor {
    let realm = context.realm().clone();
    let function = |body| NativeFunction::from_fn_ptr(body).to_js_function(&realm);
    let accessors = || PropertyDescriptor::builder().get(function(get)).set(function(set));
    let build = || accessors().enumerable(false).configurable(true).build();
    context.vm.error_stacks.property.get_or_insert_with(build).clone()
}

/// The hidden field in which an object that is not an error keeps a captured stack.
fn hidden_field() -> PrivateName {
    PrivateName::new(js_string!("stack"), usize::MAX)
}

/// The error object that stores the stack of `object`.
fn store(object: &JsObject) -> Option<JsObject<Error>> {
    let hidden = || match &object.private_element_find(&hidden_field(), false, false)? {
        PrivateElement::Field(value) => value.as_object()?.downcast().ok(),
        _ => None,
    };
    object.clone().downcast().ok().or_else(hidden)
}

/// The nearest object in the prototype chain of `this` that has a stack, and its store.
fn holder(this: &JsValue) -> Option<(JsObject, JsObject<Error>)> {
    iter::successors(this.as_object(), JsObject::prototype)
        .find_map(|object| store(&object).map(|store| (object, store)))
}

fn get(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some((owner, store)) = holder(this) else { return Ok(JsValue::undefined()) };
    if let Some(value) = &store.borrow().data().stack.value {
        return Ok(value.clone());
    }
    let frames = store.borrow().data().stack.frames.clone();
    let owner = JsValue::from(owner);
    if mem::replace(&mut store.borrow_mut().data_mut().stack.formatting, true) {
        return Ok(with_frames(&owner.describe().into(), &frames.0));
    }
    let value = format(&owner, &frames.0, context);
    store.borrow_mut().data_mut().stack.formatting = false;
    let value = value?;
    store.borrow_mut().data_mut().stack.value = Some(value.clone());
    Ok(value)
}

fn set(this: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    if let Some((_, store)) = holder(this) {
        store.borrow_mut().data_mut().stack.value = Some(args.get_or_undefined(0).clone());
    }
    Ok(JsValue::undefined())
}

fn format(error: &JsValue, frames: &[StackFrame], context: &mut Context) -> JsResult<JsValue> {
    let constructor = context.intrinsics().constructors().error().constructor();
    let prepare = constructor.get(js_string!("prepareStackTrace"), context)?.as_callable();
    if let Some(prepare) = prepare.filter(|_| !context.vm.error_stacks.preparing) {
        let sites: Vec<_> = frames.iter().map(|frame| call_site::new(frame, context)).collect();
        let args = [error.clone(), Array::create_array_from_list(sites, context).into()];
        context.vm.error_stacks.preparing = true;
        let value = prepare.call(&constructor.into(), &args, context);
        context.vm.error_stacks.preparing = false;
        return value;
    }
    let header = Error::to_string(error, &[], context)?.to_string(context)?;
    Ok(with_frames(&header, frames))
}

fn with_frames(header: &JsString, frames: &[StackFrame]) -> JsValue {
    let lines = frames.iter().fold(String::new(), |mut lines, frame| {
        let _ = write!(lines, "\n    at {frame}");
        lines
    });
    js_string!(header, &js_string!(lines)).into()
}

/// `Error.captureStackTrace(object, function)`
pub(crate) fn capture(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let target = args.get_or_undefined(0);
    let object = target
        .as_object()
        .ok_or_else(|| js_error!(TypeError: "Invalid argument {}", target.describe()))?;
    // A proxy or a bound function has no frame of its own, and V8 ignores it.
    let has_frames = |f: &JsObject| f.is::<OrdinaryFunction>() || f.is::<NativeFunctionObject>();
    let function = args.get_or_undefined(1).as_object().filter(has_frames);
    let stack = ErrorStack::new(context, |limit| match function {
        Some(function) => context.backtrace_outside(&function, limit).unwrap_or_default(),
        None => context.backtrace_of_caller(limit),
    });
    object.define_property_or_throw(js_string!("stack"), property(context), context)?;
    if let Some(store) = store(&object) {
        store.borrow_mut().data_mut().stack = stack;
    } else {
        let store =
            JsObject::new(context.root_shape(), None, Error { tag: ErrorKind::Error, stack });
        let field = PrivateElement::Field(store.upcast().into());
        object.borrow_mut().append_private_element(hidden_field(), field);
    }
    Ok(JsValue::undefined())
}
