//! Promises that were rejected with no handler, until they are reported.

use std::cell::RefCell;
use std::collections::VecDeque;

use boa_engine::builtins::promise::{OperationType, Promise};
use boa_engine::object::builtins::JsWeakMap;
use boa_engine::{Context, JsObject, JsValue};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Rejections(pub RefCell<Lists>);

#[derive(Default)]
pub(crate) struct Lists {
    /// Not yet reported, each with its number in order of rejection and its async context.
    pub unhandled: FxHashMap<JsObject, (u64, Option<JsObject>)>,
    count: u64,
    /// The number of each reported promise.
    pub reported: Option<JsWeakMap>,
    /// Got their first handler after they were reported.
    pub handled_late: VecDeque<(JsObject, JsValue)>,
}

impl Rejections {
    pub fn track(
        &self,
        promise: &JsObject<Promise>,
        operation: OperationType,
        context: &mut Context,
    ) {
        let promise = promise.clone().upcast();
        let lists = &mut *self.0.borrow_mut();
        match operation {
            OperationType::Reject => {
                lists.count += 1;
                lists.unhandled.insert(promise, (lists.count, context.async_context().cloned()));
            }
            OperationType::Handle if lists.unhandled.remove(&promise).is_some() => {}
            OperationType::Handle => {
                let number =
                    lists.reported.as_ref().and_then(|map| map.get(&promise, context).ok());
                let number = number.filter(|number| !number.is_undefined());
                lists.handled_late.extend(number.map(|number| (promise, number)));
            }
        }
    }

    #[inline]
    pub fn any(&self) -> bool {
        let lists = self.0.borrow();
        !lists.unhandled.is_empty() || !lists.handled_late.is_empty()
    }
}
