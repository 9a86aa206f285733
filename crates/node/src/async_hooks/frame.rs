//! The async context's value: each storage's store at one point in the program.
//!
//! Entering a store makes a new frame, so the callbacks that hold the old one keep their view.

use boa_engine::{Context, Finalize, JsData, JsObject, JsValue, Trace};

use super::Storage;

#[derive(Trace, Finalize, JsData)]
struct Frame {
    /// A list, since a program has few storages.
    stores: Vec<(JsObject<Storage>, JsValue)>,
    /// Whether a storage has been taken out since it was made.
    edited: bool,
}

#[inline]
pub(super) fn store(storage: &JsObject<Storage>, context: &Context) -> Option<JsValue> {
    let frame = context.async_context()?.downcast_ref::<Frame>()?;
    frame.stores.iter().find(|(key, _)| key == storage).map(|(_, store)| store.clone())
}

/// Moves to a frame in which `storage` holds `store`, and returns the one that it leaves.
pub(super) fn enter(
    storage: &JsObject<Storage>,
    store: Option<JsValue>,
    context: &mut Context,
) -> Option<JsObject> {
    let mut stores = Vec::from_iter(store.map(|store| (storage.clone(), store)));
    if let Some(frame) = context.async_context().and_then(JsObject::downcast_ref::<Frame>) {
        stores.extend(frame.stores.iter().filter(|(key, _)| key != storage).cloned());
    }
    let frame = (!stores.is_empty()).then(|| {
        JsObject::new(context.root_shape(), None, Frame { stores, edited: false }).upcast()
    });
    context.replace_async_context(frame)
}

/// Takes `storage` out of the current frame, also for the callbacks that already hold it.
pub(super) fn forget(storage: &JsObject<Storage>, context: &Context) {
    if let Some(mut frame) = context.async_context().and_then(JsObject::downcast_mut::<Frame>) {
        frame.stores.retain(|(key, _)| key != storage);
        frame.edited = true;
    }
}

/// Whether `frame` is the current one, just as it was made.
#[inline]
pub(super) fn is_untouched(frame: Option<&JsObject>, context: &Context) -> bool {
    let is_edited =
        frame.and_then(JsObject::downcast_ref::<Frame>).is_some_and(|frame| frame.edited);
    context.async_context() == frame && !is_edited
}
