//! The variables of one scope.

use std::cell::UnsafeCell;

use boa_gc::{Finalize, Trace, custom_trace};

use crate::JsValue;
use crate::small_list::SmallList;

/// Values by binding index. A binding holds `None` until it is initialised.
///
/// No reference into the list leaves a method, and none of them can run a script or the collector,
/// so the list needs no borrow flag.
#[derive(Debug, Finalize)]
pub(crate) struct Bindings(UnsafeCell<SmallList<Option<JsValue>>>);

// SAFETY: every value is traced.
unsafe impl Trace for Bindings {
    custom_trace!(this, mark, mark(this.list()));
}

impl Bindings {
    #[inline]
    pub(crate) fn new(count: u32) -> Self {
        Self(UnsafeCell::new(match count {
            0 => SmallList::default(),
            1 => [None].into(),
            2 => [None, None].into(),
            _ => (0..count).map(|_| None).collect::<Vec<_>>().into(),
        }))
    }

    #[inline(always)]
    fn list(&self) -> &SmallList<Option<JsValue>> {
        // SAFETY: see the type's documentation.
        unsafe { &*self.0.get() }
    }

    pub(crate) fn len(&self) -> usize {
        self.list().len()
    }

    #[inline(always)]
    pub(crate) fn is_initialized(&self, index: u32) -> bool {
        self.list().get(index as usize).is_some_and(Option::is_some)
    }

    /// A direct `eval` adds its `var`s to a scope that all calls of the function share, so the
    /// environments of other calls can be too short for an index.
    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> Option<JsValue> {
        self.list().get(index as usize)?.clone()
    }

    #[inline(always)]
    pub(crate) fn set(&self, index: u32, value: Option<JsValue>) {
        if index as usize >= self.len() {
            self.grow_to(index as usize + 1);
        }
        // SAFETY: see the type's documentation.
        let list = unsafe { &mut *self.0.get() };
        list[index as usize] = value;
    }

    /// Adds uninitialised bindings until there are `count`.
    #[cold]
    pub(crate) fn grow_to(&self, count: usize) {
        // SAFETY: see the type's documentation.
        let list = unsafe { &mut *self.0.get() };
        (list.len()..count).for_each(|_| list.push(None));
    }
}
