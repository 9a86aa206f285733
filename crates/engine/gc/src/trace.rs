//! How the collector finds the handles in a value.

use std::any::TypeId;
use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic;
use std::time::{Duration, Instant, SystemTime};

use crate::Tracer;

/// What a value does as it goes.
pub trait Finalize {
    /// Called by the `Drop` that deriving [`Trace`] adds, unless the value dies in a cycle.
    fn finalize(&self) {}
}

/// A value that can be kept on the heap. Derive it, or see [`custom_trace`](crate::custom_trace).
///
/// # Safety
///
/// `trace` must show only handles that the value owns, each at most once, and the same ones every
/// time until the value changes. Dropping the value must not use those handles.
pub unsafe trait Trace: Finalize {
    /// Shows the value's handles to the collector.
    ///
    /// # Safety
    ///
    /// Only the collector may call this, through the owner of the value.
    unsafe fn trace(&self, tracer: &mut Tracer);

    /// Drops a value that is the whole of a cell. A type that dies often may do that in line.
    ///
    /// # Safety
    ///
    /// As for [`std::ptr::drop_in_place`].
    #[inline(always)]
    unsafe fn destroy(this: *mut Self)
    where
        Self: Sized,
    {
        // SAFETY: the caller vouches for it.
        unsafe { this.drop_in_place() };
    }

    // The derive macro writes these two for Boa's own collector. Nothing calls them.
    #[doc(hidden)]
    unsafe fn trace_non_roots(&self) {}
    #[doc(hidden)]
    fn run_finalizer(&self) {}
}

/// The body of a [`Trace`] for a type without handles.
#[macro_export]
macro_rules! empty_trace {
    () => {
        #[inline(always)]
        unsafe fn trace(&self, _: &mut $crate::Tracer) {}
    };
}

/// The body of a [`Trace`]: `custom_trace!(this, mark, mark(&this.field))`.
#[macro_export]
macro_rules! custom_trace {
    ($this:ident, $mark:ident, $body:expr) => {
        #[inline]
        unsafe fn trace(&self, tracer: &mut $crate::Tracer) {
            #[allow(unused_mut)]
            // SAFETY: the collector is tracing `self`, and so what it owns.
            let mut $mark =
                |part: &dyn $crate::Trace| unsafe { $crate::Trace::trace(part, tracer) };
            let $this = self;
            $body
        }
    };
}

macro_rules! leaves {
    ($($([$($generics:tt)*])? $leaf:path),* $(,)?) => {$(
        impl $(<$($generics)*>)? Finalize for $leaf {}

        // SAFETY: it shows no handles.
        unsafe impl $(<$($generics)*>)? Trace for $leaf {
            empty_trace!();
        }
    )*};
}
type Static<T> = &'static T;
type Unit = ();
type Function<R> = fn() -> R;
type FunctionOf<A, R> = fn(A) -> R;
leaves! {
    Unit, bool, char, f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize,
    NonZero<i8>, NonZero<i16>, NonZero<i32>, NonZero<i64>, NonZero<i128>, NonZero<isize>,
    NonZero<u8>, NonZero<u16>, NonZero<u32>, NonZero<u64>, NonZero<u128>, NonZero<usize>,
    atomic::AtomicI8, atomic::AtomicI16, atomic::AtomicI32, atomic::AtomicI64, atomic::AtomicIsize,
    atomic::AtomicU8, atomic::AtomicU16, atomic::AtomicU32, atomic::AtomicU64, atomic::AtomicUsize,
    atomic::AtomicBool, str, String, Rc<str>, Path, PathBuf, TypeId, Duration, Instant, SystemTime,
    std::fs::File, std::fs::FileType, std::net::TcpStream, std::net::UdpSocket,
    boa_string::JsString, icu_locale_core::LanguageIdentifier, icu_locale_core::Locale,
    [T: ?Sized] PhantomData<T>, [T: ?Sized] Static<T>, [R] Function<R>, [A, R] FunctionOf<A, R>,
}

macro_rules! containers {
    ($([$($generics:tt)*] $container:ty => |$this:ident| $parts:expr;)*) => {$(
        impl<$($generics)*> Finalize for $container {}

        // SAFETY: it owns its parts, and shows each once.
        unsafe impl<$($generics)*> Trace for $container {
            #[inline]
            unsafe fn trace(&self, tracer: &mut Tracer) {
                let $this = self;
                for part in $parts {
                    // SAFETY: the collector is tracing the owner.
                    unsafe { Trace::trace(part, tracer) };
                }
            }
        }
    )*};
}
containers! {
    [T: Trace + ?Sized] Box<T> => |this| [&**this];
    [T: Trace] [T] => |this| this;
    [T: Trace, const N: usize] [T; N] => |this| this;
    [T: Trace] Option<T> => |this| this.iter();
    [T: Trace] OnceCell<T> => |this| this.get().into_iter();
    [T: Trace] Vec<T> => |this| this;
    [T: Trace] VecDeque<T> => |this| this;
    [T: Trace] LinkedList<T> => |this| this;
    [T: Trace] BinaryHeap<T> => |this| this;
    [T: Trace] BTreeSet<T> => |this| this;
    [T: Trace, S] HashSet<T, S> => |this| this;
    [T: Trace] thin_vec::ThinVec<T> => |this| this;
    [T: Trace, const N: usize] arrayvec::ArrayVec<T, N> => |this| this;
    [K: Trace, V: Trace] BTreeMap<K, V> => |this| this.iter().flat_map(both);
    [K: Trace, V: Trace, S] HashMap<K, V, S> => |this| this.iter().flat_map(both);
    [K: Trace, V: Trace, S] hashbrown::HashMap<K, V, S> => |this| this.iter().flat_map(both);
    [T: Trace, E: Trace] Result<T, E> => |this| [either(this)];
    [T: ToOwned<Owned: Trace> + ?Sized] Cow<'static, T> => |this| owned(this).into_iter();
    // SAFETY: nothing sets the cell while the collector runs.
    [T: Trace] Cell<T> => |this| [unsafe { &*this.as_ptr() }];
    [A: Trace] (A,) => |this| [&this.0];
    [A: Trace, B: Trace] (A, B) => |this| both((&this.0, &this.1));
    [A: Trace, B: Trace, C: Trace] (A, B, C) => |this| [&this.0 as &dyn Trace, &this.1, &this.2];
    [A: Trace, B: Trace, C: Trace, D: Trace] (A, B, C, D) =>
        |this| [&this.0 as &dyn Trace, &this.1, &this.2, &this.3];
}

#[inline(always)]
fn both<'a>((first, second): (&'a impl Trace, &'a impl Trace)) -> [&'a dyn Trace; 2] {
    [first, second]
}

fn either(result: &Result<impl Trace, impl Trace>) -> &dyn Trace {
    match result {
        Ok(value) => value,
        Err(error) => error,
    }
}

#[allow(clippy::ptr_arg)]
fn owned<'a, T: ToOwned + ?Sized>(cow: &'a Cow<'static, T>) -> Option<&'a T::Owned> {
    match cow {
        Cow::Owned(value) => Some(value),
        Cow::Borrowed(_) => None,
    }
}
