//! Symbols as weak keys and targets.
//!
//! A symbol is not on the heap, so an object stands in for each one that is held weakly. The
//! stand-in survives a collection if a live value is its symbol, or if the symbol has more handles
//! than the values on the heap account for.

use std::cell::{Cell, OnceCell, RefCell};

use boa_gc::{Finalize, Gc, Trace, Tracer, WeakGc};
use rustc_hash::FxHashMap;

use crate::builtins::symbol::is_registered;
use crate::object::ErasedVTableObject;
use crate::{Context, JsData, JsObject, JsSymbol, JsValue};

thread_local! {
    static STAND_INS: OnceCell<Gc<StandIns>> = const { OnceCell::new() };
}

#[derive(Debug, Trace, Finalize, JsData)]
struct StandIn(JsSymbol);

/// By their symbol's id.
#[derive(Default, Finalize)]
struct StandIns(RefCell<FxHashMap<u64, Entry>>);

struct Entry {
    symbol: JsSymbol,
    stand_in: WeakGc<ErasedVTableObject>,
    /// How many values on the heap the running collection has found to be the symbol.
    sightings: Cell<usize>,
}

/// Those of the entry and of the stand-in.
const OWN_HANDLES: usize = 2;

// SAFETY: it shows each weak handle once.
unsafe impl Trace for StandIns {
    unsafe fn trace(&self, tracer: &mut Tracer) {
        for entry in self.0.borrow().values() {
            tracer.weigh(size_of::<Entry>());
            // SAFETY: the collector is tracing the owner.
            unsafe { entry.stand_in.trace(tracer) };
            if tracer.is_marking() && entry.symbol.handles() > entry.sightings.take() + OWN_HANDLES
            {
                entry.stand_in.keep(tracer);
            }
        }
    }
}

/// What a value that is a symbol shows the collector: the symbol's id.
#[derive(Finalize)]
pub(crate) struct Sighting(pub u64);

// SAFETY: it shows no handles, and at most keeps a cell alive.
unsafe impl Trace for Sighting {
    #[inline(never)]
    unsafe fn trace(&self, tracer: &mut Tracer) {
        let sight = |table: &OnceCell<Gc<StandIns>>| {
            let table = table.get()?.0.borrow();
            let entry = table.get(&self.0)?;
            if tracer.is_marking() {
                entry.stand_in.keep(tracer);
            } else {
                entry.sightings.update(|count| count + 1);
            }
            Some(())
        };
        // A thread that is ending has no more use for stand-ins.
        STAND_INS.try_with(sight).ok();
    }
}

impl JsValue {
    /// The object to hold weakly for this value, if it can be held weakly.
    pub(crate) fn weak_key(&self, context: &mut Context) -> Option<JsObject> {
        let Some(symbol) = self.as_symbol() else { return self.as_object() };
        if is_registered(&symbol) {
            return None;
        }
        let all = STAND_INS.with(|all| all.get_or_init(Gc::default).clone());
        let known = all.0.borrow().get(&symbol.hash()).and_then(|entry| entry.stand_in.upgrade());
        if let Some(known) = known {
            return Some(JsObject::from_inner(known));
        }
        let object = JsObject::new(context.root_shape(), None, StandIn(symbol.clone())).upcast();
        let entry = Entry { symbol, stand_in: WeakGc::new(object.inner()), sightings: 0.into() };
        crate::heap::charge(crate::heap::ENTRY * 2);
        // Nothing below allocates a cell, so no collection finds the table borrowed.
        let table = &mut *all.0.borrow_mut();
        if table.len() == table.capacity() {
            table.retain(|_, entry| entry.stand_in.is_upgradable());
            table.reserve(table.len());
        }
        table.insert(entry.symbol.hash(), entry);
        Some(object)
    }

    /// The value whose [`weak_key`](Self::weak_key) is `key`.
    pub(crate) fn from_weak_key(key: JsObject) -> Self {
        let symbol = key.downcast_ref::<StandIn>().map(|stand_in| stand_in.0.clone());
        symbol.map_or_else(|| key.into(), Into::into)
    }
}
