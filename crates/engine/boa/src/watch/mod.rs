//! Telling a host what running code reads and writes, and how much work it does.
//!
//! Two pieces of code whose accesses do not conflict give the same result in either order. So what
//! is reported errs towards too much: whatever is not understood here touches [`anything`].
//!
//! A *place* is a number that stands for a variable, a property, or some aspect of an object. Like
//! the heap, the watch belongs to the thread.

mod instructions;
mod objects;
mod work;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use boa_gc::{Gc, Trace, WeakGc};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use instructions::instruction;
pub use objects::{entry, part, property, whole};
pub(crate) use objects::{gathering, promise};
pub(crate) use work::{count_turn, may_call_quickly};
pub use work::{count_work, pause_every, work};

use crate::native_function::NativeFunctionObject;
use crate::{Context, JsObject, JsString, JsValue};

/// How a place is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// It is looked at.
    Read,
    /// It is changed.
    Write,
    /// It is changed in a way that commutes with other such changes.
    Add,
    /// The same, but a later read can tell their order.
    Append,
    /// One of several things that are awaited together is done, and its code has nothing left to do.
    Arrive,
    /// The last of those is. What runs next would have run after whichever came last.
    Join,
}

/// A call of a native function.
#[derive(Debug)]
pub struct Call<'a> {
    /// The name that the function was made with.
    pub name: &'a JsString,
    /// The function.
    pub function: &'a JsObject,
    /// Its receiver, or `new.target`.
    pub this: &'a JsValue,
    /// Its arguments.
    pub arguments: &'a [JsValue],
}

/// Hears what code does.
pub trait Watcher {
    /// The code uses a place.
    fn touch(&self, place: u64, how: Use);
    /// The code may have used any place. Nothing more is reported until [`follow`] is called again.
    fn touch_anything(&self);
    /// A native function is about to run, whether or not code is being followed. What it touches is
    /// for the watcher to know, apart from the promises that it settles or subscribes to.
    fn call(&self, call: &Call<'_>, context: &Context);
}

thread_local! {
    static WATCHER: RefCell<Option<Rc<dyn Watcher>>> = const { RefCell::new(None) };
    static HAS_WATCHER: Cell<bool> = const { Cell::new(false) };
    static INSTRUCTIONS_LEFT: Cell<u32> = const { Cell::new(0) };
    /// A weak handle to each cell that was touched, so that no new one takes its address at once.
    static RESERVED: RefCell<FxHashMap<usize, Box<dyn Any>>> = RefCell::default();
}

/// Sets who watches this thread's code. None of it is followed yet.
pub fn set_watcher(watcher: Option<Rc<dyn Watcher>>) {
    HAS_WATCHER.set(watcher.is_some());
    INSTRUCTIONS_LEFT.set(0);
    WATCHER.set(watcher);
    RESERVED.take();
}

/// Whether this thread has a watcher.
#[must_use]
pub fn is_watched() -> bool {
    HAS_WATCHER.get()
}

/// Reports what the next so many instructions touch. Code that runs on touches [`anything`], and is
/// back at full speed.
pub fn follow(instructions: u32) {
    INSTRUCTIONS_LEFT.set(instructions);
}

/// Whether accesses are being reported.
#[inline(always)]
#[must_use]
pub fn is_following() -> bool {
    INSTRUCTIONS_LEFT.get() > 0
}

/// Reports an effect that has no place.
#[inline]
pub fn anything() {
    if is_following() {
        INSTRUCTIONS_LEFT.set(0);
        tell(|watcher| watcher.touch_anything());
    }
}

#[inline(always)]
pub(crate) fn native(
    (function, data): (&JsObject, &NativeFunctionObject),
    this: &JsValue,
    arguments: &[JsValue],
    context: &Context,
) {
    // A resolving function touches only its promise, which reports that itself.
    if HAS_WATCHER.get() && !data.f.is_resolver() {
        let call = Call { name: &data.name, function, this, arguments };
        tell(|watcher| watcher.call(&call, context));
    }
}

#[cold]
#[inline(never)]
fn tell(tell: impl FnOnce(&dyn Watcher)) {
    WATCHER.with_borrow(|watcher| watcher.as_deref().map(tell));
}

fn touch(address: usize, aspect: impl Hash, how: Use) {
    if is_following() {
        tell(|watcher| watcher.touch(FxBuildHasher.hash_one((address, aspect)), how));
    }
}

fn address<T: Trace + 'static>(cell: &Gc<T>) -> usize {
    let address = std::ptr::from_ref::<T>(cell).addr();
    RESERVED.with_borrow_mut(|reserved| {
        reserved.entry(address).or_insert_with(|| Box::new(WeakGc::new(cell)));
    });
    address
}
