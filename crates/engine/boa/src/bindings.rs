//! The variables of one scope.

use std::cell::UnsafeCell;

use boa_gc::{Finalize, Trace, custom_trace};

use crate::JsValue;
use crate::small_list::SmallList;

type List = SmallList<4>;

/// Values by binding index. A binding holds a hole until it is initialised.
///
/// No reference into the list leaves a method, and none of them can run a script or the collector,
/// so the list needs no borrow flag.
#[derive(Debug, Finalize)]
pub(crate) struct Bindings(UnsafeCell<List>);

// SAFETY: every value is traced, and none changes meanwhile.
unsafe impl Trace for Bindings {
    custom_trace!(this, mark, mark(unsafe { this.list() }));
}

impl Bindings {
    #[inline(always)]
    pub(crate) fn new(count: u32) -> Self {
        Self(UnsafeCell::new(List::filled(count, JsValue::hole)))
    }

    /// # Safety
    ///
    /// The list must not change while the result is in use.
    #[inline(always)]
    unsafe fn list(&self) -> &List {
        // SAFETY: see the type's documentation.
        unsafe { &*self.0.get() }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        // SAFETY: see the type's documentation.
        unsafe { self.list() }.len()
    }

    /// Where an initialised binding lies, until any script runs.
    #[inline(always)]
    pub(crate) fn address(&self, index: u32) -> Option<*mut JsValue> {
        // SAFETY: see the type's documentation.
        let slot = unsafe { &mut *self.0.get() }.get_mut(index as usize)?;
        (!slot.is_hole()).then_some(slot)
    }

    /// Sets a binding that the list has, and gives what was there for the caller to drop.
    ///
    /// # Safety
    ///
    /// `value` must not use this list, nor allocate a cell.
    #[inline(always)]
    pub(crate) unsafe fn initialize(
        &self,
        index: u32,
        value: impl FnOnce() -> JsValue,
    ) -> Option<JsValue> {
        // SAFETY: see the type's documentation.
        let slot = unsafe { &mut *self.0.get() }.get_mut(index as usize)?;
        Some(std::mem::replace(slot, value()))
    }

    /// A direct `eval` adds its `var`s to a scope that all calls of the function share, so the
    /// environments of other calls can be too short for an index.
    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> Option<JsValue> {
        // SAFETY: see the type's documentation.
        unsafe { self.list() }.get(index as usize).filter(|value| !value.is_hole()).cloned()
    }

    #[inline(always)]
    pub(crate) fn set(&self, index: u32, value: Option<JsValue>) {
        if index as usize >= self.len() {
            self.grow_to(index as usize + 1);
        }
        // SAFETY: see the type's documentation. The list is now long enough.
        let slot = unsafe { (&mut *self.0.get()).get_unchecked_mut(index as usize) };
        drop(std::mem::replace(slot, value.unwrap_or_else(JsValue::hole)));
    }

    /// Adds uninitialised bindings until there are `count`.
    #[cold]
    pub(crate) extern "C" fn grow_to(&self, count: usize) {
        // SAFETY: see the type's documentation.
        let list = unsafe { &mut *self.0.get() };
        (list.len()..count).for_each(|_| list.push(JsValue::hole()));
    }
}
