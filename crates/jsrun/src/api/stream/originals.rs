//! The methods that every chunk goes through. Where a stream has not overridden one, the next step
//! is a plain call in Rust, at a fraction of the cost of a call through the engine.

use boa_engine::{Context, Finalize, JsObject, JsResult, Trace};
use boa_gc::Gc;

use super::{readable, transform, writable};
use crate::api::events;
use crate::bind;

#[derive(Trace, Finalize)]
pub(super) struct Originals {
    pub emit: JsObject,
    pub push: JsObject,
    pub read: JsObject,
    pub write: JsObject,
    /// The `_write` of a `Transform`.
    pub transform: JsObject,
}

impl Originals {
    pub fn of(context: &mut Context) -> JsResult<Gc<Self>> {
        let shared = bind::local(context, |context| {
            Ok(Gc::new(Self {
                emit: events::original_emit(context)?,
                push: bind::function("push", 2, readable::push, context),
                read: bind::function("read", 1, readable::read, context),
                write: bind::function("write", 3, writable::write, context),
                transform: bind::function("_write", 3, transform::write, context),
            }))
        });
        Ok(Gc::clone(&*shared?))
    }
}
