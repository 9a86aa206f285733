//! Steps that make objects, and that follow their prototypes.

use crate::builtins::function::{BuiltInFunctionObject, OrdinaryFunction};
use crate::builtins::iterable::{IteratorRecord, create_iter_result_object};
use crate::builtins::{Array, OrdinaryObject, Promise, Proxy};
use crate::known_names::Known;
use crate::native_function::NativeFunctionObject;
use crate::vm::create_function_object_fast;
use crate::{Context, JsValue};

#[inline(never)]
pub(super) fn new_object(context: &Context) -> JsValue {
    context.intrinsics().templates().ordinary_object().create(OrdinaryObject, []).into()
}

#[inline(never)]
pub(super) fn new_array(context: &Context) -> JsValue {
    context.intrinsics().templates().array().create(Array, [JsValue::new(0)]).into()
}

#[inline(never)]
pub(super) fn new_closure(index: u32, context: &mut Context) -> JsValue {
    let code = context.vm.frame().code_block().constant_function(index as usize);
    create_function_object_fast(code, context).into()
}

#[inline(never)]
pub(super) fn new_promise(context: &Context) -> JsValue {
    Promise::pending(context).into()
}

#[inline(never)]
pub(super) fn yielded(value: &JsValue, context: &mut Context) -> JsValue {
    create_iter_result_object(value.clone(), false, context)
}

/// Starts a loop over an array that iterates in the usual way.
#[inline(never)]
pub(super) fn iterate(iterable: &JsValue, context: &mut Context) -> Option<()> {
    let record = IteratorRecord::over_array(iterable, context)?;
    context.vm.frame_mut().iterators.push(record);
    Some(())
}

/// Drops the newest iterator, if no script would see it closed.
#[inline(never)]
pub(super) fn close_iterator(context: &mut Context) -> Option<()> {
    let record = context.vm.frame().iterators.last()?;
    (record.done() || record.closes_unseen(context)).then_some(())?;
    context.vm.frame_mut().iterators.pop().map(drop)
}

#[inline(never)]
pub(super) fn running_function(context: &Context) -> Option<JsValue> {
    let frame = context.vm.frame();
    let scope = frame.environments.get_this_environment(frame.realm.environment());
    Some(scope.as_function()?.slots().function_object().clone().into())
}

#[inline(never)]
pub(super) fn home_object(function: &JsValue) -> Option<JsValue> {
    let function = function.borrow_object()?;
    let home = function.downcast_ref::<OrdinaryFunction>()?.get_home_object().cloned();
    Some(home.map_or_else(JsValue::null, JsValue::from))
}

#[inline(never)]
pub(super) fn prototype(object: &JsValue) -> Option<JsValue> {
    let object = object.borrow_object().filter(|object| !object.is::<Proxy>())?;
    Some(object.prototype().map_or_else(JsValue::null, JsValue::from))
}

/// `value instanceof class`, unless that runs a script or throws.
#[inline(never)]
pub(super) fn instance_of(value: &JsValue, class: &JsValue, context: &Context) -> Option<bool> {
    let class = class.borrow_object()?;
    let test = Known::HasInstance.peek(&class, context)?;
    if !(class.is::<OrdinaryFunction>() || class.is::<NativeFunctionObject>())
        || !test.borrow_object()?.is_native(BuiltInFunctionObject::has_instance)
    {
        return None;
    }
    let Some(mut object) = value.as_object() else { return Some(false) };
    let wanted = Known::Prototype.peek(&class, context)?;
    let wanted = wanted.borrow_object()?;
    while !object.is::<Proxy>() {
        match object.prototype() {
            Some(prototype) if prototype != *wanted => object = prototype,
            found => return Some(found.is_some()),
        }
    }
    None
}
