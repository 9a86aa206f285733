//! Symbols as weak keys and targets.
//!
//! The collector does not trace symbols, so an object stands in for each one that is held weakly.

use boa_gc::{Finalize, Trace};
use rustc_hash::FxHashMap;

use crate::builtins::symbol::is_registered;
use crate::{Context, JsData, JsObject, JsSymbol, JsValue};

#[derive(Debug, Trace, Finalize, JsData)]
pub(crate) struct StandIn(JsSymbol);

/// The stand-ins of one context, by their symbol's id.
#[derive(Debug, Default)]
pub(crate) struct StandIns(FxHashMap<u64, JsObject<StandIn>>);

impl JsValue {
    /// The object to hold weakly for this value, if it can be held weakly.
    pub(crate) fn weak_key(&self, context: &mut Context) -> Option<JsObject> {
        let Some(symbol) = self.as_symbol() else { return self.as_object() };
        if is_registered(&symbol) {
            return None;
        }
        let shape = context.root_shape().clone();
        let StandIns(table) = &mut context.vm.stand_ins;
        if table.len() == table.capacity() {
            // Once only its stand-in has a symbol, the collector may have the stand-in.
            table.retain(|_, stand_in| stand_in.borrow().data().0.is_shared());
            table.reserve(table.len());
        }
        let stand_in = table
            .entry(symbol.hash())
            .or_insert_with(|| JsObject::new(&shape, None, StandIn(symbol)));
        Some(stand_in.clone().upcast())
    }

    /// The value whose [`weak_key`](Self::weak_key) is `key`.
    pub(crate) fn from_weak_key(key: JsObject) -> Self {
        let symbol = key.downcast_ref::<StandIn>().map(|stand_in| stand_in.0.clone());
        symbol.map_or_else(|| key.into(), Into::into)
    }
}
