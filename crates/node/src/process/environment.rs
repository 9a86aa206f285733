//! The variables that a worker starts with, which it may share with its parent.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use boa_engine::{Context, JsResult, JsValue};
use indexmap::IndexMap;
use jsrun_host::bind::{self, reflect};

#[derive(Clone)]
pub(crate) struct Environment {
    store: Arc<Mutex<Store>>,
    /// The version that this thread's `process.env` shows.
    pub(super) seen: Cell<u64>,
}

pub(super) struct Store {
    pub version: u64,
    pub variables: IndexMap<String, String>,
}

impl Environment {
    /// That of a worker, or of a thread that shares its variables with one.
    pub(super) fn of(context: &Context) -> Option<Rc<Self>> {
        bind::existing(context)
    }

    pub fn install(self, context: &mut Context) {
        context.insert_data(Rc::new(self));
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.store) > 1
    }

    /// Sets or deletes a variable.
    pub(super) fn change(&self, name: String, value: Option<String>) {
        let mut store = self.lock();
        store.version += 1;
        match value {
            Some(value) => store.variables.insert(name, value),
            None => store.variables.shift_remove(&name),
        };
    }

    /// A copy of the variables that are `given`. Without any, this thread's own, from now on shared.
    pub fn for_worker(given: &JsValue, context: &mut Context) -> JsResult<Self> {
        let Some(object) = given.as_object() else {
            jsrun_host::State::of(context).meet(jsrun_world::threads::Contact::Share);
            let own = super::env::share(context)?;
            let shared = bind::local(context, |context| Self::for_worker(&own, context))?;
            return Ok(Self::clone(&shared));
        };
        let mut variables = IndexMap::new();
        for key in reflect::enumerable_keys(&object, context)? {
            let value = object.get(key.clone(), context)?.to_string(context)?;
            variables.insert(key.to_string(), bind::utf8(&value));
        }
        Ok(Self {
            store: Arc::new(Mutex::new(Store { version: 0, variables })),
            seen: Cell::new(0),
        })
    }
}
