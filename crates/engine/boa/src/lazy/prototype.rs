//! A function's `prototype`, built when it is first read.
//!
//! Most functions never need theirs. The two would also make a cycle, which only a collection
//! frees, along with everything that the function has captured.
//!
//! Until then the slot holds a marker. Such functions have shapes of their own, which they leave
//! when it is built, so a cache that has found no marker in a slot never will.

use boa_gc::{Finalize, Trace};

use crate::builtins::OrdinaryObject;
use crate::builtins::function::OrdinaryFunction;
use crate::object::PROTOTYPE;
use crate::{JsData, JsObject};

#[derive(Trace, Finalize, JsData)]
pub(super) struct Marker;

/// What stands in for the prototypes of one realm.
pub(crate) fn unbuilt_prototype() -> JsObject {
    JsObject::from_proto_and_data(None, Marker)
}

/// Replaces the marker of `function`.
#[cold]
pub(super) fn build(function: &JsObject) -> Option<()> {
    let realm = function.downcast_ref::<OrdinaryFunction>()?.realm.clone();
    let templates = realm.intrinsics().templates();
    let prototype =
        templates.function_prototype().create(OrdinaryObject, [function.clone().into()]);
    let properties = &mut function.borrow_mut().properties;
    if properties.shape.id() == templates.function_with_unbuilt_prototype.shape().id() {
        properties.shape = templates.function_with_prototype().shape().clone().into();
    } else if properties.shape.is_shared() {
        properties.shape = properties.shape.to_new_unique();
    }
    let slot = properties.shape.lookup(&PROTOTYPE.into())?;
    properties.storage[slot.index as usize] = prototype.into();
    Some(())
}
