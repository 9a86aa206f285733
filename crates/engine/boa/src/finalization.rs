//! When a `FinalizationRegistry` calls back, and for what.
//!
//! Between jobs, once there has been a collection, each registry looks for dead targets. As in V8,
//! one job then serves one registry, newest target first, and the next job is queued after it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use boa_gc::{Finalize, Gc, Trace, WeakGc};

use crate::builtins::finalization_registry::FinalizationRegistry;
use crate::job::GenericJob;
use crate::object::{ErasedVTableObject, VTableObject};
use crate::{Context, JsObject, JsResult, JsValue, heap};

/// A paced context sweeps for the `n`th time after `PACE * n * n` more steps.
const PACE: u64 = 32;
/// After this many callbacks, what they let go of is worth another collection.
const MANY: usize = 64;

/// What one registry was asked to watch.
#[derive(Default, Trace, Finalize)]
pub(crate) struct Cells {
    /// By serial number.
    all: BTreeMap<u64, Cell>,
    last_serial: u64,
    /// The address of each cell's token, with its serial number.
    #[unsafe_ignore_trace]
    by_token: BTreeSet<(usize, u64)>,
    /// The cells whose targets the last sweep found dead. Some may have been removed since.
    #[unsafe_ignore_trace]
    dead: Vec<u64>,
}

#[derive(Trace, Finalize)]
struct Cell {
    target: WeakGc<ErasedVTableObject>,
    held: JsValue,
    token: Option<(usize, WeakGc<ErasedVTableObject>)>,
}

impl Cells {
    pub(crate) fn add(
        &mut self,
        (target, held, token): (&JsObject, &JsValue, Option<JsObject>),
        context: &mut Context,
    ) {
        self.last_serial += 1;
        let token = token.map(|token| (token.address(), WeakGc::new(token.inner())));
        self.by_token.extend(token.as_ref().map(|(address, _)| (*address, self.last_serial)));
        let cell = Cell { target: WeakGc::new(target.inner()), held: held.clone(), token };
        self.all.insert(self.last_serial, cell);
        heap::charge(heap::ENTRY);
        context.finalization.steps += 1;
    }

    /// Removes the cells that have this token, and tells whether there were any.
    pub(crate) fn unregister(&mut self, token: &JsObject) -> bool {
        let at_address = self.by_token.range((token.address(), 0)..=(token.address(), u64::MAX));
        // A token that has died may have had the same address.
        let has_token = |serial: &u64| {
            let own = self.all[serial].token.as_ref().and_then(|(_, own)| own.upgrade());
            own.is_some_and(|own| Gc::ptr_eq(&own, token.inner()))
        };
        let serials: Vec<_> = at_address.map(|(_, serial)| *serial).filter(has_token).collect();
        serials.iter().for_each(|serial| drop(self.remove(*serial)));
        !serials.is_empty()
    }

    /// Removes a cell whose target is dead, and gives the value that it held.
    pub(crate) fn take_dead(&mut self) -> Option<JsValue> {
        loop {
            let serial = self.dead.pop()?;
            if let Some(held) = self.remove(serial) {
                return Some(held);
            }
        }
    }

    fn remove(&mut self, serial: u64) -> Option<JsValue> {
        let cell = self.all.remove(&serial)?;
        if let Some((address, _)) = cell.token {
            self.by_token.remove(&(address, serial));
        }
        Some(cell.held.clone())
    }

    /// Finds the dead targets, and tells how many those are.
    fn sweep(&mut self) -> usize {
        let dead = self.all.iter().filter(|(_, cell)| !cell.target.is_upgradable());
        self.dead = dead.map(|(serial, _)| *serial).collect();
        self.dead.len()
    }
}

/// The registries of one context.
#[derive(Default)]
pub(crate) struct Finalization {
    registries: Vec<WeakGc<VTableObject<FinalizationRegistry>>>,
    /// Those that have dead targets, in the order of their turns.
    due: VecDeque<JsObject<FinalizationRegistry>>,
    has_job: bool,
    /// How many dead targets the last sweep found.
    found: usize,
    /// The heap's count of collections at the last sweep.
    collections: usize,
    /// The number of the next sweep, if sweeps are paced.
    paced: Option<u64>,
    /// Registrations and ends of jobs since the last paced sweep.
    steps: u64,
}

impl Finalization {
    pub(crate) fn watch(&mut self, registry: &JsObject<FinalizationRegistry>) {
        self.registries.push(WeakGc::new(registry.inner()));
    }

    fn sweep_if_due(&mut self) {
        self.steps += 1;
        if std::mem::take(&mut self.found) >= MANY {
            // The heap took the held values for live, and would grow by their share every time.
            heap::collect();
            self.collections = boa_gc::collections();
        }
        match &mut self.paced {
            Some(number) if self.steps >= PACE * *number * *number => {
                (*number, self.steps) = (*number + 1, 0);
                heap::collect();
            }
            None if self.collections != boa_gc::collections() => {}
            _ => return,
        }
        self.collections = boa_gc::collections();
        self.registries.retain(|registry| {
            let Some(registry) = registry.upgrade().map(JsObject::from_inner) else { return false };
            let dead = registry.borrow_mut().data_mut().cells.sweep();
            self.found += dead;
            self.due.extend((dead > 0).then_some(registry));
            true
        });
    }
}

impl Context {
    /// Makes each `FinalizationRegistry` call back at points that depend on the script alone: after
    /// counts of registrations and jobs, at which the heap is collected. Otherwise it follows the
    /// heap's own collections, which depend on all that the thread has allocated.
    pub fn pace_finalization(&mut self) {
        self.finalization.paced = Some(1);
    }

    /// Queues a [`GenericJob`] for the next registry that has dead targets.
    #[inline]
    pub(crate) fn queue_finalization(&mut self) {
        if !self.finalization.registries.is_empty() {
            self.queue_next_cleanup();
        }
    }

    #[cold]
    fn queue_next_cleanup(&mut self) {
        let this = &mut self.finalization;
        if this.has_job {
            return;
        }
        if this.due.is_empty() {
            this.sweep_if_due();
        }
        let Some(registry) = this.due.pop_front() else { return };
        this.has_job = true;
        let realm = registry.borrow().data().realm.clone();
        self.enqueue_job(GenericJob::new(|context| clean_up(registry, context), realm).into());
    }
}

fn clean_up(registry: JsObject<FinalizationRegistry>, context: &mut Context) -> JsResult<JsValue> {
    let result = FinalizationRegistry::cleanup(&registry, context);
    context.finalization.has_job = false;
    if result.is_err() {
        context.finalization.due.push_back(registry);
    }
    result.map(|()| JsValue::undefined())
}
