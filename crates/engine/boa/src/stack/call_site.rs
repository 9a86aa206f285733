//! The `CallSite` objects that `Error.prepareStackTrace` is given. They stay within the file that
//! was loaded, since packages find their callers by them, and tools apply source maps to them.

use boa_gc::{Finalize, Trace};

use super::StackFrame;
use crate::object::{FunctionObjectBuilder, ObjectInitializer};
use crate::property::Attribute;
use crate::{Context, JsData, JsObject, JsString, JsValue, NativeFunction, js_error, js_string};

#[derive(Debug, Trace, Finalize, JsData)]
struct CallSite(#[unsafe_ignore_trace] StackFrame);

type Method = fn(&StackFrame) -> JsValue;

const METHODS: &[(&str, Method)] = &[
    ("getColumnNumber", |frame| or_null(frame.loaded_place().map(|place| place.1))),
    ("getEvalOrigin", |_| JsValue::undefined()),
    ("getFileName", file_name),
    // A frame keeps no object alive. V8 withholds these two as well, for strict code.
    ("getFunction", |_| JsValue::undefined()),
    ("getThis", |_| JsValue::undefined()),
    ("getFunctionName", |frame| or_null(name(frame))),
    ("getLineNumber", |frame| or_null(frame.loaded_place().map(|place| place.0))),
    ("getMethodName", |frame| or_null(frame.type_name().and(name(frame)))),
    ("getPromiseIndex", |_| JsValue::null()),
    ("getScriptNameOrSourceURL", file_name),
    ("getTypeName", |frame| or_null(frame.type_name().cloned())),
    ("isAsync", |frame| frame.awaiting.into()),
    ("isConstructor", |frame| frame.is_constructor().into()),
    ("isEval", |frame| frame.is_eval().into()),
    ("isNative", |_| false.into()),
    ("isPromiseAll", |_| false.into()),
    ("isToplevel", |frame| (frame.type_name().is_none() && !frame.is_constructor()).into()),
    ("toString", |frame| js_string!(frame.to_string()).into()),
];

fn or_null(value: Option<impl Into<JsValue>>) -> JsValue {
    value.map_or_else(JsValue::null, Into::into)
}

fn name(frame: &StackFrame) -> Option<JsString> {
    Some(frame.function_name()).filter(|name| !name.is_empty())
}

fn file_name(frame: &StackFrame) -> JsValue {
    or_null(frame.loaded_path().map(|path| js_string!(&*path.to_string_lossy())))
}

pub(super) fn new(frame: &StackFrame, context: &mut Context) -> JsValue {
    let known = context.vm.error_stacks.call_site_prototype.clone();
    let prototype = known.unwrap_or_else(|| prototype(context));
    context.vm.error_stacks.call_site_prototype = Some(prototype.clone());
    JsObject::new(context.root_shape(), prototype, CallSite(frame.clone())).upcast().into()
}

fn prototype(context: &mut Context) -> JsObject {
    let refuse = NativeFunction::from_fn_ptr(|_, _, _| Err(js_error!(TypeError: "Unsupported")));
    let constructor = FunctionObjectBuilder::new(context.realm(), refuse).name("CallSite").build();
    let mut prototype = ObjectInitializer::new(context);
    prototype.property(js_string!("constructor"), constructor, Attribute::CONFIGURABLE);
    for &(name, method) in METHODS {
        let body = NativeFunction::from_copy_closure(move |this, _, _| {
            let site = this.as_object().and_then(|this| this.downcast::<CallSite>().ok());
            let site = site.ok_or_else(
                || js_error!(TypeError: "CallSite method {} expects CallSite as receiver", name),
            )?;
            Ok(method(&site.borrow().data().0))
        });
        prototype.function(body, js_string!(name), 0);
    }
    prototype.build()
}
